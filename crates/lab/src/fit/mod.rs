//! Fits the ranker's weights to a site's own reviews: trained on the earlier time windows, and validated on the last.

mod choices;
mod logit;

use betterstay_core::model::{Signal, Weights};
pub use choices::{Choice, Metrics, Window};
use itertools::Itertools;
use jiff::civil::Date;
pub use logit::fit_weights;

use crate::history::History;

/// A choice among fewer hotels carries little information.
const MIN_POOL: usize = 5;
const MIN_TO_FIT: usize = 100;
const MIN_TO_JUDGE: usize = 50;

#[derive(Debug, thiserror::Error)]
#[error(
    "too few returning guests to fit on: found {to_fit} choices to learn from and {to_judge} to validate on, but \
     {MIN_TO_FIT} and {MIN_TO_JUDGE} are needed. A choice is a dated review of 4.5 stars or more, by a guest with \
     an earlier review, in a city of {MIN_POOL} or more hotels. The weights are unchanged"
)]
pub struct TooFewChoices {
    to_fit: usize,
    to_judge: usize,
}

#[derive(Debug)]
pub struct WeightFit {
    pub weights: Weights,
    pub fitted_on: usize,
    pub judged_on: usize,
    /// Choices from this day on were held out for validation.
    pub cut: Date,
    pub before: Metrics,
    pub after: Metrics,
}

impl WeightFit {
    pub fn run(history: &History, current: &Weights) -> Result<Self, TooFewChoices> {
        let windows = Window::all(history, MIN_POOL);
        let (last, earlier) = windows.split_last().ok_or(TooFewChoices { to_fit: 0, to_judge: 0 })?;
        let to_fit = earlier.iter().flat_map(|window| &window.choices).collect_vec();
        let to_judge = last.choices.iter().collect_vec();
        if to_fit.len() < MIN_TO_FIT || to_judge.len() < MIN_TO_JUDGE {
            return Err(TooFewChoices { to_fit: to_fit.len(), to_judge: to_judge.len() });
        }
        // Starting from the built-in weights each time makes a second run on the same reviews change nothing.
        let (built_in, free) = (Weights::default(), Signal::fitted());
        let start = free.iter().fold(current.clone(), |start, &signal| start.with(signal, built_in.of(signal)));
        let weights = fit_weights(&to_fit, &start, &free);
        Ok(Self {
            fitted_on: to_fit.len(),
            judged_on: to_judge.len(),
            cut: last.start,
            before: Metrics::of(current, &to_judge),
            after: Metrics::of(&weights, &to_judge),
            weights,
        })
    }

    /// The loss is the steadier measure, and NDCG is what a visitor sees, so neither may get worse.
    pub fn is_better(&self) -> bool {
        self.after.loss < self.before.loss && self.after.ndcg_at_10 >= self.before.ndcg_at_10
    }
}
