//! The trained models, as files and as embedded in the binary.

use std::sync::{Arc, LazyLock};

use crate::text::{Linear, Vocabulary, pos::TAG_COUNT};

/// The project's own training sentences, in which terms are marked as `[+praised]`, `[-faulted]` or `[=neither]`.
pub const TRAINING_SENTENCES: &str = include_str!("../../models/sentences.txt");

pub const FILE_NAMES: [&str; 5] = ["vocabulary.bin", "tags.bin", "ends.bin", "joins.bin", "polarity.bin"];

pub const EMBEDDED_FILES: [&[u8]; 5] = [
    include_bytes!("../../models/vocabulary.bin"),
    include_bytes!("../../models/tags.bin"),
    include_bytes!("../../models/ends.bin"),
    include_bytes!("../../models/joins.bin"),
    include_bytes!("../../models/polarity.bin"),
];

pub static EMBEDDED: LazyLock<Arc<Models>> =
    LazyLock::new(|| Arc::new(Models::from_files(EMBEDDED_FILES).expect("the embedded models are well formed")));

pub struct Models {
    pub vocabulary: Vocabulary,
    /// Parts of speech.
    pub tags: Linear<TAG_COUNT>,
    /// Whether a word ends a term.
    pub ends: Linear<1>,
    /// Whether a word belongs to the term after it.
    pub joins: Linear<1>,
    pub polarity: Linear<3>,
}

impl Models {
    pub fn from_files([vocabulary, tags, ends, joins, polarity]: [&[u8]; 5]) -> postcard::Result<Self> {
        Ok(Self {
            vocabulary: Vocabulary::from_bytes(vocabulary)?,
            tags: Linear::from_bytes(tags),
            ends: Linear::from_bytes(ends),
            joins: Linear::from_bytes(joins),
            polarity: Linear::from_bytes(polarity),
        })
    }

    /// In the order of `FILE_NAMES`.
    pub fn to_files(&self) -> postcard::Result<[Vec<u8>; 5]> {
        let vocabulary = self.vocabulary.to_bytes()?;
        Ok([vocabulary, self.tags.to_bytes(), self.ends.to_bytes(), self.joins.to_bytes(), self.polarity.to_bytes()])
    }
}
