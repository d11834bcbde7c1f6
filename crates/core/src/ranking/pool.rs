//! Which hotels a request may be offered, and why the others may not.

use itertools::Itertools;
use serde::Serialize;
use utoipa::ToSchema;

use super::Visitor;
use crate::{
    catalog::{Catalog, Hotel},
    record::{HotelId, Position, label_key},
};

#[derive(Clone, Debug, Default)]
pub struct Filters {
    pub candidates: Option<Vec<HotelId>>,
    pub city: Option<String>,
    /// A centre, and kilometres from it.
    pub near: Option<(Position, f64)>,
    pub min_price: Option<f64>,
    pub max_price: Option<f64>,
    pub tags: Vec<String>,
    pub exclude: Vec<HotelId>,
    pub min_advantage: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum SkipReason {
    Unknown,
    Inactive,
    QueryHotel,
    Filtered,
    PredictedLow,
}

/// A named candidate that was not ranked.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Skipped {
    pub id: HotelId,
    pub reason: SkipReason,
}

pub struct Pool<'a> {
    pub hotels: Vec<&'a Hotel>,
    pub skipped: Vec<Skipped>,
    /// If the pool is empty, a sentence that says which filter emptied it.
    pub emptied_by: Option<&'static str>,
    /// Whether the caller named the candidates, and so is told of each one that is skipped.
    named: bool,
}

impl<'a> Pool<'a> {
    pub fn select(catalog: &'a Catalog, filters: &Filters, visitor: &Visitor<'_>) -> Self {
        let city = filters.city.as_deref().map(label_key);
        let mut pool = Self::unfiltered(catalog, filters, city.as_deref(), visitor.hotel);
        if let Some(query) = visitor.hotel {
            let note = "The only hotel in the pool is `hotel` itself, which is never recommended.";
            pool.keep(SkipReason::QueryHotel, note, |hotel| !std::ptr::eq(hotel, query));
        }
        pool.keep(SkipReason::Inactive, "Every hotel in the pool is inactive.", |hotel| hotel.info.active);
        if let Some(city) = city.filter(|_| pool.named) {
            pool.filter("No candidate is in `city`.", |hotel| *hotel.city_key == *city);
        }
        if let Some((centre, km)) = filters.near {
            let within = |hotel: &Hotel| hotel.info.position().is_some_and(|at| at.km_within(centre, km).is_some());
            pool.filter("No hotel has a position within `radius_km` of `near`.", within);
        }
        if let Some(min) = filters.min_price {
            pool.filter("No hotel has a price of `min_price` or more.", |hotel| hotel.info.price >= Some(min));
        }
        if let Some(max) = filters.max_price {
            let affordable = |hotel: &Hotel| hotel.info.price.is_some_and(|price| price <= max);
            pool.filter("No hotel has a price of `max_price` or less.", affordable);
        }
        for wanted in filters.tags.iter().map(|tag| label_key(tag)).unique() {
            let tagged = |hotel: &Hotel| hotel.tag_keys.contains(&wanted);
            pool.filter("No hotel has all of `tags`.", tagged);
        }
        if !filters.exclude.is_empty() {
            let excluded: foldhash::HashSet<_> = filters.exclude.iter().collect();
            pool.filter("Every remaining hotel is in `exclude`.", |hotel| !excluded.contains(&hotel.info.id));
        }
        if let Some(guest) = visitor.guest.filter(|_| !pool.named) {
            let note = "The guest has reviewed every remaining hotel; name them in `candidates` to rank them.";
            pool.filter(note, |hotel| !guest.has_reviewed(&hotel.info.id));
        }
        if let Some(min) = filters.min_advantage {
            let note = "No hotel has an advantage of `min_advantage` or more.";
            pool.filter(note, |hotel| visitor.advantage(hotel) >= Some(min));
        }
        pool
    }

    fn unfiltered(catalog: &'a Catalog, filters: &Filters, city: Option<&str>, query: Option<&Hotel>) -> Self {
        let mut skipped = Vec::new();
        let (hotels, note): (Vec<_>, _) = if let Some(candidates) = &filters.candidates {
            let found = candidates.iter().unique().filter_map(|id| {
                let hotel = catalog.hotel(id.as_str());
                skipped.extend(hotel.is_none().then(|| Skipped { id: id.clone(), reason: SkipReason::Unknown }));
                hotel
            });
            // In one order however they were named, since averages over the pool sample it.
            let found = found.sorted_unstable_by_key(|hotel| &hotel.info.id).collect();
            (found, if candidates.is_empty() { "`candidates` is empty." } else { "No id in `candidates` is known." })
        } else if let Some(key) = city {
            let hotels = catalog.city(key).map(|city| city.hotels().collect());
            (hotels.unwrap_or_default(), "No hotel is in `city`; GET /cities lists the destinations.")
        } else {
            let around = query.filter(|_| filters.near.is_none()).map(|query| catalog.neighbours_of(query));
            let hotels = around.unwrap_or_else(|| catalog.hotels().collect());
            (hotels, "There are no hotels yet; post or import some reviews.")
        };
        Self { emptied_by: hotels.is_empty().then_some(note), hotels, skipped, named: filters.candidates.is_some() }
    }

    fn filter(&mut self, note: &'static str, passes: impl FnMut(&'a Hotel) -> bool) {
        self.keep(SkipReason::Filtered, note, passes);
    }

    /// Drops the hotels that do not pass. `note` is the answer's note if that leaves none.
    pub(super) fn keep(&mut self, reason: SkipReason, note: &'static str, mut passes: impl FnMut(&'a Hotel) -> bool) {
        self.hotels.retain(|hotel| {
            let kept = passes(hotel);
            if !kept && self.named {
                self.skipped.push(Skipped { id: hotel.info.id.clone(), reason });
            }
            kept
        });
        if self.hotels.is_empty() {
            self.emptied_by.get_or_insert(note);
        }
    }
}
