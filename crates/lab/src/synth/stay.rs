//! One stay: who went where and when, what they noticed, and the stars they gave.

use jiff::{ToSpan, civil::Date};
use rand::{RngExt, seq::IndexedRandom};

use super::{Dice, GraveFlaw, Plan, PlantedGuest, PlantedHotel, Topic, city::Atlas, hotel::normal};

const FIRST_DAY: Date = Date::constant(2021, 1, 1);
const DAYS: f64 = 1825.0;
/// Hotels that a guest looks at before booking one.
const SHORTLIST: usize = 8;
/// How far one stay's luck moves a topic from the hotel's real quality.
const LUCK: f64 = 0.42;
const GRAVE_FLAW_STRIKES: f64 = 0.2;

pub struct Stay<'a> {
    pub guest: PlantedGuest,
    pub hotel: &'a PlantedHotel,
    pub date: Date,
    pub praised: Vec<Topic>,
    pub faulted: Vec<Topic>,
    pub ruined_by: Option<GraveFlaw>,
    pub rating: u8,
}

impl<'a> Stay<'a> {
    pub fn new(plan: Plan, atlas: &'a Atlas, index: usize, dice: &mut Dice) -> Self {
        let guest = PlantedGuest::new(plan, author(plan, index, dice));
        let hotel = book(&guest, atlas, dice);
        let (mut praised, mut faulted) = (Vec::new(), Vec::new());
        let (mut enjoyment, mut weights) = (0.0, 0.0);
        for topic in Topic::ALL {
            let Some(quality) = hotel.quality(topic) else { continue };
            let experience = quality + LUCK * normal(dice);
            let care = if guest.tastes.contains(&topic) { 3.5 } else { 1.0 };
            let urge = topic.talked_about() * (0.5 + 1.6 * experience.abs()) * care * guest.wordiness;
            let mentioned = dice.random_bool(urge.min(0.92));
            if mentioned {
                if experience > 0.0 { &mut praised } else { &mut faulted }.push(topic);
            }
            // What was worth writing down weighs most on the rating.
            let weight = care * if mentioned { 3.0 } else { 0.5 };
            enjoyment += weight * experience;
            weights += weight;
        }
        let ruined_by = hotel.grave_flaw.filter(|_| dice.random_bool(GRAVE_FLAW_STRIKES));
        if ruined_by.is_some() {
            praised.retain(|topic| ![Topic::Cleanliness, Topic::Bed, Topic::Room].contains(topic));
            praised.truncate(1);
        }
        let stars = 3.0 + 2.3 * enjoyment / weights + guest.generosity + 0.2 * normal(dice);
        let rating = if ruined_by.is_some() { 1 } else { stars.round().clamp(1.0, 5.0) as u8 };
        Self { guest, hotel, date: date(plan, index), praised, faulted, ruined_by, rating }
    }
}

/// Every guest writes once, at evenly spaced indexes. The other reviews fall to guests by a power law.
fn author(plan: Plan, index: usize, dice: &mut Dice) -> usize {
    const SKEW: f64 = 0.3;
    let debuts_before = |index: usize| (index as u128 * plan.guests as u128 / plan.reviews as u128) as usize;
    if debuts_before(index + 1) > debuts_before(index) {
        return debuts_before(index);
    }
    // The shift flattens the head, so that the keenest guest has tens or hundreds of reviews and not thousands.
    let shift = (150.0 / plan.guests as f64).max(0.0002);
    let share = dice.random_range(shift.powf(SKEW)..(1.0 + shift).powf(SKEW)).powf(1.0 / SKEW) - shift;
    ((share * plan.guests as f64) as usize).min(plan.guests - 1)
}

fn book<'a>(guest: &PlantedGuest, atlas: &'a Atlas, dice: &mut Dice) -> &'a PlantedHotel {
    let shortlist: Vec<_> = atlas.browse(dice).take(SHORTLIST).map(|hotel| (hotel, guest.appeal_of(hotel))).collect();
    shortlist.choose_weighted(dice, |(_, appeal)| appeal.exp()).expect("weights are positive").0
}

/// Later years have more reviews, as on a growing site.
fn date(plan: Plan, index: usize) -> Date {
    let elapsed = (index as f64 / plan.reviews as f64).powf(0.75);
    FIRST_DAY + ((elapsed * DAYS) as i32).days()
}
