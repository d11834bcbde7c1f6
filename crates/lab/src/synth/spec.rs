//! The size and seed of a synthetic data set, and the random numbers that follow from the seed.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use rand_distr::StandardNormal;

pub(super) type SynthRng = Xoshiro256PlusPlus;

/// The size of a data set. It needs at least one hotel and one guest.
#[derive(Clone, Copy, Debug)]
pub struct WorldSpec {
    pub seed: u64,
    pub hotels: usize,
    pub guests: usize,
    pub reviews: usize,
}

impl WorldSpec {
    pub const DEMO: Self = Self::with_reviews(15_000);

    /// A hotel for every hundred reviews, and a guest for every four.
    pub const fn with_reviews(reviews: usize) -> Self {
        let at_least_one = if reviews == 0 { 1 } else { reviews };
        Self { seed: 1, hotels: at_least_one.div_ceil(100), guests: at_least_one.div_ceil(4), reviews }
    }

    /// A separate generator for each city, hotel, guest and review, so that each can be made without the others.
    pub(super) fn rng(self, stream: RngStream, index: usize) -> SynthRng {
        let seed = self.seed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        SynthRng::seed_from_u64(seed ^ ((stream as u64) << 56) ^ index as u64)
    }
}

#[derive(Clone, Copy)]
pub(super) enum RngStream {
    City,
    Hotel,
    Guest,
    Review,
}

pub(super) fn normal(rng: &mut SynthRng) -> f64 {
    rng.sample(StandardNormal)
}
