//! A request for recommendations, checked.

use itertools::Itertools;
use serde_json::Value;

use crate::{
    limits,
    mining::Domain,
    profile::Word,
    ranking::{
        Weight,
        pool::Filters,
        rus::{DEFAULT_LABELS, MOST_LABELS},
    },
    record::{Fields, GuestId, HotelId, Invalid, Position},
    text::wordnet::noun_lemma,
};

const DEFAULT_RADIUS_KM: f64 = 5.0;
const MOST_TOPICS: usize = 30;

#[derive(Clone, Copy)]
pub enum Method {
    Default(Weight),
    BetterThanThis(Weight),
    Rus { k: usize },
}

impl Method {
    pub fn default_ranker(fields: Fields<'_>) -> Result<Self, Invalid> {
        weight(fields).map(Self::Default)
    }

    pub fn better_than_this(fields: Fields<'_>) -> Result<Self, Invalid> {
        weight(fields).map(Self::BetterThanThis)
    }

    pub fn rus(fields: Fields<'_>) -> Result<Self, Invalid> {
        Ok(Self::Rus { k: fields.count("k", 1..=MOST_LABELS)?.unwrap_or(DEFAULT_LABELS) })
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Default(_) => "default",
            Self::BetterThanThis(_) => "better-than-this",
            Self::Rus { .. } => "rus",
        }
    }

    pub(super) fn w(self) -> Option<Weight> {
        match self {
            Self::Default(w) | Self::BetterThanThis(w) => Some(w),
            Self::Rus { .. } => None,
        }
    }

    pub(super) fn k(self) -> Option<usize> {
        if let Self::Rus { k } = self { Some(k) } else { None }
    }
}

fn weight(fields: Fields<'_>) -> Result<Weight, Invalid> {
    Ok(fields.number("w", 0.0..=1.0)?.and_then(Weight::new).unwrap_or(Weight::BALANCED))
}

pub struct Request {
    pub(super) method: Method,
    pub(super) guest: Option<GuestId>,
    pub(super) hotel: Option<HotelId>,
    pub(super) filters: Filters,
    pub(super) min_advantage: Option<f64>,
    topics: Vec<String>,
    pub(super) limit: usize,
    pub(super) offset: usize,
    pub(super) reasons: usize,
    pub(super) quotes: usize,
    pub(super) explain: bool,
}

impl Request {
    pub fn parse(method: Method, fields: Fields<'_>) -> Result<Self, Invalid> {
        let hotel = fields.id("hotel")?;
        let min_advantage = fields.number("min_advantage", -5.0..=5.0)?;
        if min_advantage.is_some() && hotel.is_none() {
            return Err(Invalid::field("min_advantage", "given with `hotel`, which it is measured against"));
        }
        let reasons = fields.count("reasons", 0..=limits::REASONS)?.unwrap_or(method.k().unwrap_or(0).max(3));
        let most = if reasons == 0 { limits::PAGE } else { limits::PAGE_WITH_REASONS };
        let limit = fields.count("limit", 0..=most).map_err(|invalid| match reasons {
            0 => invalid,
            _ => Invalid(format!("{invalid}, or to {} with `reasons=0`", limits::PAGE)),
        })?;
        let topics: Vec<String> = fields.list("topics", MOST_TOPICS)?.unwrap_or_default();
        let topics = topics.iter().flat_map(|topics| topics.split(',')).map(|topic| topic.trim().to_lowercase());
        let topics = topics.filter(|topic| !topic.is_empty()).unique().collect_vec();
        if topics.len() > MOST_TOPICS {
            return Err(Invalid::field("topics", format_args!("a list of at most {MOST_TOPICS} topics")));
        }
        Ok(Self {
            method,
            guest: fields.id("user")?,
            hotel,
            filters: filters(fields)?,
            min_advantage,
            topics,
            limit: limit.unwrap_or(10),
            offset: fields.count("offset", 0..=limits::OFFSET)?.unwrap_or(0),
            reasons,
            quotes: fields.count("quotes", 0..=limits::QUOTES)?.unwrap_or(if method.k().is_some() { 3 } else { 2 }),
            explain: fields.flag("explain")?.unwrap_or(false),
        })
    }

    /// The stated topics. A domain without topics takes any feature, and one that nobody has mentioned moves nothing.
    pub(super) fn topics(&self, domain: &Domain) -> Result<Vec<Word>, Invalid> {
        if domain.topics().is_empty() {
            let known = |topic: &String| Word::known(&noun_lemma(topic));
            return Ok(self.topics.iter().filter_map(known).unique().collect());
        }
        let keys = || domain.topics().iter().map(|topic| &topic.key).join(", ");
        let topic = |key: &String| domain.topic(key).map(|_| Word::new(key));
        let unknown = || Invalid::field("topics", format_args!("among {}", keys()));
        self.topics.iter().map(|key| topic(key).ok_or_else(unknown)).collect()
    }
}

fn filters(fields: Fields<'_>) -> Result<Filters, Invalid> {
    let centre = fields.read("near", "a latitude and a longitude, such as 47.6,-122.3", position)?;
    let radius = fields.number("radius_km", 0.0..=20_100.0)?;
    if radius.is_some() && centre.is_none() {
        return Err(Invalid::field("radius_km", "given with `near`"));
    }
    Ok(Filters {
        candidates: fields.list("candidates", limits::LIST_ITEMS)?,
        city: fields.label("city")?,
        near: centre.map(|centre| (centre, radius.unwrap_or(DEFAULT_RADIUS_KM))),
        min_price: fields.number("min_price", 0.0..=1e12)?,
        max_price: fields.number("max_price", 0.0..=1e12)?,
        tags: fields.list("tags", limits::TAGS)?.unwrap_or_default(),
        exclude: fields.list("exclude", limits::LIST_ITEMS)?.unwrap_or_default(),
    })
}

fn position(value: &Value) -> Option<Position> {
    let (lat, lon) = match value {
        Value::Array(pair) => pair.iter().map(Value::as_f64).collect_tuple()?,
        _ => value.as_str()?.split(',').map(|degrees| degrees.trim().parse().ok()).collect_tuple()?,
    };
    Some(Position { lat: lat?, lon: lon? }).filter(|at| at.lat.abs() <= 90.0 && at.lon.abs() <= 180.0)
}
