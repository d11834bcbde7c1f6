//! One review, reduced to what profiles count. A stored review is subtracted by these rules, so they are part of the
//! database format.

use std::cmp::Ordering;

use betterstay_mining::{Analysis, Polarity};
use itertools::Itertools;

use super::{Stay, Tally, Word};
use crate::record::{GuestId, Review};

#[derive(Clone, Debug)]
pub struct ReviewCounts {
    pub guest: Option<GuestId>,
    pub stay: Stay,
    pub mined: bool,
    /// Mentions that were positive, negative and neutral.
    pub features: Tally<Word, 3>,
    pub nouns: Tally<Word, 1>,
    pub descriptors: Tally<Word, 1>,
    pub stances: Vec<(Word, Polarity)>,
}

impl ReviewCounts {
    pub fn of(review: &Review, analysis: &Analysis) -> Self {
        let features = analysis
            .mentions
            .iter()
            .filter_map(|mention| Some((Word::new(mention.feature.as_ref()?), one(mention.polarity))));
        Self {
            guest: review.guest.clone(),
            stay: Stay {
                hotel: review.hotel.clone(),
                date: review.date,
                review: review.id.clone(),
                rating: review.rating,
            },
            mined: analysis.mined,
            features: features.collect(),
            nouns: analysis.nouns.iter().map(|noun| (Word::new(&noun.lemma), [1])).collect(),
            descriptors: analysis.descriptors.iter().map(|word| (Word::new(word), [1])).collect(),
            stances: stances(analysis),
        }
    }

    /// A count of one, in the columns of `Ratings`.
    pub(super) fn rating_counts(&self) -> [i32; 8] {
        let mut counts = [0; 8];
        let stars = self.stay.rating.map_or(0.0, |rating| rating.round().clamp(1.0, 5.0));
        counts[stars as usize] = 1;
        counts[6] = self.stay.rating.map_or(0, |rating| ((rating - stars) * 100.0).round() as i32);
        counts[7] = i32::from(self.mined);
        counts
    }
}

/// What a review says of each topic on balance, so that it counts once however often it repeats itself.
/// A draw is a complaint, since praise must not cancel one.
pub fn stances(analysis: &Analysis) -> Vec<(Word, Polarity)> {
    let remarks =
        analysis.mentions.iter().filter_map(|it| Some((Word::new(it.topic.as_ref()?), it.sentence, it.polarity)));
    // By sentence, or "friendly and helpful" would outvote a whole complaint.
    let said: Tally<Word, 3> =
        remarks.sorted_unstable().dedup().map(|(topic, _, polarity)| (topic, one(polarity))).collect();
    let stance = |[positive, negative, _]: [i32; 3]| match positive.cmp(&negative) {
        Ordering::Greater => Polarity::Positive,
        _ if negative > 0 => Polarity::Negative,
        _ => Polarity::Neutral,
    };
    said.iter().map(|(topic, counts)| (topic, stance(counts))).collect()
}

/// A count of one, in the column of `polarity`.
pub(super) fn one(polarity: Polarity) -> [i32; 3] {
    [Polarity::Positive, Polarity::Negative, Polarity::Neutral].map(|column| i32::from(column == polarity))
}
