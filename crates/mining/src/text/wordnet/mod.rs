//! WordNet 3.0's nouns: lemmas, most frequent senses, synonyms and Wu-Palmer similarity.

mod database;
mod lemma;
mod sense;

pub use lemma::noun_lemma;
pub use sense::{NearAncestor, Sense};
