//! The hotels of one destination, or those that have none.

use std::sync::{Arc, OnceLock};

use super::{Hotel, Opinions};
use crate::explain::{Leads, Subjects};

pub struct City {
    /// Sorted by id, and never empty.
    pub(super) hotels: Vec<Arc<Hotel>>,
    /// Of the neighbours that its hotels share.
    pub(super) average: OnceLock<Opinions>,
    by_hotel: OnceLock<Box<[Comparisons]>>,
}

/// What is worked out from one hotel's neighbours. Its city keeps that, so that a write to one of them drops it.
#[derive(Default)]
pub(super) struct Comparisons {
    /// Of its neighbours, if its position gives it its own.
    pub average: OnceLock<Box<Opinions>>,
    /// For each kind of subject.
    leads: [OnceLock<Leads>; 2],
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

    /// Where the leads of one of its hotels are kept.
    pub fn leads(&self, hotel: &Hotel, subjects: Subjects) -> &OnceLock<Leads> {
        &self.comparisons(hotel).leads[subjects as usize]
    }

    pub(super) fn comparisons(&self, hotel: &Hotel) -> &Comparisons {
        let all = self.by_hotel.get_or_init(|| self.hotels.iter().map(|_| Comparisons::default()).collect());
        let place = self.hotels.binary_search_by_key(&&hotel.info.id, |other| &other.info.id);
        &all[place.expect("the hotel is in this city")]
    }
}
