//! Detects nouns that `liked` or `disliked` names only to exclude them: "everything except the bed", "not the staff".

use super::parse::{Parse, Shift};
use crate::{
    Polarity,
    text::{Tag, Tagged, WordSet},
};

const DEFINITES: WordSet = WordSet::of("the our my their");
const FILLERS: WordSet = WordSet::of("the our my their and or & , maybe perhaps");
/// The first words of the lexicon's exceptions.
const EXCEPTIONS: WordSet = WordSet::of("except apart aside other with");
const WHOLES: WordSet = WordSet::of("everything all everyone");
/// "Nothing except the bed" names the bed after all.
const DENIALS: WordSet = WordSet::of("nothing none no not never anything little");

/// Whether the noun at `head` is excluded from its field, whose sign is `leaning`.
pub fn is_excluded(sentence: &Tagged<'_>, parse: &Parse<'_>, leaning: Polarity, head: usize) -> bool {
    let states = &parse.states;
    let is_listed = |at: usize| states[at].is_noun || sentence.is_in(at, &FILLERS);
    // Only a list may follow: "not the room we booked" and "everything, but the pool was best" exclude nothing.
    let mut rest = (head + 1..states.len()).take_while(|&at| states[at].clause == states[head].clause);
    if !rest.all(is_listed) {
        return false;
    }
    let Some(marker) = (0..head).rev().find(|&at| !is_listed(at)) else { return false };
    if sentence.is(marker, "not") {
        let follows_verb = matches!(sentence.tag(marker.wrapping_sub(1)), Tag::Auxiliary | Tag::Verb);
        return sentence.is_in(marker + 1, &DEFINITES) && !follows_verb;
    }
    let Some(start) = (0..=marker).rev().take_while(|&at| states[at].part == states[marker].part).last() else {
        return false;
    };
    // A part starts with its contrast or exception cue, and `marker` must be that cue's last word.
    let is_exception = states[marker].part > 0 && (start..=marker).all(|at| states[at].is_cue) && {
        let has_whole = (0..start).any(|at| sentence.is_in(at, &WHOLES));
        let has_term = states[..start].iter().any(|state| state.term.is_some());
        if sentence.is(start, "but") {
            start == marker && has_whole
        } else {
            sentence.is_in(start, &EXCEPTIONS) && (has_whole || has_term)
        }
    };
    let is_contradicted = parse.opinions.iter().any(|opinion| {
        opinion.tokens.start < start && opinion.shift != Shift::Excepted && opinion.sign == leaning.opposite()
    });
    is_exception && !is_contradicted && !(0..start).any(|at| sentence.is_in(at, &DENIALS))
}
