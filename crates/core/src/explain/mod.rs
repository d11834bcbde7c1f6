//! Why a hotel is offered: verdicts on its topics, the sentences that show them, and a summary.

mod explainer;
mod finding;
mod labels;
mod overview;
mod quote_candidate;
mod quote_index;
mod quoter;
mod reason;
mod summary;
mod top;

pub use explainer::Explainer;
pub use labels::explain_by_labels;
pub use quote_candidate::QuoteKind;
pub use quote_index::QuoteIndex;
pub use quoter::Quoter;
pub use reason::{Explanation, Reason};
