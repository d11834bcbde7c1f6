//! Features, topics and nouns as small numbers, so that profiles are compact and quick to compare.

use std::{fmt, sync::LazyLock};

use compact_str::CompactString;
use lasso::{Key, Spur, ThreadedRodeo};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

static VOCABULARY: LazyLock<ThreadedRodeo<Spur, foldhash::fast::RandomState>> =
    LazyLock::new(|| ThreadedRodeo::with_hasher(Default::default()));

/// An interned word. Its number and order depend on when this process first met it, so anything that replicas
/// must agree on breaks ties by `as_str`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Word(Spur);

impl Word {
    pub fn new(text: &str) -> Self {
        Self(VOCABULARY.get_or_intern(text))
    }

    /// For words out of a request, which must not grow the vocabulary.
    pub fn known(text: &str) -> Option<Self> {
        VOCABULARY.get(text).map(Self)
    }

    pub fn as_str(self) -> &'static str {
        VOCABULARY.resolve(&self.0)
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
