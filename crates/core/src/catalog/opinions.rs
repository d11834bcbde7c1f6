//! What guests think of a hotel, topic by topic: the counts, weighted by age and smoothed.

use std::cmp::Reverse;

use betterstay_mining::Domain;
use itertools::Itertools;

use super::estimate::{Estimate, HALF_LIFE_MONTHS};
use crate::{
    model::Priors,
    profile::{Profile, Word},
};

/// An average needs no more hotels than this, however large the pool.
const AVERAGED_HOTELS: usize = 400;
/// A hotel's reasons are drawn from this many of its features.
const LEADING_FEATURES: usize = 30;
/// From these shares of complaints, a subject's tone is divided, and then faulted.
const DIVIDED: f64 = 1.0 / 3.0;
const FAULTED: f64 = 0.6;

/// What opinions are about.
#[derive(Clone, Copy, PartialEq)]
pub enum Subjects {
    /// The domain's topics.
    Topics,
    /// The first paper's features: the terms that guests wrote.
    Features,
}

/// How a subject is spoken of in itself, without comparing it with another hotel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    Praised,
    Divided,
    Faulted,
}

/// What guests say of one subject of one hotel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Opinion {
    pub subject: Word,
    pub positive: i32,
    pub negative: i32,
    /// The share of those two that are complaints.
    pub complaints: f64,
    /// The share of mined reviews that praised or complained of it.
    pub share: f64,
    /// Praise less complaints, from -1 to 1, among the guests who spoke of it.
    pub sentiment: Estimate,
    /// The same among all guests. It tells apart subjects such as location, which few complain of but more praise
    /// when it is good.
    pub net_praise: Estimate,
    /// The hotel's overall rating, which stands in for the guests who did not mention the subject.
    pub rating: Estimate,
}

impl Opinion {
    /// The opinion of a subject that nobody has spoken of.
    pub fn none(subject: Word) -> Self {
        let none = Estimate::default();
        Self {
            subject,
            positive: 0,
            negative: 0,
            complaints: 0.0,
            share: 0.0,
            sentiment: none,
            net_praise: none,
            rating: none,
        }
    }

    /// Features are not counted by date or by guest, so each mention counts as one review.
    pub(super) fn of_feature(profile: &Profile, subject: Word, rating: Estimate) -> Option<Self> {
        let [positive, negative, _] = profile.features.get(subject);
        let (said, spoke) = ([positive, negative].map(f64::from), f64::from(positive + negative));
        let all = f64::from(profile.mined).max(spoke);
        (spoke > 0.0).then(|| Self {
            subject,
            positive,
            negative,
            complaints: complaints(positive, negative),
            share: spoke / all,
            sentiment: Estimate::of_opinions(spoke, said, 0.0),
            net_praise: Estimate::of_opinions(all, said, 0.0),
            rating,
        })
    }

    /// How many praised or complained of it.
    pub fn count(&self) -> i32 {
        self.positive + self.negative
    }

    pub fn tone(&self) -> Tone {
        match self.complaints {
            complaints if complaints >= FAULTED => Tone::Faulted,
            complaints if complaints >= DIVIDED => Tone::Divided,
            _ => Tone::Praised,
        }
    }

    /// The sentiment of the plain counts, without smoothing or ageing.
    pub fn observed(&self) -> Option<f64> {
        (self.count() > 0).then_some(1.0 - 2.0 * self.complaints)
    }

    fn plus(self, other: &Self) -> Self {
        Self {
            subject: self.subject,
            positive: self.positive + other.positive,
            negative: self.negative + other.negative,
            complaints: complaints(self.positive + other.positive, self.negative + other.negative),
            share: self.share + other.share,
            sentiment: self.sentiment.plus(other.sentiment),
            net_praise: self.net_praise.plus(other.net_praise),
            rating: self.rating.plus(other.rating),
        }
    }
}

fn complaints(positive: i32, negative: i32) -> f64 {
    f64::from(negative) / f64::from((positive + negative).max(1))
}

