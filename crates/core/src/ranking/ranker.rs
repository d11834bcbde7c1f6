//! What the three rankers have in common.

use serde::Serialize;
use utoipa::ToSchema;

use crate::catalog::Hotel;

/// Scores hotels for one visitor. A hotel's score never depends on the other hotels in the pool.
pub trait Ranker: Send + Sync {
    /// None for a hotel that this ranker will not offer.
    fn score(&self, hotel: &Hotel) -> Option<Score>;

    /// Each signal's name and its share of the score.
    fn signals(&self, hotel: &Hotel) -> Vec<(&'static str, f64)>;

    /// Whether the guest's own reviews are used.
    fn personalised(&self) -> bool;

    /// Called with a hotel shortly before it is scored.
    fn prefetch(&self, _: &Hotel) {}
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    pub parts: Parts,
    /// RUS's predicted rating, which breaks the many ties of its Equation 3.
    pub predicted: Option<f64>,
}

/// The first paper's `w`: 0 asks for more like this, and 1 for better than this.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema)]
pub struct Weight(f64);

impl Weight {
    pub const BALANCED: Self = Self(0.5);

    pub fn new(w: f64) -> Option<Self> {
        (0.0..=1.0).contains(&w).then_some(Self(w))
    }

    pub fn get(self) -> f64 {
        self.0
    }

    /// Equation 9, as its two terms.
    pub fn blend(self, similarity: f64, sentiment: f64) -> Parts {
        Parts { similarity: (1.0 - self.0) * similarity, sentiment: self.0 * sentiment }
    }
}

/// The two terms of a score, each already weighted. They add up to the score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, ToSchema)]
pub struct Parts {
    pub similarity: f64,
    pub sentiment: f64,
}

impl Parts {
    pub fn total(self) -> f64 {
        self.similarity + self.sentiment
    }
}

/// Rounds a figure for a reply, where more digits would only be noise.
pub fn rounded(value: f64, decimals: i32) -> f64 {
    let scale = 10f64.powi(decimals);
    // Adding zero turns -0 into 0.
    (value * scale).round() / scale + 0.0
}

/// The dot product, in four lanes, which the compiler can turn into vector instructions.
pub(super) fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    const { assert!(N.is_multiple_of(4)) };
    let lanes = a.as_chunks::<4>().0.iter().zip(b.as_chunks::<4>().0);
    lanes.fold([0.0; 4], |sum, (a, b)| std::array::from_fn(|lane| sum[lane] + a[lane] * b[lane])).iter().sum()
}
