//! A hotel's best sentences on each subject, chosen by a total order, so the order of reviews does not matter.

use std::{
    cmp::{Ordering, Reverse},
    sync::Arc,
};

use itertools::Itertools;
use jiff::civil::Date;

use super::Quote;
use crate::{
    limits,
    mining::{Analysis, Polarity},
    profile::{Month, Word, stances},
    record::{Review, ReviewId},
};

/// One more than can be asked for, since another reason may have taken one.
const KEPT: usize = limits::QUOTES + 1;
/// Merit runs to 10,000. At this rate a flawless sentence gives way to a new one half as good after ten years.
const MERIT_PER_MONTH: i32 = 40;

/// What a book's sentences are filed under.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shelf {
    Topics,
    Features,
    /// For RUS, and so all filed as neutral.
    Nouns,
}

impl Shelf {
    pub const ALL: [Self; 3] = [Self::Topics, Self::Features, Self::Nouns];
}

struct Passage {
    version: i64,
    review: ReviewId,
    date: Option<Date>,
    text: Box<str>,
}

#[derive(Clone)]
pub struct Entry {
    subject: Word,
    polarity: Polarity,
    /// Merit plus recency. It is linear in the date, so no entry overtakes another as time passes.
    rank: i32,
    /// The term, in bytes of the passage.
    start: u16,
    end: u16,
    passage: Arc<Passage>,
}

impl Entry {
    fn key(&self) -> (Word, Polarity) {
        (self.subject, self.polarity)
    }

    /// The better comes first.
    pub fn compare(&self, other: &Self) -> Ordering {
        fn tiebreak(entry: &Entry) -> impl Ord {
            (Reverse(entry.passage.date), &entry.passage.review, &entry.passage.text, entry.start, entry.end)
        }
        other.rank.cmp(&self.rank).then_with(|| tiebreak(self).cmp(&tiebreak(other)))
    }

    pub fn text(&self) -> &str {
        &self.passage.text
    }

    pub fn quote(&self) -> Quote {
        let code_points = |bytes: u16| self.text()[..bytes.into()].chars().count();
        Quote {
            review: self.passage.review.clone(),
            text: self.text().into(),
            start: code_points(self.start),
            end: code_points(self.end),
            polarity: Some(self.polarity).filter(|&polarity| polarity != Polarity::Neutral),
            relevance: None,
            date: self.passage.date,
        }
    }
}

#[derive(Default)]
pub struct QuoteBook {
    /// By subject and polarity, then best first.
    entries: Vec<Entry>,
}

impl QuoteBook {
    /// A copy that has also read these reviews, each given with its version. Reading one twice changes nothing.
    pub fn with<'a>(&self, shelf: Shelf, reviews: impl Iterator<Item = (i64, &'a Review, &'a Analysis)>) -> Self {
        let order = |a: &Entry, b: &Entry| a.key().cmp(&b.key()).then_with(|| a.compare(b));
        let new = reviews.flat_map(|(version, review, analysis)| entries(shelf, version, review, analysis));
        let all = self.entries.iter().cloned().merge_by(new.sorted_unstable_by(order), |a, b| order(a, b).is_le());
        let (mut entries, mut run) = (Vec::<Entry>::with_capacity(self.entries.len()), 0);
        for entry in all {
            if entries.get(run).is_some_and(|first| first.key() != entry.key()) {
                run = entries.len();
            }
            if entries.len() - run < KEPT && entries[run..].iter().all(|kept| kept.text() != entry.text()) {
                entries.push(entry);
            }
        }
        entries.shrink_to_fit();
        Self { entries }
    }

    /// Best first.
    pub fn on(&self, subject: Word, polarity: Polarity) -> impl Iterator<Item = &Entry> {
        let first = self.entries.partition_point(|entry| entry.key() < (subject, polarity));
        self.entries[first..].iter().take_while(move |entry| entry.key() == (subject, polarity))
    }

    pub fn quotes_any(&self, versions: &[i64]) -> bool {
        let versions: foldhash::HashSet<_> = versions.iter().collect();
        self.entries.iter().any(|entry| versions.contains(&entry.passage.version))
    }

    pub fn heap_bytes(&self) -> usize {
        let passages: foldhash::HashMap<_, _> =
            self.entries.iter().map(|entry| (Arc::as_ptr(&entry.passage), entry.passage.text.len())).collect();
        // An `Arc` adds two counters, and the allocator rounds up.
        let overhead = size_of::<Passage>() + 32;
        size_of_val(&*self.entries) + passages.values().map(|text| text + overhead).sum::<usize>()
    }
}

/// A term in a sentence that could be quoted for a subject.
struct Sighting {
    subject: Word,
    polarity: Polarity,
    sentence: u32,
    term: (u32, u32),
    clarity: u8,
}

fn sightings(shelf: Shelf, analysis: &Analysis) -> Vec<Sighting> {
    if shelf == Shelf::Nouns {
        let nouns = analysis.nouns.iter().map(|noun| Sighting {
            subject: Word::new(&noun.lemma),
            polarity: Polarity::Neutral,
            sentence: noun.sentence,
            term: (noun.start, noun.end),
            clarity: 100,
        });
        return nouns.collect();
    }
    // A review is quoted only for what it is counted for: not for a kind word on a topic that it damns.
    let stances = (shelf == Shelf::Topics).then(|| stances(analysis));
    let polar = analysis.mentions.iter().filter(|mention| mention.polarity != Polarity::Neutral);
    let sighted = polar.filter_map(|mention| {
        let subject = Word::new(if shelf == Shelf::Topics { &mention.topic } else { &mention.feature }.as_ref()?);
        stances.as_ref().is_none_or(|stances| stances.contains(&(subject, mention.polarity))).then_some(Sighting {
            subject,
            polarity: mention.polarity,
            sentence: mention.sentence,
            term: (mention.start, mention.end),
            clarity: mention.clarity,
        })
    });
    sighted.collect()
}

fn entries(shelf: Shelf, version: i64, review: &Review, analysis: &Analysis) -> Vec<Entry> {
    let mut passages: Vec<Option<Arc<Passage>>> = vec![None; analysis.sentences.len()];
    let entry = |sighting: Sighting| {
        let sentence = analysis.sentences.get(sighting.sentence as usize)?;
        let merit = Some(i32::from(sentence.readability) * i32::from(sighting.clarity)).filter(|&merit| merit > 0)?;
        let text = review.text.field(sentence.field).get(sentence.start as usize..sentence.end as usize)?;
        let within = |offset: u32| u16::try_from(offset.checked_sub(sentence.start)?).ok();
        let (start, end) = (within(sighting.term.0)?, within(sighting.term.1)?);
        text.get(start.into()..end.into())?;
        let passage = passages[sighting.sentence as usize].get_or_insert_with(|| {
            Arc::new(Passage { version, review: review.id.clone(), date: review.date, text: text.into() })
        });
        let rank = merit + MERIT_PER_MONTH * Month::of(review.date).0;
        Some(Entry {
            subject: sighting.subject,
            polarity: sighting.polarity,
            rank,
            start,
            end,
            passage: passage.clone(),
        })
    };
    let mut entries = sightings(shelf, analysis).into_iter().filter_map(entry).collect_vec();
    if shelf != Shelf::Nouns {
        // Two quotes should be two guests.
        entries.sort_unstable_by(|a, b| a.key().cmp(&b.key()).then_with(|| a.compare(b)));
        entries.dedup_by_key(|entry| entry.key());
    }
    entries
}
