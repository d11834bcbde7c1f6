//! Splits text into tokens. "wasn't", "wasn ' t", "was n't" and "wasnt" all give the same two: "was" and "not".

use super::{Key, Shape, Token, contraction};

const MAX_TAG_BYTES: usize = 300;
const ADDRESS_ENDINGS: [&str; 10] = ["com", "net", "org", "info", "biz", "edu", "gov", "io", "co", "html"];

pub fn tokenise(text: &str) -> Vec<Token> {
    let mut scanner = Scanner { text, at: 0, tokens: Vec::with_capacity(text.len() / 4 + 2) };
    while let Some(&byte) = text.as_bytes().get(scanner.at) {
        match byte {
            b' ' => scanner.at += 1,
            b'a'..=b'z' | b'A'..=b'Z' => scanner.word(),
            b'0'..=b'9' => scanner.number(),
            _ => scanner.other(),
        }
    }
    scanner.tokens
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
    tokens: Vec<Token>,
}

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn push(&mut self, length: usize, key: Key, shape: Shape) {
        self.tokens.push(Token { start: self.at as u32, end: (self.at + length) as u32, key, shape });
        self.at += length;
    }

    fn word(&mut self) {
        let rest = &self.text.as_bytes()[self.at..];
        let (mut key, mut length) = (Key::EMPTY, 0);
        while let Some(&byte) = rest.get(length) {
            if !byte.is_ascii_lowercase() && (!byte.is_ascii_alphanumeric() || is_glued(rest, length)) {
                break;
            }
            key = key.push(byte | 0x20);
            length += 1;
        }
        if rest.get(length).is_some_and(|byte| !byte.is_ascii()) {
            length = self.rest().find(|c| !is_in_word(c)).unwrap_or(rest.len());
            key = Key::folded(&self.rest()[..length]);
        }
        let shape = match (rest[0].is_ascii_uppercase(), length > 1 && rest[length - 1].is_ascii_uppercase()) {
            (true, true) => Shape::Capitals,
            (true, false) => Shape::Capitalised,
            (false, _) => Shape::Lower,
        };
        self.push(length, key, shape);
        if length <= 2 || rest[length - 1] | 0x20 == b't' {
            contraction::normalise(self.text, &mut self.tokens);
        }
    }

    fn number(&mut self) {
        let rest = self.rest().as_bytes();
        let continues = |at: usize| match rest[at] {
            b'.' | b',' | b':' => rest[at - 1].is_ascii_digit() && rest.get(at + 1).is_some_and(u8::is_ascii_digit),
            byte => byte.is_ascii_alphanumeric(),
        };
        let is_large = matches!(rest, [b'2'..=b'9', b'0'..=b'9', ..] | [_, b'0'..=b'9', b'0'..=b'9', ..]);
        let key = if is_large { Key::of("20") } else { Key::of("0") };
        self.push((1..rest.len()).find(|&at| !continues(at)).unwrap_or(rest.len()), key, Shape::Number);
    }

    fn other(&mut self) {
        let rest = self.rest();
        let Some(first) = rest.chars().next() else { return };
        match first {
            '\n' | '\r' | '\u{2028}' | '\u{2029}' => self.mark(first.len_utf8(), Key::of("\n"), Shape::Break),
            '<' if let Some(length) = tag_length(rest) => self.mark(length, Key::of("<>"), Shape::Break),
            '&' if let Some((length, key)) = entity(rest) => self.mark(length, key, Shape::Mark),
            '@' | ':' | '.' if self.is_inside_address() => self.address(),
            '\'' | '’' | '‘' | '`' | '´' => self.mark(first.len_utf8(), Key::of("'"), Shape::Mark),
            '“' | '”' => self.mark(first.len_utf8(), Key::of("\""), Shape::Mark),
            '–' | '—' => self.mark(first.len_utf8(), Key::of("--"), Shape::Mark),
            '…' | '。' => self.mark(first.len_utf8(), Key::of("."), Shape::Mark),
            _ if is_invisible(first) => self.at += first.len_utf8(),
            _ if first.is_alphanumeric() => self.word(),
            _ => self.mark(first.len_utf8(), Key::of(&rest[..first.len_utf8()]), Shape::Mark),
        }
    }

    fn mark(&mut self, length: usize, key: Key, shape: Shape) {
        match self.tokens.last_mut() {
            Some(last) if last.key == key => {
                self.at += length;
                last.end = self.at as u32;
            }
            _ => self.push(length, key, shape),
        }
    }

    /// Whether the `@`, `:` or `.` at hand is part of an address.
    fn is_inside_address(&self) -> bool {
        let Some(before) = self.tokens.last().filter(|last| last.end as usize == self.at) else { return false };
        let (mark, after) = self.rest().split_at(1);
        let next = &after[..after.bytes().take_while(u8::is_ascii_alphanumeric).count()];
        match mark {
            ":" => after.starts_with("//"),
            "@" => !next.is_empty() && after[next.len()..].starts_with(['.', '-']),
            _ => {
                let has_path = next.len() == 2 && after[2..].starts_with('/') && before.is_word();
                !next.is_empty() && (before.is("www") || has_path)
                    || ADDRESS_ENDINGS.iter().any(|ending| next.eq_ignore_ascii_case(ending))
            }
        }
    }

    /// Makes one token of a whole address, replacing the tokens already made from its first part.
    fn address(&mut self) {
        let rest = self.rest();
        let whole = &rest[..rest.find(|c: char| c.is_whitespace() || c == '<').unwrap_or(rest.len())];
        let end = self.at + whole.trim_end_matches(['.', ',', '!', '?', ')']).len().max(1);
        while let Some(part) = self.tokens.pop_if(|last| last.end as usize == self.at && last.shape != Shape::Break) {
            self.at = part.start as usize;
        }
        self.push(end - self.at, Key::of("://"), Shape::Link);
    }
}

