//! Finds what a review praises and complains of.
//!
//! A [`Miner`] turns a [`ReviewText`] into an [`Analysis`]. The result depends only on the text, the [`Domain`] and
//! the miner's version.

mod analysis;
mod domain;
pub mod english;
mod error;
pub mod lexicon;
mod miner;
mod review_text;
#[cfg(test)]
mod tests;
pub mod text;

pub use analysis::{Analysis, Mention, Noun, Polarity, Sentence};
pub use domain::{Domain, DomainSource, Topic};
pub use error::{Invalid, Unreadable};
pub use miner::Miner;
pub use review_text::{Field, ReviewText};
