//! The hotels of one destination.

use std::sync::{Arc, OnceLock};

use super::{Hotel, Opinions};

pub struct City {
    /// Sorted by id, and never empty.
    pub(super) hotels: Vec<Arc<Hotel>>,
    average: OnceLock<Opinions>,
}

impl City {
    pub(super) fn new(hotels: Vec<Arc<Hotel>>) -> Self {
        Self { hotels, average: OnceLock::new() }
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
        self.average.get_or_init(|| Opinions::average(self.hotels().map(|hotel| hotel.opinions().iter())))
    }
}
