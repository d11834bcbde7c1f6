//! Features, topics and nouns as small numbers, so that profiles are compact and quick to compare.

use std::{cell::Cell, fmt, hash::BuildHasher, sync::LazyLock};

use compact_str::CompactString;
use lasso::{Key, Spur, ThreadedRodeo};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::word_table::WordTable;

static VOCABULARY: LazyLock<ThreadedRodeo<Spur, foldhash::fast::RandomState>> =
    LazyLock::new(|| ThreadedRodeo::with_hasher(Default::default()));

static TEXTS: WordTable<&str> = WordTable::empty();

/// Slots in a thread's table of the words that it last used.
const RECENT: usize = 8192;

type Recent = Box<[Cell<Option<(Word, &'static str)>>]>;

// Most words are common ones, and asking the shared vocabulary for them has every core contend for the same locks.
thread_local! {
    static BY_TEXT: Recent = vec![Cell::new(None); RECENT].into();
}

/// An interned word. Its number and order depend on when this process first met it, so anything that replicas
/// must agree on breaks ties by `as_str`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Word(Spur);

impl Word {
    pub fn new(text: &str) -> Self {
        BY_TEXT.with(|recent| {
            let slot = &recent[foldhash::fast::FixedState::default().hash_one(text) as usize % RECENT];
            slot.get().filter(|&(_, known)| known == text).map(|(word, _)| word).unwrap_or_else(|| {
                let word = Self(VOCABULARY.get_or_intern(text));
                slot.set(Some((word, word.as_str())));
                word
            })
        })
    }

    /// For words out of a request, which must not grow the vocabulary.
    pub fn known(text: &str) -> Option<Self> {
        VOCABULARY.get(text).map(Self)
    }

    pub fn as_str(self) -> &'static str {
        TEXTS.get_or_init(self.index(), || VOCABULARY.resolve(&self.0))
    }

    /// A dense number from zero, for tables indexed by word.
    pub fn index(self) -> usize {
        self.0.into_usize()
    }
}

impl fmt::Debug for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl Serialize for Word {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Word {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        CompactString::deserialize(deserializer).map(|text| Self::new(&text))
    }
}
