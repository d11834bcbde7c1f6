//! Section 3.5: which of a hotel's nouns best explain a label.
//!
//! Equation 4 scores a sentence by its noun that is most like the label. So the best sentences are those of the
//! closest nouns, and no sentence need be read to find them.

use std::sync::{
    Arc, LazyLock,
    atomic::{AtomicU16, Ordering::Relaxed},
};

use itertools::Itertools;
use quick_cache::sync::Cache;

use super::{Label, label::is_specific, noun::Noun};
use crate::{catalog::Hotel, profile::Word, text::wordnet::Sense};

/// Enough to find a reason's quotes even when some nouns occur in no quotable sentence.
const CLOSEST: usize = 8;

/// For each of the labels in most use, its `closeness` to every sense, or zero where not yet worked out. A row is
/// about 80 KB.
static ROWS: LazyLock<Cache<Sense, Arc<[AtomicU16]>>> = LazyLock::new(|| Cache::new(512));

impl Label {
    /// The hotel's nouns that are most like this label, with their similarity, in descending order and then
    /// alphabetically. Nouns that tie are all there or all absent.
    pub fn closest_nouns(&self, hotel: &Hotel) -> Vec<(Word, f64)> {
        let Some(sense) = self.0.sense else {
            return Vec::from_iter((hotel.profile.nouns.get(self.0.word) != [0]).then_some((self.0.word, 1.0)));
        };
        let row = row_of(sense);
        let mut closest: Vec<(u16, Noun)> = Vec::with_capacity(2 * CLOSEST);
        let mut least = 0;
        for noun in hotel.profile.nouns.iter().map(|(word, _)| Noun::of(word)) {
            let Some(cell) = noun.sense.map(|sense| &row[sense.index()]) else { continue };
            if cell.load(Relaxed) == 0 {
                cell.store(closeness(self.0.similarity(noun)), Relaxed);
            }
            let close = cell.load(Relaxed);
            if close >= least && is_specific(noun.word, &hotel.domain) {
                closest.insert(closest.partition_point(|&(other, _)| other >= close), (close, noun));
                least = closest.get(CLOSEST - 1).map_or(0, |&(last, _)| last);
                closest.truncate(closest.partition_point(|&(other, _)| other >= least));
            }
        }
        let ordered = closest.into_iter().sorted_by_cached_key(|&(close, noun)| (!close, noun.word.as_str()));
        ordered.map(|(_, noun)| (noun.word, self.0.similarity(noun))).collect()
    }
}

fn row_of(sense: Sense) -> Arc<[AtomicU16]> {
    ROWS.get(&sense).unwrap_or_else(|| {
        let row: Arc<[_]> = (0..Sense::count()).map(|_| AtomicU16::new(0)).collect();
        ROWS.insert(sense, row.clone());
        row
    })
}

/// Similarities are fractions of small numbers above zero, so sixteen bits keep their order and their ties.
fn closeness(similarity: f64) -> u16 {
    (similarity * f64::from(u16::MAX)) as u16
}
