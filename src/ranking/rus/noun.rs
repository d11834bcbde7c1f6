//! Profile words as WordNet nouns, and Equation 2 between them.

use std::sync::OnceLock;

use crate::{mining::Domain, profile::Word, text::wordnet::Sense};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Noun {
    pub word: Word,
    pub text: &'static str,
    /// Its most frequent sense.
    pub sense: Option<Sense>,
}

type Page = Box<[OnceLock<Noun>]>;

/// Each word's noun by the word's number. Page `n` holds 2ⁿ words, so the table grows without moving or locking.
static NOUNS: [OnceLock<Page>; 33] = [const { OnceLock::new() }; 33];

impl Noun {
    pub fn of(word: Word) -> Self {
        let number = word.index() + 1;
        let first = 1 << number.ilog2();
        let page = NOUNS[number.ilog2() as usize].get_or_init(|| vec![OnceLock::new(); first].into());
        *page[number - first].get_or_init(|| Self { word, text: word.as_str(), sense: Sense::of(word.as_str()) })
    }

    /// Nouns that nearly every review uses would give every hotel the same labels, and so the same rank.
    pub fn is_specific(self, domain: &Domain) -> bool {
        !domain.is_general_for_rus(self.text)
    }

    /// Equation 2. Outside WordNet, only identical words are alike.
    pub fn similarity(self, other: Self) -> f64 {
        match (self.sense, other.sense) {
            // NLTK puts a few senses with two hypernyms, such as "dog", below 1 with themselves.
            (Some(ours), Some(theirs)) if ours == theirs => 1.0,
            (Some(ours), Some(theirs)) => ours.similarity(theirs),
            _ => f64::from(self.word == other.word),
        }
    }
}
