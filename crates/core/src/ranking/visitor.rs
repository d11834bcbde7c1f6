//! All that is known of whoever asks.

use super::{ranker::dot, rounded};
use crate::{
    catalog::{Catalog, Hotel, STARS_FOR_SENTIMENT},
    model::ByConcern,
    prefetch::prefetch,
    profile::{Guest, Word},
};

pub struct Visitor<'a> {
    /// None for a visitor who has written no review.
    pub guest: Option<&'a Guest>,
    /// The query hotel: the one that they are looking at, which recommendations resemble and improve on.
    pub hotel: Option<&'a Hotel>,
    /// The topics that they asked for.
    pub topics: Vec<Word>,
    /// How much more they write about each concern than other guests do.
    interests: ByConcern,
}

impl<'a> Visitor<'a> {
    pub fn new(catalog: &Catalog, guest: Option<&'a Guest>, hotel: Option<&'a Hotel>, topics: Vec<Word>) -> Self {
        // Ranking and explaining are about to read all of this.
        if let Some(Guest { stays, profile, .. }) = guest {
            prefetch(&**stays);
            prefetch(profile.topics.entries());
            prefetch(profile.nouns.entries());
            prefetch(profile.descriptors.entries());
        }
        hotel.inspect(|hotel| prefetch(&*hotel.opinions().0));
        let interests = guest.map(|guest| catalog.model.concerns.interests(&guest.profile)).unwrap_or_default();
        Self { guest, hotel, topics, interests }
    }

    /// The stars that they are expected to give. It leaves out how generous they are, which is the same for any hotel.
    pub fn expected_stars(&self, hotel: &Hotel) -> f64 {
        let stars = f64::from(hotel.ranking_features().stars);
        (stars + STARS_FOR_SENTIMENT * f64::from(self.suitability(hotel))).clamp(0.0, 5.0)
    }

    /// Their expected stars for `hotel`, less those for the query hotel. None without a query hotel.
    pub fn advantage(&self, hotel: &Hotel) -> Option<f64> {
        self.hotel.map(|query| rounded(self.expected_stars(hotel) - self.expected_stars(query), 4))
    }

    /// How well a hotel does on the topics that they write about more than others do.
    pub(super) fn suitability(&self, hotel: &Hotel) -> f32 {
        dot(&self.interests, &hotel.ranking_features().concerns)
    }
}
