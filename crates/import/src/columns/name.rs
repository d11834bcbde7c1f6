//! Reads a column's name as a set of senses, whatever its case, spacing, prefix, nesting or language.

use std::sync::LazyLock;

use clap::ValueEnum;
use itertools::Itertools;
use regex::Regex;

use super::{
    Field,
    vocabulary::{self, HOTEL, ID, LOCATION, NAME, OTHER, PREFIX, REVIEW, Senses},
};
use crate::{Kind, cells::fold};

/// Anything longer is a sentence of a review.
const NAME_BYTES: usize = 160;
const PREFIX_WORDS: usize = 3;
/// Bounds the readings of a name that is full of words with two senses.
const MAX_READINGS: usize = 64;
const REVIEW_LISTS: [&str; 7] = ["reviews", "bewertungen", "avis", "resenas", "opiniones", "recensioni", "avaliacoes"];

/// Every way to read a column's name.
pub struct Name {
    readings: Vec<Senses>,
    /// Whether it is under a list of reviews, as `reviews.text` is.
    pub in_review_list: bool,
}

/// How well a name fits a field. The lesser is the better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    has_prefix: bool,
    rank: usize,
    pub senses: Senses,
}

impl Fit {
    pub fn standing(self) -> (bool, usize) {
        (self.has_prefix, self.rank)
    }
}

impl Name {
    pub fn read(name: &str) -> Self {
        static ASIDE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(.)[(\[（]([^)\]）]*)[)\]）]").expect("valid"));
        let name = if name.len() > NAME_BYTES { "" } else { name };
        // "Rating (1-10)" and "Price (per night)" are what they say, but "Rating (staff)" is not.
        let ruled_out = ASIDE.captures_iter(name).any(|aside| is_beside_the_point(&aside[2]));
        let mut words = words(&ASIDE.replace_all(name, "$1 ").replace("out of", ""));
        // `hotelReviewId` is the review's id, though `review.hotelId` is the hotel's.
        if let [.., owner, inner, last] = &words[..]
            && [owner, inner, last].map(|word| vocabulary::senses(word)) == [[HOTEL], [REVIEW], [ID]]
        {
            words.remove(words.len() - 3);
        }
        let list = words.iter().rposition(|word| word == "reviews").filter(|list| list + 1 < words.len());
        // The path down to the list says nothing about the column, unless it leads to something else.
        let ruled_out = ruled_out || words.drain(..list.unwrap_or(0)).any(|word| vocabulary::senses(&word) == [OTHER]);
        let unknown = words.iter().filter(|word| vocabulary::senses(word).is_empty()).count();
        // `reviews_per_score` is a tally, but "price per night" is a price.
        let is_tally = words.iter().tuple_windows().any(|(word, of)| word == "per" && vocabulary::senses(of) != [0]);
        let ruled_out = ruled_out || is_tally || unknown > PREFIX_WORDS;
        // A name is about its last word: `review_type` is a type, but `site2_review` is a review.
        let last_known = words.iter().rposition(|word| vocabulary::senses(word).iter().any(|&sense| sense != 0));
        let senses = words.iter().enumerate().map(|(index, word)| match vocabulary::senses(word) {
            [] if Some(index) < last_known => &[PREFIX],
            [] => &[OTHER],
            senses => senses,
        });
        // Nor is `hotel_region_name` the hotel's name.
        let ruled_out = ruled_out
            || matches!(&words[..], [.., owner, inner, last]
                if !vocabulary::senses(owner).is_empty()
                    && vocabulary::senses(inner).is_empty()
                    && matches!(vocabulary::senses(last), [ID | NAME]));
        let start = if ruled_out { OTHER } else { 0 };
        let readings = senses.multi_cartesian_product().take(MAX_READINGS);
        let readings = readings.map(|senses| senses.into_iter().fold(start, |all, sense| all | sense)).collect();
        Self { readings, in_review_list: list.is_some() }
    }

    /// The same name, where it is known to describe a hotel.
    pub fn of_hotel(mut self) -> Self {
        self.readings.iter_mut().filter(|senses| **senses & PREFIX == 0).for_each(|senses| *senses |= HOTEL);
        self
    }

    fn in_file_of(name: &str, kind: Kind) -> Self {
        match kind {
            Kind::Reviews => Self::read(name),
            Kind::Hotels => Self::read(name).of_hotel(),
        }
    }

    pub fn fit(&self, field: Field) -> Option<Fit> {
        let fits = self.readings.iter().cartesian_product(field.names().iter().enumerate());
        fits.filter(|&(senses, (_, &(must, may)))| senses & must == must && senses & !(must | may) == 0)
            .map(|(&senses, (rank, _))| Fit { has_prefix: senses & PREFIX != 0, rank, senses })
            .min()
    }
}

