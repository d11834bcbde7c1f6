//! The parameters of the three routes that recommend, and the `Request` that they make.

use betterstay_core::{
    limits,
    method::Method,
    profile::labels::MAX_LABELS,
    ranking::{Filters, Weight, rus::DEFAULT_LABELS},
    record::{GuestId, HotelId, Invalid, Position, value},
};
use itertools::Itertools;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use utoipa::{IntoParams, ToSchema};

use super::{
    param_values::{self, Parsed},
    params::Params,
};
use crate::recommend::{Detail, Request};

const DEFAULT_RADIUS_KM: f64 = 5.0;
const USUAL_DETAIL: Detail = Detail { reasons: 3, quotes: 2 };
const MAX_TOPICS: usize = 30;

/// The parameters of all three methods.
#[derive(Deserialize, IntoParams, ToSchema)]
#[into_params(parameter_in = Query)]
pub(super) struct RecommendQuery {
    /// The guest. One with no reviews is an anonymous visitor.
    #[serde(default, deserialize_with = "param_values::id")]
    user: Option<GuestId>,
    /// The hotel to resemble and improve on. It is never itself recommended.
    #[serde(default, deserialize_with = "param_values::id")]
    hotel: Option<HotelId>,
    /// Rank only these hotels, up to 5,000. `[]` ranks nothing.
    #[serde(default, deserialize_with = "param_values::list::<_, _, { limits::LIST_ITEMS }>")]
    candidates: Option<Vec<HotelId>>,
    /// Only this destination. By default the pool is the city of `hotel`, or every hotel.
    #[serde(default, deserialize_with = "param_values::label")]
    city: Option<String>,
    /// Only hotels within `radius_km` of this `LAT,LON`.
    #[serde(default, deserialize_with = "position")]
    #[param(value_type = Option<String>)]
    #[schema(value_type = Option<String>)]
    near: Option<Position>,
    /// 5 by default.
    #[serde(default, deserialize_with = "param_values::number::<_, 0, 20_100>")]
    radius_km: Option<f64>,
    /// Only hotels with a price, of at least this.
    #[serde(default, deserialize_with = "param_values::number::<_, 0, { limits::PRICE }>")]
    min_price: Option<f64>,
    /// Only hotels with a price, of at most this.
    #[serde(default, deserialize_with = "param_values::number::<_, 0, { limits::PRICE }>")]
    max_price: Option<f64>,
    /// Only hotels with all of these tags.
    #[serde(default, deserialize_with = "param_values::list::<_, _, { limits::TAGS }>")]
    tags: Option<Vec<String>>,
    /// Never these hotels.
    #[serde(default, deserialize_with = "param_values::list::<_, _, { limits::LIST_ITEMS }>")]
    exclude: Option<Vec<HotelId>>,
    /// Only hotels expected to get this many more stars than `hotel`.
    #[serde(default, deserialize_with = "param_values::number::<_, -5, 5>")]
    min_advantage: Option<f64>,
    /// Items to return: 10 by default, and at most 100, or 5,000 with `reasons=0`.
    #[serde(default, deserialize_with = "limit")]
    limit: Option<usize>,
    /// Items to skip.
    #[serde(default, deserialize_with = "param_values::count::<_, { limits::OFFSET }>")]
    offset: Option<usize>,
    /// Reasons per item: 3 by default, and at most 30.
    #[serde(default, deserialize_with = "param_values::count::<_, { limits::REASONS }>")]
    reasons: Option<usize>,
    /// Quotes per reason: 2 by default (3 for RUS), and at most 5.
    #[serde(default, deserialize_with = "param_values::count::<_, { limits::QUOTES }>")]
    quotes: Option<usize>,
    /// Adds each signal's share of the score.
    #[serde(default, deserialize_with = "param_values::flag")]
    explain: Option<bool>,
}

#[derive(Deserialize, IntoParams, ToSchema)]
#[into_params(parameter_in = Query)]
pub(super) struct DefaultOptions {
    /// From 0, more like this, to 1, better than this. 0.5 by default.
    #[serde(default, deserialize_with = "weight")]
    w: Option<Weight>,
    /// What matters to the visitor, from GET /topics.
    #[serde(default, deserialize_with = "param_values::list::<_, _, MAX_TOPICS>")]
    topics: Option<Vec<String>>,
}

#[derive(Deserialize, IntoParams, ToSchema)]
#[into_params(parameter_in = Query)]
pub(super) struct BetterThanThisOptions {
    /// From 0, more like this, to 1, better than this. 0.5 by default.
    #[serde(default, deserialize_with = "weight")]
    w: Option<Weight>,
}

