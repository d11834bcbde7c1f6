//! The stars that a hotel is expected to get from its next guest.

use super::traits::dot;
use crate::{
    catalog::{Hotel, Opinion},
    profile::Guest,
};

const HALF_LIFE_MONTHS: f64 = 24.0;
/// How many ratings the guess from price and text counts for, against a hotel's own.
const PRIOR_RATINGS: f64 = 5.0;
/// Stars gained for each unit of log price above the city's.
const STARS_FOR_PRICE: f64 = 0.5;
/// Stars gained for each unit of topic sentiment above the typical.
const STARS_FOR_SENTIMENT: f64 = 2.0;

/// The stars that a guest is expected to give a hotel. It leaves out how generous they are, which is the same for
/// every hotel.
pub fn expected_stars(hotel: &Hotel, guest: Option<&Guest>) -> f64 {
    let traits = hotel.traits();
    let suits = guest.map_or(0.0, |guest| dot(&hotel.model.concerns.leanings(&guest.profile), &traits.concerns));
    (f64::from(traits.stars) + STARS_FOR_SENTIMENT * f64::from(suits)).clamp(0.0, 5.0)
}

/// The mean rating, weighted by age and smoothed towards what the price and the text suggest. Without ratings, that
/// suggestion is all there is.
pub(super) fn smoothed(hotel: &Hotel, price_class: f64) -> f64 {
    let priors = &hotel.model.priors;
    let suggested = priors.rating + STARS_FOR_PRICE * price_class + STARS_FOR_SENTIMENT * mood(hotel);
    let (mut stars, mut ratings) = (PRIOR_RATINGS * suggested.clamp(1.0, 5.0), PRIOR_RATINGS);
    for (month, given) in hotel.profile.monthly_ratings() {
        let weight = priors.recency(month, HALF_LIFE_MONTHS);
        stars += weight * given.stars();
        ratings += weight * f64::from(given.rated());
    }
    stars / ratings
}

pub(super) fn above_typical(hotel: &Hotel, opinion: &Opinion) -> f64 {
    opinion.sentiment.mean - hotel.model.priors.topic(opinion.subject).sentiment
}

/// Sentiment above the typical, over everything that guests said.
fn mood(hotel: &Hotel) -> f64 {
    let (sum, voices) = hotel.opinions().iter().fold((0.0, 0.0), |(sum, voices), opinion| {
        let weight = f64::from(opinion.voices());
        (sum + weight * above_typical(hotel, opinion), voices + weight)
    });
    sum / f64::max(voices, 1.0)
}
