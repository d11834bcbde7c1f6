//! From a review's text to its mentions: a pure function of the text and the miner's version.

mod analysis;

pub use analysis::{Analysis, Mention, Noun, Polarity, Sentence};
