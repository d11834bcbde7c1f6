//! What `liked` or `disliked` names only to leave it out: "everything except the bed", "not the staff".

use super::reading::{Reading, Twist};
use crate::{
    lexicon::Sign,
    text::{Tag, Tagged, Words},
};

const DEFINITES: Words = Words::of("the our my their");
const FILLERS: Words = Words::of("the our my their and or & , maybe perhaps");
/// The first words of the lexicon's exceptions.
const EXCEPTIONS: Words = Words::of("except apart aside other with");
const WHOLES: Words = Words::of("everything all everyone");
/// "Nothing except the bed" names the bed after all.
const DENIALS: Words = Words::of("nothing none no not never anything little");

/// Whether the noun at `head` is excluded from a field that leans as `leaning` does.
pub fn is_excluded(sentence: &Tagged<'_>, reading: &Reading<'_>, leaning: Sign, head: usize) -> bool {
    let places = &reading.places;
    let is_listed = |at: usize| places[at].is_noun || sentence.is_in(at, &FILLERS);
    // "Not the room we booked" and "everything, but the pool was best" say more than a name.
    let mut rest = (head + 1..places.len()).take_while(|&at| places[at].clause == places[head].clause);
    if !rest.all(is_listed) {
        return false;
    }
    let Some(marker) = (0..head).rev().find(|&at| !is_listed(at)) else { return false };
    if sentence.is(marker, "not") {
        let follows_verb = matches!(sentence.tag(marker.wrapping_sub(1)), Tag::Auxiliary | Tag::Verb);
        return sentence.is_in(marker + 1, &DEFINITES) && !follows_verb;
    }
    let Some(start) = (0..=marker).rev().take_while(|&at| places[at].part == places[marker].part).last() else {
        return false;
    };
    // A part opens with its contrast or exception, and `marker` must be that cue's last word.
    let is_exception = places[marker].part > 0 && (start..=marker).all(|at| places[at].is_cue) && {
        let has_whole = (0..start).any(|at| sentence.is_in(at, &WHOLES));
        let has_thing = places[..start].iter().any(|place| place.thing.is_some());
        if sentence.is(start, "but") {
            start == marker && has_whole
        } else {
            sentence.is_in(start, &EXCEPTIONS) && (has_whole || has_thing)
        }
    };
    let is_contradicted = reading.opinions.iter().any(|opinion| {
        opinion.tokens.start < start && opinion.twist != Twist::Excepted && opinion.sign == leaning.opposite()
    });
    is_exception && !is_contradicted && !(0..start).any(|at| sentence.is_in(at, &DENIALS))
}
