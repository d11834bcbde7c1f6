//! A guest: where they stayed, and the counts of what they wrote.

use std::sync::OnceLock;

use betterstay_mining::Domain;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{Profile, labels::Label};
use crate::record::{HotelId, ReviewId};

/// One visible review by a guest. It is stored as postcard, so its fields are part of the database format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stay {
    pub hotel: HotelId,
    pub date: Option<Date>,
    pub review: ReviewId,
    pub rating: Option<f64>,
}

impl Stay {
    /// Groups stays by hotel, with the latest last.
    pub(super) fn order(&self) -> (&HotelId, Option<Date>, &ReviewId) {
        (&self.hotel, self.date, &self.review)
    }
}

#[derive(Debug, Default)]
pub struct Guest {
    pub profile: Profile,
    /// Sorted by hotel, then date, then review id.
    pub stays: Vec<Stay>,
    labels: OnceLock<Box<[Label]>>,
}

impl Guest {
    pub fn new(profile: Profile, stays: Vec<Stay>) -> Self {
        Self { profile, stays, labels: OnceLock::new() }
    }

    /// What they discuss most, for RUS. The result is cached, so drop every `Guest` when the domain changes.
    pub fn labels(&self, domain: &Domain) -> &[Label] {
        self.labels.get_or_init(|| Label::of_profile(&self.profile, domain))
    }

    /// The stays that count: the latest at each hotel, in the order of hotel ids.
    pub fn latest_stays(&self) -> impl Iterator<Item = &Stay> + Clone {
        latest(&self.stays)
    }

    pub fn has_reviewed(&self, hotel: &HotelId) -> bool {
        self.stays.binary_search_by(|stay| stay.hotel.cmp(hotel)).is_ok()
    }

    pub fn heap_bytes(&self) -> usize {
        self.profile.heap_bytes() + size_of_val(&*self.stays)
    }
}

/// The latest stay at each hotel. `stays` must be sorted as a `Guest`'s are.
pub fn latest(stays: &[Stay]) -> impl Iterator<Item = &Stay> + Clone {
    stays.chunk_by(|a, b| a.hotel == b.hotel).filter_map(<[Stay]>::last)
}
