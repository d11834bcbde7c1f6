//! Normalises nouns, terms and descriptors to the names that they are counted under.

use std::ops::Range;

use compact_str::CompactString;

use crate::{
    domain::MAX_NAME_BYTES,
    text::{Shape, Tag, Tagged, wordnet::noun_lemma},
};

/// A common noun's lemma. None if the word is unfit to be counted, as a lone letter is.
pub fn of_noun(sentence: &Tagged<'_>, at: usize) -> Option<CompactString> {
    let word = sentence.word(at);
    if !sentence.tokens[at].is_word()
        || !(2..=MAX_NAME_BYTES).contains(&word.len())
        || !word.starts_with(char::is_alphabetic)
    {
        return None;
    }
    if word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return Some(noun_lemma(word).as_ref().into());
    }
    let lemma = CompactString::from(noun_lemma(&lower_case(word)));
    (lemma.len() <= MAX_NAME_BYTES && lemma.chars().all(char::is_alphanumeric)).then_some(lemma)
}

/// A name or an adjective, in lower case.
pub fn of_descriptor(sentence: &Tagged<'_>, at: usize) -> Option<CompactString> {
    let word = matches!(sentence.tags[at], Tag::Name | Tag::Adjective).then(|| sentence.word(at))?;
    let is_plain = (2..=MAX_NAME_BYTES).contains(&word.len()) && word.chars().all(|c| c.is_alphabetic() || c == '-');
    is_plain.then(|| lower_case(word))
}

/// A term's words in lower case with single spaces, the last as its lemma: "Check-ins" gives "check in".
pub fn of_term(sentence: &Tagged<'_>, term: Range<usize>) -> Option<CompactString> {
    let head = term.end - 1;
    if term.start == head {
        return of_noun(sentence, head);
    }
    let mut name = CompactString::default();
    for at in term.start..head {
        if sentence.tokens[at].shape == Shape::Number || sentence.tags[at] == Tag::Number || sentence.is(at, "'s") {
            continue;
        }
        for piece in sentence.word(at).split(|c: char| !c.is_alphanumeric()).filter(|piece| !piece.is_empty()) {
            name.extend(piece.chars().flat_map(char::to_lowercase).chain([' ']));
        }
    }
    match of_noun(sentence, head) {
        Some(lemma) => name.push_str(&lemma),
        None if !name.is_empty() && sentence.word(head).len() == 1 => {
            name.push_str(&sentence.word(head).to_lowercase())
        }
        None => return None,
    }
    (name.len() <= MAX_NAME_BYTES).then_some(name)
}

fn lower_case(word: &str) -> CompactString {
    if !word.is_ascii() {
        return CompactString::from_str_to_lowercase(word);
    }
    let mut lower = CompactString::new(word);
    lower.make_ascii_lowercase();
    lower
}
