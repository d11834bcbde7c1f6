//! A word's identity as a number, so that everything after the tokeniser compares and looks up integers.

use std::collections::HashMap;

/// The hash of a word in lower case. Changing the hash function invalidates the trained models.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub u64);

pub type KeyMap<T> = HashMap<Key, T, foldhash::fast::RandomState>;

impl Key {
    pub const EMPTY: Self = Self(0xcbf2_9ce4_8422_2325);

    /// The key of a word that is in lower case already.
    #[inline(always)]
    pub const fn of(word: &str) -> Self {
        let (mut key, mut at) = (Self::EMPTY, 0);
        while at < word.len() {
            key = key.push(word.as_bytes()[at]);
            at += 1;
        }
        key
    }

    /// The key of a word in any case.
    pub fn folded(word: &str) -> Self {
        if word.is_ascii() {
            word.bytes().fold(Self::EMPTY, |key, byte| key.push(byte.to_ascii_lowercase()))
        } else {
            Self::of(&word.to_lowercase())
        }
    }

    /// One step of FNV-1a.
    #[inline(always)]
    pub const fn push(self, byte: u8) -> Self {
        Self((self.0 ^ byte as u64).wrapping_mul(0x0100_0000_01b3))
    }

    /// Combines two keys. The order matters.
    #[inline(always)]
    pub const fn then(self, next: Self) -> Self {
        Self((self.0.rotate_left(23) ^ next.0).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    /// Combines a key with a small number, such as a class or a distance.
    #[inline(always)]
    pub const fn with(self, number: usize) -> Self {
        self.then(Self(number as u64))
    }
}
