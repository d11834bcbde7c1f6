//! The writes that can be made to a review, and the rules for whether each takes effect.

use jiff::{Timestamp, tz::TimeZone};
use rayon::prelude::*;

use crate::{
    mining::Miner,
    profile::Digest,
    record::{Invalid, Review, ReviewId, ReviewPost},
    store::StoredReview,
};

/// A review ready to store. Mining is done before any lock is taken.
pub struct Mined {
    pub row: StoredReview,
    pub(super) digest: Digest,
}

impl Mined {
    pub fn new(miner: &Miner, review: Review) -> Box<Self> {
        let analysis = miner.analyze(&review.text);
        let row = StoredReview { review, version: rand::random(), miner: miner.version(), analysis };
        Box::new(Self { digest: row.digest(), row })
    }
}

pub enum Edit {
    Post {
        mined: Box<Mined>,
        states_hidden: bool,
    },
    /// Replaces exactly this version of a stored review.
    Revise {
        mined: Box<Mined>,
        version: i64,
    },
    Delete(ReviewId),
}

impl Edit {
    /// Mines on all cores, unless there are only a few.
    pub fn posts(miner: &Miner, posts: Vec<ReviewPost>) -> Vec<Self> {
        let post =
            |post: ReviewPost| Self::Post { mined: Mined::new(miner, post.review), states_hidden: post.states_hidden };
        posts.into_par_iter().with_min_len(16).map(post).collect()
    }

    pub fn id(&self) -> &ReviewId {
        match self {
            Self::Post { mined, .. } | Self::Revise { mined, .. } => &mined.row.review.id,
            Self::Delete(id) => id,
        }
    }

    pub fn row(&self) -> Option<&StoredReview> {
        match self {
            Self::Post { mined, .. } | Self::Revise { mined, .. } => Some(&mined.row),
            Self::Delete(_) => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Created,
    Updated,
    Unchanged,
    Rejected(Invalid),
}

impl Outcome {
    /// The outcome of a revision that another write got in before.
    pub fn overtaken() -> Self {
        Self::Rejected(Invalid("the review was changed by another write at the same moment; try again".into()))
    }

    pub(super) fn of_change(changed: bool) -> Self {
        if changed { Self::Updated } else { Self::Unchanged }
    }
}

/// One review id, followed through a batch of edits in order.
#[derive(Default)]
pub(super) struct Slot {
    pub stored: Option<StoredReview>,
    /// What is to replace `stored`, once an edit has taken effect.
    pub replacement: Option<Option<Box<Mined>>>,
    /// When the id was last deleted.
    pub deleted_at: Option<Timestamp>,
    /// Whether this batch deletes it.
    pub buried: bool,
}

impl Slot {
    fn current(&self) -> Option<&StoredReview> {
        self.replacement.as_ref().map_or(self.stored.as_ref(), |mined| mined.as_ref().map(|mined| &mined.row))
    }

    /// `erased_at` is when the edit's guest was erased, if ever.
    pub fn apply(&mut self, edit: Edit, erased_at: Option<Timestamp>, now: Timestamp) -> Outcome {
        match edit {
            Edit::Post { mut mined, states_hidden } => {
                if !states_hidden {
                    mined.row.review.hidden = self.current().is_some_and(|current| current.review.hidden);
                }
                self.put(mined, erased_at)
            }
            Edit::Revise { mined, version } => match self.current().filter(|current| current.version == version) {
                Some(current) if current.review == mined.row.review && current.miner != mined.row.miner => {
                    self.replacement = Some(Some(mined));
                    Outcome::Updated
                }
                Some(_) => self.put(mined, erased_at),
                None => Outcome::overtaken(),
            },
            Edit::Delete(_) => {
                let current = self.current().map(|current| current.review.updated_at);
                // Not before the review's own time, which a fast clock may have put in the future.
                self.deleted_at = Some(now).max(current.flatten()).max(self.deleted_at);
                (self.replacement, self.buried) = (Some(None), true);
                Outcome::of_change(current.is_some())
            }
        }
    }

    fn put(&mut self, mut mined: Box<Mined>, erased_at: Option<Timestamp>) -> Outcome {
        let (review, current) = (&mut mined.row.review, self.current().map(|current| &current.review));
        if let Some(current) = current {
            review.updated_at = review.updated_at.or(current.updated_at);
            if review.updated_at < current.updated_at || review == current {
                return Outcome::Unchanged;
            }
        } else if self.deleted_at.is_some() && review.updated_at <= self.deleted_at {
            let detail = "this `id` was deleted; to bring it back, give an `updated_at` later than the deletion";
            return Outcome::Rejected(Invalid(detail.into()));
        }
        let newly_theirs = current.is_none_or(|current| current.guest != review.guest);
        if newly_theirs && erased_at.is_some_and(|erased_at| !is_after(review, erased_at)) {
            let detail = "this `user` was erased; only a review whose `date` or `updated_at` is since then is taken";
            return Outcome::Rejected(Invalid(detail.into()));
        }
        let outcome = if current.is_some() { Outcome::Updated } else { Outcome::Created };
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
