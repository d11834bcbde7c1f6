//! What training learned about each English word, found with one look-up per token.

use serde::{Deserialize, Serialize};

use super::{Key, KeyMap, Token};

#[derive(Default)]
pub struct Vocabulary(pub KeyMap<WordEntry>);

/// What is known of one word. An unknown word gets the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WordEntry {
    /// A bit for each part of speech that it takes. A word with one bit set needs no tagging.
    pub tags: u16,
    /// Words in one cluster appear in similar contexts. Zero means no cluster.
    pub narrow_cluster: u16,
    pub broad_cluster: u8,
    /// 1 or -1 for a word in Hu and Liu's lexicon.
    pub sentiment: i8,
    pub ends_terms: EndsTerms,
    pub is_known: bool,
}

/// When a word is worth asking the term tagger about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum EndsTerms {
    Never,
    /// Only when an opinion is said of it.
    WhenJudged,
    #[default]
    AsNoun,
    Often,
}

impl Vocabulary {
    pub fn entries(&self, tokens: &[Token]) -> Vec<WordEntry> {
        tokens.iter().map(|token| self.0.get(&token.key).copied().unwrap_or_default()).collect()
    }

    pub fn from_bytes(bytes: &[u8]) -> postcard::Result<Self> {
        let entries: Vec<([u8; 8], WordEntry)> = postcard::from_bytes(bytes)?;
        Ok(Self(entries.into_iter().map(|(key, entry)| (Key(u64::from_le_bytes(key)), entry)).collect()))
    }

    pub fn to_bytes(&self) -> postcard::Result<Vec<u8>> {
        let mut entries: Vec<_> = self.0.iter().map(|(key, entry)| (key.0.to_le_bytes(), entry)).collect();
        entries.sort_unstable_by_key(|&(key, _)| key);
        postcard::to_stdvec(&entries)
    }
}
