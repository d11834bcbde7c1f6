//! Why a hotel is offered: verdicts on its topics, the sentences that show them, and a summary.

mod book;
mod entry;
mod explainer;
mod finding;
mod overview;
mod quoting;
mod summary;

pub use book::QuoteBook;
pub use entry::{Entry, Shelf};
pub use explainer::{Explainer, Subjects};
pub use finding::{Finding, Verdict};
use jiff::civil::Date;
pub use quoting::Quoter;
use serde::Serialize;
pub use summary::{list, summary};
use utoipa::ToSchema;

use crate::{mining::Polarity, record::ReviewId};

/// What guests say of one topic of a hotel.
#[derive(Debug, Serialize, ToSchema)]
pub struct Reason {
    /// On the paper routes, a feature or a label.
    pub topic: &'static str,
    /// Absent for RUS, which ignores sentiment.
    #[serde(flatten)]
    #[schema(value_type = Assessment)]
    pub assessment: Option<Assessment>,
    pub quotes: Vec<Quote>,
}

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
pub struct Quote {
    pub review: ReviewId,
    pub text: String,
    /// Where the term starts in `text`, in code points.
    pub start: usize,
    pub end: usize,
    /// Absent for RUS.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub polarity: Option<Polarity>,
    /// For RUS, Equation 4: how like the label the term is, from 0 to 1. Below 1 it is only a related noun.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relevance: Option<f64>,
    #[schema(value_type = Option<String>, format = Date)]
    pub date: Option<Date>,
}

/// Rounds a figure for a reply, where more digits would only be noise.
pub fn rounded(value: f64, decimals: i32) -> f64 {
    let scale = 10f64.powi(decimals);
    // Adding zero turns -0 into 0.
    (value * scale).round() / scale + 0.0
}
