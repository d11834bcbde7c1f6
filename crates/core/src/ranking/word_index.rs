//! The position of each of a few words in a list, found with one array look-up.

use parking_lot::Mutex;

use crate::profile::Word;

/// Cleared tables, for reuse. A table is as long as the vocabulary, and zeroing a new one for each request would slow
/// `/recommend/better-than-this` by 5%, or more as the vocabulary grows.
static SPARE: Mutex<Vec<Vec<u32>>> = Mutex::new(Vec::new());
const MAX_SPARE: usize = 16;

pub(super) struct WordIndex {
    words: Vec<Word>,
    by_word: Vec<u32>,
}

impl WordIndex {
    pub fn of(words: Vec<Word>) -> Self {
        let mut by_word = SPARE.lock().pop().unwrap_or_default();
        by_word.resize(words.iter().map(|word| word.index() + 1).fold(by_word.len(), usize::max), 0);
        words.iter().zip(1..).for_each(|(word, position)| by_word[word.index()] = position);
        Self { words, by_word }
    }

    /// Its position, counted from 1, or 0 for any other word.
    pub fn get(&self, word: Word) -> usize {
        self.by_word.get(word.index()).map_or(0, |&position| position as usize)
    }
}

impl Drop for WordIndex {
    fn drop(&mut self) {
        self.words.iter().for_each(|word| self.by_word[word.index()] = 0);
        let mut spare = SPARE.lock();
        if spare.len() < MAX_SPARE {
            spare.push(std::mem::take(&mut self.by_word));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_that_is_used_again_has_forgotten_its_words() {
        let [pool, bar, spa] = ["pool", "bar", "spa"].map(Word::new);
        for _ in 0..=MAX_SPARE {
            assert_eq!([pool, bar, spa].map(|word| WordIndex::of(vec![bar, pool]).get(word)), [2, 1, 0]);
            assert_eq!([pool, bar, spa].map(|word| WordIndex::of(vec![spa]).get(word)), [0, 0, 1]);
        }
    }
}
