//! Typed reading of a JSON object's fields, with errors that name the field and what it accepts.

use std::ops::RangeInclusive;

use betterstay_mining::Invalid;
use jiff::Timestamp;
use serde_json::{Map, Value};

use super::value;

/// A JSON object. A field that is null or an empty string counts as absent.
#[derive(Clone, Copy)]
pub struct Fields<'a>(pub &'a Map<String, Value>);

impl<'a> Fields<'a> {
    pub fn of(value: &'a Value) -> Result<Self, Invalid> {
        value.as_object().map(Self).ok_or_else(|| Invalid("expected a JSON object".into()))
    }

    pub fn get(self, name: &str) -> Option<&'a Value> {
        // Among so few names, comparing is quicker than hashing.
        let (_, value) = self.0.iter().find(|(key, _)| *key == name)?;
        Some(value).filter(|value| !value::is_absent(value))
    }

    /// Whether the field is written at all, even as null.
    pub fn states(self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// The names that are not `known`, each cut to a length that is fit to repeat.
    pub fn unknown(self, known: &[&str]) -> impl Iterator<Item = String> {
        self.0.keys().filter(|name| !known.contains(&name.as_str())).map(|name| shown_name(name))
    }

    /// Reads a field with `read`, which answers None for a value that is not what `accepts` describes.
    pub fn read<T>(
        self,
        name: &str,
        accepts: impl std::fmt::Display,
        read: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<Option<T>, Invalid> {
        self.get(name).map(|value| read(value).ok_or_else(|| Invalid::field(name, accepts))).transpose()
    }

    pub(super) fn parse<T>(
        self,
        name: &str,
        parse: impl FnOnce(&Value) -> Result<T, String>,
    ) -> Result<Option<T>, Invalid> {
        self.get(name).map(parse).transpose().map_err(|expected| Invalid::field(name, expected))
    }

    pub fn id<T: for<'s> From<&'s str>>(self, name: &str) -> Result<Option<T>, Invalid> {
        self.parse(name, value::id)
    }

    pub fn label(self, name: &str) -> Result<Option<String>, Invalid> {
        Ok(self.parse(name, value::label)?.flatten())
    }

    pub fn number(self, name: &str, range: RangeInclusive<f64>) -> Result<Option<f64>, Invalid> {
        self.parse(name, |number| value::number(number, range))
    }

    pub fn time(self, name: &str) -> Result<Option<Timestamp>, Invalid> {
        self.read(name, "a time since 1970 with an offset, such as 2026-05-04T10:00:00Z", |value| {
            // Postgres keeps microseconds, and a retry must compare equal to what was stored.
            let micros = value.as_str()?.parse::<Timestamp>().ok()?.as_microsecond();
            Timestamp::from_microsecond(micros).ok().filter(|_| micros >= 0)
        })
    }

    pub fn flag(self, name: &str) -> Result<Option<bool>, Invalid> {
        self.parse(name, value::flag)
    }
}

/// The start of a name that a caller misspelt.
pub fn shown_name(name: &str) -> String {
    const MAX_CHARS: usize = 60;
    name.chars().take(MAX_CHARS).collect()
}
