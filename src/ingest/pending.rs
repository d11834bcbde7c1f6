//! The rules for whether a write to a review takes effect.

use betterstay_core::record::{Identity, Invalid, Match, Origin, Review};
use betterstay_mining::Miner;
use jiff::{Timestamp, tz::TimeZone};

use super::{Edit, Mined, Outcome, replay};
use crate::store::StoredReview;

/// What an edit needs to know beside the review itself.
#[derive(Clone, Copy)]
pub(super) struct EditContext<'a> {
    pub miner: &'a Miner,
    pub now: Timestamp,
    /// When the edit's guest was erased, if ever.
    pub erased_at: Option<Timestamp>,
}

/// The state of one review id while a batch of edits is applied, in order.
#[derive(Default)]
pub(super) struct PendingReview {
    pub stored: Option<StoredReview>,
    /// What is to replace `stored`. None until an edit takes effect, and `Some(None)` after a deletion.
    pub replacement: Option<Option<Box<Mined>>>,
    /// When the id was last deleted.
    pub deleted_at: Option<Timestamp>,
    /// Whether this batch deletes it.
    pub deleted: bool,
}

impl PendingReview {
    fn current(&self) -> Option<&StoredReview> {
        self.replacement.as_ref().map_or(self.stored.as_ref(), |mined| mined.as_ref().map(|mined| &mined.row))
    }

    pub fn apply(&mut self, edit: Edit, context: EditContext<'_>) -> Outcome {
        match edit {
            Edit::Post { mut mined, origin, states_hidden, may_reassign } => {
                let new = &mut mined.row;
                if !may_reassign && self.current().is_some_and(|stored| is_reassigned(stored, new)) {
                    let detail =
                        "this `id` belongs to a review of another hotel or guest; pass --id-prefix to keep both";
                    return Outcome::Rejected(Invalid(detail.into()));
                }
                if !states_hidden {
                    new.review.hidden = self.current().is_some_and(|current| current.review.hidden);
                }
                self.put(mined, origin, context)
            }
            Edit::Patch { version, .. } | Edit::Rewrite { version, .. }
                if self.current().is_none_or(|current| current.version != version) =>
            {
                Outcome::conflict()
            }
            Edit::Patch { mined, .. } => self.put(mined, Origin::Patch, context),
            Edit::Rewrite { mined, .. } => {
                self.replacement = Some(Some(mined));
                Outcome::Updated
            }
            Edit::Delete(_) => {
                let current = self.current().map(|current| current.review.updated_at);
                // Not before the review's own time, which a fast clock may have put in the future.
                self.deleted_at = Some(context.now).max(current.flatten()).max(self.deleted_at);
                (self.replacement, self.deleted) = (Some(None), true);
                Outcome::of_change(current.is_some())
            }
        }
    }

    fn put(&mut self, mut mined: Box<Mined>, origin: Origin, context: EditContext<'_>) -> Outcome {
        let (new, current) = (&mut mined.row, self.current());
        let outcome = if let Some(current) = current {
            if new.review.updated_at.is_some_and(|time| Some(time) < current.review.updated_at) {
                return Outcome::Unchanged;
            }
            let kept = replay::overwrite_review(current, new, origin, context.now);
            new.review.updated_at = new.review.updated_at.or(current.review.updated_at);
            if new.review == current.review {
                return Outcome::of_overwrite(false, kept);
            }
            if !kept.is_empty() {
                mined.mine_again(context.miner);
            }
            Outcome::of_overwrite(true, kept)
        } else if self.deleted_at.is_some() && new.review.updated_at <= self.deleted_at {
            let detail = "this `id` was deleted; to bring it back, give an `updated_at` later than the deletion";
            return Outcome::Rejected(Invalid(detail.into()));
        } else {
            replay::create_review(new, origin, context.now);
            Outcome::Created
        };
        let review = &mined.row.review;
        let newly_theirs = review.guest.is_some() && current.is_none_or(|current| current.review.guest != review.guest);
        if newly_theirs && context.erased_at.is_some_and(|erased_at| !is_after(review, erased_at)) {
            let detail = "this `user` was erased; only a review whose `date` or `updated_at` is since then is taken";
            return Outcome::Rejected(Invalid(detail.into()));
        }
        self.replacement = Some(Some(mined));
        outcome
    }

    /// Whether the edits, taken together, leave anything to write.
    pub fn changed(&self) -> bool {
        fn content(row: Option<&StoredReview>) -> Option<(&Review, i64)> {
            row.map(|row| (&row.review, row.miner))
        }
        content(self.current()) != content(self.stored.as_ref())
    }
}

/// Whether a review shows that it was written after `moment`. One with no time at all does not.
fn is_after(review: &Review, moment: Timestamp) -> bool {
    let day = TimeZone::UTC.to_datetime(moment).date();
    let signs = [review.date.map(|date| date >= day), review.updated_at.map(|time| time > moment)];
    signs.contains(&Some(true)) && !signs.contains(&Some(false))
}

fn is_reassigned(stored: &StoredReview, new: &StoredReview) -> bool {
    let identity = Identity::of_stored(&stored.review, &stored.former, &new.review, &new.former);
    identity.matched_by(Identity::of(&new.review)) == Match::Reassigned
}
