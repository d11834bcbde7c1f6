//! Profile words as WordNet nouns, and Equation 2 between them.

use betterstay_mining::{Domain, text::wordnet::Sense};

use crate::profile::{Word, word_table::WordTable};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WordNetNoun {
    pub word: Word,
    pub text: &'static str,
    /// Its most frequent sense.
    pub sense: Option<Sense>,
}

static NOUNS: WordTable<WordNetNoun> = WordTable::empty();

impl WordNetNoun {
    pub fn of(word: Word) -> Self {
        NOUNS.get_or_init(word.index(), || Self { word, text: word.as_str(), sense: Sense::of(word.as_str()) })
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
