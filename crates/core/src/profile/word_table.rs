//! A value for each interned word, computed once and then read without a lock.

use std::sync::OnceLock;

type Chunk<T> = Box<[OnceLock<T>]>;

/// Chunk `n` holds 2ⁿ words, so the table grows without moving.
pub struct WordTable<T>([OnceLock<Chunk<T>>; 33]);

impl<T: Copy> WordTable<T> {
    pub const fn empty() -> Self {
        Self([const { OnceLock::new() }; 33])
    }

    pub fn get_or_init(&self, word_index: usize, compute: impl FnOnce() -> T) -> T {
        let number = word_index + 1;
        let first = 1 << number.ilog2();
        let chunk = self.0[number.ilog2() as usize].get_or_init(|| vec![OnceLock::new(); first].into());
        *chunk[number - first].get_or_init(compute)
    }
}
