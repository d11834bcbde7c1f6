//! Scope rules that a left-to-right scan cannot apply: cues that affect earlier words, and denials without a negator.

use std::ops::Range;

use crate::{
    Polarity,
    english::parse::{Mood, Parse, Shift},
    lexicon::Force,
    text::{Tag, Tagged, WordSet},
};

const ARTICLES: WordSet = WordSet::of("the a an our my their some");
const INDEFINITES: WordSet = WordSet::of("a an some");
/// Words before one of these are not about the rival hotel: "better than the pool at", "we had to stay at".
const RIVAL_BOUNDS: WordSet = WordSet::of(
    "than as like unlike compared after before so that i we you found seen stay stayed staying book booked up",
);
const FREE_WORDS: WordSet = WordSet::of("free devoid");
const OF_WORDS: WordSet = WordSet::of("of from");
const FEES: WordSet = WordSet::of("charge charges cost");
const LIST_FILLERS: WordSet = WordSet::of(", and or any");
/// Words that link a complaint to an earlier, denied one: "no problems with noise".
const CONNECTORS: WordSet = WordSet::of("with by from about any the");
const MAX_CONNECTORS: usize = 3;

/// Marks the words before `rival` as being about another hotel: "the staff were rude at our last hotel".
pub fn mark_before_rival(parse: &mut Parse<'_>, sentence: &Tagged<'_>, clause: u8, rival: usize) {
    let preposition = (0..rival).rev().find(|&at| !sentence.is_in(at, &ARTICLES));
    let Some(preposition) = preposition.filter(|&at| sentence.is(at, "at") || sentence.is(at, "in")) else { return };
    for at in (0..rival).rev() {
        if parse.states[at].clause != clause {
            break;
        }
        parse.states[at].mood = Mood::Elsewhere;
        let opens_predicate = || {
            (sentence.is(at, "and") || sentence.is(at, "to"))
                && matches!(sentence.tag(at + 1), Tag::Verb | Tag::Auxiliary)
                && !parse.states[at + 1].is_cue
        };
        // "The staff were great at finding us a room in another hotel."
        let is_gerund = || {
            sentence.tags[at] == Tag::Verb
                && sentence.word(at).ends_with("ing")
                && matches!(sentence.tag(at.wrapping_sub(1)), Tag::Preposition | Tag::Subordinator)
        };
        if at < preposition && (sentence.is_in(at, &RIVAL_BOUNDS) || opens_predicate() || is_gerund()) {
            break;
        }
    }
}

/// Turns praise in the subject of `wish` into a complaint: "a quiet room would have been nice".
pub fn mark_before_wish(parse: &mut Parse<'_>, sentence: &Tagged<'_>, clause: u8, wish: Range<usize>) {
    let states = &parse.states;
    let clause_start = (0..wish.start).rev().take_while(|&at| states[at].clause == clause).last().unwrap_or(wish.start);
    let start = (clause_start..wish.start).rev().find(|&at| sentence.is_in(at, &INDEFINITES)).unwrap_or(clause_start);
    // "The lovely pool would be perfect" and "a quiet hotel that would be ideal for couples" describe what is there.
    let is_real = sentence.is(start, "the")
        || sentence.is(wish.end, "for")
        || (start..wish.start).any(|at| matches!(sentence.tags[at], Tag::Auxiliary | Tag::Pronoun))
        || sentence.is(wish.start.wrapping_sub(1), "and");
    if is_real {
        return;
    }
    parse.states[start..wish.start].iter_mut().for_each(|state| state.is_reversed = true);
    for opinion in parse.opinions.iter_mut().filter(|opinion| opinion.tokens.start >= start) {
        if opinion.sign == Polarity::Positive {
            (opinion.sign, opinion.force, opinion.shift) = (Polarity::Negative, Force::Firm, Shift::Lacking);
        }
    }
}

/// Whether a complaint that no negator covers is denied all the same.
pub fn is_denied(parse: &Parse<'_>, sentence: &Tagged<'_>, complaint: Range<usize>) -> bool {
    precedes_free(sentence, complaint.end)
        || follows_free_of(parse, sentence, complaint.clone())
        || follows_denied_complaint(parse, sentence, complaint)
}

/// "Bed bug free", but not "poor free breakfast" or "bed bugs free wifi".
fn precedes_free(sentence: &Tagged<'_>, end: usize) -> bool {
    let is_hyphenated = sentence.is(end, "-") && sentence.tokens[end].start == sentence.tokens[end - 1].end;
    let is_singular = sentence.tag(end - 1) == Tag::Noun && !sentence.word(end - 1).ends_with('s');
    let ends_phrase = matches!(sentence.tag(end + 1), Tag::Punctuation | Tag::Conjunction);
    sentence.is(end + usize::from(is_hyphenated), "free") && (is_hyphenated || is_singular || ends_phrase)
}

/// "Free of mould and bed bugs", but not "free of charge, terrible coffee".
fn follows_free_of(parse: &Parse<'_>, sentence: &Tagged<'_>, complaint: Range<usize>) -> bool {
    let is_listed = |at: usize| {
        let state = &parse.states[at];
        sentence.tag(complaint.end - 1) != Tag::Adjective
            && !sentence.is_in(at, &FEES)
            && !sentence.is_in(at, &OF_WORDS)
            && (state.is_noun || state.is_cue || sentence.is_in(at, &LIST_FILLERS))
    };
    let source = (0..complaint.start).rev().find(|&at| !is_listed(at));
    source.is_some_and(|at| sentence.is_in(at, &OF_WORDS) && sentence.is_in(at.wrapping_sub(1), &FREE_WORDS))
}

/// In "never heard any noise" and "not bothered by the noise", the first complaint's negation covers the second too.
fn follows_denied_complaint(parse: &Parse<'_>, sentence: &Tagged<'_>, complaint: Range<usize>) -> bool {
    parse.opinions.last().is_some_and(|last| {
        let mut gap = last.tokens.end..complaint.start;
        last.shift == Shift::Negated
            && last.sign == Polarity::Positive
            && gap.len() <= MAX_CONNECTORS
            && sentence.tag(complaint.end - 1) != Tag::Adjective
            && gap.all(|at| sentence.is_in(at, &CONNECTORS) || parse.states[at].is_noun)
            && (parse.states[complaint.end - 1].is_noun || last.tokens.end == complaint.start)
    })
}
