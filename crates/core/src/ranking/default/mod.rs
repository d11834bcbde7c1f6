//! The default ranker: like better-than-this, but with similarity and sentiment both in log odds and fitted together.
//! `docs/ranking.md` describes the signals.

mod sentiment;
mod similarity;
mod swap;

use sentiment::SentimentSignals;
use similarity::SimilaritySignals;
use swap::SwapSignals;

use super::{Parts, Ranker, Score, Visitor, Weight};
use crate::{
    catalog::{Catalog, Hotel},
    model::{Signal, Signals},
    prefetch::prefetch,
};

pub struct DefaultRanker<'a> {
    personalised: bool,
    /// With `w` applied.
    weights: [f64; Signal::ALL.len()],
    similarity: SimilaritySignals,
    sentiment: SentimentSignals<'a>,
    swap: Option<SwapSignals<'a>>,
}

impl<'a> DefaultRanker<'a> {
    pub fn new(catalog: &'a Catalog, visitor: &'a Visitor<'a>, w: Weight) -> Self {
        // Doubled, so that `w = 0.5` gives the fitted log odds.
        let sides = w.blend(2.0, 2.0);
        let side = |signal: Signal| if signal.is_similarity() { sides.similarity } else { sides.sentiment };
        Self {
            personalised: visitor.guest.is_some_and(|guest| !guest.stays.is_empty()),
            weights: Signal::ALL.map(|signal| side(signal) * catalog.model.weights.of(signal)),
            similarity: SimilaritySignals::new(catalog, visitor, w),
            sentiment: SentimentSignals::new(catalog, visitor, w),
            swap: SwapSignals::new(visitor),
        }
    }

    /// Each signal's value, before any weight.
    pub fn values(&self, hotel: &Hotel) -> Signals {
        let mut values = Signals::default();
        self.similarity.measure(hotel.ranking_features(), &mut values);
        self.sentiment.measure(hotel, &mut values);
        if let Some(swap) = &self.swap {
            swap.measure(hotel.ranking_features(), &mut values);
        }
        values
    }

    pub fn parts(&self, hotel: &Hotel) -> Parts {
        let shares = self.shares(hotel);
        let (similarity, sentiment) = shares.split_at(Signal::FIRST_OF_SENTIMENT as usize);
        Parts { similarity: similarity.iter().sum(), sentiment: sentiment.iter().sum() }
    }

    fn shares(&self, hotel: &Hotel) -> [f64; Signal::ALL.len()] {
        let values = self.values(hotel);
        // Adding zero turns the -0 of a side that is switched off into 0.
        std::array::from_fn(|at| self.weights[at] * f64::from(values.0[at]) + 0.0)
    }
}

impl Ranker for DefaultRanker<'_> {
    fn score(&self, hotel: &Hotel) -> Option<Score> {
        Some(Score { parts: self.parts(hotel), predicted: None })
    }

    fn signals(&self, hotel: &Hotel) -> Vec<(&'static str, f64)> {
        Signal::ALL.into_iter().map(Signal::name).zip(self.shares(hotel)).collect()
    }

    fn personalised(&self) -> bool {
        self.personalised
    }

    fn prefetch(&self, hotel: &Hotel) {
        prefetch(&hotel.ranking_features);
    }
}
