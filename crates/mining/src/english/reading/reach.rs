//! Cues that reach where a left-to-right scan does not: back over their clause, or on past a spent negator.

use std::ops::Range;

use super::{Mood, Reading, Twist};
use crate::{
    lexicon::{Force, Sign},
    text::{Tag, Tagged, Words},
};

const ARTICLES: Words = Words::of("the a an our my their some");
const INDEFINITES: Words = Words::of("a an some");
/// What comes before one of these is not about the rival: "better than the pool at", "we had to stay at".
const RIVAL_BOUNDS: Words = Words::of(
    "than as like unlike compared after before so that i we you found seen stay stayed staying book booked up",
);
const FREEDOMS: Words = Words::of("free devoid");
const SOURCES: Words = Words::of("of from");
const FEES: Words = Words::of("charge charges cost");
const LIST_FILLERS: Words = Words::of(", and or any");
/// They tie a complaint to a denied one: "no problems with noise".
const TIES: Words = Words::of("with by from about any the");
const LONGEST_TIE: usize = 3;

/// "The staff were rude at our last hotel": the rival's phrase starts at `rival`.
pub fn cover_before_rival(reading: &mut Reading<'_>, sentence: &Tagged<'_>, clause: u8, rival: usize) {
    let preposition = (0..rival).rev().find(|&at| !sentence.is_in(at, &ARTICLES));
    let Some(preposition) = preposition.filter(|&at| sentence.is(at, "at") || sentence.is(at, "in")) else { return };
    for at in (0..rival).rev() {
        if reading.places[at].clause != clause {
            break;
        }
        reading.places[at].mood = Mood::Elsewhere;
        let opens_predicate = || {
            (sentence.is(at, "and") || sentence.is(at, "to"))
                && matches!(sentence.tag(at + 1), Tag::Verb | Tag::Auxiliary)
                && !reading.places[at + 1].is_cue
        };
        // "The staff were great at finding us a room in another hotel."
        let is_deed = || {
            sentence.tags[at] == Tag::Verb
                && sentence.word(at).ends_with("ing")
                && matches!(sentence.tag(at.wrapping_sub(1)), Tag::Preposition | Tag::Subordinator)
        };
        if at < preposition && (sentence.is_in(at, &RIVAL_BOUNDS) || opens_predicate() || is_deed()) {
            break;
        }
    }
}

/// "A quiet room would have been nice": praise in the subject of `wish` is of something missing.
pub fn cover_before_wish(reading: &mut Reading<'_>, sentence: &Tagged<'_>, clause: u8, wish: Range<usize>) {
    let places = &reading.places;
    let clause_start = (0..wish.start).rev().take_while(|&at| places[at].clause == clause).last().unwrap_or(wish.start);
    let start = (clause_start..wish.start).rev().find(|&at| sentence.is_in(at, &INDEFINITES)).unwrap_or(clause_start);
    // "The lovely pool would be perfect" and "a quiet hotel that would be ideal for couples" are not missing.
    let is_real = sentence.is(start, "the")
        || sentence.is(wish.end, "for")
        || (start..wish.start).any(|at| matches!(sentence.tags[at], Tag::Auxiliary | Tag::Pronoun))
        || sentence.is(wish.start.wrapping_sub(1), "and");
    if is_real {
        return;
    }
    reading.places[start..wish.start].iter_mut().for_each(|place| place.is_reversed = true);
    for opinion in reading.opinions.iter_mut().filter(|opinion| opinion.tokens.start >= start) {
        if opinion.sign == Sign::Praise {
            (opinion.sign, opinion.force, opinion.twist) = (Sign::Complaint, Force::Firm, Twist::Wanting);
        }
    }
}

/// Whether a complaint that no negator covers is denied all the same.
pub fn is_denied(reading: &Reading<'_>, sentence: &Tagged<'_>, complaint: Range<usize>) -> bool {
    precedes_free(sentence, complaint.end)
        || follows_free_of(reading, sentence, complaint.clone())
        || follows_denied_complaint(reading, sentence, complaint)
}

/// "Bed bug free", but not "poor free breakfast" or "bed bugs free wifi".
fn precedes_free(sentence: &Tagged<'_>, end: usize) -> bool {
    let is_hyphenated = sentence.is(end, "-") && sentence.tokens[end].start == sentence.tokens[end - 1].end;
    let is_singular = sentence.tag(end - 1) == Tag::Noun && !sentence.word(end - 1).ends_with('s');
    let ends_phrase = matches!(sentence.tag(end + 1), Tag::Punctuation | Tag::Conjunction);
    sentence.is(end + usize::from(is_hyphenated), "free") && (is_hyphenated || is_singular || ends_phrase)
}

/// "Free of mould and bed bugs", but not "free of charge, terrible coffee".
fn follows_free_of(reading: &Reading<'_>, sentence: &Tagged<'_>, complaint: Range<usize>) -> bool {
    let is_listed = |at: usize| {
        let place = &reading.places[at];
        sentence.tag(complaint.end - 1) != Tag::Adjective
            && !sentence.is_in(at, &FEES)
            && !sentence.is_in(at, &SOURCES)
            && (place.is_noun || place.is_cue || sentence.is_in(at, &LIST_FILLERS))
    };
    let source = (0..complaint.start).rev().find(|&at| !is_listed(at));
    source.is_some_and(|at| sentence.is_in(at, &SOURCES) && sentence.is_in(at.wrapping_sub(1), &FREEDOMS))
}

/// "Never heard any noise" and "not bothered by the noise" deny one thing in two complaints.
fn follows_denied_complaint(reading: &Reading<'_>, sentence: &Tagged<'_>, complaint: Range<usize>) -> bool {
    reading.opinions.last().is_some_and(|last| {
        let mut gap = last.tokens.end..complaint.start;
        last.twist == Twist::Negated
            && last.sign == Sign::Praise
            && gap.len() <= LONGEST_TIE
            && sentence.tag(complaint.end - 1) != Tag::Adjective
            && gap.all(|at| sentence.is_in(at, &TIES) || reading.places[at].is_noun)
            && (reading.places[complaint.end - 1].is_noun || last.tokens.end == complaint.start)
    })
}
