//! The lines of a bulk file: what `export` writes and `import` reads.

use betterstay_core::{
    model::Weights,
    record::{
        Fields, FormerValues, HashKey, HotelInfo, HotelPatch, Invalid, ReviewPost, ScaledReview, Tombstone, latest_time,
    },
};
use betterstay_mining::DomainSource;
use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;

/// The version of the export's format. In version 1 the first and last lines may be missing, and a rating of 0 may be a
/// placeholder.
pub const EXPORT_FORMAT: u64 = 2;

/// A line to write.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Line<'a> {
    /// The first line of an export.
    Export {
        format: u64,
    },
    Domain {
        domain: &'a str,
    },
    Weights {
        weights: &'a Weights,
    },
    Hotel(&'a HotelInfo),
    Review(ScaledReview),
    Tombstone {
        key: String,
        hash: String,
        deleted_at: Timestamp,
    },
    /// The last line of an export, with the number of lines between the two.
    End {
        records: u64,
    },
}

/// A line with the values that its fields used to have.
#[derive(Serialize)]
pub struct ExportedLine<'a> {
    #[serde(flatten)]
    pub line: Line<'a>,
    #[serde(skip_serializing_if = "FormerValues::is_empty")]
    pub former_values: FormerValues,
}

impl Line<'_> {
    pub fn tombstone(tombstone: &Tombstone) -> Self {
        let hex = |bytes| blake3::Hash::from_bytes(bytes).to_string();
        Self::Tombstone { key: hex(tombstone.key.0), hash: hex(tombstone.hash), deleted_at: tombstone.deleted_at }
    }
}

/// A change to the settings. None keeps the stored value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SettingsPatch {
    pub domain: Option<DomainSource>,
    pub weights: Option<Weights>,
    /// The earlier values of the settings, which only an export holds.
    pub former: FormerValues,
}

/// A line that has been read.
#[derive(Clone, Debug, PartialEq)]
pub enum Record {
    Settings(Box<SettingsPatch>),
    Hotel(HotelPatch),
    Review(ReviewPost),
    Tombstone(Tombstone),
}

impl Record {
    /// The lines that only an export has.
    pub const OTHER_TYPES: [&str; 3] = ["domain", "weights", "tombstone"];

    /// Reads a line whose `type` is one of [`Self::OTHER_TYPES`].
    pub fn parse_other(fields: Fields<'_>) -> Result<Self, Invalid> {
        let mut patch = SettingsPatch { former: FormerValues::parse(fields)?, ..SettingsPatch::default() };
        match fields.get("type").and_then(Value::as_str) {
            Some("domain") => {
                let source = DomainSource(required(fields, "domain", "a string", |v| v.as_str().map(Into::into))?);
                source.parse()?;
                patch.domain = Some(source);
            }
            Some("weights") => {
                let read = |value: &Value| serde_json::from_value(value.clone()).ok();
                patch.weights = Some(required(fields, "weights", "the weights as `export` wrote them", read)?);
            }
            _ => {
                let hex = |name| required(fields, name, "64 hex digits", |v| blake3::Hash::from_hex(v.as_str()?).ok());
                let deleted_at = fields.time("deleted_at")?.ok_or_else(|| Invalid::field("deleted_at", "given"))?;
                // Version 1 gave a deletion its review's time, even one far in the future.
                let deleted_at = if deleted_at > latest_time() { Timestamp::now() } else { deleted_at };
                let (key, hash) = (HashKey(hex("key")?.into()), hex("hash")?.into());
                return Ok(Self::Tombstone(Tombstone { key, hash, deleted_at }));
            }
        }
        Ok(Self::Settings(patch.into()))
    }
}

fn required<T>(fields: Fields, name: &str, accepts: &str, read: fn(&Value) -> Option<T>) -> Result<T, Invalid> {
    fields.read(name, accepts, read)?.ok_or_else(|| Invalid::field(name, accepts))
}