/// The folded words of a name, without its numbers. Words that were written as one are taken apart.
fn words(name: &str) -> Vec<String> {
    static HUMP: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(\p{Ll})(\p{Lu})|(ID|URL)(\p{Lu}\p{Ll})").expect("valid"));
    let spaced = fold(&HUMP.replace_all(name, "$1$3 $2$4"));
    let words = spaced.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty());
    words.flat_map(|word| parts(word).unwrap_or_else(|| vec![word])).map(str::to_owned).collect()
}

/// The known words that make up "hotelname" or "Bewertungsdatum".
fn parts(word: &str) -> Option<Vec<&str>> {
    if !vocabulary::senses(word).is_empty() {
        return Some(vec![word]);
    }
    word.char_indices().rev().filter(|&(at, _)| at >= 3 && word.len() - at >= 2).find_map(|(at, _)| {
        let (first, rest) = word.split_at(at);
        let is_known = |word: &&str| !vocabulary::senses(word).is_empty();
        let first = Some(first).filter(is_known).or(first.strip_suffix('s').filter(is_known))?;
        Some([vec![first], parts(rest)?].concat())
    })
}

/// Whether two spellings differ only in case, spacing and punctuation.
pub fn same_name(one: &str, other: &str) -> bool {
    let letters = |name| fold(name).replace(|letter: char| !letter.is_alphanumeric(), "");
    one == other || (letters(one) == letters(other) && !letters(one).is_empty())
}

/// Whether a column of this name could be one of `fields`.
pub fn may_be(name: &str, kind: Kind, fields: &[Field]) -> bool {
    let name = Name::in_file_of(name, kind);
    fields.iter().any(|&field| name.fit(field).is_some())
}

/// How much like a header a row is: points for each field that it names, and most for a review's content.
pub fn header_merit(row: &[String], kind: Kind) -> usize {
    let named = row.iter().filter_map(|cell| {
        let name = Name::read(cell);
        let points = |field: Field| match name.fit(field)? {
            Fit { has_prefix: true, .. } => Some(1),
            _ if kind == Kind::Reviews && Field::CONTENT.contains(&field) => Some(4),
            _ => Some(2),
        };
        Field::value_variants()
            .iter()
            .filter_map(|&field| Some((field, points(field)?)))
            .max_by_key(|&(_, points)| points)
    });
    named.into_grouping_map().max().into_values().sum()
}

pub fn names_review_list(key: &str) -> bool {
    let words = words(key);
    words.iter().any(|word| REVIEW_LISTS.contains(&word.as_str()))
        && Name::read(key)
            .readings
            .iter()
            .any(|senses| senses & !(HOTEL | PREFIX | vocabulary::GUEST | vocabulary::USER) == REVIEW)
}

/// Whether a name has a word for replies, counts, aspects or the like.
pub fn is_beside_the_point(name: &str) -> bool {
    words(name).iter().any(|word| vocabulary::senses(word) == [OTHER])
}

/// Whether a key is data, such as `r17` or `Hotel Regina`, and not the name of a part of a record.
pub fn is_unknown(key: &str) -> bool {
    key.contains(|digit: char| digit.is_ascii_digit())
        || words(key).iter().any(|word| vocabulary::senses(word).is_empty())
}

/// Whether a column is called a location, which has its region after the city.
pub fn is_location(name: &str) -> bool {
    Name::read(name).readings.iter().all(|senses| senses & (LOCATION | vocabulary::CITY) == LOCATION)
}
