//! A hotel's own fields, and a write to them.

use jiff::{Timestamp, tz::Offset};
use serde::Serialize;
use utoipa::ToSchema;

use super::{Fields, FormerValues, HotelId, Invalid, placeholder::is_no_label, review::latest_time, value};
use crate::limits;

const EARTH_RADIUS_KM: f64 = 6371.0;
/// For a degree of latitude.
const KM_PER_DEGREE: f64 = 111.0;

/// A hotel as it is stored. It serialises to the object that `POST /hotels` takes.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct HotelInfo {
    pub id: HotelId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub city: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub price: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lat: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lon: Option<f64>,
    pub tags: Vec<String>,
    pub active: bool,
}

impl HotelInfo {
    /// A hotel known only by its id.
    pub fn bare(id: HotelId) -> Self {
        Self { id, name: None, city: None, price: None, lat: None, lon: None, tags: Vec::new(), active: true }
    }

    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(self.id.as_str())
    }

    pub fn position(&self) -> Option<Position> {
        Some(Position { lat: self.lat?, lon: self.lon? })
    }

    pub fn without_placeholders(self) -> Self {
        let is_placed = (self.lat, self.lon) != (Some(0.0), Some(0.0));
        Self {
            name: self.name.filter(|name| !is_no_label(name)),
            city: self.city.filter(|city| !is_no_label(city)),
            price: self.price.filter(|&price| price > 0.0),
            lat: self.lat.filter(|_| is_placed),
            lon: self.lon.filter(|_| is_placed),
            ..self
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct StoredHotel {
    pub info: HotelInfo,
    pub former: FormerValues,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    pub lat: f64,
    pub lon: f64,
}

impl Position {
    /// The great-circle distance, by the haversine formula.
    pub fn km_to(self, other: Self) -> f64 {
        let haversine = |degrees: f64| (degrees.to_radians() / 2.0).sin().powi(2);
        let across = self.lat.to_radians().cos() * other.lat.to_radians().cos() * haversine(other.lon - self.lon);
        2.0 * EARTH_RADIUS_KM * (haversine(other.lat - self.lat) + across).sqrt().min(1.0).asin()
    }

    /// The distance, if it is at most `limit`. Latitude rules out most of the world without trigonometry.
    pub fn km_within(self, other: Self, limit: f64) -> Option<f64> {
        ((self.lat - other.lat).abs() * KM_PER_DEGREE <= limit).then(|| self.km_to(other)).filter(|&km| km <= limit)
    }
}

/// A write to a hotel. An outer None keeps the stored value, and `Some(None)` clears it.
#[derive(Clone, Debug, PartialEq)]
pub struct HotelPatch {
    pub id: HotelId,
    name: Option<Option<String>>,
    city: Option<Option<String>>,
    price: Option<Option<f64>>,
    lat: Option<Option<f64>>,
    lon: Option<Option<f64>>,
    tags: Option<Vec<String>>,
    active: Option<bool>,
    /// The city that it gets if it would otherwise have none.
    pub default_city: Option<String>,
    /// When a file's values were right. It is not stored.
    pub updated_at: Option<Timestamp>,
    /// Only an export has any.
    pub former: FormerValues,
}

impl From<HotelInfo> for HotelPatch {
    fn from(HotelInfo { id, name, city, price, lat, lon, tags, active }: HotelInfo) -> Self {
        let (name, city, price, lat, lon) = (Some(name), Some(city), Some(price), Some(lat), Some(lon));
        Self { name, city, price, lat, lon, tags: Some(tags), active: Some(active), ..Self::empty(id) }
    }
}

impl HotelPatch {
    pub const FIELDS: [&str; 8] = ["id", "name", "city", "price", "lat", "lon", "tags", "active"];

    /// One that changes nothing.
    pub fn empty(id: HotelId) -> Self {
        let (name, city, price, lat, lon, tags, active, default_city, updated_at, former) = Default::default();
        Self { id, name, city, price, lat, lon, tags, active, default_city, updated_at, former }
    }

    /// A placeholder counts as a field that was left out.
    pub fn parse(fields: Fields<'_>) -> Result<Self, Invalid> {
        let label = |name| {
            let label = fields.label(name)?;
            Ok((fields.states(name) && !label.as_deref().is_some_and(is_no_label)).then_some(label))
        };
        let number = |name, range| fields.number(name, range).map(|number| fields.states(name).then_some(number));
        let id = fields.id("id")?.ok_or_else(|| Invalid::field("id", "given, as a string or an integer"))?;
        let position = (number("lat", -90.0..=90.0)?, number("lon", -180.0..=180.0)?);
        let (lat, lon) = if position == (Some(Some(0.0)), Some(Some(0.0))) { (None, None) } else { position };
        Ok(Self {
            name: label("name")?,
            city: label("city")?,
            price: number("price", 0.0..=limits::PRICE as f64)?.filter(|&price| price != Some(0.0)),
            lat,
            lon,
            tags: fields
                .parse("tags", |tags| value::list(tags, limits::TAGS))?
                .or(fields.states("tags").then(Vec::new)),
            active: fields.flag("active")?,
            updated_at: fields.get("updated_at").and_then(|time| Self::time(time.as_str()?)),
            ..Self::empty(id)
        })
    }

    /// Reads an `updated_at`, as UTC if it has no offset. It is optional and not stored, so a bad one is ignored.
    pub fn time(text: &str) -> Option<Timestamp> {
        let time = text.parse().or_else(|_| Offset::UTC.to_timestamp(text.parse()?));
        time.ok().filter(|&time| time <= latest_time())
    }

    pub fn applied_to(&self, hotel: HotelInfo) -> HotelInfo {
        let patched = HotelInfo {
            id: hotel.id,
            name: self.name.clone().unwrap_or(hotel.name),
            city: self.city.clone().unwrap_or(hotel.city).or_else(|| self.default_city.clone()),
            price: self.price.unwrap_or(hotel.price),
            lat: self.lat.unwrap_or(hotel.lat),
            lon: self.lon.unwrap_or(hotel.lon),
            tags: self.tags.clone().unwrap_or(hotel.tags),
            active: self.active.unwrap_or(hotel.active),
        };
        patched.without_placeholders()
    }
}
