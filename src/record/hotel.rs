//! A hotel's own fields, and a write to them.

use serde::Serialize;
use utoipa::ToSchema;

use super::{Fields, HotelId, Invalid};
use crate::limits;

const EARTH_RADIUS_KM: f64 = 6371.0;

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
}

/// The form in which two spellings of a city are compared.
pub fn city_key(city: &str) -> String {
    // Upper case first, so that "Gießen" and "GIESSEN" meet.
    city.trim().to_uppercase().to_lowercase()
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
}

impl From<HotelInfo> for HotelPatch {
    fn from(HotelInfo { id, name, city, price, lat, lon, tags, active }: HotelInfo) -> Self {
        let (name, city, price, lat, lon) = (Some(name), Some(city), Some(price), Some(lat), Some(lon));
        Self { id, name, city, price, lat, lon, tags: Some(tags), active: Some(active) }
    }
}

impl HotelPatch {
    pub fn parse(fields: Fields<'_>) -> Result<Self, Invalid> {
        let label = |name| fields.label(name).map(|label| fields.states(name).then_some(label));
        let number = |name, range| fields.number(name, range).map(|number| fields.states(name).then_some(number));
        Ok(Self {
            id: fields.id("id")?.ok_or_else(|| Invalid::field("id", "given, as a string or an integer"))?,
            name: label("name")?,
            city: label("city")?,
            price: number("price", 0.0..=1e12)?,
            lat: number("lat", -90.0..=90.0)?,
            lon: number("lon", -180.0..=180.0)?,
            tags: fields.list("tags", limits::TAGS)?.or(fields.states("tags").then(Vec::new)),
            active: fields.flag("active")?,
        })
    }

    pub fn applied_to(&self, hotel: HotelInfo) -> HotelInfo {
        HotelInfo {
            id: hotel.id,
            name: self.name.clone().unwrap_or(hotel.name),
            city: self.city.clone().unwrap_or(hotel.city),
            price: self.price.unwrap_or(hotel.price),
            lat: self.lat.unwrap_or(hotel.lat),
            lon: self.lon.unwrap_or(hotel.lon),
            tags: self.tags.clone().unwrap_or(hotel.tags),
            active: self.active.unwrap_or(hotel.active),
        }
    }
}
