//! Text, ids and flags, and the placeholders that stand for none.

use std::{borrow::Cow, sync::LazyLock};

use betterstay_core::record::placeholder::{is_anonymous, is_missing, phrase};
use itertools::Itertools;
use regex::{Captures, Regex};
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// What sites write where the guest wrote nothing.
const NO_TEXT: &[&str] = &[
    "n a",
    "na",
    "nil",
    "no negative",
    "no positive",
    "no comment",
    "no comments",
    "no review",
    "no text",
    "no title",
    "not applicable",
    "there are no comments available for this review",
    "this guest didn t leave a comment",
    "this guest did not leave comments",
    "the user didn t write a review and has left just a rating",
];

/// Whether the cell is a name that many guests could share, such as "John" or "Mary S.", rather than an account id.
pub fn is_display_name(cell: &str) -> bool {
    let is_id_like = cell.contains(|letter: char| letter.is_numeric() || "_@".contains(letter));
    let is_capitalised = !cell.starts_with(char::is_lowercase) && !cell.bytes().all(|byte| byte.is_ascii_uppercase());
    !is_anonymous(cell) && (cell.contains(' ') || (is_capitalised && !is_id_like))
}

/// Whether the cell holds words, rather than a number, a date, a flag or a link.
pub fn is_prose(cell: &str) -> bool {
    let is_short_rating = cell.len() < 16 && cell.starts_with(char::is_numeric) && super::rating(cell).is_some();
    let is_short_date = cell.len() < 36 && cell.starts_with(char::is_numeric) && super::date(cell).is_some();
    cell.contains(char::is_alphabetic)
        && !is_short_rating
        && !is_short_date
        && flag(cell).is_none()
        && !["http", "{\""].iter().any(|start| cell.starts_with(start))
}

/// What the guest wrote, without the markup that a scraper left in. None for a placeholder.
pub fn prose(cell: &str) -> Option<String> {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?i)</?(?:(br|p|div|li)|b|i|u|em|strong|span|ul|a)(?:\s+[\w-]+=(?:"[^"]*"|'[^']*'))*\s*/?>"#)
            .expect("valid")
    });
    let untagged = TAG.replace_all(cell, |tag: &Captures<'_>| if tag.get(1).is_some() { "\n" } else { "" });
    let mut text = composed(&html_escape::decode_html_entities(&untagged)).into_owned();
    if text.contains(['\r', '\u{A0}', '\0']) {
        text = text.replace("\r\n", "\n").replace('\r', "\n").replace(['\u{A0}', '\0'], " ");
    }
    let text = text.trim();
    let is_placeholder = text.bytes().all(|byte| byte.is_ascii_punctuation() || byte == b' ')
        || is_missing(text)
        || text.ends_with("This is an automated posting.")
        || phrase(text).is_some_and(|phrase| NO_TEXT.contains(&phrase.as_str()));
    (!is_placeholder).then(|| text.to_owned())
}

/// A name or a city, with single spaces.
pub fn label(cell: &str) -> String {
    composed(&html_escape::decode_html_entities(cell)).split_whitespace().join(" ")
}

/// An id, without the `.0` that a column of floats gives it.
pub fn id(cell: &str) -> String {
    let whole = cell.strip_suffix(".0").filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()));
    composed(whole.unwrap_or(cell)).into_owned()
}

fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect::<String>().into() }
}

pub fn flag(cell: &str) -> Option<bool> {
    let is_any = |words: [&str; 5]| words.iter().any(|word| cell.eq_ignore_ascii_case(word));
    (is_any(["true", "yes", "y", "t", "1"]).then_some(true)).or(is_any(["false", "no", "n", "f", "0"]).then_some(false))
}

/// A language tag such as `en` or `pt-BR`. Anything else gives None, so the language is detected from the text.
pub fn language(cell: &str) -> Option<String> {
    let primary = cell.split(['-', '_']).next()?;
    // Booking writes `xu` for American English, and other tags that begin with x.
    let is_tag =
        primary.len() == 2 && primary.bytes().all(|byte| byte.is_ascii_alphabetic()) && !primary.starts_with('x');
    (is_tag && cell.len() <= 12).then(|| primary.to_ascii_lowercase() + &cell[2..].replace('_', "-"))
}

/// The entries of `a, b`, `a|b` or `['a', 'b']`.
pub fn list(cell: &str) -> Vec<&str> {
    let entries = cell.split([',', ';', '|']).map(|entry| entry.trim_matches(['[', ']', '\'', '"', ' ']));
    entries.filter(|entry| !entry.is_empty()).collect()
}

fn is_formula(cell: &str) -> bool {
    cell.trim_start_matches('\'').starts_with(['=', '+', '-', '@']) && super::decimal(cell).is_none()
}

/// Puts an apostrophe before a cell that a spreadsheet would otherwise run as a formula.
pub fn escape_formula(cell: &str) -> Cow<'_, str> {
    if is_formula(cell) { format!("'{cell}").into() } else { cell.into() }
}

pub fn unescape_formula(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(cell)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placeholders_are_not_content() {
        for placeholder in [
            "No Negative",
            "no positive",
            "N/A",
            "N A",
            "n/a.",
            "-",
            "...",
            "null",
            "#NAME?",
            "<br/>",
            "Not rated",
            "Cancelled. This is an automated posting.",
        ] {
            assert_eq!(prose(placeholder), None, "{placeholder}");
        }
        for content in ["Nothing", "No negative things to say", "No breakfast", "👍", "3 < 4 & <a lot> more"] {
            assert_eq!(prose(content).as_deref(), Some(content));
        }
    }

    #[test]
    fn markup_and_line_ends_are_undone() {
        let text = prose("<b>Bed &amp; breakfast</b><br/>Cafe\u{301}\r\nnear&nbsp;by");
        assert_eq!(text.as_deref(), Some("Bed & breakfast\nCafé\nnear by"));
    }

    #[test]
    fn names_are_told_from_ids() {
        assert!(["John", "Mary S.", "Guest 7", "Émile", "王伟"].into_iter().all(is_display_name));
        assert!(!["u-9", "alice", "A2IBPI20UZIR0U", "1234", "ann@example.com"].into_iter().any(is_display_name));
        assert!(["A TripAdvisor Member", "Anonymous", "Anónimo"].into_iter().all(is_anonymous));
    }
}
