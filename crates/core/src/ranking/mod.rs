//! Ranking: the pool of hotels that a visitor may be offered, the three rankers, and the page that is cut from them.

pub mod better_than_this;
pub mod default;
mod page;
mod pool;
mod ranker;
pub mod rus;
mod visitor;
mod word_index;

pub use page::{SCORE_DECIMALS, ScoredHotel, cut_page, score_pool};
pub use pool::{Filters, Pool, Skipped};
pub use ranker::{Parts, Ranker, Score, Weight, rounded};
pub use visitor::Visitor;
