//! The sentiment signals: how much better a hotel is than the query hotel, or than an average one.

use crate::{
    catalog::{Catalog, Hotel, standing},
    model::{Signal, Signals},
    profile::Word,
    ranking::{Visitor, Weight},
};

pub(super) struct SentimentSignals<'a> {
    visitor: &'a Visitor<'a>,
    /// The topics asked for, each with its index if it is among the model's concerns.
    topics: Vec<(Word, Option<usize>)>,
    /// Keeps those topics from fading as fast as the other signals when `w` is small.
    topic_boost: f32,
    /// Subtracted from every hotel's values.
    baseline: Signals,
}

impl<'a> SentimentSignals<'a> {
    pub fn new(catalog: &Catalog, visitor: &'a Visitor<'a>, w: Weight) -> Self {
        let model = &catalog.model;
        let signals = Self {
            visitor,
            topics: visitor.topics.iter().map(|&topic| (topic, model.concerns.index(topic))).collect(),
            topic_boost: (2.0 * w.get() as f32).clamp(1e-4, 1.0).sqrt().recip(),
            baseline: Signals::default(),
        };
        let mut baseline = Signals::default();
        match visitor.hotel {
            Some(hotel) => signals.measure(hotel, &mut baseline),
            None => {
                baseline[Signal::RecentPraise] = model.markets.overall.log_praise as f32;
                baseline[Signal::Rating] = model.priors.rating as f32;
            }
        }
        Self { baseline, ..signals }
    }

    pub fn measure(&self, hotel: &Hotel, values: &mut Signals) {
        let features = hotel.ranking_features();
        for (signal, value) in [
            (Signal::RecentPraise, features.log_praise),
            (Signal::Rating, features.stars),
            (Signal::PriceClass, features.price_class),
            (Signal::Regulars, features.regulars),
            (Signal::GuestTopics, self.visitor.suitability(hotel)),
            (Signal::StatedTopics, self.stated_topics(hotel)),
        ] {
            values[signal] = value - self.baseline[signal];
        }
    }

    /// The sum is divided by the square root of the number of topics, so a further topic dilutes the others a little.
    fn stated_topics(&self, hotel: &Hotel) -> f32 {
        if self.topics.is_empty() {
            return 0.0;
        }
        let on = |&(topic, index): &(_, Option<usize>)| match index {
            Some(index) => hotel.ranking_features().standings[index],
            None => standing(hotel.opinions(), &hotel.model.priors, topic),
        };
        self.topic_boost * self.topics.iter().map(on).sum::<f32>() / (self.topics.len() as f32).sqrt()
    }
}
