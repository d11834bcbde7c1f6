//! The stored reviews in date order, from which the state on any date can be rebuilt for fitting and evaluation.

use std::sync::Arc;

use betterstay_core::{
    catalog::{Catalog, Hotel},
    model::{Corpus, Model, Weights},
    profile::{Guest, ProfileUpdate, ReviewCounts},
    record::{GuestId, HotelInfo},
};
use betterstay_mining::Domain;
use foldhash::HashMap;
use itertools::Itertools;
use jiff::civil::Date;

/// A rating from here up is a stay that the guest loved.
pub const LOVED: f64 = 4.5;

pub struct History {
    pub domain: Arc<Domain>,
    pub hotels: Vec<HotelInfo>,
    /// Every visible review, by date and then id, with the undated first.
    pub reviews: Vec<ReviewCounts>,
}

/// All that a server would have known on some day.
pub struct HistorySnapshot {
    pub corpus: Corpus,
    pub guests: HashMap<GuestId, Guest>,
}

/// A later stay that a returning guest loved, and the choice that they had.
pub struct Case<'a> {
    pub guest: &'a Guest,
    /// The guest's last stay.
    pub query: &'a Hotel,
    pub target: &'a Hotel,
    /// The reviewed hotels of the target's city that the guest had not reviewed. It includes the target.
    pub pool: Vec<&'a Hotel>,
}

impl History {
    pub fn new(domain: Arc<Domain>, hotels: Vec<HotelInfo>, mut reviews: Vec<ReviewCounts>) -> Self {
        reviews.sort_unstable_by(|a, b| (a.stay.date, &a.stay.review).cmp(&(b.stay.date, &b.stay.review)));
        Self { domain, hotels, reviews }
    }

    /// The reviews dated from `start` up to but not including `end`.
    pub fn between(&self, start: Date, end: Date) -> &[ReviewCounts] {
        let index = |date| self.reviews.partition_point(|review| review.stay.date < Some(date));
        &self.reviews[index(start)..index(end)]
    }

    /// The state built from the reviews dated before `cut`. An undated review may be later, so it is left out.
    pub fn as_of(&self, cut: Date) -> HistorySnapshot {
        let mut deltas = ProfileUpdate::new(HashMap::default(), [], self.between(Date::MIN, cut)).finish(&[]);
        let hotel_profile =
            |info: &HotelInfo| (info.clone(), Arc::new(deltas.hotels.remove(&info.id).unwrap_or_default()));
        let mut corpus = Corpus::new(self.domain.clone(), self.hotels.iter().map(hotel_profile));
        for (_, guest) in deltas.guests.iter().sorted_unstable_by_key(|(id, _)| *id) {
            corpus.add_guest(&guest.stays);
        }
        HistorySnapshot { corpus, guests: deltas.guests }
    }
}

impl HistorySnapshot {
    /// Fits a model, and gives the catalog that a server would rank from.
    pub fn catalog(&self, weights: &Weights) -> Catalog {
        let model = Arc::new(Model::fit(&self.corpus, weights));
        Catalog::new(model, self.corpus.domain.clone(), self.corpus.hotels.iter().cloned())
    }

    /// The case that a later review makes, if its guest loved the stay and had `min_pool` or more hotels to pick from.
    pub fn case<'a>(&'a self, catalog: &'a Catalog, review: &ReviewCounts, min_pool: usize) -> Option<Case<'a>> {
        review.stay.rating.filter(|&rating| rating >= LOVED)?;
        let guest = self.guests.get(review.guest.as_ref()?)?;
        let open = |hotel: &&Hotel| hotel.profile.reviews > 0 && !guest.has_reviewed(&hotel.info.id);
        let target = catalog.hotel(review.stay.hotel.as_str()).filter(open)?;
        // If other hotels have cities, a hotel with neither a city nor a position has no known alternatives.
        if !target.has_city() && target.info.position().is_none() && catalog.cities().next().is_some() {
            return None;
        }
        let last = guest.stays.iter().max_by_key(|stay| (stay.date, &stay.review))?;
        let pool = catalog.neighbours_of(target).into_iter().filter(open).collect_vec();
        let query = catalog.hotel(last.hotel.as_str())?;
        (pool.len() >= min_pool).then_some(Case { guest, query, target, pool })
    }
}
