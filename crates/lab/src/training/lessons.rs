//! Fits a linear model to examples: logistic regression by AdaGrad, in a seeded order.

use std::ops::Range;

use betterstay_mining::text::{Features, Key, Linear, chances, row_of};
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

/// The examples for one model.
pub struct TrainingSet<const N: usize> {
    plan: Plan,
    rows: Vec<u32>,
    examples: Vec<Example<N>>,
}

#[derive(Clone, Copy)]
pub struct Plan {
    /// The model has two to this power rows of weights.
    pub bits: u32,
    pub epochs: usize,
    pub rate: f32,
    /// Holds back the first steps of a rare feature, which keeps it from learning one example by heart.
    pub caution: f32,
}

struct Example<const N: usize> {
    rows: Range<usize>,
    chances: [f32; N],
    weight: f32,
}

impl<const N: usize> Features for TrainingSet<N> {
    fn add(&mut self, feature: Key) {
        self.rows.push(row_of(feature, 1 << self.plan.bits) as u32);
    }
}

impl<const N: usize> TrainingSet<N> {
    pub fn new(plan: Plan) -> Self {
        Self { plan, rows: Vec::new(), examples: Vec::new() }
    }

    /// Adds an example whose right answer is `chances`, which need not be certain.
    pub fn teach(&mut self, chances: [f32; N], weight: f32, describe: impl FnOnce(&mut Self)) {
        let start = self.rows.len();
        describe(self);
        self.examples.push(Example { rows: start..self.rows.len(), chances, weight });
    }

    pub fn fit(mut self) -> Linear<N> {
        let mut weights = vec![[0.0_f32; N]; 1 << self.plan.bits];
        let mut squares = vec![[self.plan.caution; N]; weights.len()];
        let mut random = ChaCha8Rng::seed_from_u64(0);
        for epoch in 0..self.plan.epochs {
            let rate = self.plan.rate * (1.0 - epoch as f32 / self.plan.epochs as f32);
            self.examples.shuffle(&mut random);
            for example in &self.examples {
                let rows = self.rows[example.rows.clone()].iter().map(|&row| row as usize);
                let logits = rows
                    .clone()
                    .fold([0.0; N], |sum, row| std::array::from_fn(|class| sum[class] + weights[row][class]));
                let guess = chances(logits);
                let errors: [f32; N] =
                    std::array::from_fn(|class| (guess[class] - example.chances[class]) * example.weight);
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

/// The chances of a class that is certain.
pub fn certainly<const N: usize>(class: usize) -> [f32; N] {
    std::array::from_fn(|other| f32::from(other == class))
}
