//! The hotels of one destination.

use std::sync::{Arc, OnceLock};

use super::{Hotel, Opinions};
use crate::explain::{Leads, Subjects};

pub struct City {
    /// Sorted by id, and never empty.
    pub(super) hotels: Vec<Arc<Hotel>>,
    average: OnceLock<Opinions>,
    /// For each hotel and kind of subject. They are here because they depend on its neighbours.
    leads: OnceLock<Box<[[OnceLock<Leads>; 2]]>>,
}

impl City {
    pub(super) fn new(hotels: Vec<Arc<Hotel>>) -> Self {
        Self { hotels, average: OnceLock::new(), leads: OnceLock::new() }
    }

    /// As the first of its hotels spells it.
    pub fn name(&self) -> Option<&str> {
        self.hotels[0].info.city.as_deref()
    }

    pub fn hotels(&self) -> impl ExactSizeIterator<Item = &Hotel> + Clone {
        self.hotels.iter().map(Arc::as_ref)
    }

    /// What guests say of its average hotel.
    pub fn average(&self) -> &Opinions {
        self.average.get_or_init(|| Opinions::average(self.hotels().map(|hotel| hotel.opinions().iter().copied())))
    }

    /// Where the leads of one of its hotels are kept.
    pub fn leads(&self, hotel: &Hotel, subjects: Subjects) -> &OnceLock<Leads> {
        let leads = self.leads.get_or_init(|| self.hotels.iter().map(|_| Default::default()).collect());
        let place = self.hotels.binary_search_by_key(&&hotel.info.id, |other| &other.info.id);
        &leads[place.expect("the hotel is in this city")][subjects as usize]
    }
}
