//! A sentence that could be quoted on a subject, and where one review's such sentences are.

use std::{
    cmp::{Ordering, Reverse},
    ops::Range,
};

use compact_str::{CompactString, ToCompactString};
use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::Quote;
use crate::{
    mining::{Analysis, Polarity},
    prefetch::prefetch,
    profile::{Month, Word, stances},
    record::{Review, ReviewId},
};

/// Merit runs to 10,000. At this rate a flawless sentence gives way to a new one half as good after ten years.
const MERIT_PER_MONTH: i32 = 40;

/// What sentences are filed under.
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

pub(super) type Heading = (Word, Polarity);

/// The review that a sentence is from.
#[derive(Clone)]
pub struct Source {
    pub(super) version: i64,
    review: ReviewId,
    /// As replies write it.
    date: Option<CompactString>,
}

impl Source {
    pub(super) fn new(version: i64, review: &Review) -> Self {
        Self { version, review: review.id.clone(), date: review.date.map(|date| date.to_compact_string()) }
    }
}

/// A piece of a longer text. Unlike a slice, it is made without reading that text.
#[derive(Clone, Copy, Debug)]
pub struct Excerpt<'a> {
    pub(super) whole: &'a str,
    pub(super) bytes: [u32; 2],
}

impl<'a> Excerpt<'a> {
    pub(super) fn as_str(self) -> &'a str {
        &self.whole[self.range()]
    }

    fn range(self) -> Range<usize> {
        self.bytes[0] as usize..self.bytes[1] as usize
    }
}

impl Serialize for Excerpt<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub(super) heading: Heading,
    /// Merit plus recency. It is linear in the date, so no entry overtakes another as time passes.
    pub(super) rank: i32,
    pub(super) source: &'a Source,
    pub(super) text: Excerpt<'a>,
    /// In code points of `text`.
    pub(super) term: [u16; 2],
}

impl<'a> Entry<'a> {
    /// A total order, with the better first.
    pub fn compare(&self, other: &Self) -> Ordering {
        fn tiebreak(entry: &Entry<'_>) -> impl Ord {
            (Reverse(&entry.source.date), &entry.source.review, entry.text.as_str(), entry.term)
        }
        other.rank.cmp(&self.rank).then_with(|| tiebreak(self).cmp(&tiebreak(other)))
    }

    pub(super) fn filing_order(&self, other: &Self) -> Ordering {
        self.heading.cmp(&other.heading).then_with(|| self.compare(other))
    }

    pub(super) fn quote(&self) -> Quote<'a> {
        prefetch(self.source);
        prefetch(&self.text.whole.as_bytes()[self.text.range()]);
        let [start, end] = self.term;
        Quote {
            review: &self.source.review,
            text: self.text,
            start,
            end,
            polarity: Some(self.heading.1).filter(|&polarity| polarity != Polarity::Neutral),
            relevance: None,
            date: &self.source.date,
        }
    }
}

/// What one review offers a shelf.
pub(super) fn entries<'a>(shelf: Shelf, source: &'a Source, review: &'a Review, analysis: &Analysis) -> Vec<Entry<'a>> {
    let entry = |heading, sentence: u32, term: [u32; 2], clarity: u8| {
        let sentence = analysis.sentences.get(sentence as usize)?;
        let merit = Some(i32::from(sentence.readability) * i32::from(clarity)).filter(|&merit| merit > 0)?;
        let text = Excerpt { whole: review.text.field(sentence.field), bytes: [sentence.start, sentence.end] };
        let code_points = |offset: u32| {
            let before = text.whole.get(text.range())?.get(..offset.checked_sub(sentence.start)? as usize)?;
            u16::try_from(before.chars().count()).ok()
        };
        let [start, end] = term.map(code_points);
        let rank = merit + MERIT_PER_MONTH * Month::of(review.date).0;
        Some(Entry { heading, rank, source, text, term: [start?, end?] })
    };
    if shelf == Shelf::Nouns {
        let heading = |lemma| (Word::new(lemma), Polarity::Neutral);
        let nouns = analysis.nouns.iter();
        return nouns
            .filter_map(|noun| entry(heading(&noun.lemma), noun.sentence, [noun.start, noun.end], 100))
            .collect();
    }
    // A review is quoted only for what it is counted for: not for a kind word on a topic that it damns.
    let stances = (shelf == Shelf::Topics).then(|| stances(analysis));
    let polar = analysis.mentions.iter().filter(|mention| mention.polarity != Polarity::Neutral);
    let entries = polar.filter_map(|mention| {
        let subject = if shelf == Shelf::Topics { &mention.topic } else { &mention.feature };
        let heading = Some((Word::new(subject.as_ref()?), mention.polarity));
        let counted = heading.filter(|heading| stances.as_ref().is_none_or(|stances| stances.contains(heading)));
        entry(counted?, mention.sentence, [mention.start, mention.end], mention.clarity)
    });
    // Two quotes should be two guests.
    entries.sorted_unstable_by(Entry::filing_order).dedup_by(|a, b| a.heading == b.heading).collect()
}
