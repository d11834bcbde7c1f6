//! What mining finds in one review. It is stored with the review, along with its format number.

use crate::{Field, Unreadable};
use compact_str::CompactString;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Analysis {
    /// The language as stated or detected, `und` when there is no text to tell by.
    pub lang: CompactString,
    /// False for a review with no text, or none in English. It then has no sentences, mentions or words.
    pub mined: bool,
    pub sentences: Vec<Sentence>,
    pub mentions: Vec<Mention>,
    pub nouns: Vec<Noun>,
    /// The review's names and adjectives, lower-cased, sorted and unique. They describe the kind of hotel or guest.
    pub descriptors: Vec<CompactString>,
}

impl Analysis {
    /// The stored form is postcard, so a change to any type in this file needs a new number here. [`Self::from_bytes`]
    /// must go on reading the old forms, because an edit subtracts a review's stored analysis from the profiles.
    pub const FORMAT: i16 = 1;

    pub fn to_bytes(&self) -> postcard::Result<Vec<u8>> {
        postcard::to_stdvec(self)
    }

    pub fn from_bytes(format: i16, bytes: &[u8]) -> Result<Self, Unreadable> {
        match format {
            1 => postcard::from_bytes(bytes).map_err(|_| Unreadable::Damaged("an analysis")),
            _ => Err(Unreadable::Newer(format!("an analysis has format {format}"))),
        }
    }
}

/// A piece of one field that could be quoted. Offsets, here and below, are bytes into that field.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sentence {
    pub field: Field,
    pub start: u32,
    pub end: u32,
    /// How well it reads alone, from 1 to 100. Zero means that it must not be quoted, as when it holds contact details.
    pub readability: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mention {
    /// Index into `Analysis::sentences`. The term lies inside that sentence and is never empty.
    pub sentence: u32,
    pub start: u32,
    pub end: u32,
    /// The term's lemma. None for an opinion with no stated target, and for a second opinion on the same term.
    pub feature: Option<CompactString>,
    pub topic: Option<CompactString>,
    pub polarity: Polarity,
    /// How clearly the sentence shows this opinion, from 1 to 100. Zero means that it must not be quoted.
    pub clarity: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Noun {
    /// Index into `Analysis::sentences`.
    pub sentence: u32,
    pub start: u32,
    pub end: u32,
    pub lemma: CompactString,
}

// In the order of the polarity model's classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Polarity {
    Positive,
    Negative,
    Neutral,
}

impl Polarity {
    pub(crate) fn opposite(self) -> Self {
        [Self::Negative, Self::Positive, Self::Neutral][self as usize]
    }
}
