//! Parses a column's name into a set of concepts, whatever its case, spacing, prefix, nesting or language. For example,
//! `hotelName` and "Nom de l'hôtel" both give `HOTEL | NAME`.

use std::sync::LazyLock;

use clap::ValueEnum;
use itertools::Itertools;
use regex::Regex;

use super::{FileKind, ImportField, vocabulary::*};
use crate::cells::fold;

/// A longer cell is review text, not a name.
const MAX_NAME_BYTES: usize = 160;
const MAX_PREFIX_WORDS: usize = 3;
/// Limits the combinations tried for a name with many ambiguous words.
const MAX_READINGS: usize = 64;
const REVIEW_LISTS: [&str; 7] = ["reviews", "bewertungen", "avis", "resenas", "opiniones", "recensioni", "avaliacoes"];

/// A parsed column name, with one reading for each combination of its words' concepts.
pub struct ColumnName {
    readings: Vec<Concepts>,
    /// Whether it is under a list of reviews, as `reviews.text` is.
    pub in_review_list: bool,
}

/// How well a name matches a field. A better match sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NameFit {
    pub has_prefix: bool,
    pub rank: usize,
    pub concepts: Concepts,
}

impl NameFit {
    pub fn has(self, concepts: Concepts) -> bool {
        self.concepts & concepts != 0
    }
}

impl ColumnName {
    pub fn read(name: &str) -> Self {
        static BRACKETED: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(.)[(\[（]([^)\]）]*)[)\]）]").expect("valid"));
        let name = if name.len() > MAX_NAME_BYTES { "" } else { name };
        // Brackets are ignored, as in "Rating (1-10)", unless they name other data, as in "Rating (staff)".
        let ruled_out = BRACKETED.captures_iter(name).any(|bracketed| names_ignored_data(&bracketed[2]));
        let mut words = words(&BRACKETED.replace_all(name, "$1 ").replace("out of", ""));
        // `hotelReviewId` is the review's id, though `review.hotelId` is the hotel's.
        if let [.., owner, inner, last] = &words[..]
            && [owner, inner, last].map(|word| concepts_of(word)) == [[HOTEL], [REVIEW], [ID]]
        {
            words.remove(words.len() - 3);
        }
        let list = words.iter().rposition(|word| word == "reviews").filter(|list| list + 1 < words.len());
        // Drop the path before `reviews`. It matters only if it names other data, such as replies.
        let ruled_out = ruled_out || words.drain(..list.unwrap_or(0)).any(|word| concepts_of(&word) == [OTHER]);
        let unknown = words.iter().filter(|word| !is_known(word)).count();
        // `reviews_per_score` is a count, but "price per night" is a price.
        let is_count = words.iter().tuple_windows().any(|(word, of)| word == "per" && concepts_of(of) != [0]);
        let ruled_out = ruled_out || is_count || unknown > MAX_PREFIX_WORDS;
        // The last word decides: `review_type` is a type, but `site2_review` is a review.
        let last_known = words.iter().rposition(|word| concepts_of(word).iter().any(|&concept| concept != 0));
        let concepts = words.iter().enumerate().map(|(index, word)| match concepts_of(word) {
            [] if Some(index) < last_known => &[PREFIX],
            [] => &[OTHER],
            concepts => concepts,
        });
        // An unknown word before "id" or "name" changes the subject: `hotel_region_name` is not the hotel's name.
        let ruled_out = ruled_out
            || matches!(&words[..], [.., owner, inner, last]
                if is_known(owner) && !is_known(inner) && matches!(concepts_of(last), [ID | NAME]));
        let start = if ruled_out { OTHER } else { 0 };
        let readings = concepts.multi_cartesian_product().take(MAX_READINGS);
        let readings = readings.map(|reading| reading.into_iter().fold(start, |all, concept| all | concept)).collect();
        Self { readings, in_review_list: list.is_some() }
    }

    /// Adds `HOTEL` to the name, for a column that is known to describe a hotel.
    pub fn of_hotel(mut self) -> Self {
        self.readings.iter_mut().filter(|concepts| **concepts & PREFIX == 0).for_each(|concepts| *concepts |= HOTEL);
        self
    }

    pub fn fits_any(&self, fields: &[ImportField]) -> bool {
        fields.iter().any(|&field| self.fit(field).is_some())
    }

    pub fn fit(&self, field: ImportField) -> Option<NameFit> {
        let fits = self.readings.iter().cartesian_product(field.name_patterns().iter().enumerate());
        fits.filter(|&(concepts, (_, &(must, may)))| concepts & must == must && concepts & !(must | may) == 0)
            .map(|(&concepts, (rank, _))| NameFit { has_prefix: concepts & PREFIX != 0, rank, concepts })
            .min()
    }
}

