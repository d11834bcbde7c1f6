//! Splits tokens into sentences, even in text with no punctuation or no space after its full stops.

use std::ops::Range;

use super::{Shape, Token, WordSet};

/// A longer sentence is cut at the likeliest clause boundary, which also bounds the work for one sentence.
const MAX_TOKENS: usize = 60;
const MIN_PIECE_TOKENS: usize = 6;

const ABBREVIATIONS: WordSet = WordSet::of("mr mrs ms dr st ave blvd rd approx vs mt ft sq incl esp sr jr");
/// Words that, with a capital, start a sentence even when no full stop came before.
const OPENERS: WordSet = WordSet::of(
    "the we our my this it there they very also however but when if after no not stayed just would everything \
    overall had only staff rooms breakfast location lovely friendly having what although loved",
);
/// Words that no sentence ends with, as in "we stayed at The Grand".
const NON_FINAL: WordSet = WordSet::of(
    "at to of in the and from for a with on by called is was as or that near like see than but were are recommend \
    chose booked loved about worth our my their speak spoke",
);
/// "I stayed" often starts a sentence straight after a title, but not after `BEFORE_RELATIVE`: "the hotel I stayed in".
const NARRATIVE_VERBS: WordSet = WordSet::of("stayed recently spent travelled traveled visited");
const BEFORE_RELATIVE: WordSet =
    WordSet::of("hotel hotels place room time year week night when where which so because wife husband");
const SUBJECTS: WordSet = WordSet::of("the we i it there they our my");
const CONNECTIVES: WordSet = WordSet::of("but however although also so and");

/// Some sites strip all punctuation, which leaves a capital as the only sign of a new sentence.
#[derive(Clone, Copy, PartialEq)]
enum Capitals {
    MayBeNames,
    StandForStops,
}

/// The sentences as ranges of tokens, each starting with something other than punctuation.
pub fn sentences(tokens: &[Token]) -> Vec<Range<usize>> {
    let mut found = Vec::with_capacity(tokens.len() / 10 + 1);
    let capitals = if tokens.iter().any(is_stop) { Capitals::MayBeNames } else { Capitals::StandForStops };
    let mut start = 0;
    while start < tokens.len() {
        if is_filler(tokens, start) {
            start += 1;
            continue;
        }
        let window = &tokens[start..tokens.len().min(start + MAX_TOKENS + 2)];
        let length = match (1..window.len()).find(|&at| starts_sentence(window, at, capitals)) {
            Some(length) => length,
            None if window.len() > MAX_TOKENS => best_cut(window),
            None => window.len(),
        };
        found.push(start..start + length);
        start += length;
    }
    found
}

/// Whether a token is a bullet, stray mark or break. An opening bracket, quote or currency sign before a word is not.
fn is_filler(tokens: &[Token], at: usize) -> bool {
    let token = &tokens[at];
    let opens = || ["(", "\"", "$", "£", "€"].iter().any(|mark| token.is(mark));
    let touches = || tokens.get(at + 1).is_some_and(|next| next.start == token.end && next.shape != Shape::Mark);
    token.shape == Shape::Break || token.shape == Shape::Mark && !(opens() && touches())
}

fn is_stop(token: &Token) -> bool {
    token.is(".") || token.is("!") || token.is("?")
}

fn starts_sentence(tokens: &[Token], at: usize, capitals: Capitals) -> bool {
    let (last, token) = (&tokens[at - 1], &tokens[at]);
    if token.shape == Shape::Break {
        let continues = tokens.get(at + 1).is_some_and(|next| next.shape == Shape::Lower);
        let is_wrapped = token.is("\n") && continues && (last.is(",") || NON_FINAL.has(last));
        return !is_wrapped;
    }
    if last.shape != Shape::Mark {
        return token.is("•") || at >= 2 && starts_unpunctuated(last, token, tokens.get(at + 1), capitals);
    }
    let closes = |token: &Token, last: &Token| (token.is(")") || token.is("\"")) && token.start == last.end;
    if is_stop(last) {
        return !(is_stop(token) || closes(token, last) || at >= 2 && is_abbreviated(&tokens[at - 2], last, token));
    }
    at >= 2 && is_stop(&tokens[at - 2]) && closes(last, &tokens[at - 2]) && token.shape != Shape::Lower
}

