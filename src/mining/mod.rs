//! From a review's text to its mentions: a pure function of the text and the miner's version.

mod analysis;
mod domain;
mod miner;

pub use analysis::{Analysis, Mention, Noun, Polarity, Sentence};
pub use domain::{Domain, Topic};
pub use miner::Miner;
