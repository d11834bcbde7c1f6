//! The reply to a request for recommendations.

use std::{borrow::Cow, collections::BTreeMap};

use serde::Serialize;
use utoipa::ToSchema;

use super::ranked::SCORE_DECIMALS;
use crate::{
    catalog::Hotel,
    explain::{Reason, rounded},
    ranking::{self, Weight, pool::Skipped},
    record::{HotelId, HotelInfo},
};

#[derive(Serialize, ToSchema)]
pub struct Answer<'a> {
    pub method: &'static str,
    pub basis: Basis,
    /// How many hotels were ranked, on all pages.
    pub total: usize,
    pub items: Vec<Item<'a>>,
    pub skipped: Vec<Skipped>,
    /// Why `items` is empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<&'static str>,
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
    pub hotel: HotelCard<'a>,
    pub score: f64,
    pub parts: Parts,
    /// The guest's expected rating of this hotel, less that of `hotel`. Null without `hotel`.
    pub advantage: Option<f64>,
    /// FunkSVD's prediction. RUS only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub predicted_rating: Option<f64>,
    /// Absent with `reasons=0`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    pub reasons: Vec<Reason<'a>>,
    /// With `explain=true`, each signal's share of the score.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signals: Option<BTreeMap<&'static str, f64>>,
}

/// They add up to the score.
#[derive(Serialize, ToSchema)]
pub struct Parts {
    similarity: f64,
    sentiment: f64,
}

impl From<ranking::Parts> for Parts {
    fn from(parts: ranking::Parts) -> Self {
        let round = |part| rounded(part, SCORE_DECIMALS);
        Self { similarity: round(parts.similarity), sentiment: round(parts.sentiment) }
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
