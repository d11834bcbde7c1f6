//! The fields that a column can supply, and the column names that match each.

use std::fmt;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::vocabulary::*;

/// Whether a file's rows are reviews or hotels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FileKind {
    #[default]
    Reviews,
    Hotels,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, ValueEnum, Serialize, Deserialize)]
#[value(rename_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum ImportField {
    Id,
    Hotel,
    #[value(alias = "name")]
    HotelName,
    City,
    Address,
    Lat,
    Lon,
    Price,
    Tags,
    Active,
    User,
    /// The guest's display name. It is not stored, and only tells rows apart.
    Author,
    Rating,
    Scale,
    /// The site that a review is from. It is not stored, and only tells scales apart.
    Source,
    Date,
    Title,
    Text,
    Liked,
    Disliked,
    Lang,
    Hidden,
    UpdatedAt,
}

impl ImportField {
    /// What the guest wrote.
    pub const TEXTS: [Self; 4] = [Self::Title, Self::Text, Self::Liked, Self::Disliked];
    /// A review needs one of these.
    pub const CONTENT: [Self; 5] = [Self::Rating, Self::Title, Self::Text, Self::Liked, Self::Disliked];
    /// What a file of reviews may say about their hotels.
    pub const HOTEL_DETAILS: [Self; 5] = [Self::HotelName, Self::City, Self::Price, Self::Lat, Self::Lon];

    /// The names that match this field, best first. Each is a pair of required and optional concepts.
    pub(super) fn name_patterns(self) -> &'static [(Concepts, Concepts)] {
        const ANYONE: Concepts = GUEST | USER;
        const OPINION: Concepts = REVIEW | TEXT | NOTE | ANYONE | STAY | PREFIX;
        const SCORE: Concepts = RATING | STARS | REVIEW | ANYONE | STAY | PREFIX;
        const SITE: Concepts = HOTEL | LOCATION | ADDRESS;
        match self {
            Self::Id => &[(REVIEW | ID, PREFIX), (ID, 0)],
            Self::Hotel => &[
                (HOTEL | ID, REVIEW | PREFIX),
                (LOCATION | ID, HOTEL | REVIEW),
                (HOTEL, REVIEW),
                (ID, 0),
                (HOTEL | URL, 0),
            ],
            Self::HotelName => &[
                (HOTEL | NAME, REVIEW | WRITTEN | PREFIX),
                (HOTEL | TITLE, 0),
                (HOTEL, 0),
                (LOCATION | NAME, 0),
                (NAME, 0),
                (TITLE, 0),
            ],
            Self::City => &[(HOTEL | CITY, SITE | NAME | PREFIX), (CITY, SITE | NAME), (HOTEL | LOCATION, 0)],
            Self::Address => &[(HOTEL | ADDRESS, SITE | PREFIX), (ADDRESS, SITE)],
            Self::Lat => &[(LAT, SITE | PREFIX)],
            Self::Lon => &[(LON, SITE | PREFIX)],
            Self::Price => &[(PRICE, HOTEL | PREFIX)],
            Self::Tags => &[(TAGS, HOTEL)],
            Self::Active => &[(ACTIVE, HOTEL)],
            Self::User => &[(USER | ID, GUEST | REVIEW | PREFIX), (GUEST | ID, REVIEW | PREFIX), (USER, REVIEW)],
            Self::Author => &[
                (GUEST | NAME, USER | REVIEW | PREFIX),
                (USER | NAME, REVIEW | PREFIX),
                (GUEST, REVIEW | WRITTEN | TITLE),
                (USER, REVIEW),
                (NAME, REVIEW),
            ],
            Self::Rating => &[
                (OVERALL | RATING, SCORE),
                (OVERALL, SCORE),
                (REVIEW | RATING, SCORE),
                (GUEST | RATING, SCORE),
                (USER | RATING, SCORE),
                (RATING, SCORE),
                (STARS, SCORE),
                (RATING | TOTAL, SCORE),
                (RATING | VALUE, SCORE | NOTE),
                (RATING | HOTEL, OVERALL),
            ],
            Self::Scale => &[(SCALE, RATING | REVIEW | STARS)],
            Self::Source => &[(SOURCE, REVIEW | NAME)],
            Self::Date => &[
                (REVIEW | DATE, WRITTEN | PREFIX),
                (WRITTEN, DATE | REVIEW | PREFIX),
                (DATE, RATING | PREFIX),
                (STAY, DATE | REVIEW),
                (UPDATED, DATE | REVIEW),
            ],
            Self::Title => &[(REVIEW | TITLE, ANYONE | PREFIX), (TITLE, TEXT | PREFIX)],
            Self::Text => &[
                (REVIEW | TEXT, OPINION | OVERALL),
                (TEXT, OPINION | OVERALL),
                (REVIEW, OPINION | OVERALL),
                (REVIEW | HOTEL, OPINION | OVERALL),
                (NOTE, ANYONE),
            ],
            Self::Liked => &[(LIKED, OPINION | SCALE)],
            Self::Disliked => &[(DISLIKED, OPINION), (NOT | LIKED, OPINION)],
            Self::Lang => &[(LANG, REVIEW | TEXT | ID)],
            Self::Hidden => &[(HIDDEN, REVIEW)],
            Self::UpdatedAt => &[(UPDATED, DATE | REVIEW | HOTEL)],
        }
    }
}

impl fmt::Display for ImportField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_possible_value().map_or(Ok(()), |value| f.pad(value.get_name()))
    }
}
