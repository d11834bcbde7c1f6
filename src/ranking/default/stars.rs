//! The stars that a hotel is expected to get from its next guest.

use super::traits::{Traits, dot};
use crate::{
    catalog::{Catalog, Estimate, Hotel, Opinion},
    fit::ByConcern,
    profile::Guest,
};

/// How many ratings the guess from price and text counts for, against a hotel's own.
const PRIOR_RATINGS: f64 = 5.0;
/// Stars gained for each unit of log price above the city's.
const STARS_FOR_PRICE: f64 = 0.5;
/// Stars gained for each unit of topic sentiment above the typical.
const STARS_FOR_SENTIMENT: f64 = 2.0;

/// Predicts the stars that one guest would give. It leaves out how generous they are, which is the same for every hotel.
pub struct Rater(ByConcern);

impl Rater {
    pub fn new(catalog: &Catalog, guest: Option<&Guest>) -> Self {
        Self(guest.map(|guest| catalog.model.concerns.leanings(&guest.profile)).unwrap_or_default())
    }

    pub fn stars(&self, hotel: &Hotel) -> f64 {
        let traits = hotel.traits();
        (f64::from(traits.stars) + STARS_FOR_SENTIMENT * f64::from(self.suits(traits))).clamp(0.0, 5.0)
    }

    /// How well a hotel does on the topics that this guest writes of more than others do.
    pub(super) fn suits(&self, hotel: &Traits) -> f32 {
        dot(&self.0, &hotel.concerns)
    }
}

/// The mean rating, weighted by age and smoothed towards what the price and the text suggest. Without ratings, that
/// suggestion is all there is.
pub(super) fn smoothed(hotel: &Hotel, price_class: f64) -> f64 {
    let priors = &hotel.model.priors;
    let suggested = priors.rating + STARS_FOR_PRICE * price_class + STARS_FOR_SENTIMENT * mood(hotel);
    Estimate::of_ratings(&hotel.profile, priors, suggested.clamp(1.0, 5.0), PRIOR_RATINGS).mean()
}

pub(super) fn above_typical(hotel: &Hotel, opinion: &Opinion) -> f64 {
    opinion.sentiment.mean() - hotel.model.priors.topic(opinion.subject).sentiment
}

/// Sentiment above the typical, over everything that guests said.
fn mood(hotel: &Hotel) -> f64 {
    let (sum, voices) = hotel.opinions().iter().fold((0.0, 0.0), |(sum, voices), opinion| {
        let weight = f64::from(opinion.voices());
        (sum + weight * above_typical(hotel, opinion), voices + weight)
    });
    sum / f64::max(voices, 1.0)
}
