//! The similarity side: how like a hotel is to the query hotel and to the guest's stays.

use std::cmp::Reverse;

use foldhash::HashMap;
use itertools::Itertools;

use super::{
    Query, Signal, Signals,
    traits::{Traits, dot},
};
use crate::{
    catalog::{Catalog, Hotel},
    fit::{Chains, Style},
    prefetch::prefetch,
    profile::{Guest, Month, Stay},
};

/// Older stays than these add little, and would slow a request.
const MOST_STAYS: usize = 24;
const STAY_HALF_LIFE_MONTHS: f64 = 24.0;
/// How many stays the average hotel counts for in a guest's style.
const PRIOR_STAYS: f32 = 1.0;
/// A marked style suits few, so it costs this share of its squared length.
const ECCENTRICITY: f32 = 0.12;

/// What a request's hotels are compared with.
pub(super) struct Likeness {
    style: Style,
    eccentricity: f32,
    own_words: Style,
    chains: Chains,
    log_price: Option<f32>,
    companions: HashMap<u32, f32>,
    /// How much the guest's words and chains count, from 0 to 1.
    personal: f32,
}

impl Likeness {
    pub fn new(catalog: &Catalog, query: &Query<'_>) -> Self {
        // As `w` falls from a half to nought, the guest gives way to the query hotel alone.
        let focus = query.hotel.map_or(0.0, |_| (1.0 - 2.0 * query.w.get() as f32).max(0.0));
        let anchors = anchors(catalog, query);
        let companions = |traits: &Traits| traits.place.map_or(&[][..], |it| catalog.model.co_visits.companions(it));
        anchors.iter().for_each(|(traits, _)| prefetch(companions(traits)));
        let total: f32 = anchors.iter().map(|(_, weight)| weight).sum();
        let (own_words, chains) =
            query.guest.map(|guest| catalog.model.styles.of_guest(&guest.profile)).unwrap_or_default();
        let mut likeness = Self {
            style: Style::default(),
            // At a half, the score is minus half the squared distance, plus a constant: the nearest comes first.
            eccentricity: ECCENTRICITY + focus * (0.5 - ECCENTRICITY),
            own_words,
            chains,
            log_price: None,
            companions: HashMap::default(),
            personal: 1.0 - focus,
        };
        let (mut log_prices, mut priced) = (0.0, 0.0);
        let faded = anchors.iter().map(|&(traits, weight)| (traits, weight / total * (1.0 - focus)));
        let trust = total / (total + PRIOR_STAYS);
        let in_focus = query.hotel.map(|hotel| (hotel.traits(), focus, 1.0));
        for (traits, share, trust) in faded.map(|(traits, share)| (traits, share, trust)).chain(in_focus) {
            likeness.style.iter_mut().zip(traits.style).for_each(|(sum, axis)| *sum += share * trust * axis);
            likeness.chains |= traits.chains;
            if let Some(log_price) = traits.price.log() {
                log_prices += share * log_price;
                priced += share;
            }
        }
        likeness.log_price = (priced > 0.0).then(|| log_prices / priced);
        likeness.companions.reserve(anchors.iter().map(|(traits, _)| companions(traits).len()).sum());
        for &(traits, weight) in &anchors {
            for &(place, votes) in companions(traits) {
                *likeness.companions.entry(place).or_default() += votes * weight / total;
            }
        }
        likeness
    }

    pub fn measure(&self, hotel: &Traits, values: &mut Signals) {
        values[Signal::Style] = dot(&self.style, &hotel.style) - self.eccentricity * dot(&hotel.style, &hotel.style);
        values[Signal::OwnWords] = self.personal * dot(&self.own_words, &hotel.style);
        values[Signal::Chain] = self.personal * f32::from(self.chains & hotel.chains != 0);
        values[Signal::PriceMatch] = self.log_price.map_or(0.0, |ours| -hotel.price.gap(ours));
        let votes = hotel.place.and_then(|place| self.companions.get(&place));
        values[Signal::CoVisits] = votes.map_or(0.0, |votes| self.personal * votes.ln_1p());
    }
}

/// The guest's stays and the query hotel, each with how much it says of what is wanted.
fn anchors<'a>(catalog: &'a Catalog, query: &Query<'a>) -> Vec<(&'a Traits, f32)> {
    let weight = |stay: &Stay| {
        let liking = stay.rating.map_or(1.0, |stars| stars.max(1.0) / 4.0);
        // The floor keeps a stay with an absurd date from weighing nothing at all.
        (liking * catalog.model.priors.recency(Month::of(stay.date), STAY_HALF_LIFE_MONTHS)).max(0.01) as f32
    };
    let stays = query.guest.into_iter().flat_map(Guest::latest_stays);
    let recent = stays.k_smallest_by_key(MOST_STAYS, |stay| (Reverse(stay.date), &stay.hotel));
    let mut anchors: Vec<(&Hotel, f32)> =
        recent.filter_map(|stay| Some((catalog.hotel(stay.hotel.as_str())?, weight(stay)))).collect();
    if let Some(hotel) = query.hotel {
        let stay = anchors.iter().position(|(stayed, _)| stayed.info.id == hotel.info.id).map(|at| anchors.remove(at));
        let others: f32 = anchors.iter().map(|(_, weight)| weight).sum();
        // A past stay is one among several. A hotel that the guest is only looking at says what this trip is for.
        anchors.push((hotel, stay.map_or(others.max(1.0), |(_, weight)| weight.max(others / 3.0))));
    }
    anchors.into_iter().map(|(hotel, weight)| (hotel.traits(), weight)).collect()
}
