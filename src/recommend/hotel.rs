//! Looking at one hotel, or at two side by side.

use std::{cmp::Reverse, sync::Arc};

use itertools::Itertools;
use serde::Serialize;
use utoipa::ToSchema;

use super::{Error, HotelCard, Reader, advantage_over, find};
use crate::{
    explain::{Explainer, Quoter, Reason, Shelf, Subjects, rounded, summary},
    profile::{Profile, Word, total},
    ranking::better_than_this::{importance, sentiment},
    record::{GuestId, HotelId},
    replica::Replica,
};

/// How much of each kind to show.
#[derive(Clone, Copy)]
pub struct Depth {
    pub reasons: usize,
    pub quotes: usize,
    pub features: usize,
}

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
    depth: Depth,
    reply: impl FnOnce(&HotelPage<'_>) -> T,
) -> Result<T, Error> {
    let mut reader = Reader { replica, degraded: false };
    let guest = reader.guest(guest).await;
    let state = replica.state();
    let hotel = find(&state.catalog, id, "id")?;
    let books = reader.books(&[hotel], Shelf::Topics, depth.reasons * depth.quotes).await;

    let neighbours = state.catalog.neighbours_of(hotel);
    let explainer = Explainer::new(&state.catalog, Subjects::Topics, None, &neighbours, guest.as_deref());
    let [pros, cons] = explainer.pros_and_cons(hotel, depth.reasons);
    let mut quoter = Quoter::new(books[0].as_deref(), depth.quotes);
    Ok(reply(&HotelPage {
        hotel: HotelCard::of(hotel),
        cons: quoter.complaints(&cons),
        pros: quoter.reasons(&pros),
        features: features(&hotel.profile, depth.features),
        degraded: reader.degraded,
    }))
}

pub async fn compare<T>(
    replica: &Arc<Replica>,
    [id, other]: [&HotelId; 2],
    guest: Option<&GuestId>,
    quotes: usize,
    reply: impl FnOnce(&Comparison<'_>) -> T,
) -> Result<T, Error> {
    let mut reader = Reader { replica, degraded: false };
    let guest = reader.guest(guest).await;
    let state = replica.state();
    let (hotel, other) = (find(&state.catalog, id, "id")?, find(&state.catalog, other, "other")?);
    let books = reader.books(&[other], Shelf::Topics, quotes).await;

    let neighbours = state.catalog.neighbours_of(other);
    let explainer = Explainer::new(&state.catalog, Subjects::Topics, Some(hotel), &neighbours, guest.as_deref());
    Ok(reply(&Comparison {
        hotel: HotelCard::of(hotel),
        other: HotelCard::of(other),
        advantage: advantage_over(&state.catalog, hotel, guest.as_deref())(other),
        summary: summary(other, Some(hotel), &explainer.choose(other, &[], 3)),
        reasons: Quoter::new(books[0].as_deref(), quotes).reasons(&explainer.side_by_side(other)),
        degraded: reader.degraded,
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
