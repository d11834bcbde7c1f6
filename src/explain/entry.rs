//! A sentence that could be quoted on a subject, and where one review's such sentences are.

use std::cmp::{Ordering, Reverse};

use itertools::Itertools;
use jiff::civil::Date;

use super::Quote;
use crate::{
    mining::{Analysis, Polarity},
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
    date: Option<Date>,
}

impl Source {
    pub(super) fn new(version: i64, review: &Review) -> Self {
        Self { version, review: review.id.clone(), date: review.date }
    }
}

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub(super) heading: Heading,
    /// Merit plus recency. It is linear in the date, so no entry overtakes another as time passes.
    pub(super) rank: i32,
    pub(super) source: &'a Source,
    pub(super) text: &'a str,
    /// In bytes of `text`.
    pub(super) term: [u16; 2],
}

impl Entry<'_> {
    /// A total order, with the better first.
    pub fn compare(&self, other: &Self) -> Ordering {
        fn tiebreak(entry: &Entry<'_>) -> impl Ord {
            (Reverse(entry.source.date), &entry.source.review, entry.text, entry.term)
        }
        other.rank.cmp(&self.rank).then_with(|| tiebreak(self).cmp(&tiebreak(other)))
    }

    pub(super) fn filing_order(&self, other: &Self) -> Ordering {
        self.heading.cmp(&other.heading).then_with(|| self.compare(other))
    }

    pub(super) fn quote(&self) -> Quote {
        let [start, end] = self.term.map(|bytes| self.text[..bytes.into()].chars().count());
        Quote {
            review: self.source.review.clone(),
            text: self.text.into(),
            start,
            end,
            polarity: Some(self.heading.1).filter(|&polarity| polarity != Polarity::Neutral),
            relevance: None,
            date: self.source.date,
        }
    }
}

/// What one review offers a shelf.
pub(super) fn entries<'a>(shelf: Shelf, source: &'a Source, review: &'a Review, analysis: &Analysis) -> Vec<Entry<'a>> {
    let entry = |heading, sentence: u32, term: [u32; 2], clarity: u8| {
        let sentence = analysis.sentences.get(sentence as usize)?;
        let merit = Some(i32::from(sentence.readability) * i32::from(clarity)).filter(|&merit| merit > 0)?;
        let text = review.text.field(sentence.field).get(sentence.start as usize..sentence.end as usize)?;
        let [start, end] = term.map(|offset| u16::try_from(offset.checked_sub(sentence.start)?).ok());
        text.get(start?.into()..end?.into())?;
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
