//! One stay: who went where and when, what they noticed, and the stars they gave.

use jiff::{ToSpan, civil::Date};
use rand::{RngExt, seq::IndexedRandom};

use super::{
    GraveFlaw, PlantedGuest, PlantedHotel, PlantedTopic,
    directory::HotelDirectory,
    spec::{SynthRng, WorldSpec, normal},
};

const FIRST_DAY: Date = Date::constant(2021, 1, 1);
const DAYS: f64 = 1825.0;
/// Hotels that a guest looks at before booking one.
const SHORTLIST: usize = 8;
/// The standard deviation of one stay's experience of a topic, around the hotel's real quality.
const STAY_NOISE: f64 = 0.42;
const GRAVE_FLAW_CHANCE: f64 = 0.2;

pub struct PlantedStay<'a> {
    pub guest: PlantedGuest,
    pub hotel: &'a PlantedHotel,
    pub date: Date,
    pub praised: Vec<PlantedTopic>,
    pub faulted: Vec<PlantedTopic>,
    pub ruined_by: Option<GraveFlaw>,
    pub rating: u8,
}

impl<'a> PlantedStay<'a> {
    pub fn new(spec: WorldSpec, directory: &'a HotelDirectory, index: usize, rng: &mut SynthRng) -> Self {
        let guest = PlantedGuest::new(spec, author(spec, index, rng));
        let hotel = book(&guest, directory, rng);
        let (mut praised, mut faulted) = (Vec::new(), Vec::new());
        let (mut enjoyment, mut weights) = (0.0, 0.0);
        for topic in PlantedTopic::ALL {
            let Some(quality) = hotel.quality(topic) else { continue };
            let experience = quality + STAY_NOISE * normal(rng);
            let care = if guest.tastes.contains(&topic) { 3.5 } else { 1.0 };
            let mention_chance = topic.mention_rate() * (0.5 + 1.6 * experience.abs()) * care * guest.wordiness;
            let mentioned = rng.random_bool(mention_chance.min(0.92));
            if mentioned {
                if experience > 0.0 { &mut praised } else { &mut faulted }.push(topic);
            }
            // What was worth writing down weighs most on the rating.
            let weight = care * if mentioned { 3.0 } else { 0.5 };
            enjoyment += weight * experience;
            weights += weight;
        }
        let ruined_by = hotel.grave_flaw.filter(|_| rng.random_bool(GRAVE_FLAW_CHANCE));
        if ruined_by.is_some() {
            praised.retain(|topic| ![PlantedTopic::Cleanliness, PlantedTopic::Bed, PlantedTopic::Room].contains(topic));
            praised.truncate(1);
        }
        let stars = 3.0 + 2.3 * enjoyment / weights + guest.generosity + 0.2 * normal(rng);
        let rating = if ruined_by.is_some() { 1 } else { stars.round().clamp(1.0, 5.0) as u8 };
        Self { guest, hotel, date: date(spec, index), praised, faulted, ruined_by, rating }
    }
}

/// Every guest writes once, at evenly spaced indexes. The other reviews fall to guests by a power law.
fn author(spec: WorldSpec, index: usize, rng: &mut SynthRng) -> usize {
    const SKEW: f64 = 0.3;
    let first_reviews_before = |index: usize| (index as u128 * spec.guests as u128 / spec.reviews as u128) as usize;
    if first_reviews_before(index + 1) > first_reviews_before(index) {
        return first_reviews_before(index);
    }
    // The shift flattens the top of the distribution, so that no guest has thousands of reviews.
    let shift = (150.0 / spec.guests as f64).max(0.0002);
    let share = rng.random_range(shift.powf(SKEW)..(1.0 + shift).powf(SKEW)).powf(1.0 / SKEW) - shift;
    ((share * spec.guests as f64) as usize).min(spec.guests - 1)
}

fn book<'a>(guest: &PlantedGuest, directory: &'a HotelDirectory, rng: &mut SynthRng) -> &'a PlantedHotel {
    let shortlist: Vec<_> =
        directory.browse(rng).take(SHORTLIST).map(|hotel| (hotel, guest.appeal_of(hotel))).collect();
    shortlist.choose_weighted(rng, |(_, appeal)| appeal.exp()).expect("weights are positive").0
}

/// Later years have more reviews, as on a growing site.
fn date(spec: WorldSpec, index: usize) -> Date {
    let elapsed = (index as f64 / spec.reviews as f64).powf(0.75);
    FIRST_DAY + ((elapsed * DAYS) as i32).days()
}
