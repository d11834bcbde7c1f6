//! A seeded world of invented hotels, guests and reviews, whose truth is known because it was planted.
//!
//! Only the hotels are held in memory. A guest or a review is a pure function of the seed and its index, so a data set
//! of any size streams, and comes out the same on any number of threads.

mod city;
mod grammar;
mod guest;
mod hotel;
mod prose;
mod stay;
mod topic;

use std::io::{self, Write};

use betterstay_core::record::Review;
use betterstay_import::export::Line;
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus as Dice};
use rayon::prelude::*;

use city::Atlas;
pub use guest::{PlantedGuest, Traveller};
pub use hotel::{GraveFlaw, Kind, PlantedHotel};
use stay::Stay;
pub use topic::Topic;

/// Every synthetic hotel carries this tag, and every id starts with `synth-`.
pub const TAG: &str = "synthetic";

const REVIEWS_PER_CHUNK: usize = 1024;
const CHUNKS_PER_WRITE: usize = 32;

/// The size of a data set. It needs at least one hotel and one guest.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub seed: u64,
    pub hotels: usize,
    pub guests: usize,
    pub reviews: usize,
}

impl Plan {
    pub const DEMO: Self = Self::with_reviews(15_000);

    /// A hotel for every hundred reviews, and a guest for every four.
    pub const fn with_reviews(reviews: usize) -> Self {
        let at_least_one = if reviews == 0 { 1 } else { reviews };
        Self { seed: 1, hotels: at_least_one.div_ceil(100), guests: at_least_one.div_ceil(4), reviews }
    }

    /// The dice for one thing, which no other thing's rolls disturb.
    fn dice(self, subject: Subject, index: usize) -> Dice {
        let seed = self.seed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Dice::seed_from_u64(seed ^ ((subject as u64) << 56) ^ index as u64)
    }
}

#[derive(Clone, Copy)]
enum Subject {
    City,
    Hotel,
    Guest,
    Review,
}

pub struct World {
    plan: Plan,
    atlas: Atlas,
}

impl World {
    pub fn new(plan: Plan) -> Self {
        Self { plan, atlas: Atlas::new(plan) }
    }

    pub fn hotels(&self) -> &[PlantedHotel] {
        &self.atlas.hotels
    }

    /// Guests with low indexes travel most.
    pub fn guest(&self, index: usize) -> PlantedGuest {
        PlantedGuest::new(self.plan, index)
    }

    /// Reviews are in order of date.
    pub fn review(&self, index: usize) -> Review {
        let dice = &mut self.plan.dice(Subject::Review, index);
        let stay = Stay::new(self.plan, &self.atlas, index, dice);
        Review {
            id: format!("synth-r{index}").as_str().into(),
            hotel: stay.hotel.info.id.clone(),
            rating: Some(stay.rating.into()),
            date: Some(stay.date),
            text: prose::write(&stay, dice),
            guest: Some(stay.guest.id),
            hidden: false,
            updated_at: None,
        }
    }

    pub fn reviews(&self) -> impl Iterator<Item = Review> {
        (0..self.plan.reviews).map(|index| self.review(index))
    }

    /// Writes the hotels and then the reviews, as the JSON Lines that `import` reads.
    pub fn write_json_lines(&self, mut out: impl Write) -> io::Result<()> {
        for hotel in self.hotels() {
            write_line(&Line::Hotel(&hotel.info), &mut out)?;
        }
        for first in (0..self.plan.reviews).step_by(REVIEWS_PER_CHUNK * CHUNKS_PER_WRITE) {
            let chunks = (0..CHUNKS_PER_WRITE).into_par_iter().map(|n| self.chunk(first + n * REVIEWS_PER_CHUNK));
            for chunk in chunks.collect::<io::Result<Vec<_>>>()? {
                out.write_all(&chunk)?;
            }
        }
        out.flush()
    }

    fn chunk(&self, first: usize) -> io::Result<Vec<u8>> {
        let mut lines = Vec::new();
        for index in first..self.plan.reviews.min(first + REVIEWS_PER_CHUNK) {
            write_line(&Line::Review(self.review(index).into()), &mut lines)?;
        }
        Ok(lines)
    }
}

fn write_line(line: &Line<'_>, out: &mut impl Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, line)?;
    out.write_all(b"\n")
}

#[cfg(test)]
mod tests;