#[derive(Deserialize, IntoParams, ToSchema)]
#[into_params(parameter_in = Query)]
pub(super) struct RusOptions {
    /// Labels per guest and hotel: 2 by default, and at most 10.
    #[serde(default, deserialize_with = "label_count")]
    k: Option<usize>,
}

pub(super) fn default_request(
    Params(query, options): Params<RecommendQuery, DefaultOptions>,
) -> Result<Request, Invalid> {
    let topics = options.topics.iter().flatten().flat_map(|topics| topics.split(','));
    let topics = topics.map(|topic| topic.trim().to_lowercase()).filter(|it| !it.is_empty()).unique().collect_vec();
    if topics.len() > MAX_TOPICS {
        return Err(Invalid::field("topics", format_args!("a list of at most {MAX_TOPICS} topics")));
    }
    Ok(Request { topics, ..query.request(Method::Default(options.w.unwrap_or(Weight::BALANCED)), USUAL_DETAIL)? })
}

pub(super) fn better_than_this_request(
    Params(query, options): Params<RecommendQuery, BetterThanThisOptions>,
) -> Result<Request, Invalid> {
    query.request(Method::BetterThanThis(options.w.unwrap_or(Weight::BALANCED)), USUAL_DETAIL)
}

pub(super) fn rus_request(Params(query, options): Params<RecommendQuery, RusOptions>) -> Result<Request, Invalid> {
    let k = options.k.unwrap_or(DEFAULT_LABELS);
    query.request(Method::Rus { k }, Detail { reasons: k.max(USUAL_DETAIL.reasons), quotes: 3 })
}

impl RecommendQuery {
    /// Checks the parameters against each other, and fills in the defaults.
    fn request(self, method: Method, usual: Detail) -> Result<Request, Invalid> {
        let detail =
            Detail { reasons: self.reasons.unwrap_or(usual.reasons), quotes: self.quotes.unwrap_or(usual.quotes) };
        if self.min_advantage.is_some() && self.hotel.is_none() {
            return Err(Invalid::field("min_advantage", "given with `hotel`, which it is measured against"));
        }
        if detail.reasons > 0 && self.limit > Some(limits::PAGE_WITH_REASONS) {
            return Err(Invalid::field("limit", allowed_limits()));
        }
        if self.radius_km.is_some() && self.near.is_none() {
            return Err(Invalid::field("radius_km", "given with `near`"));
        }
        let filters = Filters {
            candidates: self.candidates,
            city: self.city,
            near: self.near.map(|centre| (centre, self.radius_km.unwrap_or(DEFAULT_RADIUS_KM))),
            min_price: self.min_price,
            max_price: self.max_price,
            tags: self.tags.unwrap_or_default(),
            exclude: self.exclude.unwrap_or_default(),
            min_advantage: self.min_advantage,
        };
        let (limit, offset, show_signals) =
            (self.limit.unwrap_or(10), self.offset.unwrap_or(0), self.explain == Some(true));
        Ok(Request {
            method,
            guest: self.user,
            hotel: self.hotel,
            topics: Vec::new(),
            filters,
            limit,
            offset,
            detail,
            show_signals,
        })
    }
}

fn allowed_limits() -> String {
    format!("a whole number from 0 to {}, or to {} with `reasons=0`", limits::PAGE_WITH_REASONS, limits::PAGE)
}

fn limit<'de, D: Deserializer<'de>>(from: D) -> Parsed<'de, usize, D> {
    param_values::once(from, |limit| value::count(limit, 0..=limits::PAGE).map_err(|_| allowed_limits()))
}

fn weight<'de, D: Deserializer<'de>>(from: D) -> Parsed<'de, Weight, D> {
    Ok(param_values::number::<_, 0, 1>(from)?.and_then(Weight::new))
}

fn label_count<'de, D: Deserializer<'de>>(from: D) -> Parsed<'de, usize, D> {
    param_values::once(from, |k| value::count(k, 1..=MAX_LABELS))
}

fn position<'de, D: Deserializer<'de>>(from: D) -> Parsed<'de, Position, D> {
    let parse = |value: Value| {
        let (lat, lon) = match value {
            Value::Array(pair) => pair.iter().map(Value::as_f64).collect_tuple()?,
            _ => value.as_str()?.split(',').map(|degrees| degrees.trim().parse().ok()).collect_tuple()?,
        };
        Some(Position { lat: lat?, lon: lon? }).filter(|at| at.lat.abs() <= 90.0 && at.lon.abs() <= 180.0)
    };
    param_values::with(from, |value| {
        parse(value).ok_or_else(|| "a latitude and a longitude, such as 47.6,-122.3".into())
    })
}
