//! Looking at one hotel, or at two side by side.

use std::{cmp::Reverse, sync::Arc};

use betterstay_core::{
    catalog::Subjects,
    explain::{Explainer, QuoteKind, Quoter, Reason},
    profile::{Profile, Word, total},
    ranking::{
        Visitor,
        better_than_this::{importance, sentiment},
        rounded,
    },
    record::{GuestId, HotelId},
};
use itertools::Itertools;
use serde::Serialize;
use utoipa::ToSchema;

use super::{Detail, HotelCard, RequestError, loader::Loader, request::find_hotel};
use crate::replica::Replica;

/// The findings that a comparison's summary is made from.
const SUMMARISED: usize = 3;

#[derive(Serialize, ToSchema)]
pub struct HotelPage<'a> {
    #[serde(flatten)]
    hotel: HotelCard<'a>,
    /// Verdicts are against the hotel's city or, without one, the hotels near it.
    pros: Vec<Reason<'a>>,
    cons: Vec<Reason<'a>>,
    features: Vec<Feature>,
    /// The database could not be read, so the guest or the quotes are missing.
    degraded: bool,
}

/// A line of the first paper's item description.
#[derive(Serialize, ToSchema)]
pub struct Feature {
    feature: &'static str,
    mentions: i32,
    positive: i32,
    negative: i32,
    /// Mentions per mined review.
    importance: f64,
    sentiment: f64,
}

/// What guests say of `other`, measured against `hotel`.
#[derive(Serialize, ToSchema)]
pub struct Comparison<'a> {
    hotel: HotelCard<'a>,
    other: HotelCard<'a>,
    /// The guest's expected rating of `other`, less that of `hotel`.
    advantage: f64,
    summary: String,
    reasons: Vec<Reason<'a>>,
    /// The database could not be read, so the guest or the quotes are missing.
    degraded: bool,
}

pub async fn hotel_page<T>(
    replica: &Arc<Replica>,
    id: &HotelId,
    guest: Option<&GuestId>,
    detail: Detail,
    feature_count: usize,
    reply: impl FnOnce(&HotelPage<'_>) -> T,
) -> Result<T, RequestError> {
    let mut loader = Loader::new(replica);
    let guest = loader.guest(guest).await;
    let catalog = &replica.state().catalog;
    let hotel = find_hotel(catalog, id, "id")?;
    let (visitor, pool) = (Visitor::new(catalog, guest.as_deref(), None, Vec::new()), catalog.neighbours_of(hotel));
    let quotes = loader.quotes(&[hotel], QuoteKind::Topics, detail).await;
    let [pros, cons] = Explainer::new(catalog, &visitor, Subjects::Topics, &pool).pros_and_cons(hotel, detail.reasons);
    let mut quoter = quotes.quoter(0);
    Ok(reply(&HotelPage {
        hotel: HotelCard::of(hotel),
        cons: quoter.complaints(&cons),
        pros: quoter.reasons(&pros),
        features: features(&hotel.profile, feature_count),
        degraded: loader.is_degraded,
    }))
}

pub async fn compare<T>(
    replica: &Arc<Replica>,
    [id, other]: [&HotelId; 2],
    guest: Option<&GuestId>,
    quotes: usize,
    reply: impl FnOnce(&Comparison<'_>) -> T,
) -> Result<T, RequestError> {
    let mut loader = Loader::new(replica);
    let guest = loader.guest(guest).await;
    let catalog = &replica.state().catalog;
    let (hotel, other) = (find_hotel(catalog, id, "id")?, find_hotel(catalog, other, "other")?);
    let (visitor, pool) =
        (Visitor::new(catalog, guest.as_deref(), Some(hotel), Vec::new()), catalog.neighbours_of(other));
    let quotes = loader.quotes(&[other], QuoteKind::Topics, Detail { reasons: SUMMARISED, quotes }).await;
    let explainer = Explainer::new(catalog, &visitor, Subjects::Topics, &pool);
    let without_quotes = explainer.explain(vec![(other, Quoter::new(None, 0))], SUMMARISED).remove(0);
    Ok(reply(&Comparison {
        hotel: HotelCard::of(hotel),
        other: HotelCard::of(other),
        advantage: visitor.advantage(other).unwrap_or_default(),
        summary: without_quotes.summary,
        reasons: quotes.quoter(0).reasons(&explainer.side_by_side(other)),
        degraded: loader.is_degraded,
    }))
}

/// The `count` most important features of a hotel or a guest.
pub fn features(profile: &Profile, count: usize) -> Vec<Feature> {
    let first = profile.features.iter().k_smallest_by(count, |a, b| {
        Reverse(total(a.1)).cmp(&Reverse(total(b.1))).then_with(|| a.0.as_str().cmp(b.0.as_str()))
    });
    let feature = |(word, said): (Word, [i32; 3])| Feature {
        feature: word.as_str(),
        mentions: total(said),
        positive: said[0],
        negative: said[1],
        importance: rounded(importance(said, profile), 6),
        sentiment: rounded(sentiment(said), 6),
    };
    first.map(feature).collect()
}
