//! Reasons and quotes, as replies show them.

use betterstay_mining::Polarity;
use compact_str::CompactString;
use serde::{Serialize, Serializer};
use smallvec::SmallVec;
use utoipa::ToSchema;

use crate::record::ReviewId;

/// Why one hotel is offered.
pub struct Explanation<'a> {
    pub summary: String,
    pub reasons: Vec<Reason<'a>>,
}

/// What guests say of one topic of a hotel.
#[derive(Debug, Serialize, ToSchema)]
pub struct Reason<'a> {
    /// On the paper routes, a feature or a label.
    pub topic: &'static str,
    /// Absent for RUS, which ignores sentiment.
    #[serde(flatten)]
    #[schema(value_type = Assessment)]
    pub assessment: Option<Assessment>,
    #[schema(value_type = Vec<Quote>)]
    pub quotes: Quotes<'a>,
}

/// The default of two needs no allocation.
pub type Quotes<'a> = SmallVec<[Quote<'a>; 2]>;

#[derive(Debug, Serialize, ToSchema)]
pub struct Assessment {
    #[schema(required = false)]
    pub verdict: Verdict,
    /// `(positive - negative) / (positive + negative)`, or null when both are zero.
    pub sentiment: Option<f64>,
    /// The same for what the verdict is against, or null when that has no opinions.
    pub baseline: Option<f64>,
    /// Guests who praised it. For a feature, mentions.
    #[schema(required = false)]
    pub positive: i32,
    /// Guests who complained of it. For a feature, mentions.
    #[schema(required = false)]
    pub negative: i32,
    /// Present on a rare but serious complaint, such as bed bugs.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub grave: bool,
}

/// A verbatim piece of a review.
#[derive(Debug, Serialize, ToSchema)]
pub struct Quote<'a> {
    pub review: &'a ReviewId,
    #[schema(value_type = String)]
    pub text: Excerpt<'a>,
    /// Where the term starts in `text`, in code points.
    #[schema(value_type = usize)]
    pub start: u16,
    #[schema(value_type = usize)]
    pub end: u16,
    /// Absent for RUS.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub polarity: Option<Polarity>,
    /// For RUS, Equation 4: how like the label the term is, from 0 to 1. Below 1 it is only a related noun.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relevance: Option<f64>,
    #[schema(value_type = Option<String>, format = Date)]
    pub date: &'a Option<CompactString>,
}

/// A byte range of a longer text. Slicing a `str` reads the text to check its boundaries, and waits for that memory.
/// Putting that off until the reply is written makes the routes that quote most, RUS and compare, over a tenth faster.
#[derive(Clone, Copy, Debug)]
pub struct Excerpt<'a>(pub(super) &'a str, pub(super) [u32; 2]);

impl<'a> Excerpt<'a> {
    pub(super) fn as_str(self) -> &'a str {
        &self.0[self.1[0] as usize..self.1[1] as usize]
    }
}

impl Serialize for Excerpt<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Better,
    Worse,
    Same,
    /// Too little evidence to tell.
    Unknown,
}
