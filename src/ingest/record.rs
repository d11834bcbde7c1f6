//! The lines of a bulk file: what `export` writes and `import` reads.

use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;

use crate::{
    fit::Weights,
    record::{Fields, HotelInfo, HotelPatch, Invalid, RatingScale, ReviewPost, ScaledReview},
    store::{DomainSource, HashKey, Tombstone},
};

/// A line as written.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Line<'a> {
    Domain { domain: &'a str },
    Weights { weights: &'a Weights },
    Hotel(&'a HotelInfo),
    Review(ScaledReview),
    Tombstone { key: String, hash: String, deleted_at: Timestamp },
}

impl Line<'_> {
    pub fn tombstone(tombstone: &Tombstone) -> Self {
        let hex = |bytes| blake3::Hash::from_bytes(bytes).to_string();
        Self::Tombstone { key: hex(tombstone.key.0), hash: hex(tombstone.hash), deleted_at: tombstone.deleted_at }
    }
}

/// A line as read.
#[derive(Clone, Debug, PartialEq)]
pub enum Record {
    Domain(DomainSource),
    Weights(Box<Weights>),
    Hotel(HotelPatch),
    Review(ReviewPost),
    Tombstone(Tombstone),
}

impl Record {
    /// A line is a review unless its `type` names another kind.
    pub fn parse(fields: Fields<'_>, scale: RatingScale) -> Result<Self, Invalid> {
        match fields.get("type").and_then(Value::as_str) {
            Some("hotel") => HotelPatch::parse(fields).map(Self::Hotel),
            Some("domain") => {
                let source = DomainSource(required(fields, "domain", "a string", |v| v.as_str().map(Into::into))?);
                source.parse().map(|_| Self::Domain(source))
            }
            Some("weights") => {
                let read = |value: &Value| serde_json::from_value(value.clone()).ok();
                required(fields, "weights", "the weights as `export` wrote them", read).map(Self::Weights)
            }
            Some("tombstone") => {
                let hex = |name| required(fields, name, "64 hex digits", |v| blake3::Hash::from_hex(v.as_str()?).ok());
                let deleted_at = fields.time("deleted_at")?.ok_or_else(|| Invalid::field("deleted_at", "given"))?;
                Ok(Self::Tombstone(Tombstone {
                    key: HashKey(hex("key")?.into()),
                    hash: hex("hash")?.into(),
                    deleted_at,
                }))
            }
            _ => ReviewPost::parse(fields, scale).map(Self::Review),
        }
    }
}

fn required<T>(
    fields: Fields,
    name: &str,
    accepts: &str,
    read: impl FnOnce(&Value) -> Option<T>,
) -> Result<T, Invalid> {
    fields.read(name, accepts, read)?.ok_or_else(|| Invalid::field(name, accepts))
}
