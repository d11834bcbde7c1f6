//! The ranking methods, one to a module, and the pool that they all rank.

pub mod better_than_this;
pub mod default;
mod places;
pub mod pool;
pub mod rus;

use serde::Serialize;
use utoipa::ToSchema;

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

/// The two terms of a score, each already weighted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Parts {
    pub similarity: f64,
    pub sentiment: f64,
}

impl Parts {
    pub fn score(self) -> f64 {
        self.similarity + self.sentiment
    }
}
