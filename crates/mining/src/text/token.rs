//! A word, number or mark, and where it is in the text.

use std::ops::Range;

use super::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    /// Bytes into the text.
    pub start: u32,
    pub end: u32,
    pub key: Key,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Lower,
    Capitalised,
    Capitals,
    /// Anything that starts with a digit. Those under 20 share one key, and the rest another.
    Number,
    /// Punctuation or an emoji. A run of one mark is one token.
    Mark,
    /// A web or e-mail address.
    Link,
    /// A line break or an HTML tag.
    Break,
}

impl Token {
    pub fn bytes(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn is_word(&self) -> bool {
        matches!(self.shape, Shape::Lower | Shape::Capitalised | Shape::Capitals)
    }

    /// Whether this is the given lower-case word or mark.
    #[inline(always)]
    pub fn is(&self, word: &str) -> bool {
        self.key == Key::of(word)
    }
}