fn starts_unpunctuated(last: &Token, token: &Token, next: Option<&Token>, capitals: Capitals) -> bool {
    let Some(next) = next.filter(|_| token.shape == Shape::Capitalised) else { return false };
    let opens = match token.is("i") {
        true => NARRATIVE_VERBS.has(next) && !BEFORE_RELATIVE.has(last),
        false if OPENERS.has(token) => next.shape == Shape::Lower || SUBJECTS.has(token) && next.is_word(),
        false => capitals == Capitals::StandForStops && last.shape == Shape::Lower && next.shape == Shape::Lower,
    };
    opens && !NON_FINAL.has(last)
}

fn is_abbreviated(word: &Token, stop: &Token, next: &Token) -> bool {
    if !stop.is(".") || stop.end - stop.start > 1 {
        return false;
    }
    let is_opener = next.shape == Shape::Capitalised && (OPENERS.has(next) || next.is("i"));
    let is_initial = word.is_word() && word.end - word.start == 1;
    let is_unit = next.shape == Shape::Lower && ["min", "mins", "etc", "hr", "hrs"].iter().any(|unit| word.is(unit));
    next.is(",") || !is_opener && (is_initial || is_unit || ABBREVIATIONS.has(word))
}

/// Where to cut a run-on: the strongest sign of a new clause, nearest the middle.
fn best_cut(tokens: &[Token]) -> usize {
    let strength = |at: usize| {
        let (last, token) = (&tokens[at - 1], &tokens[at]);
        let after_pause = last.is(",") || last.is("-") && last.end < token.start;
        let is_free = !NON_FINAL.has(last);
        let opens = SUBJECTS.has(token) || CONNECTIVES.has(token);
        usize::from(last.is(";")) * 6
            + usize::from(after_pause) * 2
            + usize::from(is_free && opens) * 2
            + usize::from(is_free && token.shape == Shape::Capitalised && last.shape == Shape::Lower) * 2
            + usize::from(token.is("but") || token.is("however"))
            + usize::from(is_free && token.start > last.end)
    };
    (MIN_PIECE_TOKENS..=MAX_TOKENS - MIN_PIECE_TOKENS)
        .max_by_key(|&at| strength(at) * 12 + MAX_TOKENS - at.abs_diff(MAX_TOKENS / 2))
        .unwrap_or(MAX_TOKENS)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::tokenise;

    fn split(text: &str) -> Vec<&str> {
        let tokens = tokenise(text);
        let bytes = |range: Range<usize>| tokens[range.start].start as usize..tokens[range.end - 1].end as usize;
        sentences(&tokens).into_iter().map(|range| &text[bytes(range)]).collect()
    }

    #[test]
    fn stops_breaks_and_capitals_end_sentences() {
        assert_eq!(split("Nice bed.Awful food!!! Why?"), ["Nice bed.", "Awful food!!!", "Why?"]);
        assert_eq!(split("- clean<br>- quiet\n* cheap"), ["clean", "quiet", "cheap"]);
        assert_eq!(split("Great value We stayed at The Grand"), ["Great value", "We stayed at The Grand"]);
        assert_eq!(split("Bath not clean Beds too hard"), ["Bath not clean", "Beds too hard"]);
        assert_eq!(split("Fine (for one night.) Go."), ["Fine (for one night.)", "Go."]);
    }

    #[test]
    fn abbreviations_and_decimals_do_not() {
        assert_eq!(split("Mr. Lee on Main St. gave us 4.5 stars at 9 a.m. today.").len(), 1);
    }

    #[test]
    fn a_run_on_is_cut_between_clauses() {
        let text = "the room was lovely and bright ".repeat(30);
        let pieces = split(&text);
        assert!(pieces.len() > 2 && pieces.iter().all(|piece| piece.starts_with("the room") && piece.len() < 350));
    }
}