/// Whether a new word starts at `at` although a line break before it was lost: "cleanStaff", "poor2".
fn is_glued(word: &[u8], at: usize) -> bool {
    let starts_word = word[at].is_ascii_digit() || word.get(at + 1).is_some_and(u8::is_ascii_lowercase);
    at > 2 && word[0].is_ascii_lowercase() && word[at - 1].is_ascii_lowercase() && starts_word
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || ('\u{300}'..='\u{36f}').contains(&c)
}

/// White space, zero-width characters and emoji modifiers.
fn is_invisible(c: char) -> bool {
    c.is_whitespace()
        || c.is_control()
        || matches!(c, '\u{200b}'..='\u{200f}' | '\u{fe0f}' | '\u{feff}' | '\u{1f3fb}'..='\u{1f3ff}')
}

fn tag_length(text: &str) -> Option<usize> {
    let inside = &text.as_bytes()[1..text.len().min(MAX_TAG_BYTES)];
    inside.first().filter(|&&first| first.is_ascii_alphabetic() || first == b'/')?;
    let end = memchr::memchr2(b'>', b'<', inside)?;
    (inside[end] == b'>').then_some(end + 2)
}

/// The length of an HTML entity, and the key of the mark that it stands for.
fn entity(text: &str) -> Option<(usize, Key)> {
    let end = text.bytes().take(8).position(|byte| byte == b';')?;
    let mark = match &text[1..end] {
        "#39" | "#039" | "#x27" | "#8217" | "apos" | "rsquo" => "'",
        "quot" | "#34" => "\"",
        "amp" => "&",
        "nbsp" | "lt" | "gt" => "*",
        _ => return None,
    };
    Some((end + 1, Key::of(mark)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(text: &str) -> Vec<Key> {
        tokenise(text).iter().map(|token| token.key).collect()
    }

    fn pieces(text: &str) -> Vec<&str> {
        tokenise(text).iter().map(|token| &text[token.bytes()]).collect()
    }

    #[test]
    fn every_spelling_of_a_contraction_reads_alike() {
        for text in ["wasn't", "wasn’t", "wasn ' t", "wasn 't", "was n't", "wasnt", "WASN'T", "wasn t", "wasn&#39;t"]
        {
            assert_eq!(keys(text), keys("was not"), "{text}");
        }
        for text in ["can't", "cannot", "cant", "ca n't", "can ' t"] {
            assert_eq!(keys(text), keys("can not"), "{text}");
        }
        assert_eq!(keys("won't"), keys("will not"));
        assert_eq!(keys("we've"), keys("we ' ve"));
        assert_eq!(pieces("the hotel's T shirt"), ["the", "hotel", "'s", "T", "shirt"]);
    }

    #[test]
    fn addresses_numbers_and_tags_are_single_tokens() {
        assert_eq!(pieces("Mail a.b@x.de, or https://x.de/a."), ["Mail", "a.b@x.de", ",", "or", "https://x.de/a", "."]);
        assert_eq!(pieces("4.5 stars!!!<br />Café"), ["4.5", "stars", "!!!", "<br />", "Café"]);
        assert_eq!(pieces("clean.Comfy bedsGood WiFi"), ["clean", ".", "Comfy", "beds", "Good", "WiFi"]);
    }
}
