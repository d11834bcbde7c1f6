//! A review, and the checks that one must pass to be stored.

use std::str::FromStr;

use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Fields, GuestId, HotelId, Invalid, ReviewId};
use crate::limits;

/// A review as it is stored. It serialises to the object that `POST /reviews` takes, on a scale of 5.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Review {
    pub id: ReviewId,
    pub hotel: HotelId,
    #[serde(rename = "user", skip_serializing_if = "Option::is_none")]
    pub guest: Option<GuestId>,
    /// Out of 5, whatever scale it was given on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, format = Date)]
    pub date: Option<Date>,
    #[serde(flatten)]
    pub text: ReviewText,
    pub hidden: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, format = DateTime)]
    pub updated_at: Option<Timestamp>,
}

/// A review with its scale stated, so that it means the same when it is posted back under another default.
#[derive(Serialize, ToSchema)]
pub struct ScaledReview {
    #[serde(flatten)]
    review: Review,
    /// Always 5.
    scale: u8,
}

impl From<Review> for ScaledReview {
    fn from(review: Review) -> Self {
        Self { review, scale: 5 }
    }
}

/// All that the miner sees of a review. An absent field is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, ToSchema)]
pub struct ReviewText {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub title: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub text: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub liked: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub disliked: String,
    /// The language that the site states, as a tag such as `en` or `pt-BR`. Left out, it is detected.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub lang: String,
}

/// One of a review's text fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Field {
    Title,
    Text,
    Liked,
    Disliked,
}

impl Field {
    pub const ALL: [Self; 4] = [Self::Title, Self::Text, Self::Liked, Self::Disliked];
}

impl ReviewText {
    pub fn parse(fields: Fields<'_>) -> Result<Self, Invalid> {
        // Postgres cannot store NUL. A space keeps every offset, and the words on either side apart.
        let read = |name| fields.read(name, "a string", |value| Some(value.as_str()?.replace('\0', " ")));
        let text = Self {
            title: read("title")?.unwrap_or_default(),
            text: read("text")?.unwrap_or_default(),
            liked: read("liked")?.unwrap_or_default(),
            disliked: read("disliked")?.unwrap_or_default(),
            lang: fields.label("lang")?.unwrap_or_default(),
        };
        if text.bytes() > limits::TEXT_BYTES {
            let accepts = format!("at most {} bytes, with `title`, `liked` and `disliked`", limits::TEXT_BYTES);
            return Err(Invalid::field("text", accepts));
        }
        Ok(text)
    }

    pub fn field(&self, field: Field) -> &str {
        match field {
            Field::Title => &self.title,
            Field::Text => &self.text,
            Field::Liked => &self.liked,
            Field::Disliked => &self.disliked,
        }
    }

    pub fn bytes(&self) -> usize {
        Field::ALL.iter().map(|&field| self.field(field).len()).sum()
    }

    pub fn is_blank(&self) -> bool {
        Field::ALL.iter().all(|&field| self.field(field).trim().is_empty())
    }
}

/// The best rating that a site's guests can give.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RatingScale(f64);

impl RatingScale {
    pub const FIVE: Self = Self(5.0);

    pub fn new(best: f64) -> Result<Self, Invalid> {
        (1.0..=1000.0).contains(&best).then_some(Self(best)).ok_or(Invalid::field("scale", "a number from 1 to 1000"))
    }

    pub fn best(self) -> f64 {
        self.0
    }

    /// Rounded, so that a rating survives being exported and read back.
    fn out_of_five(self, rating: f64) -> f64 {
        (rating * 5.0 / self.0 * 1e9).round() / 1e9
    }
}

impl FromStr for RatingScale {
    type Err = Invalid;

    fn from_str(best: &str) -> Result<Self, Invalid> {
        Self::new(best.parse().unwrap_or(f64::NAN))
    }
}

/// A review as posted.
#[derive(Clone, Debug, PartialEq)]
pub struct ReviewPost {
    pub review: Review,
    /// A post that does not state `hidden` keeps the stored value, so a replay cannot undo moderation.
    pub states_hidden: bool,
}

impl ReviewPost {
    pub fn parse(fields: Fields<'_>, default_scale: RatingScale) -> Result<Self, Invalid> {
        let hotel = fields.id("hotel")?.ok_or_else(|| Invalid::field("hotel", "given, as the hotel's id"))?;
        let guest = fields.id("user")?;
        let scale = fields.number("scale", 1.0..=1000.0)?.map_or(default_scale, RatingScale);
        let rating = fields
            .number("rating", 0.0..=scale.0)
            .map_err(|invalid| Invalid(format!("{invalid}; state `scale` for a rating out of another number")))?
            .map(|rating| scale.out_of_five(rating));
        let date = fields.read("date", "a date such as 2026-05-04", |value| parse_date(value.as_str()?))?;
        let text = ReviewText::parse(fields)?;
        if text.is_blank() && rating.is_none() {
            return Err(Invalid("a review needs a `rating` or some `text`, `title`, `liked` or `disliked`".into()));
        }
        let id = match fields.id("id")? {
            Some(id) => id,
            None if text.is_blank() && guest.is_none() => {
                return Err(Invalid::field("id", "given for a review with no text and no `user`"));
            }
            None => content_id(&hotel, guest.as_ref(), rating, date, &text),
        };
        let hidden = fields.flag("hidden")?;
        let updated_at = fields.time("updated_at")?;
        let review = Review { id, hotel, guest, rating, date, text, hidden: hidden.unwrap_or(false), updated_at };
        Ok(Self { review, states_hidden: hidden.is_some() })
    }
}

/// An ISO date, or the day of an ISO time as its writer saw it.
fn parse_date(text: &str) -> Option<Date> {
    let date = jiff::fmt::temporal::Pieces::parse(text.trim()).ok()?.date();
    (date.year() >= 1900).then_some(date)
}

/// An id that the same content always gets. Stored ids depend on this recipe, so it cannot change.
pub fn content_id(
    hotel: &HotelId,
    guest: Option<&GuestId>,
    rating: Option<f64>,
    date: Option<Date>,
    text: &ReviewText,
) -> ReviewId {
    let rating = rating.map(|rating| rating.to_string()).unwrap_or_default();
    let date = date.map(|date| date.to_string()).unwrap_or_default();
    let head = [hotel.as_str(), guest.map_or("", GuestId::as_str), &rating, &date];
    let mut hasher = blake3::Hasher::new();
    for part in head.into_iter().chain(Field::ALL.map(|field| text.field(field))) {
        hasher.update(part.as_bytes()).update(b"\0");
    }
    ReviewId::from(&hasher.finalize().to_hex()[..24])
}
