//! A linear model over hashed features. The part-of-speech tagger, term tagger and polarity classifier all use it.

use super::Key;

/// Weights are quantised to bytes, with this many steps to a logit.
const STEPS_PER_LOGIT: f32 = 24.0;

/// Scores `N` classes. Each feature hashes to one row of weights, and the number of rows is a power of two.
pub struct Linear<const N: usize> {
    rows: Vec<[i8; N]>,
}

/// Receives the features of one decision, either to score it or to learn from it.
pub trait Features {
    fn add(&mut self, feature: Key);

    /// Adds a feature. `name` tells apart the same value in different roles, such as word before and word after.
    #[inline(always)]
    fn put(&mut self, name: &str, value: Key) {
        self.add(Key::of(name).then(value));
    }
}

pub struct Sum<'a, const N: usize> {
    rows: &'a [[i8; N]],
    steps: [i16; N],
}

impl<const N: usize> Features for Sum<'_, N> {
    #[inline(always)]
    fn add(&mut self, feature: Key) {
        let row = &self.rows[row_of(feature, self.rows.len())];
        self.steps = std::array::from_fn(|class| self.steps[class].saturating_add(i16::from(row[class])));
    }
}

pub fn row_of(feature: Key, rows: usize) -> usize {
    (feature.0 >> 40) as usize & (rows - 1)
}

impl<const N: usize> Linear<N> {
    pub fn from_weights(weights: &[[f32; N]]) -> Self {
        Self { rows: weights.iter().map(|row| row.map(|weight| (weight * STEPS_PER_LOGIT).round() as i8)).collect() }
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self { rows: bytes.as_chunks::<N>().0.iter().map(|row| row.map(u8::cast_signed)).collect() }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.rows.as_flattened().iter().map(|weight| weight.cast_unsigned()).collect()
    }

    #[inline(always)]
    fn steps(&self, describe: impl FnOnce(&mut Sum<'_, N>)) -> [i16; N] {
        let mut sum = Sum { rows: &self.rows, steps: [0; N] };
        describe(&mut sum);
        sum.steps
    }

    pub fn logits(&self, describe: impl FnOnce(&mut Sum<'_, N>)) -> [f32; N] {
        self.steps(describe).map(|steps| f32::from(steps) / STEPS_PER_LOGIT)
    }

    /// The class with the highest score.
    pub fn best(&self, describe: impl FnOnce(&mut Sum<'_, N>)) -> usize {
        // Packing the class into the low bits lets `max` find it without a branch.
        let ranked = self.steps(describe).into_iter().zip(0..).map(|(steps, class)| i32::from(steps) << 8 | class);
        (ranked.max().unwrap_or(0) & 0xff) as usize
    }
}

/// Softmax, or the logistic function when there is only one logit.
pub fn chances<const N: usize>(logits: [f32; N]) -> [f32; N] {
    if N == 1 {
        return logits.map(|logit| 1.0 / (1.0 + (-logit).exp()));
    }
    let highest = logits.into_iter().fold(f32::MIN, f32::max);
    let odds = logits.map(|logit| (logit - highest).exp());
    let total: f32 = odds.iter().sum();
    odds.map(|odds| odds / total)
}
