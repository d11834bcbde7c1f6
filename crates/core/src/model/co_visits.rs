//! Which hotels share guests.

use foldhash::HashMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Corpus, Visit};
use crate::record::HotelId;

const MAX_COMPANIONS: usize = 64;
/// An account with more stays than this is an agency or a placeholder, and its pairs would swamp the fit.
const MAX_VISITS: usize = 200;

/// The visits of each guest who has been to more than one hotel.
pub fn returning_guests(corpus: &Corpus) -> impl Iterator<Item = &[Visit]> {
    corpus.guests().filter(|visits| (2..=MAX_VISITS).contains(&visits.len()))
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct CoVisits {
    indexes: HashMap<HotelId, u32>,
    /// For each hotel, the other hotels where most of its guests stayed. Each guest's weight of 1 is split among those.
    companions: Vec<Vec<(u32, f32)>>,
}

impl CoVisits {
    pub fn fit(corpus: &Corpus) -> Self {
        let mut guests_of = vec![Vec::new(); corpus.hotels.len()];
        for visits in returning_guests(corpus) {
            visits.iter().for_each(|visit| guests_of[visit.hotel as usize].push(visits));
        }
        let companions = |(guests, hotel): (&Vec<&[Visit]>, u32)| {
            let mut votes: HashMap<u32, f32> = HashMap::default();
            for visits in guests {
                for other in visits.iter().filter(|visit| visit.hotel != hotel) {
                    *votes.entry(other.hotel).or_default() += 1.0 / (visits.len() - 1) as f32;
                }
            }
            let max = votes.into_iter().k_smallest_by(MAX_COMPANIONS, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
            max.collect()
        };
        Self {
            indexes: corpus.hotels.iter().map(|(info, _)| info.id.clone()).zip(0..).collect(),
            companions: guests_of.iter().zip(0..).map(companions).collect(),
        }
    }

    /// The hotel's number in this fit, or None for one that is newer.
    pub fn index(&self, hotel: &HotelId) -> Option<u32> {
        self.indexes.get(hotel).copied()
    }

    pub fn companions(&self, index: u32) -> &[(u32, f32)] {
        &self.companions[index as usize]
    }
}
