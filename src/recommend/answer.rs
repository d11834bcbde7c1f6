//! The reply to a request for recommendations.

use std::{borrow::Cow, collections::BTreeMap};

use betterstay_core::{
    catalog::Hotel,
    explain::{Explanation, Reason},
    method::Recommender,
    ranking::{Parts, Pool, SCORE_DECIMALS, ScoredHotel, Skipped, Visitor, Weight, rounded},
    record::{HotelId, HotelInfo},
};
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
pub struct Answer<'a> {
    method: &'static str,
    basis: Basis,
    /// How many hotels were ranked, on all pages.
    total: usize,
    items: Vec<Item<'a>>,
    skipped: Vec<Skipped>,
    /// Why `items` is empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'static str>,
}

impl<'a> Answer<'a> {
    pub(super) fn new(method: &'static str, basis: Basis, pool: Pool<'_>, items: Vec<Item<'a>>) -> Self {
        let past_the_end = items.is_empty().then_some("`offset` is past the last hotel, or `limit` is 0.");
        let (total, note) = (pool.hotels.len(), pool.emptied_by.or(past_the_end));
        Self { method, basis, total, items, skipped: pool.skipped, note }
    }
}

/// What the ranking went by.
#[derive(Serialize, ToSchema)]
pub struct Basis {
    /// Whether the guest's own reviews were used.
    pub personalised: bool,
    pub hotel: Option<HotelId>,
    pub w: Option<Weight>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub k: Option<usize>,
    /// The number of the fit in use; 0 before the first.
    pub model: i64,
    /// The database could not be read, so the guest or some quotes are missing.
    pub degraded: bool,
}

#[derive(Serialize, ToSchema)]
pub struct Item<'a> {
    hotel: HotelCard<'a>,
    score: f64,
    parts: Parts,
    /// The guest's expected rating of this hotel, less that of `hotel`. Null without `hotel`.
    advantage: Option<f64>,
    /// FunkSVD's prediction. RUS only.
    #[serde(skip_serializing_if = "Option::is_none")]
    predicted_rating: Option<f64>,
    /// Absent with `reasons=0`.
    #[serde(skip_serializing_if = "Option::is_none")]
    summary: Option<String>,
    reasons: Vec<Reason<'a>>,
    /// With `explain=true`, each signal's share of the score.
    #[serde(skip_serializing_if = "Option::is_none")]
    signals: Option<BTreeMap<&'static str, f64>>,
}

impl<'a> Item<'a> {
    /// `signals_of` is the recommender whose signals to show, if any.
    pub(super) fn new(
        scored: &ScoredHotel<'a>,
        visitor: &Visitor<'_>,
        explanation: Option<Explanation<'a>>,
        signals_of: Option<&dyn Recommender>,
    ) -> Self {
        let round = |share| rounded(share, SCORE_DECIMALS);
        let (summary, reasons) = explanation.map(|it| (it.summary, it.reasons)).unzip();
        let signals = signals_of.map(|recommender| recommender.signals(scored.hotel).into_iter());
        Self {
            hotel: HotelCard::of(scored.hotel),
            score: scored.score,
            parts: Parts { similarity: round(scored.parts.similarity), sentiment: round(scored.parts.sentiment) },
            advantage: visitor.advantage(scored.hotel),
            predicted_rating: scored.predicted.map(|stars| rounded(stars, 4)),
            summary,
            reasons: reasons.unwrap_or_default(),
            signals: signals.map(|signals| signals.map(|(name, share)| (name, round(share))).collect()),
        }
    }
}

/// A hotel's fields, with its id for a name if it has none.
#[derive(Serialize, ToSchema)]
pub struct HotelCard<'a> {
    #[serde(flatten)]
    info: Cow<'a, HotelInfo>,
    /// The mean of each guest's latest rating, out of 5.
    rating: Option<f64>,
    review_count: i32,
}

impl<'a> HotelCard<'a> {
    pub fn of(hotel: &'a Hotel) -> Self {
        let mut info = Cow::Borrowed(&hotel.info);
        if info.name.is_none() {
            info.to_mut().name = Some(hotel.info.id.to_string());
        }
        Self { info, rating: hotel.rating.map(|stars| rounded(stars, 2)), review_count: hotel.profile.reviews }
    }
}
