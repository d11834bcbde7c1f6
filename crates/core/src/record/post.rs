//! A review as a caller writes it, and the checks that it must pass to be stored.

use std::str::FromStr;

use betterstay_mining::{Field, ReviewText};
use jiff::{Timestamp, civil::Date};

use super::{Fields, FormerValues, GuestId, HotelId, Invalid, Review, ReviewId, placeholder};

/// The best rating that a site's guests can give.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RatingScale(f64);

impl RatingScale {
    pub const FIVE: Self = Self(5.0);
    pub const WIDEST: Self = Self(1000.0);

    pub fn new(best: f64) -> Result<Self, Invalid> {
        (1.0..=1000.0).contains(&best).then_some(Self(best)).ok_or(Invalid::field("scale", "a number from 1 to 1000"))
    }

    pub fn best(self) -> f64 {
        self.0
    }

    /// Rounded, so that a rating survives being exported and read back.
    pub fn out_of_five(self, rating: f64) -> f64 {
        (rating * 5.0 / self.0 * 1e9).round() / 1e9
    }
}

impl FromStr for RatingScale {
    type Err = Invalid;

    fn from_str(best: &str) -> Result<Self, Invalid> {
        Self::new(best.parse().unwrap_or(f64::NAN))
    }
}

/// A review's fields as they were written, placeholders included.
#[derive(Clone, Debug)]
pub struct ReviewInput {
    pub id: Option<ReviewId>,
    pub hotel: HotelId,
    pub guest: Option<GuestId>,
    /// Out of `scale`.
    pub rating: Option<f64>,
    pub scale: RatingScale,
    pub date: Option<Date>,
    pub text: ReviewText,
    hidden: Option<bool>,
    updated_at: Option<Timestamp>,
}

impl ReviewInput {
    pub const FIELDS: [&str; 13] = [
        "id",
        "hotel",
        "user",
        "rating",
        "scale",
        "date",
        "title",
        "text",
        "liked",
        "disliked",
        "lang",
        "hidden",
        "updated_at",
    ];

    pub fn parse(fields: Fields<'_>, default_scale: RatingScale) -> Result<Self, Invalid> {
        let hotel = fields.id("hotel")?.ok_or_else(|| Invalid::field("hotel", "given, as the hotel's id"))?;
        let guest = fields.id("user")?;
        let scale = fields.number("scale", 1.0..=1000.0)?.map_or(default_scale, RatingScale);
        let rating = fields
            .number("rating", 0.0..=scale.0)
            .map_err(|invalid| Invalid(format!("{invalid}; state `scale` for a rating out of another number")))?;
        Ok(Self {
            hotel,
            guest,
            rating,
            scale,
            date: fields.read("date", "a date such as 2026-05-04", |value| parse_date(value.as_str()?))?.flatten(),
            text: fields.review_text()?,
            id: fields.id("id")?,
            hidden: fields.flag("hidden")?,
            updated_at: fields.time("updated_at")?,
        })
    }

    /// A five-star scale has no zero, so sites write 0 for a review without stars.
    pub fn has_zero_stars(&self) -> bool {
        self.rating == Some(0.0) && self.scale == RatingScale::FIVE
    }

    /// The id that a post of it gets, if it states none.
    pub fn content_id(&self) -> ReviewId {
        self.content_id_with(self.guest.as_ref(), self.rating.map(|rating| self.scale.out_of_five(rating)))
    }

    /// An id that the same content always gets. Stored ids depend on this recipe, so it cannot change.
    pub fn content_id_with(&self, guest: Option<&GuestId>, rating: Option<f64>) -> ReviewId {
        let rating = rating.map(|rating| rating.to_string()).unwrap_or_default();
        let date = self.date.map(|date| date.to_string()).unwrap_or_default();
        let head = [self.hotel.as_str(), guest.map_or("", GuestId::as_str), &rating, &date];
        let mut hasher = blake3::Hasher::new();
        for part in head.into_iter().chain(Field::ALL.map(|field| self.text.field(field))) {
            hasher.update(part.as_bytes()).update(b"\0");
        }
        ReviewId::from(&hasher.finalize().to_hex()[..24])
    }

    /// Drops its placeholders. Follow it with [`Review::check`], unless the review was stored before.
    pub fn into_post(self) -> ReviewPost {
        let review = Review {
            id: self.id.clone().unwrap_or_else(|| self.content_id()),
            rating: self.rating.filter(|_| !self.has_zero_stars()).map(|rating| self.scale.out_of_five(rating)),
            hotel: self.hotel,
            guest: self.guest,
            date: self.date,
            text: self.text,
            hidden: self.hidden.unwrap_or(false),
            updated_at: self.updated_at,
        };
        ReviewPost { states_hidden: self.hidden.is_some(), ..review.without_placeholders().into() }
    }
}

/// An ISO date, or the day of an ISO time as its writer saw it. The inner None is a placeholder.
fn parse_date(text: &str) -> Option<Option<Date>> {
    if placeholder::is_zero_date(text) || placeholder::is_missing(text.trim()) {
        return Some(None);
    }
    let date = jiff::fmt::temporal::Pieces::parse(text.trim()).ok()?.date();
    (date.year() >= 1900).then_some(Some(date))
}

/// A review as posted or imported.
#[derive(Clone, Debug, PartialEq)]
pub struct ReviewPost {
    pub review: Review,
    /// A post that does not state `hidden` keeps the stored value.
    pub states_hidden: bool,
    /// Whether it may replace a review of another hotel or guest that has its id.
    pub may_reassign: bool,
    /// Only an export has any.
    pub former: FormerValues,
}

impl From<Review> for ReviewPost {
    fn from(review: Review) -> Self {
        Self { review, states_hidden: false, may_reassign: true, former: FormerValues::default() }
    }
}

impl ReviewPost {
    pub fn parse(fields: Fields<'_>, default_scale: RatingScale) -> Result<Self, Invalid> {
        let input = ReviewInput::parse(fields, default_scale)?;
        let states_id = input.id.is_some();
        let post = input.into_post();
        post.review.check()?;
        if !states_id && post.review.text.is_blank() && post.review.guest.is_none() {
            return Err(Invalid::field("id", "given for a review with no text and no `user`"));
        }
        Ok(post)
    }
}
