//! English text as tokens, sentences, parts of speech and lemmas. A review is tokenised once.

mod contraction;
mod key;
pub mod language;
mod linear;
mod phrases;
pub mod pos;
mod sentence;
mod token;
mod tokeniser;
mod vocabulary;
mod word_set;
pub mod wordnet;

pub use key::{Key, KeyMap};
pub use linear::{Features, Linear, chances, row_of};
pub use phrases::{Phrases, spellings};
pub use pos::{Tag, Tagged};
pub use sentence::sentences;
pub use token::{Shape, Token};
pub use tokeniser::tokenise;
pub use vocabulary::{EndsTerms, Vocabulary, WordEntry};
pub use word_set::WordSet;
