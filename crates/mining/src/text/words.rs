//! A small set of words, hashed at compile time.

use super::{Key, Token};

const SLOTS: usize = 256;

/// An open-addressed table of part of each word's key, sparse enough that one probe nearly always settles it.
pub struct Words([u32; SLOTS]);

impl Words {
    /// From lower-case words with one space between each.
    pub const fn of(words: &str) -> Self {
        let (mut set, mut key, mut at) = (Self([0; SLOTS]), Key::EMPTY, 0);
        while at <= words.len() {
            if at == words.len() || words.as_bytes()[at] == b' ' {
                let (slot, print) = set.place(key);
                set.0[slot] = print;
                key = Key::EMPTY;
            } else {
                key = key.push(words.as_bytes()[at]);
            }
            at += 1;
        }
        set
    }

    /// The slot that holds a key or would, and what it would hold.
    #[inline(always)]
    const fn place(&self, key: Key) -> (usize, u32) {
        let (mut slot, print) = (key.0 as usize % SLOTS, (key.0 >> 16) as u32 | 1);
        while self.0[slot] != 0 && self.0[slot] != print {
            slot = (slot + 1) % SLOTS;
        }
        (slot, print)
    }

    #[inline(always)]
    pub fn has(&self, token: &Token) -> bool {
        self.0[self.place(token.key).0] != 0
    }
}
