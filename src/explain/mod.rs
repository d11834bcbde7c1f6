//! Why a hotel is offered: verdicts on its topics, the sentences that show them, and a summary.

mod best;
mod book;
mod entry;
mod explainer;
mod finding;
mod leads;
mod overview;
mod quoting;
mod summary;

pub use book::QuoteBook;
use compact_str::CompactString;
pub use entry::{Entry, Excerpt, Shelf};
pub use explainer::{Explainer, Subjects};
pub use finding::{Finding, Verdict};
pub use leads::Leads;
pub use quoting::Quoter;
use serde::Serialize;
use smallvec::SmallVec;
pub use summary::{list, summary};
use utoipa::ToSchema;

use crate::{mining::Polarity, record::ReviewId};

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

/// Up to the usual number need no allocation.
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
// It only points into its book, so that no sentence is waited for until the reply is written.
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

/// Rounds a figure for a reply, where more digits would only be noise.
pub fn rounded(value: f64, decimals: i32) -> f64 {
    let scale = 10f64.powi(decimals);
    // Adding zero turns -0 into 0.
    (value * scale).round() / scale + 0.0
}
