//! From a review's text to its mentions: a pure function of the text and the miner's version.

mod analysis;
mod domain;
mod exclusion;
mod findings;
mod grave;
mod lemma;
mod lexicon;
mod miner;
mod models;
mod passage;
mod polarity;
mod quotable;
mod reading;
mod terms;
pub mod training;
mod verdict;

pub use analysis::{Analysis, Mention, Noun, Polarity, Sentence};
pub use domain::{Domain, Topic};
pub use miner::Miner;
use models::Models;

#[cfg(test)]
mod tests;
