//! A review as it is stored.

use betterstay_mining::ReviewText;
use jiff::{SignedDuration, Timestamp, civil::Date, tz::Offset};
use serde::Serialize;
use utoipa::ToSchema;

use super::{Fields, GuestId, HotelId, Invalid, ReviewId, placeholder};
use crate::limits;

/// The latest time that is not in the future, given that callers' time zones and clocks run ahead of ours.
pub fn latest_time() -> Timestamp {
    Timestamp::now() + SignedDuration::from_hours(24)
}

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

impl Review {
    /// Refuses a review that says nothing, or that is from the future.
    pub fn check(&self) -> Result<(), Invalid> {
        if self.is_empty() {
            let needs =
                "a review needs a `rating` or some `text`, `title`, `liked` or `disliked`; 0 stars is no rating";
            return Err(Invalid(needs.into()));
        }
        self.check_dates()
    }

    pub fn check_dates(&self) -> Result<(), Invalid> {
        match self.future_fields() {
            [true, _] => Err(Invalid::field("date", "today or earlier, not in the future")),
            [_, true] => Err(Invalid::field("updated_at", "now or earlier, not in the future")),
            _ => Ok(()),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_blank() && self.rating.is_none()
    }

    pub fn without_placeholders(self) -> Self {
        Self {
            guest: self.guest.filter(|guest| !placeholder::is_no_guest(guest.as_str())),
            date: self.date.filter(|&date| !placeholder::is_no_date(date)),
            ..self
        }
    }

    /// For a review that is already stored or exported, and so cannot be refused.
    pub fn without_future_dates(self) -> Self {
        let [date, updated_at] = self.future_fields();
        Self { date: self.date.filter(|_| !date), updated_at: self.updated_at.filter(|_| !updated_at), ..self }
    }

    /// Whether `date` and `updated_at` are in the future.
    fn future_fields(&self) -> [bool; 2] {
        let latest = latest_time();
        [self.date > Some(Offset::UTC.to_datetime(latest).date()), self.updated_at > Some(latest)]
    }
}

/// A review with its scale stated, so that it means the same when it is posted back under another default.
#[derive(Serialize, ToSchema)]
pub struct ScaledReview {
    #[serde(flatten)]
    review: Review,
    /// 5, or 10 for a rating of 0, since 0 out of 5 means no rating.
    scale: u8,
}

impl From<Review> for ScaledReview {
    fn from(review: Review) -> Self {
        Self { scale: if review.rating == Some(0.0) { 10 } else { 5 }, review }
    }
}

impl Fields<'_> {
    pub fn review_text(self) -> Result<ReviewText, Invalid> {
        // Postgres cannot store NUL. A space keeps every offset, and the words on either side apart.
        let read = |name| self.read(name, "a string", |value| Some(value.as_str()?.replace('\0', " ")));
        let text = ReviewText {
            title: read("title")?.unwrap_or_default(),
            text: read("text")?.unwrap_or_default(),
            liked: read("liked")?.unwrap_or_default(),
            disliked: read("disliked")?.unwrap_or_default(),
            lang: self.label("lang")?.unwrap_or_default(),
        };
        if text.bytes() > limits::TEXT_BYTES {
            let accepts = format!("at most {} bytes, with `title`, `liked` and `disliked`", limits::TEXT_BYTES);
            return Err(Invalid::field("text", accepts));
        }
        Ok(text)
    }
}
