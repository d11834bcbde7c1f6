//! A small set of words, hashed at compile time.

use super::{Key, Token};

const CAPACITY: usize = 64;

pub struct Words {
    keys: [Key; CAPACITY],
    /// One bit for each key's low byte, which turns most other words away at once.
    filter: [u64; 4],
}

impl Words {
    /// From lower-case words with one space between each.
    pub const fn of(words: &str) -> Self {
        let mut set = Self { keys: [Key::EMPTY; CAPACITY], filter: [0; 4] };
        let (mut count, mut at) = (0, 0);
        while at <= words.len() {
            if at == words.len() || words.as_bytes()[at] == b' ' {
                let (slot, bit) = Self::place(set.keys[count]);
                set.filter[slot] |= bit;
                count += 1;
            } else {
                set.keys[count] = set.keys[count].push(words.as_bytes()[at]);
            }
            at += 1;
        }
        set
    }

    const fn place(key: Key) -> (usize, u64) {
        ((key.0 >> 6) as usize % 4, 1 << (key.0 % 64))
    }

    pub fn has(&self, token: &Token) -> bool {
        let (slot, bit) = Self::place(token.key);
        self.filter[slot] & bit != 0 && self.keys.contains(&token.key)
    }
}
