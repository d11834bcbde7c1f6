//! Joins and splits the pieces of English contractions, however they were typed.

use super::{Key, Shape, Token};

/// The verbs that take "n't" unchanged.
const REGULAR_VERBS: [&str; 15] =
    ["was", "did", "do", "does", "is", "are", "were", "could", "would", "should", "has", "have", "had", "must", "need"];
/// The other verbs that take "n't": each one's stem, and its full form.
const IRREGULAR_VERBS: [(&str, &str); 3] = [("ca", "can"), ("wo", "will"), ("ai", "is")];
const ENDINGS: [(&str, &str); 6] =
    [("s", "'s"), ("d", "would"), ("m", "am"), ("re", "are"), ("ve", "have"), ("ll", "will")];

/// If the last token ends a contraction, rewrites the contraction's tokens as the words that it stands for.
pub(super) fn normalise(text: &str, tokens: &mut Vec<Token>) {
    let Some((&last, before)) = tokens.split_last() else { return };
    let word = &text.as_bytes()[last.bytes()];
    let apostrophes = usize::from(before.last().is_some_and(|token| token.is("'")));
    let host = before.len().checked_sub(apostrophes + 1).filter(|&host| before[host].is_word());
    match (word, host) {
        ([b't' | b'T'], Some(host)) if tokens[host].is("n") => {
            if let Some(verb) = host.checked_sub(1).map(|verb| &mut tokens[verb]) {
                verb.key = full_verb(&text.as_bytes()[verb.bytes()]).unwrap_or(verb.key);
            }
            replace_from(tokens, host, Key::of("not"));
        }
        ([b't' | b'T'], Some(host)) => {
            if let [stem @ .., b'n' | b'N'] = &text.as_bytes()[tokens[host].bytes()] {
                split_negation(tokens, host, stem);
            }
        }
        ([stem @ .., b'n' | b'N', b't' | b'T'], _) => split_negation(tokens, before.len(), stem),
        _ if last.is("cannot") => split_negation(tokens, before.len(), &word[..2]),
        (_, Some(host)) if apostrophes == 1 => {
            if let Some((_, full)) = ENDINGS.iter().find(|(ending, _)| last.is(ending)) {
                replace_from(tokens, host + 1, Key::of(full));
            }
        }
        _ => {}
    }
}

fn full_verb(stem: &[u8]) -> Option<Key> {
    let mut verbs = REGULAR_VERBS.iter().map(|&verb| (verb, verb)).chain(IRREGULAR_VERBS);
    verbs.find(|(short, _)| short.as_bytes().eq_ignore_ascii_case(stem)).map(|(_, full)| Key::of(full))
}

/// Replaces the tokens from `first` on with a verb and "not", if `stem` is a verb that takes "n't".
fn split_negation(tokens: &mut Vec<Token>, first: usize, stem: &[u8]) {
    let Some(key) = full_verb(stem) else { return };
    let verb = Token { key, end: tokens[first].start + stem.len() as u32, ..tokens[first] };
    replace_from(tokens, first, Key::of("not"));
    tokens[first].start = verb.end;
    tokens.insert(first, verb);
}

fn replace_from(tokens: &mut Vec<Token>, first: usize, key: Key) {
    let whole = Token { start: tokens[first].start, end: tokens[tokens.len() - 1].end, key, shape: Shape::Lower };
    tokens.truncate(first);
    tokens.push(whole);
}
