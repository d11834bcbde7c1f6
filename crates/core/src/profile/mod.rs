//! What hotels' and guests' reviews add up to, and the arithmetic of changing that.

mod guest;
pub mod labels;
mod month;
mod packing;
mod review_counts;
mod tally;
mod update;
mod word;
mod word_table;

pub use guest::{Guest, Stay, latest};
pub use month::Month;
pub use review_counts::{ReviewCounts, stances};
pub use tally::{Tally, total};
pub use update::{ProfileDeltas, ProfileUpdate};
pub use word::Word;

use crate::record::HotelInfo;

/// A hotel's fields and its counts, as they are stored.
pub type HotelWithProfile = (HotelInfo, std::sync::Arc<Profile>);

/// Everything counted about a hotel or a guest, or a signed change to that. Hidden reviews count for nothing.
///
/// Words are taken from every review, as in the papers. `ratings` and `topics` are taken only from *counted* reviews:
/// a guest's latest review of a hotel, or a review with no guest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Profile {
    pub reviews: i32,
    /// Reviews whose text was mined: the first paper's `|reviews|`.
    pub mined: i32,
    /// Mentions that were positive, negative and neutral.
    pub features: Tally<Word, 3>,
    pub nouns: Tally<Word, 1>,
    /// Names and adjectives, by the reviews that use them.
    pub descriptors: Tally<Word, 1>,
    /// By month, in the columns of `Ratings`.
    pub ratings: Tally<Month, 8>,
    /// By topic and quarter, the counted reviews that on balance praised it, complained of it or only named it.
    pub topics: Tally<(Word, Month), 3>,
}

impl Profile {
    pub fn plus(&self, change: &Self) -> Self {
        Self {
            reviews: self.reviews + change.reviews,
            mined: self.mined + change.mined,
            features: self.features.plus(&change.features),
            nouns: self.nouns.plus(&change.nouns),
            descriptors: self.descriptors.plus(&change.descriptors),
            ratings: self.ratings.plus(&change.ratings),
            topics: self.topics.plus(&change.topics),
        }
    }

    pub fn monthly_ratings(&self) -> impl Iterator<Item = (Month, Ratings)> + Clone {
        self.ratings.iter().map(|(month, counts)| (month, Ratings(counts)))
    }

    pub fn all_ratings(&self) -> Ratings {
        Ratings(self.ratings.iter().map(|(_, counts)| counts).fold([0; 8], tally::add))
    }

    /// Each topic with its counts by quarter.
    pub fn by_topic(&self) -> impl Iterator<Item = (Word, impl Iterator<Item = (Month, [i32; 3])> + Clone)> {
        let runs = self.topics.entries().chunk_by(|a, b| a.0.0 == b.0.0);
        runs.map(|run| (run[0].0.0, run.iter().map(|&((_, quarter), counts)| (quarter, counts))))
    }

    /// Each topic with its counts over all quarters.
    pub fn topic_totals(&self) -> impl Iterator<Item = (Word, [i32; 3])> {
        self.by_topic().map(|(topic, quarters)| (topic, quarters.map(|(_, counts)| counts).fold([0; 3], tally::add)))
    }

    pub fn heap_bytes(&self) -> usize {
        self.features.heap_bytes()
            + self.nouns.heap_bytes()
            + self.descriptors.heap_bytes()
            + self.ratings.heap_bytes()
            + self.topics.heap_bytes()
    }
}

/// Counted reviews by their stars. The eight columns are: unrated, one to five stars when rounded, the hundredths of a
/// star that the rounding took away, and how many of the reviews were mined.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ratings([i32; 8]);

impl Ratings {
    pub fn counted(self) -> i32 {
        self.0[0] + self.rated()
    }

    pub fn mined(self) -> i32 {
        self.0[7]
    }

    pub fn rated(self) -> i32 {
        self.0[1..=5].iter().sum()
    }

    /// The reviews whose rating rounds to `stars`, from 1 to 5.
    pub fn with_stars(self, stars: usize) -> i32 {
        self.0[stars]
    }

    /// The sum of the ratings.
    pub fn stars(self) -> f64 {
        (1..=5).map(|stars| stars as f64 * f64::from(self.0[stars])).sum::<f64>() + f64::from(self.0[6]) / 100.0
    }

    pub fn mean(self) -> Option<f64> {
        (self.rated() > 0).then(|| self.stars() / f64::from(self.rated()))
    }
}
