//! Concerns: the topics that guests speak of most. A hotel's sentiment on them is one short vector.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Priors;
use crate::profile::{Profile, Word};

pub const CONCERNS: usize = 24;
/// How many remarks the usual mix of topics counts for, against a guest's own.
const PRIOR_REMARKS: f32 = 10.0;
/// A complaint says more than praise about what a guest minds.
const COMPLAINT: f32 = 2.0;

/// A number for each concern.
pub type ByConcern = [f32; CONCERNS];

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Concerns {
    topics: Vec<Word>,
    /// Each one's share of what is said of them all.
    usual: ByConcern,
}

impl Concerns {
    pub fn fit(priors: &Priors) -> Self {
        let share = |topic| priors.topic(topic).share;
        let commonest = |&a: &Word, &b: &Word| share(b).total_cmp(&share(a)).then_with(|| a.as_str().cmp(b.as_str()));
        let topics = priors.topics().k_smallest_by(CONCERNS, commonest).collect_vec();
        let total: f64 = topics.iter().map(|&topic| share(topic)).sum();
        let mut concerns = Self { topics, usual: ByConcern::default() };
        concerns.usual = concerns.each(|topic| (share(topic) / total) as f32);
        concerns
    }

    pub fn index(&self, topic: Word) -> Option<usize> {
        self.topics.iter().position(|&concern| concern == topic)
    }

    pub fn each(&self, value: impl Fn(Word) -> f32) -> ByConcern {
        std::array::from_fn(|at| self.topics.get(at).map_or(0.0, |&topic| value(topic)))
    }

    /// How much more of a guest's attention each concern gets than is usual. These add up to zero.
    pub fn interests(&self, guest: &Profile) -> ByConcern {
        let mut remarks = ByConcern::default();
        for (topic, [praise, complaints, _]) in guest.topic_totals() {
            if let Some(at) = self.index(topic) {
                remarks[at] = praise as f32 + COMPLAINT * complaints as f32;
            }
        }
        let total: f32 = remarks.iter().sum();
        std::array::from_fn(|at| (remarks[at] - total * self.usual[at]) / (total + PRIOR_REMARKS))
    }
}
