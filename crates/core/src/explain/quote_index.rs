//! A hotel's best few sentences on each subject. No two sentences tie, so the order of its reviews does not matter.

use betterstay_mining::{Analysis, Polarity};
use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::{
    quote_candidate::{QuoteCandidate, QuoteKey, QuoteKind, QuoteSource, candidates},
    reason::Excerpt,
};
use crate::{limits, prefetch::prefetch_for_search, profile::Word, record::Review};

/// One more than can be asked for, since another reason may have taken one.
const KEPT: usize = limits::QUOTES + 1;

/// A `QuoteCandidate`, as offsets into its index.
struct StoredQuote {
    rank: i32,
    source: u32,
    text: [u32; 2],
    term: [u16; 2],
}

/// Held as four flat arrays, to keep memory small and cache misses few.
#[derive(Default)]
pub struct QuoteIndex {
    /// Sorted, each with the end of its run in `quotes`.
    keys: Vec<(QuoteKey, u32)>,
    /// Best first under each key.
    quotes: Vec<StoredQuote>,
    sources: Vec<QuoteSource>,
    text: String,
}

impl QuoteIndex {
    /// A copy with these reviews added, each given with its version. Adding one twice changes nothing.
    pub fn with<'a>(&self, kind: QuoteKind, reviews: impl Iterator<Item = (i64, &'a Review, &'a Analysis)>) -> Self {
        let reviews = reviews.map(|(version, review, analysis)| (QuoteSource::new(version, review), review, analysis));
        let reviews = reviews.collect_vec();
        let new = reviews.iter().flat_map(|(source, review, analysis)| candidates(kind, source, review, analysis));
        let new = new.sorted_unstable_by(QuoteCandidate::index_order);
        let old = (0..self.keys.len()).flat_map(|at| self.under(self.keys[at].0, self.run(at)));
        let (mut kept, mut run) = (Vec::<QuoteCandidate>::with_capacity(self.quotes.len()), 0);
        for candidate in old.merge_by(new, |a, b| a.index_order(b).is_le()) {
            if kept.get(run).is_some_and(|first| first.key != candidate.key) {
                run = kept.len();
            }
            if kept.len() - run < KEPT && kept[run..].iter().all(|other| other.text.as_str() != candidate.text.as_str())
            {
                kept.push(candidate);
            }
        }
        Self::of(&kept)
    }

    fn of(candidates: &[QuoteCandidate<'_>]) -> Self {
        let mut built = Self { quotes: Vec::with_capacity(candidates.len()), ..Self::default() };
        // Each sentence is stored once, so that `Quoter` can tell a repeat by its byte range.
        let (mut sources, mut texts) = (HashMap::default(), HashMap::default());
        for run in candidates.chunk_by(|a, b| a.key == b.key) {
            for candidate in run {
                let source = *sources.entry(candidate.source.version).or_insert_with(|| {
                    built.sources.push(candidate.source.clone());
                    built.sources.len() as u32 - 1
                });
                let text = *texts.entry(candidate.text.as_str()).or_insert_with_key(|text| {
                    built.text.push_str(text);
                    [built.text.len() - text.len(), built.text.len()].map(|at| at as u32)
                });
                built.quotes.push(StoredQuote { rank: candidate.rank, source, text, term: candidate.term });
            }
            built.keys.push((run[0].key, built.quotes.len() as u32));
        }
        built.keys.shrink_to_fit();
        built.sources.shrink_to_fit();
        built.text.shrink_to_fit();
        built
    }

    /// Best first.
    pub fn on(&self, subject: Word, polarity: Polarity) -> impl Iterator<Item = QuoteCandidate<'_>> {
        let found = self.keys.binary_search_by_key(&(subject, polarity), |key| key.0);
        self.under((subject, polarity), found.map_or(&[], |at| self.run(at)))
    }

    pub(super) fn prefetch_keys(&self) {
        prefetch_for_search(&self.keys);
    }

    /// The quotes of the key at `at`.
    fn run(&self, at: usize) -> &[StoredQuote] {
        let start = at.checked_sub(1).map_or(0, |previous| self.keys[previous].1);
        &self.quotes[start as usize..self.keys[at].1 as usize]
    }

    fn under<'a>(&'a self, key: QuoteKey, run: &'a [StoredQuote]) -> impl Iterator<Item = QuoteCandidate<'a>> {
        run.iter().map(move |stored| QuoteCandidate {
            key,
            rank: stored.rank,
            source: &self.sources[stored.source as usize],
            text: Excerpt(&self.text, stored.text),
            term: stored.term,
        })
    }

    /// Whether it holds a sentence from any of these versions of reviews.
    pub fn quotes_any(&self, versions: &[i64]) -> bool {
        let versions: HashSet<_> = versions.iter().collect();
        self.sources.iter().any(|source| versions.contains(&source.version))
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.keys) + size_of_val(&*self.quotes) + size_of_val(&*self.sources) + self.text.len()
    }
}
