//! Telling a replay, such as an old file imported again, from a newer version.
//!
//! A review, a hotel and the settings each remember hashes of the values that their fields used to have, and what kind
//! of write replaced them. A write of a lower rank that brings such a value back is a replay, and that field is kept.

use std::sync::LazyLock;

use itertools::Itertools;
use jiff::Timestamp;
use regex::Regex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Fields, Invalid, fold};

/// Values remembered for one field. Beyond it the second oldest is dropped, since old files hold the oldest.
const MAX_VALUES: usize = 16;

/// The kind of a write, by rising rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    File,
    /// A post, or a command that changes the settings.
    Post,
    Patch,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct FormerValue {
    field: String,
    hash: String,
    /// The highest rank that has changed the field since, and when it last did.
    by: Origin,
    at: Timestamp,
}

/// It is stored and exported as JSON, so its fields and hashes are part of both formats.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FormerValues(Vec<FormerValue>);

impl FormerValues {
    /// The key that carries them in a line of an export.
    pub const KEY: &str = "former_values";

    pub fn parse(fields: Fields<'_>) -> Result<Self, Invalid> {
        Ok(fields.read(Self::KEY, "as `export` wrote it", |value| Self::deserialize(value).ok())?.unwrap_or_default())
    }

    /// The former values of a record whose only change was to the flag `field`, from `was`.
    pub fn of_flag(field: &str, was: bool, by: Origin, at: Timestamp) -> Self {
        Self(vec![FormerValue { field: field.into(), hash: hash(&was), by, at }])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The rank of the write that replaced `value`, if the field ever had it.
    pub fn replaced_by(&self, field: &str, value: &impl Serialize) -> Option<Origin> {
        self.find(field, &hash(value)).map(|former| former.by)
    }

    fn find(&self, field: &str, hash: &str) -> Option<&FormerValue> {
        self.0.iter().find(|former| former.field == field && former.hash == hash)
    }

    fn of<'a>(&'a self, field: &'a str) -> impl Iterator<Item = &'a FormerValue> {
        self.0.iter().filter(move |former| former.field == field)
    }

    fn insert(&mut self, value: FormerValue) {
        match self.0.iter_mut().find(|known| known.field == value.field && known.hash == value.hash) {
            Some(known) => (known.by, known.at) = (known.by.max(value.by), known.at.max(value.at)),
            None => {
                let indexes = self.0.iter().positions(|known| known.field == value.field).collect_vec();
                if indexes.len() >= MAX_VALUES {
                    self.0.remove(indexes[1]);
                }
                self.0.push(value);
            }
        }
    }
}

/// One write over a stored record, applied a field at a time.
pub struct Overwrite<'a> {
    origin: Origin,
    now: Timestamp,
    /// The former values that came with the write, from an export.
    carried: &'a FormerValues,
    /// The record's former values, as they will be after the write.
    pub former: FormerValues,
    /// The fields that the write was not allowed to change.
    pub kept: Vec<&'static str>,
}

impl<'a> Overwrite<'a> {
    pub fn new(former: FormerValues, origin: Origin, carried: &'a FormerValues, now: Timestamp) -> Self {
        Self { origin, now, carried, former, kept: Vec::new() }
    }

    /// Sets `new` back to `current` if it is a replay. `stated_at` is the time at which the writer says `new` was true.
    pub fn field<T>(&mut self, field: &'static str, current: &T, new: &mut T, stated_at: Option<Timestamp>)
    where
        T: Clone + PartialEq + Serialize,
    {
        if new != current {
            let new_hash = hash(new);
            let stated_at = stated_at.max(self.carried.of(field).map(|former| former.at).max());
            let bars = |former: &FormerValue| former.by > self.origin && Some(former.at) >= stated_at;
            if self.former.find(field, &new_hash).is_some_and(bars) {
                new.clone_from(current);
                return self.kept.push(field);
            }
            self.replace(field, hash(current), &new_hash);
        }
        self.carried.of(field).for_each(|former| self.former.insert(former.clone()));
    }

    fn replace(&mut self, field: &str, old_hash: String, new_hash: &str) {
        self.former.0.retain(|former| former.field != field || former.hash != new_hash);
        // If the export records what replaced the value and when, that record is kept in place of this write.
        if self.carried.find(field, &old_hash).is_none() {
            self.former.insert(FormerValue { field: field.into(), hash: old_hash, by: self.origin, at: self.now });
        }
        let up_to_our_rank = |former: &&mut FormerValue| former.field == field && former.by <= self.origin;
        self.former
            .0
            .iter_mut()
            .filter(up_to_our_rank)
            .for_each(|former| (former.by, former.at) = (self.origin, self.now));
    }
}

/// Text is hashed by its letters and digits, so that a post matches a file whose markup an import removed.
/// A flag's hash is just `true` or `false`, so that a migration can write one.
fn hash(value: &impl Serialize) -> String {
    static TAG: LazyLock<Regex> = LazyLock::new(|| Regex::new("</?[a-zA-Z][^<>]*>").expect("valid"));
    let text = match json!(value) {
        Value::Bool(flag) => return flag.to_string(),
        Value::String(text) => {
            let mut text = fold(&TAG.replace_all(&html_escape::decode_html_entities(&text), ""));
            text.retain(char::is_alphanumeric);
            text
        }
        other => other.to_string(),
    };
    blake3::hash(text.as_bytes()).to_hex()[..12].into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stored_hash_of_a_text_does_not_change_with_how_it_was_saved() {
        for text in ["Renée at B&B was rude.\nNever", "Rene\u{301}e at B&amp;B was <b>rude</b>.<br>Never "] {
            assert_eq!(hash(&text), blake3::hash(b"reneeatbbwasrudenever").to_hex()[..12]);
        }
    }
}
