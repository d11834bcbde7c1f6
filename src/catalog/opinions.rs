//! What guests think of a hotel, topic by topic: the counts, weighted by age and smoothed.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{
    Hotel,
    estimate::{Estimate, HALF_LIFE_MONTHS},
};
use crate::{
    prefetch::prefetch,
    profile::{Month, Word},
};

/// An average needs no more hotels than this, however large the pool.
const AVERAGED_HOTELS: usize = 400;
/// A hotel's reasons are drawn from this many of its features.
const LEADING_FEATURES: usize = 30;
const HINTS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Opinion {
    pub subject: Word,
    pub positive: i32,
    pub negative: i32,
    /// The share of those voices that complain. It is kept because every verdict and tone reads it.
    pub complaints: f64,
    /// The share of voices that praised or complained of it.
    pub share: f64,
    /// Praise less complaints, from -1 to 1, among the guests who spoke of it.
    pub sentiment: Estimate,
    /// The same among all guests. Nearly all who mention a location like it; more mention a good one.
    pub net_praise: Estimate,
    /// The hotel's rating, which speaks for the guests who did not.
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

    /// Features are not counted by date or by guest, so each mention is a voice.
    pub fn of_feature(hotel: &Hotel, subject: Word) -> Option<Self> {
        let [positive, negative, _] = hotel.profile.features.get(subject);
        let (said, spoke) = ([positive, negative].map(f64::from), f64::from(positive + negative));
        let all = f64::from(hotel.profile.mined).max(spoke);
        (spoke > 0.0).then(|| Self {
            subject,
            positive,
            negative,
            complaints: complaints(positive, negative),
            share: spoke / all,
            sentiment: Estimate::of_voices(spoke, said, 0.0),
            net_praise: Estimate::of_voices(all, said, 0.0),
            rating: hotel.smoothed_rating,
        })
    }

    pub fn voices(&self) -> i32 {
        self.positive + self.negative
    }

    /// The sentiment of the plain counts.
    pub fn observed(&self) -> Option<f64> {
        (self.voices() > 0).then_some(1.0 - 2.0 * self.complaints)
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

/// An opinion for each topic that someone praised or complained of, sorted by topic.
#[derive(Clone, Debug)]
pub struct Opinions {
    sorted: Box<[Opinion]>,
    /// Where to look first for a subject, by its number. A page of ten hotels looks up hundreds.
    hints: [u8; HINTS],
}

impl Default for Opinions {
    fn default() -> Self {
        Self::new(Box::default())
    }
}

impl Opinions {
    fn new(sorted: Box<[Opinion]>) -> Self {
        let mut hints = [0; HINTS];
        sorted.iter().zip(0..=u8::MAX).for_each(|(opinion, place)| hints[opinion.subject.index() % HINTS] = place);
        Self { sorted, hints }
    }

    pub(super) fn of_topics(hotel: &Hotel) -> Self {
        let (profile, priors) = (&hotel.profile, &hotel.model.priors);
        let weight = |month: Month| priors.recency(month.quarter(), HALF_LIFE_MONTHS);
        let voices = f64::from(profile.all_ratings().mined().max(1));
        let weighted_voices = profile.monthly_ratings().map(|(month, it)| weight(month) * f64::from(it.mined())).sum();
        let opinions = profile.by_topic().map(|(subject, quarters)| {
            let (mut counts, mut said) = ([0; 2], [0.0; 2]);
            for (quarter, more) in quarters {
                let weight = weight(quarter);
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
                share: f64::from(counts[0] + counts[1]) / voices,
                sentiment: Estimate::of_voices(said[0] + said[1], said, typical.sentiment),
                net_praise: Estimate::of_voices(weighted_voices, said, typical.sentiment * typical.share),
                rating: hotel.smoothed_rating,
            }
        });
        Self::new(opinions.filter(|opinion| opinion.voices() > 0).collect())
    }

    /// The features that guests have most to say about, other than general ones.
    pub(super) fn of_features(hotel: &Hotel) -> Self {
        let said = hotel.profile.features.iter().map(|(word, [positive, negative, _])| (positive + negative, word));
        let said = said.map(|(mentions, word)| (Reverse(mentions), word.as_str(), word)).sorted_unstable();
        let leading = said.filter(|(_, text, _)| !hotel.domain.is_general(text)).take(LEADING_FEATURES);
        let opinions = leading.filter_map(|(_, _, word)| Opinion::of_feature(hotel, word));
        Self::new(opinions.sorted_by_key(|opinion| opinion.subject).collect())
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
        Self::new(sums.into_values().map(mean).sorted_by_key(|opinion| opinion.subject).collect())
    }

    pub fn get(&self, topic: Word) -> Option<&Opinion> {
        let hinted = self.sorted.get(usize::from(self.hints[topic.index() % HINTS])).filter(|it| it.subject == topic);
        hinted.or_else(|| self.sorted.binary_search_by_key(&topic, |it| it.subject).ok().map(|at| &self.sorted[at]))
    }

    pub fn prefetch(&self) {
        prefetch(&*self.sorted);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Opinion> {
        self.sorted.iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_subject_is_found_among_more_than_there_are_hints() {
        let words = (0..900).map(|number| Word::new(&format!("subject {number}"))).sorted().collect_vec();
        let opinions = Opinions::new(words.iter().step_by(3).map(|&word| Opinion::none(word)).collect());
        for (place, &word) in words.iter().enumerate() {
            assert_eq!(opinions.get(word).map(|opinion| opinion.subject), (place % 3 == 0).then_some(word));
        }
        assert_eq!(Opinions::default().get(words[0]), None);
    }
}
