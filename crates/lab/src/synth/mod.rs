//! A seeded world of invented hotels, guests and reviews, whose truth is known because it was planted.
//!
//! Only the hotels are held in memory. A guest or a review is a pure function of the seed and its index, so a data set
//! of any size streams, and comes out the same on any number of threads.

mod city;
mod directory;
mod grammar;
mod guest;
mod hotel;
mod prose;
mod spec;
mod stay;
mod topic;

use std::io::{self, Write};

use betterstay_core::record::Review;
use betterstay_import::export::Line;
use rayon::prelude::*;

use directory::HotelDirectory;
pub use guest::{PlantedGuest, Traveller};
pub use hotel::{GraveFlaw, HotelKind, PlantedHotel, TAG};
use spec::RngStream;
pub use spec::WorldSpec;
use stay::PlantedStay;
pub use topic::PlantedTopic;

const REVIEWS_PER_CHUNK: usize = 1024;
const CHUNKS_PER_WRITE: usize = 32;

pub struct World {
    spec: WorldSpec,
    directory: HotelDirectory,
}

impl World {
    pub fn new(spec: WorldSpec) -> Self {
        Self { spec, directory: HotelDirectory::new(spec) }
    }

    pub fn hotels(&self) -> &[PlantedHotel] {
        &self.directory.hotels
    }

    /// Guests with low indexes travel most.
    pub fn guest(&self, index: usize) -> PlantedGuest {
        PlantedGuest::new(self.spec, index)
    }

    /// Reviews are in order of date.
    pub fn review(&self, index: usize) -> Review {
        let rng = &mut self.spec.rng(RngStream::Review, index);
        let stay = PlantedStay::new(self.spec, &self.directory, index, rng);
        Review {
            id: format!("synth-r{index}").as_str().into(),
            hotel: stay.hotel.info.id.clone(),
            rating: Some(stay.rating.into()),
            date: Some(stay.date),
            text: prose::write(&stay, rng),
            guest: Some(stay.guest.id),
            hidden: false,
            updated_at: None,
        }
    }

    pub fn reviews(&self) -> impl Iterator<Item = Review> {
        (0..self.spec.reviews).map(|index| self.review(index))
    }

    /// Writes the hotels and then the reviews, as the JSON Lines that `import` reads.
    pub fn write_json_lines(&self, mut out: impl Write) -> io::Result<()> {
        for hotel in self.hotels() {
            write_line(&Line::Hotel(&hotel.info), &mut out)?;
        }
        for first in (0..self.spec.reviews).step_by(REVIEWS_PER_CHUNK * CHUNKS_PER_WRITE) {
            let chunks = (0..CHUNKS_PER_WRITE).into_par_iter().map(|n| self.chunk(first + n * REVIEWS_PER_CHUNK));
            for chunk in chunks.collect::<io::Result<Vec<_>>>()? {
                out.write_all(&chunk)?;
            }
        }
        out.flush()
    }

    fn chunk(&self, first: usize) -> io::Result<Vec<u8>> {
        let mut lines = Vec::new();
        for index in first..self.spec.reviews.min(first + REVIEWS_PER_CHUNK) {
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
