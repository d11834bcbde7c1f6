//! The default ranker: better-than-this with both sides in log odds and fitted together. `docs/ranking.md` describes
//! the signals.

mod sentiment;
mod signal;
mod similarity;
mod stars;
mod swap;
#[cfg(test)]
mod tests;
mod traits;

use sentiment::Merit;
pub use signal::{Signal, Signals, Weights};
use similarity::Likeness;
pub use stars::Rater;
use swap::Swap;
pub use traits::Traits;

use super::{Parts, Weight};
use crate::{
    catalog::{Catalog, Hotel},
    profile::{Guest, Word},
};

/// What a request says of the visitor.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub guest: Option<&'a Guest>,
    pub hotel: Option<&'a Hotel>,
    pub w: Weight,
    pub topics: &'a [Word],
}

/// Scores hotels for one request. A hotel's score does not depend on the others in the pool.
pub struct Ranker<'a> {
    personalised: bool,
    /// With `w` applied.
    weights: [f64; Signal::ALL.len()],
    likeness: Likeness,
    merit: Merit,
    swap: Option<Swap<'a>>,
}

impl<'a> Ranker<'a> {
    pub fn new(catalog: &'a Catalog, query: Query<'a>) -> Self {
        // Doubled, so that `w = 0.5` gives the fitted log odds.
        let sides = query.w.blend(2.0, 2.0);
        let side = |signal: Signal| if signal.is_similarity() { sides.similarity } else { sides.sentiment };
        Self {
            personalised: query.guest.is_some_and(|guest| !guest.stays.is_empty()),
            weights: Signal::ALL.map(|signal| side(signal) * catalog.model.weights.of(signal)),
            likeness: Likeness::new(catalog, &query),
            merit: Merit::new(catalog, &query),
            swap: Swap::new(&query),
        }
    }

    pub fn personalised(&self) -> bool {
        self.personalised
    }

    /// Each signal's value, before any weight.
    pub fn values(&self, hotel: &Hotel) -> Signals {
        let mut values = Signals::default();
        self.likeness.measure(hotel.traits(), &mut values);
        self.merit.measure(hotel, &mut values);
        if let Some(swap) = &self.swap {
            swap.measure(hotel.traits(), &mut values);
        }
        values
    }

    pub fn score(&self, hotel: &Hotel) -> Parts {
        let shares = self.shares(hotel);
        let (similarity, sentiment) = shares.split_at(Signal::FIRST_OF_SENTIMENT as usize);
        Parts { similarity: similarity.iter().sum(), sentiment: sentiment.iter().sum() }
    }

    /// Each signal's share of the score.
    pub fn signals(&self, hotel: &Hotel) -> Vec<(&'static str, f64)> {
        Signal::ALL.into_iter().map(Signal::name).zip(self.shares(hotel)).collect()
    }

    fn shares(&self, hotel: &Hotel) -> [f64; Signal::ALL.len()] {
        let values = self.values(hotel);
        // Adding zero turns the -0 of a side that is switched off into 0.
        std::array::from_fn(|at| self.weights[at] * f64::from(values.0[at]) + 0.0)
    }
}
