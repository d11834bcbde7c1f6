//! Everything learned from the corpus. The same counts always give the same model.

mod corpus;
mod history;
mod priors;

pub use corpus::{Corpus, Visit};
pub use history::{Case, History, Past};
pub use priors::{Priors, TopicPrior};
use serde::{Deserialize, Serialize};

/// The default is the model of an empty database, and must rank sensibly.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Model {
    /// The fit's number in the database, or 0 for a model that was never stored.
    #[serde(skip)]
    pub id: i64,
    pub priors: Priors,
}

impl Model {
    /// Names the stored layout. Raise it with any released change to the fields: a model of another layout is
    /// fitted again instead of read.
    pub const LAYOUT: i32 = 1;

    pub fn fit(corpus: &Corpus, weights: &Weights) -> Self {
        let Weights {} = weights;
        Self { id: 0, priors: Priors::fit(corpus) }
    }
}

/// The default ranker's weights. They are stored and exported as JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Weights {}
