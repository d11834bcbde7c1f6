//! Past choices of hotel, as the ranker would have seen them at the time.

use betterstay_core::{
    catalog::Catalog,
    model::{Signals, Weights},
    ranking::{Visitor, Weight, default::DefaultRanker},
};
use jiff::civil::Date;

use crate::history::{Case, History};

/// Where the windows start, as shares of the dated reviews. Reviews before the first are used only to build profiles.
const WINDOW_STARTS: [f64; 5] = [0.4, 0.52, 0.64, 0.76, 0.88];
/// A window stops growing at this many candidates, which bounds the memory that a fit takes.
const MAX_CANDIDATES: usize = 2_000_000;

/// The signals of every hotel that a guest could have chosen.
pub struct Choice {
    pub candidates: Vec<Signals>,
    /// The index of the candidate that the guest went on to love.
    pub chosen: usize,
}

impl Choice {
    pub fn of(catalog: &Catalog, case: &Case<'_>) -> Self {
        let visitor = Visitor::new(catalog, Some(case.guest), Some(case.query), Vec::new());
        let ranker = DefaultRanker::new(catalog, &visitor, Weight::BALANCED);
        let chosen = case.pool.iter().position(|hotel| hotel.info.id == case.target.info.id);
        Self {
            candidates: case.pool.iter().map(|hotel| ranker.values(hotel)).collect(),
            chosen: chosen.expect("a case's pool includes its target"),
        }
    }

    /// The probability that `weights` give each candidate.
    pub fn chances(&self, weights: &Weights) -> Vec<f64> {
        let mut chances: Vec<_> = self.candidates.iter().map(|values| weights.score(values)).collect();
        let best = chances.iter().copied().fold(f64::MIN, f64::max);
        chances.iter_mut().for_each(|score| *score = (*score - best).exp().max(f64::MIN_POSITIVE));
        let total: f64 = chances.iter().sum();
        chances.iter_mut().for_each(|chance| *chance /= total);
        chances
    }
}

/// The choices made from `start` on, each seen with only what was known before `start`.
pub struct Window {
    pub start: Date,
    pub choices: Vec<Choice>,
}

impl Window {
    /// The windows that cover the later part of a history, in order of time.
    pub fn all(history: &History, min_pool: usize) -> Vec<Self> {
        let dated = history.between(Date::MIN, Date::MAX);
        let start = |share: f64| dated.get((share * dated.len() as f64) as usize)?.stay.date;
        let mut bounds: Vec<_> = WINDOW_STARTS.into_iter().filter_map(start).chain([Date::MAX]).collect();
        bounds.dedup();
        bounds.windows(2).map(|bounds| Self::between(history, bounds[0], bounds[1], min_pool)).collect()
    }

    pub fn between(history: &History, start: Date, end: Date, min_pool: usize) -> Self {
        let snapshot = history.as_of(start);
        let catalog = snapshot.catalog(&Weights::default());
        let cases = history.between(start, end).iter().filter_map(|review| snapshot.case(&catalog, review, min_pool));
        let mut candidates = 0;
        let within_bounds = cases.take_while(|case| {
            candidates += case.pool.len();
            candidates <= MAX_CANDIDATES
        });
        Self { start, choices: within_bounds.map(|case| Choice::of(&catalog, &case)).collect() }
    }
}

/// How well a set of weights predicts the choices.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Metrics {
    /// The mean of minus the log probability of the chosen hotel.
    pub loss: f64,
    pub ndcg_at_10: f64,
}

impl Metrics {
    pub fn of(weights: &Weights, choices: &[&Choice]) -> Self {
        let (mut mean, count) = (Self::default(), choices.len() as f64);
        for choice in choices {
            let chances = choice.chances(weights);
            let chosen = chances[choice.chosen];
            // A tie counts against the chosen hotel, so that scoring all alike earns nothing.
            let rank = chances.iter().filter(|&&chance| chance >= chosen).count();
            mean.loss -= chosen.ln() / count;
            mean.ndcg_at_10 += if rank <= 10 { (rank as f64 + 1.0).log2().recip() / count } else { 0.0 };
        }
        mean
    }
}
