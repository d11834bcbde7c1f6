//! A hotel's best sentences on each subject, chosen by a total order, so the order of reviews does not matter.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::entry::{Entry, Excerpt, Heading, Shelf, Source, entries};
use crate::{
    limits,
    mining::{Analysis, Polarity},
    prefetch::{prefetch, prefetch_for_search},
    profile::Word,
    record::Review,
};

/// One more than can be asked for, since another reason may have taken one.
const KEPT: usize = limits::QUOTES + 1;

/// An `Entry`, as places in its book.
struct Filed {
    rank: i32,
    source: u32,
    text: [u32; 2],
    term: [u16; 2],
}

/// Four flat arrays, because a request's time goes on the cache misses of reaching sixty sentences.
#[derive(Default)]
pub struct QuoteBook {
    /// Sorted, each with where its run of `filed` ends.
    headings: Vec<(Heading, u32)>,
    /// Best first under each heading.
    filed: Vec<Filed>,
    sources: Vec<Source>,
    text: String,
}

impl QuoteBook {
    /// A copy that has also read these reviews, each given with its version. Reading one twice changes nothing.
    pub fn with<'a>(&self, shelf: Shelf, reviews: impl Iterator<Item = (i64, &'a Review, &'a Analysis)>) -> Self {
        let reviews = reviews.map(|(version, review, analysis)| (Source::new(version, review), review, analysis));
        let reviews = reviews.collect_vec();
        let new = reviews.iter().flat_map(|(source, review, analysis)| entries(shelf, source, review, analysis));
        let old = (0..self.headings.len()).flat_map(|place| self.read(self.run(place)));
        let (mut kept, mut run) = (Vec::<Entry>::with_capacity(self.filed.len()), 0);
        for entry in old.merge_by(new.sorted_unstable_by(Entry::filing_order), |a, b| a.filing_order(b).is_le()) {
            if kept.get(run).is_some_and(|first| first.heading != entry.heading) {
                run = kept.len();
            }
            if kept.len() - run < KEPT && kept[run..].iter().all(|other| other.text.as_str() != entry.text.as_str()) {
                kept.push(entry);
            }
        }
        Self::of(&kept)
    }

    fn of(entries: &[Entry<'_>]) -> Self {
        let mut book = Self { filed: Vec::with_capacity(entries.len()), ..Self::default() };
        // A sentence is stored once, under however many headings and in however many reviews. So its place names it.
        let (mut sources, mut texts) = (HashMap::default(), HashMap::default());
        for run in entries.chunk_by(|a, b| a.heading == b.heading) {
            for entry in run {
                let source = *sources.entry(entry.source.version).or_insert_with(|| {
                    book.sources.push(entry.source.clone());
                    book.sources.len() as u32 - 1
                });
                let text = *texts.entry(entry.text.as_str()).or_insert_with_key(|text| {
                    book.text.push_str(text);
                    [book.text.len() - text.len(), book.text.len()].map(|at| at as u32)
                });
                book.filed.push(Filed { rank: entry.rank, source, text, term: entry.term });
            }
            book.headings.push((run[0].heading, book.filed.len() as u32));
        }
        book.headings.shrink_to_fit();
        book.sources.shrink_to_fit();
        book.text.shrink_to_fit();
        book
    }

    /// Best first.
    pub fn on(&self, subject: Word, polarity: Polarity) -> impl Iterator<Item = Entry<'_>> {
        self.read(self.find((subject, polarity)))
    }

    pub fn prefetch_headings(&self) {
        prefetch_for_search(&self.headings);
    }

    pub(super) fn prefetch_on(&self, subject: Word, polarity: Polarity) {
        prefetch(self.find((subject, polarity)).1);
    }

    fn find(&self, heading: Heading) -> (Heading, &[Filed]) {
        self.headings
            .binary_search_by_key(&heading, |heading| heading.0)
            .map_or((heading, &[]), |place| self.run(place))
    }

    fn run(&self, place: usize) -> (Heading, &[Filed]) {
        let (heading, end) = self.headings[place];
        let start = place.checked_sub(1).map_or(0, |last| self.headings[last].1);
        (heading, &self.filed[start as usize..end as usize])
    }

    fn read<'a>(&'a self, (heading, run): (Heading, &'a [Filed])) -> impl Iterator<Item = Entry<'a>> {
        run.iter().map(move |filed| Entry {
            heading,
            rank: filed.rank,
            source: &self.sources[filed.source as usize],
            text: Excerpt { whole: &self.text, bytes: filed.text },
            term: filed.term,
        })
    }

    pub fn quotes_any(&self, versions: &[i64]) -> bool {
        let versions: HashSet<_> = versions.iter().collect();
        self.sources.iter().any(|source| versions.contains(&source.version))
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.headings) + size_of_val(&*self.filed) + size_of_val(&*self.sources) + self.text.len()
    }
}
