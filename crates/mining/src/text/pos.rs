//! Parts of speech, from a greedy left-to-right tagger that skips unambiguous words.

use super::{Features, Key, Linear, Token, WordEntry};

pub const TAG_COUNT: usize = 16;

/// Universal Dependencies' tags, without the catch-all `X`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    Adjective,
    Preposition,
    Adverb,
    Auxiliary,
    Conjunction,
    Determiner,
    Interjection,
    Noun,
    Number,
    Particle,
    Pronoun,
    Name,
    Punctuation,
    Subordinator,
    Symbol,
    Verb,
}

impl Tag {
    /// In the order of the variants, with the names that treebanks use.
    pub const ALL: [(Self, &str); TAG_COUNT] = [
        (Self::Adjective, "ADJ"),
        (Self::Preposition, "ADP"),
        (Self::Adverb, "ADV"),
        (Self::Auxiliary, "AUX"),
        (Self::Conjunction, "CCONJ"),
        (Self::Determiner, "DET"),
        (Self::Interjection, "INTJ"),
        (Self::Noun, "NOUN"),
        (Self::Number, "NUM"),
        (Self::Particle, "PART"),
        (Self::Pronoun, "PRON"),
        (Self::Name, "PROPN"),
        (Self::Punctuation, "PUNCT"),
        (Self::Subordinator, "SCONJ"),
        (Self::Symbol, "SYM"),
        (Self::Verb, "VERB"),
    ];
}

/// One sentence's tokens, with what is known of each. While it is being tagged, `tags` is shorter than the rest.
#[derive(Clone, Copy)]
pub struct Tagged<'a> {
    pub text: &'a str,
    pub tokens: &'a [Token],
    pub entries: &'a [WordEntry],
    pub tags: &'a [Tag],
}

/// These methods accept an index that is out of range, so that features can look past either end of the sentence.
impl<'a> Tagged<'a> {
    pub fn key(&self, at: usize) -> Key {
        self.tokens.get(at).map_or(Key::EMPTY, |token| token.key)
    }

    pub fn entry(&self, at: usize) -> WordEntry {
        self.entries.get(at).copied().unwrap_or_default()
    }

    pub fn tag(&self, at: usize) -> Tag {
        self.tags.get(at).copied().unwrap_or(Tag::Punctuation)
    }

    pub fn shape_number(&self, at: usize) -> usize {
        self.tokens.get(at).map_or(0, |token| token.shape as usize + 1)
    }

    pub fn is(&self, at: usize, word: &str) -> bool {
        self.key(at) == Key::of(word)
    }

    pub fn is_in(&self, at: usize, words: &super::WordSet) -> bool {
        self.tokens.get(at).is_some_and(|token| words.has(token))
    }

    pub fn word(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| &self.text[token.bytes()])
    }

    /// The key of a word's last bytes.
    pub fn suffix(&self, at: usize, length: usize) -> Key {
        self.word(at).bytes().rev().take(length).fold(Key::EMPTY, |key, byte| key.push(byte | 0x20))
    }
}

/// Replaces `tags` with those of the sentence.
pub fn tag(model: &Linear<TAG_COUNT>, untagged: Tagged<'_>, tags: &mut Vec<Tag>) {
    tags.clear();
    for (at, entry) in untagged.entries.iter().enumerate() {
        let number = match entry.tags.is_power_of_two() {
            true => entry.tags.trailing_zeros() as usize,
            false => model.best(|features| describe_word(&Tagged { tags, ..untagged }, at, features)),
        };
        tags.push(Tag::ALL[number].0);
    }
}

#[inline(always)]
pub fn describe_word(sentence: &Tagged<'_>, at: usize, features: &mut impl Features) {
    let (before, after) = (at.wrapping_sub(1), at + 1);
    let (word, entry, next) = (sentence.key(at), sentence.entry(at), sentence.entry(after));
    let (last_tag, shape) = (sentence.tag(before) as usize, sentence.shape_number(at));
    let (own_tags, next_tags) = (Key(entry.tags.into()), Key(next.tags.into()));
    features.put("word", word.with(shape.min(2)));
    features.put("tags", own_tags.with(last_tag));
    features.put("shapes", Key(shape as u64).with(sentence.shape_number(before)).with(sentence.shape_number(after)));
    features.put("tags before", Key(last_tag as u64).with(sentence.tag(at.wrapping_sub(2)) as usize));
    features.put("word before", sentence.key(before));
    features.put("word after", sentence.key(after));
    features.put("word, tag before", word.with(last_tag));
    features.put("word, tags after", word.then(next_tags));
    features.put("tags after", next_tags.with(sentence.entry(at + 2).tags.into()));
    features.put("cluster after", own_tags.with(next.broad_cluster.into()));
    features.put("broad cluster", Key(entry.broad_cluster.into()));
    if entry.tags == 0 {
        features.put("narrow cluster", Key(entry.narrow_cluster.into()));
        (1..=4).for_each(|length| features.put("suffix", sentence.suffix(at, length)));
    }
}
