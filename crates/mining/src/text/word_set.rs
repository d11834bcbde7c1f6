//! A small set of words, hashed at compile time.

use super::{Key, Token};

const SLOTS: usize = 256;

/// An open-addressed hash table of key fingerprints. It is sparse, so a look-up nearly always takes one probe.
pub struct WordSet([u32; SLOTS]);

impl WordSet {
    /// From lower-case words with one space between each.
    pub const fn of(words: &str) -> Self {
        let (mut set, mut key, mut at) = (Self([0; SLOTS]), Key::EMPTY, 0);
        while at <= words.len() {
            if at == words.len() || words.as_bytes()[at] == b' ' {
                let (slot, fingerprint) = set.probe(key);
                set.0[slot] = fingerprint;
                key = Key::EMPTY;
            } else {
                key = key.push(words.as_bytes()[at]);
            }
            at += 1;
        }
        set
    }

    /// The slot where a key is or would go, and the key's fingerprint.
    #[inline(always)]
    const fn probe(&self, key: Key) -> (usize, u32) {
        let (mut slot, fingerprint) = (key.0 as usize % SLOTS, (key.0 >> 16) as u32 | 1);
        while self.0[slot] != 0 && self.0[slot] != fingerprint {
            slot = (slot + 1) % SLOTS;
        }
        (slot, fingerprint)
    }

    #[inline(always)]
    pub fn has(&self, token: &Token) -> bool {
        self.0[self.probe(token.key).0] != 0
    }
}
