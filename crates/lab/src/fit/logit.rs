//! Fits the ranker's weights to past choices: a conditional logit, by Newton's method, with no weight below zero.

use betterstay_core::model::{Signal, Weights};
use nalgebra::{DMatrix, DVector};

use super::{Choice, Metrics};

/// How hard each weight is pulled to where it started: a normal prior whose standard deviation is one.
const PULL: f64 = 1.0;
const MAX_STEPS: usize = 30;
/// The fit ends when a step would gain less log likelihood than this.
const SETTLED: f64 = 1e-4;

/// The weights near `start` that best explain `choices`. Only those of the `free` signals move.
pub fn fit_weights(choices: &[&Choice], start: &Weights, free: &[Signal]) -> Weights {
    let cost = |weights: &Weights| {
        let strayed: f64 = free.iter().map(|&signal| (weights.of(signal) - start.of(signal)).powi(2)).sum();
        Metrics::of(weights, choices).loss * choices.len() as f64 + PULL * strayed / 2.0
    };
    let mut weights = start.clone();
    for _ in 0..MAX_STEPS {
        let Some(step) = newton_step(choices, &weights, start, free) else { break };
        let moved = |size: f64| {
            let moves = free.iter().zip(&step);
            moves.fold(weights.clone(), |next, (&signal, step)| next.with(signal, weights.of(signal) + size * step))
        };
        let to_beat = cost(&weights) - SETTLED;
        let Some(better) = (0..8).map(|halvings| moved(0.5_f64.powi(halvings))).find(|next| cost(next) < to_beat)
        else {
            break;
        };
        weights = better;
    }
    // Three decimals are more than the data knows, and keep the weights readable.
    free.iter().fold(weights.clone(), |next, &signal| next.with(signal, (weights.of(signal) * 1e3).round() / 1e3))
}

fn newton_step(choices: &[&Choice], weights: &Weights, start: &Weights, free: &[Signal]) -> Option<DVector<f64>> {
    let mut slope = DVector::from_fn(free.len(), |at, _| PULL * (start.of(free[at]) - weights.of(free[at])));
    let mut curvature = DMatrix::from_diagonal_element(free.len(), free.len(), PULL);
    for choice in choices {
        let chances = DVector::from_vec(choice.chances(weights));
        let mut values =
            DMatrix::from_fn(free.len(), chances.len(), |at, hotel| f64::from(choice.candidates[hotel][free[at]]));
        let expected = &values * &chances;
        slope += values.column(choice.chosen) - &expected;
        for (mut hotel, chance) in values.column_iter_mut().zip(&chances) {
            hotel -= &expected;
            hotel *= chance.sqrt();
        }
        curvature += &values * values.transpose();
    }
    // A weight that is at zero and wants to go lower stays there, and must not bend the others' step.
    for (at, &signal) in free.iter().enumerate() {
        if weights.of(signal) == 0.0 && slope[at] < 0.0 {
            curvature.fill_row(at, 0.0);
            curvature.fill_column(at, 0.0);
            (curvature[(at, at)], slope[at]) = (1.0, 0.0);
        }
    }
    Some(curvature.cholesky()?.solve(&slope))
}
