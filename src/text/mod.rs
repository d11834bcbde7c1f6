//! English text as tokens, sentences, parts of speech and lemmas. A review is tokenised once.

mod contraction;
mod key;
mod phrases;
mod sentence;
mod token;
pub mod wordnet;
mod words;

pub use key::{Key, KeyMap};
pub use phrases::{Phrases, spellings};
pub use sentence::sentences;
pub use token::{Shape, Token, tokenise};
pub use words::Words;
