//! The sentiment side: how much better a hotel is than the query hotel, or than an average one.

use super::{
    Query, Signal, Signals,
    stars::{Rater, above_typical},
};
use crate::{
    catalog::{Catalog, Hotel},
    profile::Word,
};

/// How many silent voices are added to a hotel's, so that one remark is not a reputation.
const PRIOR_VOICES: f64 = 5.0;
/// A topic is treated as at least this common, so that one remark on a rare one is not either.
const RAREST_SHARE: f64 = 0.05;

/// What a request's hotels are judged by, and the mark to beat.
pub(super) struct Merit {
    rater: Rater,
    /// The stated topics, with the place of each that is among the model's concerns.
    topics: Vec<(Word, Option<usize>)>,
    /// Keeps stated topics from fading as fast as the rest when `w` is small.
    insistence: f32,
    baseline: Signals,
}

impl Merit {
    pub fn new(catalog: &Catalog, query: &Query<'_>) -> Self {
        let model = &catalog.model;
        let mut merit = Self {
            rater: Rater::new(catalog, query.guest),
            topics: query.topics.iter().map(|&topic| (topic, model.concerns.place(topic))).collect(),
            insistence: (2.0 * query.w.get() as f32).clamp(1e-4, 1.0).sqrt().recip(),
            baseline: Signals::default(),
        };
        let mut baseline = Signals::default();
        match query.hotel {
            Some(hotel) => merit.measure(hotel, &mut baseline),
            None => {
                baseline[Signal::RecentPraise] = model.markets.overall.log_praise as f32;
                baseline[Signal::Rating] = model.priors.rating as f32;
            }
        }
        merit.baseline = baseline;
        merit
    }

    pub fn measure(&self, hotel: &Hotel, values: &mut Signals) {
        let traits = hotel.traits();
        for (signal, value) in [
            (Signal::RecentPraise, traits.log_praise),
            (Signal::Rating, traits.stars),
            (Signal::PriceClass, traits.price_class),
            (Signal::Regulars, traits.regulars),
            (Signal::GuestTopics, self.rater.suits(traits)),
            (Signal::StatedTopics, self.stated(hotel)),
        ] {
            values[signal] = value - self.baseline[signal];
        }
    }

    /// Each further topic dilutes the others, but only by the square root.
    fn stated(&self, hotel: &Hotel) -> f32 {
        if self.topics.is_empty() {
            return 0.0;
        }
        let on = |&(topic, place): &(_, Option<usize>)| {
            place.map_or_else(|| standing(hotel, topic), |at| hotel.traits().standings[at])
        };
        self.insistence * self.topics.iter().map(on).sum::<f32>() / (self.topics.len() as f32).sqrt()
    }
}

/// How well a hotel is spoken of on a topic, and how often. The second part puts a hotel with a good pool above one
/// with no pool, and one with no reports of bed bugs above one with some.
pub(super) fn standing(hotel: &Hotel, topic: Word) -> f32 {
    let Some(opinion) = hotel.opinions().get(topic) else { return 0.0 };
    let all_voices = f64::from(opinion.voices()) / opinion.share;
    let net = f64::from(opinion.positive - opinion.negative) / (all_voices + PRIOR_VOICES);
    let often = net / (net.abs() + hotel.model.priors.topic(topic).share.max(RAREST_SHARE));
    (above_typical(hotel, opinion) + often) as f32
}