/// An opinion for each subject that someone praised or complained of, sorted by subject.
#[derive(Clone, Debug, Default)]
pub struct Opinions(pub(crate) Box<[Opinion]>);

impl Opinions {
    pub(super) fn of_topics(profile: &Profile, priors: &Priors, rating: Estimate) -> Self {
        let mined = f64::from(profile.all_ratings().mined().max(1));
        // Topics are counted by quarter, so the reviews that they are a share of must age by quarter too.
        let quarters = profile.monthly_ratings().map(|(month, ratings)| (month.quarter(), ratings));
        let weighted_mined = priors.by_age(quarters, HALF_LIFE_MONTHS).map(|(w, it)| w * f64::from(it.mined())).sum();
        let opinions = profile.by_topic().map(|(subject, quarters)| {
            let (mut counts, mut said) = ([0; 2], [0.0; 2]);
            for (quarter, more) in quarters {
                let weight = priors.recency(quarter, HALF_LIFE_MONTHS);
                for side in 0..2 {
                    counts[side] += more[side];
                    said[side] += weight * f64::from(more[side]);
                }
            }
            let typical = priors.topic(subject);
            Opinion {
                subject,
                positive: counts[0],
                negative: counts[1],
                complaints: complaints(counts[0], counts[1]),
                share: f64::from(counts[0] + counts[1]) / mined,
                sentiment: Estimate::of_opinions(said[0] + said[1], said, typical.sentiment),
                net_praise: Estimate::of_opinions(weighted_mined, said, typical.sentiment * typical.share),
                rating,
            }
        });
        Self(opinions.filter(|opinion| opinion.count() > 0).collect())
    }

    /// The features that guests have most to say about, other than general ones.
    pub(super) fn of_features(profile: &Profile, domain: &Domain, rating: Estimate) -> Self {
        let said = profile.features.iter().map(|(word, [positive, negative, _])| (positive + negative, word));
        let said = said.map(|(mentions, word)| (Reverse(mentions), word.as_str(), word)).sorted_unstable();
        let leading = said.filter(|(_, text, _)| !domain.is_general(text)).take(LEADING_FEATURES);
        let opinions = leading.filter_map(|(_, _, word)| Opinion::of_feature(profile, word, rating));
        Self(opinions.sorted_by_key(|opinion| opinion.subject).collect())
    }

    /// Given each hotel's opinions, the mean over those that have one on each subject, with their counts summed.
    pub fn average(hotels: impl ExactSizeIterator<Item = impl IntoIterator<Item = Opinion>>) -> Self {
        let stride = hotels.len().div_ceil(AVERAGED_HOTELS).max(1);
        let mut sums: foldhash::HashMap<Word, (Opinion, f32)> = Default::default();
        let mut spoken_of = 0.0;
        for opinions in hotels.step_by(stride) {
            let mut opinions = opinions.into_iter().peekable();
            spoken_of += f64::from(opinions.peek().is_some());
            for opinion in opinions {
                let (sum, hotels) = sums.entry(opinion.subject).or_insert((Opinion::none(opinion.subject), 0.0));
                (*sum, *hotels) = (sum.plus(&opinion), *hotels + 1.0);
            }
        }
        let mean = |(sum, hotels): (Opinion, f32)| Opinion {
            share: sum.share / spoken_of,
            sentiment: sum.sentiment.over(hotels),
            net_praise: sum.net_praise.over(hotels),
            rating: sum.rating.over(hotels),
            ..sum
        };
        Self(sums.into_values().map(mean).sorted_by_key(|opinion| opinion.subject).collect())
    }

    pub fn get(&self, subject: Word) -> Option<&Opinion> {
        self.0.binary_search_by_key(&subject, |opinion| opinion.subject).ok().map(|index| &self.0[index])
    }

    pub fn iter(&self) -> impl Iterator<Item = &Opinion> {
        self.0.iter()
    }
}
