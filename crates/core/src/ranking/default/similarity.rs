//! The similarity signals: how much a hotel resembles the query hotel and the guest's stays.

use std::cmp::Reverse;

use foldhash::HashMap;
use itertools::Itertools;

use crate::{
    catalog::{Catalog, Hotel, RankingFeatures},
    model::{Chains, Signal, Signals, Style},
    profile::{Guest, Month, Stay},
    ranking::{Visitor, Weight, ranker::dot},
};

/// Older stays than these add little, and would slow a request.
const MAX_STAYS: usize = 24;
const STAY_HALF_LIFE_MONTHS: f64 = 24.0;
/// How many stays the average hotel counts for in a guest's style.
const PRIOR_STAYS: f32 = 1.0;
/// An extreme style suits few guests, so this share of its squared length is subtracted.
const STYLE_PENALTY: f32 = 0.12;

/// A blend of the query hotel and the guest's stays, which hotels are compared with.
pub(super) struct SimilaritySignals {
    style: Style,
    style_penalty: f32,
    own_words: Style,
    chains: Chains,
    log_price: Option<f32>,
    companions: HashMap<u32, f32>,
    /// How much the guest's words and chains count, from 0 to 1.
    personal: f32,
}

impl SimilaritySignals {
    pub fn new(catalog: &Catalog, visitor: &Visitor<'_>, w: Weight) -> Self {
        // As `w` falls from 0.5 to 0, `focus` rises from 0 to 1, and the query hotel replaces the guest's stays.
        let focus = visitor.hotel.map_or(0.0, |_| (1.0 - 2.0 * w.get() as f32).max(0.0));
        let anchors = anchors(catalog, visitor);
        let companions = |features: &RankingFeatures| {
            features.co_visits_index.map_or(&[][..], |it| catalog.model.co_visits.companions(it))
        };
        let total: f32 = anchors.iter().map(|(_, weight)| weight).sum();
        let (own_words, chains) =
            visitor.guest.map(|guest| catalog.model.styles.of_guest(&guest.profile)).unwrap_or_default();
        let mut signals = Self {
            style: Style::default(),
            // With a penalty of 0.5, the signal orders hotels by their Euclidean distance from `style`.
            style_penalty: STYLE_PENALTY + focus * (0.5 - STYLE_PENALTY),
            own_words,
            chains,
            log_price: None,
            companions: HashMap::default(),
            personal: 1.0 - focus,
        };
        let (mut log_prices, mut priced) = (0.0, 0.0);
        let faded = anchors.iter().map(|&(features, weight)| (features, weight / total * (1.0 - focus)));
        let trust = total / (total + PRIOR_STAYS);
        let in_focus = visitor.hotel.map(|hotel| (hotel.ranking_features(), focus, 1.0));
        for (features, share, trust) in faded.map(|(features, share)| (features, share, trust)).chain(in_focus) {
            signals.style.iter_mut().zip(features.style).for_each(|(sum, axis)| *sum += share * trust * axis);
            signals.chains |= features.chains;
            if let Some(log_price) = features.price.log() {
                log_prices += share * log_price;
                priced += share;
            }
        }
        signals.log_price = (priced > 0.0).then(|| log_prices / priced);
        signals.companions.reserve(anchors.iter().map(|(features, _)| companions(features).len()).sum());
        for &(features, weight) in &anchors {
            for &(index, votes) in companions(features) {
                *signals.companions.entry(index).or_default() += votes * weight / total;
            }
        }
        signals
    }

    pub fn measure(&self, hotel: &RankingFeatures, values: &mut Signals) {
        values[Signal::Style] = dot(&self.style, &hotel.style) - self.style_penalty * dot(&hotel.style, &hotel.style);
        values[Signal::OwnWords] = self.personal * dot(&self.own_words, &hotel.style);
        values[Signal::Chain] = self.personal * f32::from(self.chains & hotel.chains != 0);
        values[Signal::PriceMatch] = self.log_price.map_or(0.0, |ours| -hotel.price.gap(ours));
        let votes = hotel.co_visits_index.and_then(|index| self.companions.get(&index));
        values[Signal::CoVisits] = votes.map_or(0.0, |votes| self.personal * votes.ln_1p());
    }
}

/// The guest's stays and the query hotel, each with its weight as evidence of what the visitor wants.
fn anchors<'a>(catalog: &'a Catalog, visitor: &Visitor<'a>) -> Vec<(&'a RankingFeatures, f32)> {
    let weight = |stay: &Stay| {
        let liking = stay.rating.map_or(1.0, |stars| stars.max(1.0) / 4.0);
        // The floor keeps a stay with an absurd date from weighing nothing at all.
        (liking * catalog.model.priors.recency(Month::of(stay.date), STAY_HALF_LIFE_MONTHS)).max(0.01) as f32
    };
    let stays = visitor.guest.into_iter().flat_map(Guest::latest_stays);
    let recent = stays.k_smallest_by_key(MAX_STAYS, |stay| (Reverse(stay.date), &stay.hotel));
    let mut anchors: Vec<(&Hotel, f32)> =
        recent.filter_map(|stay| Some((catalog.hotel(stay.hotel.as_str())?, weight(stay)))).collect();
    if let Some(hotel) = visitor.hotel {
        let stay = anchors.iter().position(|(stayed, _)| stayed.info.id == hotel.info.id).map(|at| anchors.remove(at));
        let others: f32 = anchors.iter().map(|(_, weight)| weight).sum();
        // A query hotel that is new to the guest shows what this trip is for, so it weighs as much as all the stays.
        anchors.push((hotel, stay.map_or(others.max(1.0), |(_, weight)| weight.max(others / 3.0))));
    }
    anchors.into_iter().map(|(hotel, weight)| (hotel.ranking_features(), weight)).collect()
}
