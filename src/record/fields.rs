//! Typed reading of a JSON object's fields, with errors that name the field and what it accepts.

use std::{borrow::Cow, ops::RangeInclusive};

use jiff::Timestamp;
use serde_json::{Map, Value};

use crate::limits;

/// Why an input was refused. It never repeats the value, which may be private.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(pub String);

impl Invalid {
    pub fn field(name: &str, accepts: impl std::fmt::Display) -> Self {
        Self(format!("`{name}` must be {accepts}"))
    }
}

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
        Some(value).filter(|value| !value.is_null() && value.as_str() != Some(""))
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

    pub fn id<T: for<'s> From<&'s str>>(self, name: &str) -> Result<Option<T>, Invalid> {
        let accepts = format_args!("a 64-bit integer, or a string of at most {} bytes without NUL", limits::ID_BYTES);
        self.read(name, accepts, |value| short_text(value, limits::ID_BYTES).map(|id| T::from(&id)))
    }

    /// A short piece of text, such as a name, without the space around it.
    pub fn label(self, name: &str) -> Result<Option<String>, Invalid> {
        let accepts = format_args!("a string of at most {} bytes, without NUL", limits::LABEL_BYTES);
        let label = self.read(name, accepts, |value| short_text(value, limits::LABEL_BYTES))?;
        Ok(label.map(|label| label.trim().to_owned()).filter(|label| !label.is_empty()))
    }

    /// A list of ids or labels.
    pub fn list<T: for<'s> From<&'s str>>(self, name: &str, most: usize) -> Result<Option<Vec<T>>, Invalid> {
        let accepts = format_args!("a list of at most {most} strings, each of at most {} bytes", limits::ID_BYTES);
        self.read(name, accepts, |value| {
            let items = value.as_array().filter(|items| items.len() <= most)?;
            items.iter().map(|item| short_text(item, limits::ID_BYTES).map(|text| T::from(&text))).collect()
        })
    }

    /// A number, which may be written as a string.
    pub fn number(self, name: &str, range: RangeInclusive<f64>) -> Result<Option<f64>, Invalid> {
        self.read(name, format_args!("a number from {} to {}", range.start(), range.end()), |value| {
            value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number| range.contains(number))
        })
    }

    /// A whole number, which may be written as a string.
    pub fn count(self, name: &str, range: RangeInclusive<usize>) -> Result<Option<usize>, Invalid> {
        self.read(name, format_args!("a whole number from {} to {}", range.start(), range.end()), |value| {
            let count = value.as_u64().or_else(|| value.as_str()?.parse().ok())?;
            usize::try_from(count).ok().filter(|count| range.contains(count))
        })
    }

    pub fn time(self, name: &str) -> Result<Option<Timestamp>, Invalid> {
        self.read(name, "a time since 1970 with an offset, such as 2026-05-04T10:00:00Z", |value| {
            // Postgres keeps microseconds, and a retry must compare equal to what was stored.
            let micros = value.as_str()?.parse::<Timestamp>().ok()?.as_microsecond();
            Timestamp::from_microsecond(micros).ok().filter(|_| micros >= 0)
        })
    }

    pub fn flag(self, name: &str) -> Result<Option<bool>, Invalid> {
        self.read(name, "true or false", |value| value.as_bool().or_else(|| value.as_str()?.parse().ok()))
    }
}

/// The start of a name that a caller misspelt.
pub fn shown_name(name: &str) -> String {
    const MAX_CHARS: usize = 60;
    name.chars().take(MAX_CHARS).collect()
}

fn short_text(value: &Value, most_bytes: usize) -> Option<Cow<'_, str>> {
    let text = match value {
        Value::String(text) => Cow::from(text),
        Value::Number(number) if !number.is_f64() => Cow::from(number.to_string()),
        _ => return None,
    };
    (text.len() <= most_bytes && !text.contains('\0')).then_some(text)
}
