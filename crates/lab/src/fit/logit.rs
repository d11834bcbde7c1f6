//! Fits the ranker's weights to past choices: a conditional logit, by Newton's method, with no weight below zero.

use betterstay_core::model::{Signal, Weights};
use nalgebra::{DMatrix, DVector};

use super::{Choice, Metrics};

/// Each weight has a normal prior with this precision, centred on its starting value.
const PRIOR_PRECISION: f64 = 1.0;
const MAX_STEPS: usize = 30;
/// The fit ends when a step would gain less log likelihood than this.
const TOLERANCE: f64 = 1e-4;

/// The weights near `start` that best explain `choices`. Only those of the `free` signals move.
pub fn fit_weights(choices: &[&Choice], start: &Weights, free: &[Signal]) -> Weights {
    let cost = |weights: &Weights| {
        let distance: f64 = free.iter().map(|&signal| (weights.of(signal) - start.of(signal)).powi(2)).sum();
        Metrics::of(weights, choices).loss * choices.len() as f64 + PRIOR_PRECISION * distance / 2.0
    };
    let mut weights = start.clone();
    for _ in 0..MAX_STEPS {
        let Some(step) = newton_step(choices, &weights, start, free) else { break };
        let moved = |size: f64| {
            let moves = free.iter().zip(&step);
            moves.fold(weights.clone(), |next, (&signal, step)| next.with(signal, weights.of(signal) + size * step))
        };
        let to_beat = cost(&weights) - TOLERANCE;
        let Some(better) = (0..8).map(|halvings| moved(0.5_f64.powi(halvings))).find(|next| cost(next) < to_beat)
        else {
            break;
        };
        weights = better;
    }
    // The data supports no more than three decimals, and rounding keeps the weights readable.
    free.iter().fold(weights.clone(), |next, &signal| next.with(signal, (weights.of(signal) * 1e3).round() / 1e3))
}

fn newton_step(choices: &[&Choice], weights: &Weights, start: &Weights, free: &[Signal]) -> Option<DVector<f64>> {
    let mut gradient =
        DVector::from_fn(free.len(), |at, _| PRIOR_PRECISION * (start.of(free[at]) - weights.of(free[at])));
    let mut hessian = DMatrix::from_diagonal_element(free.len(), free.len(), PRIOR_PRECISION);
    for choice in choices {
        let chances = DVector::from_vec(choice.chances(weights));
        let mut values =
            DMatrix::from_fn(free.len(), chances.len(), |at, hotel| f64::from(choice.candidates[hotel][free[at]]));
        let expected = &values * &chances;
        gradient += values.column(choice.chosen) - &expected;
        for (mut hotel, chance) in values.column_iter_mut().zip(&chances) {
            hotel -= &expected;
            hotel *= chance.sqrt();
        }
        hessian += &values * values.transpose();
    }
    // A weight at zero whose gradient is negative is held there, so that it does not distort the step of the others.
    for (at, &signal) in free.iter().enumerate() {
        if weights.of(signal) == 0.0 && gradient[at] < 0.0 {
            hessian.fill_row(at, 0.0);
            hessian.fill_column(at, 0.0);
            (hessian[(at, at)], gradient[at]) = (1.0, 0.0);
        }
    }
    Some(hessian.cholesky()?.solve(&gradient))
}
