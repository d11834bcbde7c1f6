//! Values that stand for no value. They count as absent, in a post as in a file.

use itertools::Itertools;
use jiff::civil::{Date, date};

use super::fold;

/// What programs and spreadsheets write for no value.
const MISSING: &[&str] = &[
    "",
    "-",
    "--",
    "–",
    "—",
    "n/a",
    "n.a.",
    "na",
    "#n/a",
    "<na>",
    "nan",
    "nat",
    "null",
    "\\n",
    "none",
    "undefined",
    "no rating",
    "not rated",
    "unrated",
    "#name?",
    "#value!",
    "#ref!",
    "#div/0!",
];
/// What sites write where they do not name the guest.
const NO_GUEST: &[&str] = &[
    "0",
    "anonymous",
    "anon",
    "anonym",
    "anonyme",
    "anonimo",
    "anoniem",
    "unknown",
    "deleted",
    "guest",
    "traveler",
    "traveller",
    "customer",
    "verified traveler",
    "verified traveller",
    "tripadvisor member",
    "tripadvisor reviewer",
    "google user",
    "amazon customer",
];
const PLACEHOLDER_BYTES: usize = 80;

/// The first days of Unix and of SQL Server, which an unset date becomes.
const NO_DATE: [Date; 2] = [date(1970, 1, 1), date(1900, 1, 1)];

/// The folded words of a short text, or None for a longer one.
pub fn phrase(text: &str) -> Option<String> {
    (text.len() <= PLACEHOLDER_BYTES)
        .then(|| fold(text).split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).join(" "))
}

pub fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|missing| cell.eq_ignore_ascii_case(missing))
}

pub fn is_anonymous(guest: &str) -> bool {
    phrase(guest).is_some_and(|guest| NO_GUEST.contains(&guest.strip_prefix("a ").unwrap_or(&guest)))
}

/// Whether a name, a city or an id is a placeholder. "Nan" is also a town, and "Nat" a person.
pub(super) fn is_no_label(label: &str) -> bool {
    is_missing(label.trim()) && !["Na", "Nan", "Nat", "nat"].contains(&label)
}

/// Whether an id is a placeholder that many guests may share.
pub(super) fn is_no_guest(id: &str) -> bool {
    let is_zeros = id.bytes().all(|byte| b"0-. ".contains(&byte));
    is_zeros || ["-1", "-1.0"].contains(&id.trim()) || is_no_label(id) || is_anonymous(id)
}

/// Version 1 stored 0 both for no stars out of 5 and for the worst rating on another scale. Only another scale also has
/// ratings between 0 and 1 star.
pub fn shows_zero_is_a_rating(stars: f64) -> bool {
    0.0 < stars && stars < 1.0
}

pub(super) fn is_no_date(date: Date) -> bool {
    NO_DATE.contains(&date)
}

/// The unset dates of MySQL, .NET and Go, which come before any date that can be stored.
pub(super) fn is_zero_date(text: &str) -> bool {
    ["0000-00-00", "0001-01-01"].iter().any(|zero| text.starts_with(zero))
}
