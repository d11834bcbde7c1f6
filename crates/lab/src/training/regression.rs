//! Fits a linear model to examples: logistic regression by AdaGrad, in a seeded order.

use std::{array::from_fn, ops::Range};

use betterstay_mining::text::{Features, Key, Linear, chances, row_of};
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

/// The examples for one model.
pub struct TrainingSet<const N: usize> {
    params: FitParams,
    rows: Vec<u32>,
    examples: Vec<Example<N>>,
}

#[derive(Clone, Copy)]
pub struct FitParams {
    /// The model has `2^bits` rows of weights.
    pub bits: u32,
    pub epochs: usize,
    pub rate: f32,
    /// AdaGrad's initial accumulator. It shrinks a rare feature's first steps, so that one example is not memorised.
    pub damping: f32,
}

struct Example<const N: usize> {
    rows: Range<usize>,
    chances: [f32; N],
    weight: f32,
}

impl<const N: usize> Features for TrainingSet<N> {
    fn add(&mut self, feature: Key) {
        self.rows.push(row_of(feature, 1 << self.params.bits) as u32);
    }
}

impl<const N: usize> TrainingSet<N> {
    pub fn new(params: FitParams) -> Self {
        Self { params, rows: Vec::new(), examples: Vec::new() }
    }

    /// Adds an example with the features that `describe` gives. Its label is `chances`, a probability for each class.
    pub fn push(&mut self, chances: [f32; N], weight: f32, describe: impl FnOnce(&mut Self)) {
        let start = self.rows.len();
        describe(self);
        self.examples.push(Example { rows: start..self.rows.len(), chances, weight });
    }

    pub fn fit(mut self) -> Linear<N> {
        let mut weights = vec![[0.0_f32; N]; 1 << self.params.bits];
        let mut squares = vec![[self.params.damping; N]; weights.len()];
        let mut random = ChaCha8Rng::seed_from_u64(0);
        for epoch in 0..self.params.epochs {
            let rate = self.params.rate * (1.0 - epoch as f32 / self.params.epochs as f32);
            self.examples.shuffle(&mut random);
            for example in &self.examples {
                let rows = self.rows[example.rows.clone()].iter().map(|&row| row as usize);
                let logits = rows.clone().fold([0.0; N], |sum, row| from_fn(|class| sum[class] + weights[row][class]));
                let guess = chances(logits);
                let errors: [f32; N] = from_fn(|class| (guess[class] - example.chances[class]) * example.weight);
                for row in rows {
                    for (class, error) in errors.iter().enumerate() {
                        squares[row][class] += error * error;
                        weights[row][class] -= rate * error / squares[row][class].sqrt();
                    }
                }
            }
        }
        Linear::from_weights(&weights)
    }
}

/// The label of an example that is certainly of this class.
pub fn one_hot<const N: usize>(class: usize) -> [f32; N] {
    from_fn(|other| f32::from(other == class))
}
