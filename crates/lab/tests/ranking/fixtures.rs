//! Reviews written down as just their rating and nouns, for tests.

use std::sync::Arc;

use betterstay_core::{
    catalog::Catalog,
    profile::{ReviewCounts, Stay, Word},
    record::HotelInfo,
};
use betterstay_lab::history::{History, HistorySnapshot};
use betterstay_mining::Domain;
use itertools::Itertools;
use jiff::civil::{Date, date};

pub fn review(guest: &str, hotel: &str, rating: f64, nouns: &str) -> ReviewCounts {
    let (review, date) = (format!("{guest} at {hotel}").as_str().into(), Some(date(2020, 1, 1)));
    ReviewCounts {
        guest: Some(guest.into()),
        stay: Stay { hotel: hotel.into(), date, review, rating: Some(rating) },
        mined: true,
        features: Default::default(),
        nouns: nouns.split_whitespace().map(|noun| (Word::new(noun), [1])).collect(),
        descriptors: Default::default(),
        stances: Vec::new(),
    }
}

pub fn history(reviews: impl IntoIterator<Item = ReviewCounts>) -> History {
    let reviews = Vec::from_iter(reviews);
    let hotels = reviews.iter().map(|review| review.stay.hotel.clone()).unique().map(HotelInfo::bare).collect();
    History::new(Arc::new(Domain::hotels()), hotels, reviews)
}

/// The guests and the fitted catalog that these reviews make.
pub fn fitted(reviews: impl IntoIterator<Item = ReviewCounts>) -> (HistorySnapshot, Catalog) {
    let snapshot = history(reviews).as_of(Date::MAX);
    let catalog = snapshot.catalog(&Default::default());
    (snapshot, catalog)
}
