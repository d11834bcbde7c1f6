//! The sentences of a review that could be quoted, and the order in which they are preferred.

use std::cmp::{Ordering, Reverse};

use betterstay_mining::{Analysis, Polarity};
use compact_str::{CompactString, ToCompactString};
use itertools::Itertools;

use super::reason::{Excerpt, Quote};
use crate::{
    prefetch::prefetch,
    profile::{Month, Word, stances},
    record::{Review, ReviewId},
};

/// Quality (readability times clarity) runs to 10,000. At this rate, a flawless sentence that is ten years old ranks
/// with a new one that is half as good.
const RANK_PER_MONTH: i32 = 40;

/// What an index looks sentences up by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum QuoteKind {
    Topics,
    Features,
    /// For RUS, which ignores sentiment, so every sentence is indexed as neutral.
    Nouns,
}

impl QuoteKind {
    pub const ALL: [Self; 3] = [Self::Topics, Self::Features, Self::Nouns];
}

pub(super) type QuoteKey = (Word, Polarity);

/// The review that a sentence is from.
#[derive(Clone)]
pub struct QuoteSource {
    pub(super) version: i64,
    review: ReviewId,
    /// As replies write it.
    date: Option<CompactString>,
}

impl QuoteSource {
    pub(super) fn new(version: i64, review: &Review) -> Self {
        Self { version, review: review.id.clone(), date: review.date.map(|date| date.to_compact_string()) }
    }
}

#[derive(Clone, Copy)]
pub struct QuoteCandidate<'a> {
    pub(super) key: QuoteKey,
    /// Quality plus recency. It is linear in the date, so no candidate overtakes another as time passes.
    pub(super) rank: i32,
    pub(super) source: &'a QuoteSource,
    pub(super) text: Excerpt<'a>,
    /// Where the term starts and ends, in code points of `text`.
    pub(super) term: [u16; 2],
}

impl<'a> QuoteCandidate<'a> {
    /// A total order, with the better first.
    pub fn compare(&self, other: &Self) -> Ordering {
        fn tiebreak(candidate: &QuoteCandidate<'_>) -> impl Ord {
            (Reverse(&candidate.source.date), &candidate.source.review, candidate.text.as_str(), candidate.term)
        }
        other.rank.cmp(&self.rank).then_with(|| tiebreak(self).cmp(&tiebreak(other)))
    }

    pub(super) fn index_order(&self, other: &Self) -> Ordering {
        self.key.cmp(&other.key).then_with(|| self.compare(other))
    }

    pub(super) fn quote(&self) -> Quote<'a> {
        let (Excerpt(whole, [from, to]), [start, end]) = (self.text, self.term);
        prefetch(&whole.as_bytes()[from as usize..to as usize]);
        prefetch(self.source);
        Quote {
            review: &self.source.review,
            text: self.text,
            start,
            end,
            polarity: Some(self.key.1).filter(|&polarity| polarity != Polarity::Neutral),
            relevance: None,
            date: &self.source.date,
        }
    }
}

/// All that one review offers to an index of this `kind`.
pub(super) fn candidates<'a>(
    kind: QuoteKind,
    source: &'a QuoteSource,
    review: &'a Review,
    analysis: &Analysis,
) -> Vec<QuoteCandidate<'a>> {
    let candidate = |key, sentence: u32, term: [u32; 2], clarity: u8| {
        let sentence = analysis.sentences.get(sentence as usize)?;
        let quality = Some(i32::from(sentence.readability) * i32::from(clarity)).filter(|&quality| quality > 0)?;
        let whole = review.text.field(sentence.field);
        let text = whole.get(sentence.start as usize..sentence.end as usize)?;
        let code_points = |offset: u32| {
            let before = text.get(..offset.checked_sub(sentence.start)? as usize)?;
            u16::try_from(before.chars().count()).ok()
        };
        let [start, end] = term.map(code_points);
        let rank = quality + RANK_PER_MONTH * Month::of(review.date).0;
        let text = Excerpt(whole, [sentence.start, sentence.end]);
        Some(QuoteCandidate { key, rank, source, text, term: [start?, end?] })
    };
    if kind == QuoteKind::Nouns {
        let key = |lemma| (Word::new(lemma), Polarity::Neutral);
        let nouns = analysis.nouns.iter();
        return nouns
            .filter_map(|noun| candidate(key(&noun.lemma), noun.sentence, [noun.start, noun.end], 100))
            .collect();
    }
    // A review that complains of a topic on balance is not quoted for a kind word about it.
    let stances = (kind == QuoteKind::Topics).then(|| stances(analysis));
    let polar = analysis.mentions.iter().filter(|mention| mention.polarity != Polarity::Neutral);
    let candidates = polar.filter_map(|mention| {
        let subject = if kind == QuoteKind::Topics { &mention.topic } else { &mention.feature };
        let key = Some((Word::new(subject.as_ref()?), mention.polarity));
        let counted = key.filter(|key| stances.as_ref().is_none_or(|stances| stances.contains(key)));
        candidate(counted?, mention.sentence, [mention.start, mention.end], mention.clarity)
    });
    // A review gives one sentence for each key, so that two quotes come from two reviews.
    candidates.sorted_unstable_by(QuoteCandidate::index_order).dedup_by(|a, b| a.key == b.key).collect()
}
