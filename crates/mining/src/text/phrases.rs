//! A dictionary of words and phrases, matched longest first.

use super::{Key, KeyMap, Token, tokenise};

/// The most spellings that one pattern may stand for.
const MAX_SPELLINGS: usize = 5000;
const MAX_PHRASE_WORDS: usize = 12;
const FILTER_WORDS: usize = 4096;

#[derive(Debug)]
pub struct Phrases<T> {
    nodes: KeyMap<Node<T>>,
    /// A Bloom filter over `nodes`. It fits in the CPU cache, and rejects most words without a hash look-up.
    filter: Box<[u64; FILTER_WORDS]>,
}

/// What a run of words means, and whether some longer phrase starts with it.
#[derive(Debug)]
struct Node<T> {
    meaning: Option<T>,
    continues: bool,
}

impl<T> Default for Phrases<T> {
    fn default() -> Self {
        Self { nodes: KeyMap::default(), filter: Box::new([0; FILTER_WORDS]) }
    }
}

impl<T> Phrases<T> {
    /// The meaning of a phrase, to be set or changed. Hyphens count as spaces.
    pub fn entry(&mut self, phrase: &str) -> &mut Option<T> {
        let keys = tokenise(phrase).into_iter().filter(|token| !token.is("-")).map(|token| token.key);
        let path = keys.reduce(|path, key| {
            self.node(path).continues = true;
            path.then(key)
        });
        &mut self.node(path.unwrap_or_default()).meaning
    }

    fn node(&mut self, path: Key) -> &mut Node<T> {
        let (word, bit) = filter_bit(path);
        self.filter[word] |= bit;
        self.nodes.entry(path).or_insert(Node { meaning: None, continues: false })
    }

    #[inline(always)]
    fn get(&self, path: Key) -> Option<&Node<T>> {
        let (word, bit) = filter_bit(path);
        if self.filter[word] & bit == 0 { None } else { self.nodes.get(&path) }
    }

    /// The longest phrase that `tokens` start with: its length in tokens, and its meaning.
    #[inline(always)]
    pub fn longest(&self, tokens: &[Token]) -> Option<(usize, &T)> {
        let mut path = tokens.first()?.key;
        let mut node = self.get(path)?;
        let mut found = node.meaning.as_ref().map(|meaning| (1, meaning));
        for (at, token) in tokens.iter().enumerate().skip(1) {
            if !node.continues {
                break;
            }
            if token.is("-") {
                continue;
            }
            path = path.then(token.key);
            let Some(next) = self.get(path) else { break };
            node = next;
            found = node.meaning.as_ref().map(|meaning| (at + 1, meaning)).or(found);
        }
        found
    }
}

fn filter_bit(path: Key) -> (usize, u64) {
    ((path.0 >> 40) as usize % FILTER_WORDS, 1 << (path.0 % 64))
}

/// Every phrase that a pattern stands for: `a|b` is either word, `a?` is optional, and `_` joins words into one choice.
/// None if a phrase would be empty or too long, or if there would be too many.
pub fn spellings(pattern: &str) -> Option<Vec<String>> {
    let mut phrases = vec![String::new()];
    for (at, slot) in pattern.split_whitespace().enumerate() {
        let choices = slot.trim_end_matches('?').split('|').chain(slot.ends_with('?').then_some(""));
        if at >= MAX_PHRASE_WORDS || phrases.len() * choices.clone().count() > MAX_SPELLINGS {
            return None;
        }
        let extend = |phrase: &String, choice: &str| format!("{phrase} {}", choice.replace('_', " ")).trim().to_owned();
        phrases = phrases.iter().flat_map(|phrase| choices.clone().map(move |choice| extend(phrase, choice))).collect();
    }
    phrases.iter().all(|phrase| !phrase.is_empty()).then_some(phrases)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_phrase_wins_whatever_its_hyphens_and_case() {
        let mut phrases = Phrases::default();
        *phrases.entry("air") = Some(1);
        *phrases.entry("air con unit") = Some(2);
        assert_eq!(phrases.longest(&tokenise("Air-con unit broke")), Some((4, &2)));
        assert_eq!(phrases.longest(&tokenise("air con broke")), Some((1, &1)));
        assert_eq!(phrases.longest(&tokenise("the air")), None);
    }

    #[test]
    fn a_pattern_stands_for_each_choice() {
        assert_eq!(spellings("a|b_c very? d").unwrap(), ["a very d", "a d", "b c very d", "b c d"]);
        assert_eq!(spellings("only?"), None);
        assert_eq!(spellings(&"a|b|c|d ".repeat(10)), None);
    }
}
