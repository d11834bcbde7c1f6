//! The writes that can be made to a review, and what can become of one.

use betterstay_core::{
    profile::ReviewCounts,
    record::{FormerValues, Invalid, Origin, Review, ReviewId, ReviewPost},
};
use betterstay_mining::Miner;
use rayon::prelude::*;

use crate::store::StoredReview;

/// A review ready to store. Mining is done before any lock is taken.
pub struct Mined {
    pub row: StoredReview,
    pub(super) counts: ReviewCounts,
}

impl Mined {
    pub fn new(miner: &Miner, review: Review, former: FormerValues) -> Box<Self> {
        let analysis = miner.analyze(&review.text);
        let row = StoredReview { review, version: rand::random(), miner: miner.version(), analysis, former };
        Box::new(Self { counts: row.counts(), row })
    }

    pub(super) fn mine_again(&mut self, miner: &Miner) {
        (self.row.analysis, self.row.miner) = (miner.analyze(&self.row.review.text), miner.version());
        self.counts = self.row.counts();
    }
}

pub enum Edit {
    Post {
        mined: Box<Mined>,
        origin: Origin,
        states_hidden: bool,
        may_reassign: bool,
    },
    /// An operator's change to exactly this version of a stored review.
    Patch {
        mined: Box<Mined>,
        version: i64,
    },
    /// Replaces exactly this version, to mine it again or upgrade it. It leaves no former values.
    Rewrite {
        mined: Box<Mined>,
        version: i64,
    },
    Delete(ReviewId),
}

impl Edit {
    /// Mines on all cores, unless there are only a few.
    pub fn posts(miner: &Miner, posts: Vec<ReviewPost>, origin: Origin) -> Vec<Self> {
        let post = |ReviewPost { review, states_hidden, may_reassign, former }| Self::Post {
            mined: Mined::new(miner, review, former),
            origin,
            states_hidden,
            may_reassign,
        };
        posts.into_par_iter().with_min_len(16).map(post).collect()
    }

    pub(super) fn rewrites(miner: &Miner, rows: Vec<StoredReview>) -> Vec<Self> {
        let rewrite = |row: StoredReview| Self::Rewrite {
            mined: Mined::new(miner, row.review, row.former),
            version: row.version,
        };
        rows.into_par_iter().map(rewrite).collect()
    }

    pub fn id(&self) -> &ReviewId {
        match self {
            Self::Post { mined, .. } | Self::Patch { mined, .. } | Self::Rewrite { mined, .. } => &mined.row.review.id,
            Self::Delete(id) => id,
        }
    }

    pub fn row(&self) -> Option<&StoredReview> {
        match self {
            Self::Post { mined, .. } | Self::Patch { mined, .. } | Self::Rewrite { mined, .. } => Some(&mined.row),
            Self::Delete(_) => None,
        }
    }

    /// Mines it again if `miner` is not the one that mined it, as when the domain has just changed.
    pub(super) fn remine_if_outdated(&mut self, miner: &Miner) {
        if let Self::Post { mined, .. } | Self::Patch { mined, .. } | Self::Rewrite { mined, .. } = self
            && mined.row.miner != miner.version()
        {
            mined.mine_again(miner);
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Created,
    Updated,
    Unchanged,
    /// It would have undone a later change to the `kept` fields. Its other fields went in.
    Replayed {
        kept: Vec<&'static str>,
        changed: bool,
    },
    Rejected(Invalid),
}

impl Outcome {
    /// The outcome of a patch or a rewrite when another write has changed the review first.
    pub fn conflict() -> Self {
        Self::Rejected(Invalid("the review was changed by another write at the same moment; try again".into()))
    }

    pub(super) fn of_change(changed: bool) -> Self {
        if changed { Self::Updated } else { Self::Unchanged }
    }

    pub(super) fn of_overwrite(changed: bool, kept: Vec<&'static str>) -> Self {
        if kept.is_empty() { Self::of_change(changed) } else { Self::Replayed { kept, changed } }
    }
}
