//! What is typical of the corpus: its present, its mean rating and how each topic is spoken of.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::Corpus;
use crate::profile::{Month, Ratings, Tally, Word};

/// The present is this quantile of review dates, so that a few stray dates cannot age the rest to nothing.
const PRESENT_QUANTILE: f64 = 0.98;
/// The age given to a review with no date.
const UNDATED_MONTHS: f64 = 12.0;
/// How many reviews the built-in figures count for, so that a tiny corpus does not set its own standard.
const PRIOR_REVIEWS: f64 = 10.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TopicPrior {
    pub sentiment: f64,
    /// The share of counted reviews that praise or complain of it.
    pub share: f64,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Priors {
    /// `Month::UNDATED` when nothing is dated, which makes every review equally recent.
    pub present: Month,
    pub rating: f64,
    topics: HashMap<Word, TopicPrior>,
}

impl Default for Priors {
    fn default() -> Self {
        Self { present: Month::UNDATED, rating: 3.9, topics: HashMap::default() }
    }
}

impl Priors {
    pub fn fit(corpus: &Corpus) -> Self {
        let profiles = || corpus.hotels.iter().map(|(_, profile)| profile);
        let total = |of: fn(Ratings) -> f64| profiles().map(|profile| of(profile.all_ratings())).sum::<f64>();
        let (stars, rated, mined) = (total(Ratings::stars), total(|r| r.rated().into()), total(|r| r.mined().into()));

        let mut said: HashMap<Word, [f64; 2]> = HashMap::default();
        for ((topic, _), [positive, negative, _]) in profiles().flat_map(|profile| profile.topics.iter()) {
            let sum = said.entry(topic).or_default();
            *sum = [sum[0] + f64::from(positive), sum[1] + f64::from(negative)];
        }
        let prior = |[positive, negative]: [f64; 2]| TopicPrior {
            sentiment: (positive - negative) / (positive + negative + PRIOR_REVIEWS),
            share: (positive + negative) / (mined + PRIOR_REVIEWS),
        };
        // A rare subject could identify the guests who named it, and says nothing of the corpus.
        let common = said.into_iter().filter(|(_, [positive, negative])| positive + negative >= 5.0);

        let months = profiles().flat_map(|profile| profile.monthly_ratings());
        let dated = months.filter(|(month, _)| *month != Month::UNDATED);
        Self {
            present: present(&dated.map(|(month, ratings)| (month, [ratings.counted()])).collect()),
            rating: (stars + PRIOR_REVIEWS * Self::default().rating) / (rated + PRIOR_REVIEWS),
            topics: common.map(|(topic, counts)| (topic, prior(counts))).collect(),
        }
    }

    /// The topics that enough guests have spoken of, in no order.
    pub fn topics(&self) -> impl Iterator<Item = Word> {
        self.topics.keys().copied()
    }

    pub fn topic(&self, topic: Word) -> TopicPrior {
        self.topics.get(&topic).copied().unwrap_or(TopicPrior { sentiment: 0.0, share: 0.0 })
    }

    /// Each month's ratings, with that month's [`Self::recency`].
    pub fn by_age(
        &self,
        months: impl Iterator<Item = (Month, Ratings)>,
        half_life: f64,
    ) -> impl Iterator<Item = (f64, Ratings)> {
        months.map(move |(month, ratings)| (self.recency(month, half_life), ratings))
    }

    /// The weight of a review from `month`: 1 in the present or later, and halving every `half_life` months before.
    pub fn recency(&self, month: Month, half_life: f64) -> f64 {
        let undated = month == Month::UNDATED && self.present != Month::UNDATED;
        let age = if undated { UNDATED_MONTHS } else { f64::from((self.present.0 - month.0).max(0)) };
        (-age / half_life).exp2()
    }
}

fn present(reviews: &Tally<Month, 1>) -> Month {
    let total: f64 = reviews.iter().map(|(_, [count])| f64::from(count)).sum();
    let mut seen = 0.0;
    let reached = reviews.iter().find(|&(_, [count])| {
        seen += f64::from(count);
        seen >= (PRESENT_QUANTILE * total).floor()
    });
    reached.map_or(Month::UNDATED, |(month, _)| month)
}
