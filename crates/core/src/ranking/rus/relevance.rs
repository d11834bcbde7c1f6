//! Section 3.5: which of a hotel's nouns best explain a label.
//!
//! Equation 4 scores a sentence by its noun that is most like the label. So the best sentences are those of the
//! closest nouns, and no sentence need be read to find them.

use std::{
    iter::{once, once_with},
    sync::{
        Arc, LazyLock,
        atomic::{AtomicU16, Ordering::Relaxed},
    },
};

use betterstay_mining::text::wordnet::Sense;
use itertools::Itertools;
use quick_cache::sync::Cache;

use crate::{
    catalog::Hotel,
    prefetch::prefetch,
    profile::{
        Word,
        labels::{Label, WordNetNoun},
    },
};

/// Enough to find a reason's quotes even when some nouns occur in no quotable sentence.
const CLOSEST: usize = 8;

/// A row covers this many words. Those that a process meets first are the common ones.
const ROW_WORDS: usize = 1 << 15;
/// The closeness of a word that WordNet lacks, or that has the label's own meaning.
const UNRELATED: u16 = 1;

/// For the labels in most use, a row of the label's `closeness` to each word, with zero where it is not yet known.
/// This cache nearly doubles the rate of `/recommend/rus`.
static ROWS: LazyLock<Cache<Sense, Arc<[AtomicU16]>>> = LazyLock::new(|| Cache::new(512));

/// The hotel's nouns that are most like this label, grouped under their similarity, closest first. The first
/// group has the label's own meaning and may be empty. It is usually enough, so the rest wait until asked for.
pub fn closest_nouns(label: &Label, hotel: &Hotel) -> impl Iterator<Item = (f64, Vec<Word>)> {
    once((1.0, same_nouns(label, hotel))).chain(once_with(move || related_nouns(label, hotel)).flatten())
}

pub fn is_mentioned(label: &Label, hotel: &Hotel) -> bool {
    hotel.profile.nouns.get(label.0.word) != [0] || !same_nouns(label, hotel).is_empty()
}

fn same_nouns(label: &Label, hotel: &Hotel) -> Vec<Word> {
    let others = label.0.sense.into_iter().flat_map(Sense::synonyms).filter(|&text| text != label.0.text);
    let used =
        others.filter_map(Word::known).chain([label.0.word]).filter(|&word| hotel.profile.nouns.get(word) != [0]);
    let same = used.map(WordNetNoun::of).filter(|noun| noun.sense == label.0.sense && noun.is_specific(&hotel.domain));
    same.map(|noun| noun.word).collect()
}

fn related_nouns(label: &Label, hotel: &Hotel) -> Vec<(f64, Vec<Word>)> {
    let Some(sense) = label.0.sense else { return Vec::new() };
    let row = row_of(sense);
    let mut closest: Vec<(u16, Word)> = Vec::with_capacity(2 * CLOSEST);
    let mut min = UNRELATED + 1;
    let mut offer = |close: u16, word: Word| {
        if close >= min && WordNetNoun::of(word).is_specific(&hotel.domain) {
            closest.insert(closest.partition_point(|&(other, _)| other >= close), (close, word));
            min = closest.get(CLOSEST - 1).map_or(min, |&(last, _)| last);
            closest.truncate(closest.partition_point(|&(other, _)| other >= min));
        }
    };
    let mut uncached = Vec::with_capacity(hotel.profile.nouns.entries().len());
    for (word, _) in hotel.profile.nouns.iter() {
        match row.get(word.index()).map_or(0, |cell| cell.load(Relaxed)) {
            0 => uncached.push((word, WordNetNoun::of(word).sense)),
            close => offer(close, word),
        }
    }
    uncached.iter().filter_map(|&(_, other)| other).for_each(|other| prefetch(other.ancestors()));
    for (word, other) in uncached {
        let close = other.filter(|&other| other != sense).map_or(UNRELATED, |it| closeness(sense.similarity(it)));
        row.get(word.index()).inspect(|cell| cell.store(close, Relaxed));
        offer(close, word);
    }
    let groups = closest.chunk_by(|a, b| a.0 == b.0).map(|tied| tied.iter().map(|&(_, word)| word).collect_vec());
    groups.map(|tied| (label.0.similarity(WordNetNoun::of(tied[0])), tied)).collect()
}

fn row_of(sense: Sense) -> Arc<[AtomicU16]> {
    ROWS.get(&sense).unwrap_or_else(|| {
        let row: Arc<[_]> = (0..ROW_WORDS).map(|_| AtomicU16::new(0)).collect();
        ROWS.insert(sense, row.clone());
        row
    })
}

/// Similarities are fractions of small numbers above zero, so sixteen bits keep their order and their ties.
fn closeness(similarity: f64) -> u16 {
    (similarity * f64::from(u16::MAX)) as u16
}
