//! What guests think of a hotel, topic by topic: the counts, weighted by age and smoothed.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::{
    fit::Priors,
    mining::Domain,
    profile::{Profile, Word},
};

/// Hotels change hands and get refurbished, so a voice halves in weight over this many months.
const HALF_LIFE_MONTHS: f64 = 24.0;
/// How many voices the typical hotel's sentiment counts for, against a hotel's own.
const PRIOR_VOICES: f64 = 4.0;
/// An average needs no more hotels than this, however large the pool.
const AVERAGED_HOTELS: usize = 400;
/// A hotel's reasons are drawn from this many of its features.
const LEADING_FEATURES: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Opinion {
    pub subject: Word,
    pub positive: i32,
    pub negative: i32,
    /// From -1 to 1.
    pub sentiment: f64,
    /// The variance of `sentiment` as an estimate.
    pub doubt: f64,
    /// The share of voices that praised or complained of it.
    pub share: f64,
}

impl Opinion {
    /// Smooths weighted counts of praise and complaints towards `typical`.
    fn estimate(subject: Word, counts: [i32; 2], [praise, complaints]: [f64; 2], typical: f64, share: f64) -> Self {
        let evidence = praise + complaints + PRIOR_VOICES;
        let sentiment = (praise - complaints + PRIOR_VOICES * typical) / evidence;
        // The variance of a Beta posterior, kept from vanishing when every voice agrees.
        let doubt = (1.0 - sentiment.powi(2) + 2.0 / evidence) / (evidence + 1.0);
        Self { subject, positive: counts[0], negative: counts[1], sentiment, doubt, share }
    }

    /// The opinion of a subject that nobody has spoken of.
    pub fn none(subject: Word) -> Self {
        Self::estimate(subject, [0; 2], [0.0; 2], 0.0, 0.0)
    }

    /// Features are not counted by date or by guest, so each mention is a voice.
    pub fn of_feature(profile: &Profile, feature: Word) -> Option<Self> {
        let [positive, negative, _] = profile.features.get(feature);
        let share = (f64::from(positive + negative) / f64::from(profile.mined.max(1))).min(1.0);
        let counts = [positive, negative];
        (counts != [0; 2]).then(|| Self::estimate(feature, counts, counts.map(f64::from), 0.0, share))
    }

    pub fn voices(&self) -> i32 {
        self.positive + self.negative
    }

    /// The share of voices that complain.
    pub fn complaints(&self) -> f64 {
        f64::from(self.negative) / f64::from(self.voices().max(1))
    }

    /// The sentiment of the plain counts.
    pub fn observed(&self) -> Option<f64> {
        (self.voices() > 0).then(|| 1.0 - 2.0 * self.complaints())
    }
}

/// An opinion for each topic that someone praised or complained of, sorted by topic.
#[derive(Clone, Debug, Default)]
pub struct Opinions(Vec<Opinion>);

impl Opinions {
    pub(super) fn of_topics(profile: &Profile, priors: &Priors) -> Self {
        let voices = f64::from(profile.all_ratings().mined().max(1));
        let opinions = profile.by_topic().map(|(topic, quarters)| {
            let (mut counts, mut weighted) = ([0; 2], [0.0; 2]);
            for (quarter, said) in quarters {
                let weight = priors.recency(quarter, HALF_LIFE_MONTHS);
                for side in 0..2 {
                    counts[side] += said[side];
                    weighted[side] += weight * f64::from(said[side]);
                }
            }
            let share = f64::from(counts[0] + counts[1]) / voices;
            Opinion::estimate(topic, counts, weighted, priors.topic(topic).sentiment, share)
        });
        Self(opinions.filter(|opinion| opinion.voices() > 0).collect())
    }

    /// The features that guests have most to say about, other than general ones.
    pub(super) fn of_features(profile: &Profile, domain: &Domain) -> Self {
        let said = profile.features.iter().map(|(word, [positive, negative, _])| (positive + negative, word));
        let said = said.map(|(mentions, word)| (Reverse(mentions), word.as_str(), word));
        let leading = said.sorted_unstable().filter(|(_, text, _)| !domain.is_general(text)).take(LEADING_FEATURES);
        let opinions = leading.filter_map(|(_, _, word)| Opinion::of_feature(profile, word));
        Self(opinions.sorted_by_key(|opinion| opinion.subject).collect())
    }

    /// Given each hotel's opinions, the mean over those that have one on each subject, with their counts summed.
    pub fn average<'a>(hotels: impl ExactSizeIterator<Item = impl IntoIterator<Item = &'a Opinion>>) -> Self {
        let stride = hotels.len().div_ceil(AVERAGED_HOTELS).max(1);
        let mut sums: foldhash::HashMap<Word, (Opinion, f64)> = Default::default();
        let mut spoken_of = 0.0;
        for opinions in hotels.step_by(stride) {
            let mut opinions = opinions.into_iter().peekable();
            spoken_of += f64::from(opinions.peek().is_some());
            for &opinion in opinions {
                sums.entry(opinion.subject)
                    .and_modify(|(sum, hotels)| {
                        sum.positive += opinion.positive;
                        sum.negative += opinion.negative;
                        sum.sentiment += opinion.sentiment;
                        sum.doubt += opinion.doubt;
                        sum.share += opinion.share;
                        *hotels += 1.0;
                    })
                    .or_insert((opinion, 1.0));
            }
        }
        let mean = |(sum, hotels): (Opinion, f64)| Opinion {
            sentiment: sum.sentiment / hotels,
            doubt: sum.doubt / hotels.powi(2),
            share: sum.share / spoken_of,
            ..sum
        };
        Self(sums.into_values().map(mean).sorted_by_key(|opinion| opinion.subject).collect())
    }

    pub fn get(&self, topic: Word) -> Option<&Opinion> {
        self.0.binary_search_by_key(&topic, |opinion| opinion.subject).ok().map(|at| &self.0[at])
    }

    pub fn iter(&self) -> impl Iterator<Item = &Opinion> {
        self.0.iter()
    }
}
