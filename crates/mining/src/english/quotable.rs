//! How well a sentence would serve as a quote.

use super::{
    classifier::TokenMention,
    parse::{Mood, Parse},
};
use crate::{
    Polarity,
    lexicon::Force,
    text::{Shape, Tag, Tagged, WordSet},
};

const MAX_QUOTE_CHARS: usize = 350;
/// Below this clarity, quotes are wrong so often that it is better to show none.
const MIN_CLARITY: f32 = 0.2;
/// Digits in a row, give or take spaces and dashes, that make a phone number.
const PHONE_DIGITS: usize = 7;
const DATE_DIGITS: usize = 8;

/// First words that make a sentence depend on the one before.
const DEPENDENT_OPENERS: WordSet = WordSet::of(
    "it they he she this that these those but and so also however which then or because plus though although \
     otherwise anyway again yet its their his her besides both",
);

/// From 1 to 100, or 0 for a sentence that must not be shown.
pub fn readability(sentence: &Tagged<'_>) -> u8 {
    let tokens = sentence.tokens;
    let (first, last) = (&tokens[0], &tokens[tokens.len() - 1]);
    let text = &sentence.text[first.start as usize..last.end as usize];
    let length = if text.is_ascii() { text.len() } else { text.chars().count() };
    let (mut unknown, mut capitalised, mut brackets) = (0, 0, 0);
    for (token, entry) in tokens.iter().zip(sentence.entries) {
        match token.shape {
            Shape::Link => return 0,
            _ if token.is("www") || token.is("http") => return 0,
            Shape::Number if holds_phone_number(&sentence.text[token.start as usize..last.end as usize]) => return 0,
            Shape::Mark if holds_markup(&sentence.text[token.bytes()]) => return 0,
            Shape::Mark => brackets += i32::from(token.is("(")) - i32::from(token.is(")")),
            Shape::Lower => unknown += i32::from(!entry.is_known),
            Shape::Capitalised | Shape::Capitals => capitalised += 1,
            Shape::Number | Shape::Break => {}
        }
    }
    if length > MAX_QUOTE_CHARS {
        return 0;
    }
    let has_verb = sentence.tags.iter().any(|tag| matches!(tag, Tag::Verb | Tag::Auxiliary));
    let faults = [
        (length < 30, 30 - length.min(30) as i32),
        (length > 140, (length as i32 - 140) / 4),
        (first.shape == Shape::Lower, 12),
        (!first.is_word(), 12),
        (!last.is(".") && !last.is("!"), 12),
        (last.is("?"), 25),
        (last.shape == Shape::Mark && last.end - last.start > 1, 6),
        (DEPENDENT_OPENERS.has(first) && sentence.tag(1) != Tag::Noun, 18),
        (!has_verb, 6),
        (brackets != 0, 15),
        (capitalised > 2 && capitalised * 3 > tokens.len(), 18),
        (unknown > 0, unknown.min(4) * 8),
    ];
    (100 - faults.iter().filter(|(applies, _)| *applies).map(|(_, cost)| cost).sum::<i32>()).clamp(1, 100) as u8
}

fn holds_markup(mark: &str) -> bool {
    mark.contains(['<', '>', '{', '}', '@', '\u{fffd}']) && mark != "@" || mark.starts_with('&') && mark.ends_with(';')
}

/// Whether the text starts with a phone number, as opposed to a date.
fn holds_phone_number(text: &str) -> bool {
    let run =
        &text[..text.bytes().take(40).take_while(|byte| byte.is_ascii_digit() || b" -.()".contains(byte)).count()];
    let is_year = |group: &str| group.len() == 4 && (group.starts_with("19") || group.starts_with("20"));
    let digits = run.bytes().filter(u8::is_ascii_digit).count();
    digits > DATE_DIGITS || digits >= PHONE_DIGITS && !run.split(|c: char| !c.is_ascii_digit()).any(is_year)
}

/// From 0 to 100: the mention's confidence, reduced for anything else in the sentence that could confuse a reader.
pub fn clarity(mention: &TokenMention, all: &[TokenMention], parse: &Parse<'_>) -> u8 {
    if mention.polarity == Polarity::Neutral {
        return 1;
    }
    let against = mention.polarity.opposite();
    let is_opposed = |other: &&TokenMention| other.polarity != Polarity::Neutral && other.polarity != mention.polarity;
    let other_topics = all.iter().filter(|other| other.polarity != Polarity::Neutral && other.topic != mention.topic);
    let doubts = [
        (all.iter().filter(is_opposed).any(|other| other.topic == mention.topic), 0.5),
        (all.iter().any(|other| is_opposed(&other)), 0.75),
        (parse.opinions.iter().any(|opinion| opinion.sign == against && opinion.force > Force::Mild), 0.8),
        (parse.opinions.iter().any(|opinion| opinion.sign == against), 0.9),
        (parse.states.iter().any(|state| state.mood != Mood::Asserted), 0.75),
        (parse.states.last().is_some_and(|state| state.part > 0), 0.9),
        (true, 0.93_f32.powi(other_topics.filter(|other| other.confidence > 0.0).count() as i32)),
    ];
    let clarity = doubts.iter().filter(|(applies, _)| *applies).fold(mention.confidence, |left, (_, kept)| left * kept);
    if clarity < MIN_CLARITY { 0 } else { (clarity * 100.0) as u8 }
}