/// Splits a name into lower-case, unaccented words. Numbers are dropped and compounds are split.
fn words(name: &str) -> Vec<String> {
    static CAMEL_CASE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(\p{Ll})(\p{Lu})|(ID|URL)(\p{Lu}\p{Ll})").expect("valid"));
    let spaced = fold(&CAMEL_CASE.replace_all(name, "$1$3 $2$4"));
    let words = spaced.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty());
    words.flat_map(|word| split_compound(word).unwrap_or_else(|| vec![word])).map(str::to_owned).collect()
}

/// The known words that make up "hotelname" or "Bewertungsdatum".
fn split_compound(word: &str) -> Option<Vec<&str>> {
    if is_known(word) {
        return Some(vec![word]);
    }
    word.char_indices().rev().filter(|&(at, _)| at >= 3 && word.len() - at >= 2).find_map(|(at, _)| {
        let (first, rest) = word.split_at(at);
        let first = [Some(first), first.strip_suffix('s')].into_iter().flatten().find(|word| is_known(word))?;
        Some([vec![first], split_compound(rest)?].concat())
    })
}

/// Whether two spellings differ only in case, spacing and punctuation.
pub fn same_name(one: &str, other: &str) -> bool {
    let letters = |name| fold(name).replace(|letter: char| !letter.is_alphanumeric(), "");
    one == other || (letters(one) == letters(other) && !letters(one).is_empty())
}

/// Whether a column of this name could be one of `fields`.
pub fn may_be(name: &str, kind: FileKind, fields: &[ImportField]) -> bool {
    let name = ColumnName::read(name);
    if kind == FileKind::Hotels { name.of_hotel().fits_any(fields) } else { name.fits_any(fields) }
}

/// Scores a row as a header: points for each field that it names, and most for a review's text or rating.
pub fn header_score(row: &[String], kind: FileKind) -> usize {
    let named = row.iter().filter_map(|cell| {
        let name = ColumnName::read(cell);
        let points = |field: ImportField| match name.fit(field)? {
            NameFit { has_prefix: true, .. } => Some(1),
            _ if kind == FileKind::Reviews && ImportField::CONTENT.contains(&field) => Some(4),
            _ => Some(2),
        };
        let fields = ImportField::value_variants().iter().filter_map(|&field| Some((field, points(field)?)));
        fields.max_by_key(|&(_, points)| points)
    });
    named.into_grouping_map().max().into_values().sum()
}

pub fn names_review_list(key: &str) -> bool {
    let is_only_review = |concepts: &Concepts| concepts & !(HOTEL | PREFIX | GUEST | USER) == REVIEW;
    words(key).iter().any(|word| REVIEW_LISTS.contains(&word.as_str()))
        && ColumnName::read(key).readings.iter().any(is_only_review)
}

/// Whether a name has a word for replies, counts, aspects or the like.
pub fn names_ignored_data(name: &str) -> bool {
    words(name).iter().any(|word| concepts_of(word) == [OTHER])
}

/// Whether a key is data, such as `r17` or `Hotel Regina`, and not the name of a part of a record.
pub fn is_data_key(key: &str) -> bool {
    key.contains(|digit: char| digit.is_ascii_digit()) || words(key).iter().any(|word| !is_known(word))
}

/// Whether a column is named "location" rather than "city". Its values then read "Barcelona, Catalonia".
pub fn is_location(name: &str) -> bool {
    ColumnName::read(name).readings.iter().all(|concepts| concepts & (LOCATION | CITY) == LOCATION)
}
