//! An invented city.

use betterstay_core::record::Position;
use rand::RngExt;

use super::{WorldSpec, grammar::coined_name, spec::RngStream};

const NAMES: [&str; 8] =
    ["Port Averil", "Vellamare", "Kestrel Bay", "San Telmaro", "Orsenne", "Northaven", "Lake Ilvara", "Dunmarrow"];

pub struct PlantedCity {
    pub name: String,
    pub centre: Position,
    /// How its prices compare with the average city's.
    pub price_level: f64,
}

impl PlantedCity {
    pub fn new(spec: WorldSpec, index: usize) -> Self {
        let rng = &mut spec.rng(RngStream::City, index);
        Self {
            name: NAMES.get(index).map_or_else(|| coined_name(index as u64 + 1000), |&name| name.into()),
            centre: Position { lat: rng.random_range(36.0..58.0), lon: rng.random_range(-8.0..28.0) },
            price_level: rng.random_range(0.8..1.3),
        }
    }
}
