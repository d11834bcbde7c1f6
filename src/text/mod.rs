//! Sentences, tokens, nouns and their meanings.

pub mod wordnet;
