//! The hotels of one destination, or those that have none.

use std::sync::{Arc, OnceLock};

use super::{Hotel, Opinions, ReasonCandidates};

pub struct City {
    /// Sorted by id, and never empty.
    pub(super) hotels: Vec<Arc<Hotel>>,
    /// The average opinions of the neighbours that its hotels share.
    pub(super) average: OnceLock<Opinions>,
    by_hotel: OnceLock<Box<[Comparisons]>>,
}

/// What is derived from a hotel together with its neighbours. The city holds it, so a write to any of them drops it.
#[derive(Default)]
pub(super) struct Comparisons {
    /// The average opinions of its neighbours, if it has no city and they are found by its position.
    pub average: OnceLock<Box<Opinions>>,
    /// For each kind of subject.
    pub reason_candidates: [OnceLock<ReasonCandidates>; 2],
}

impl City {
    pub(super) fn new(hotels: Vec<Arc<Hotel>>) -> Self {
        Self { hotels, average: OnceLock::new(), by_hotel: OnceLock::new() }
    }

    /// As the first of its hotels spells it.
    pub fn name(&self) -> Option<&str> {
        self.hotels[0].info.city.as_deref()
    }

    pub fn hotels(&self) -> impl ExactSizeIterator<Item = &Hotel> + Clone {
        self.hotels.iter().map(Arc::as_ref)
    }

    pub(super) fn comparisons(&self, hotel: &Hotel) -> &Comparisons {
        let all = self.by_hotel.get_or_init(|| self.hotels.iter().map(|_| Comparisons::default()).collect());
        let index = self.hotels.binary_search_by_key(&&hotel.info.id, |other| &other.info.id);
        &all[index.expect("the hotel is in this city")]
    }
}
