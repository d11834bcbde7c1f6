//! Everything learned from the corpus. The same counts always give the same model.

mod corpus;
mod funk_svd;
mod history;
mod priors;
#[cfg(test)]
pub(crate) mod sketch;

pub use corpus::{Corpus, Visit};
pub use funk_svd::{FunkSvd, Latent};
pub use history::{Case, History, LOVED, Past};
pub use priors::{Priors, TopicPrior};
use serde::{Deserialize, Serialize};

/// The default is the model of an empty database, and must rank sensibly.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Model {
    /// The fit's number in the database, or 0 for a model that was never stored.
    #[serde(skip)]
    pub id: i64,
    pub priors: Priors,
    pub funk_svd: FunkSvd,
}

impl Model {
    /// Names the stored layout. Raise it with any released change to the fields: a model of another layout is
    /// fitted again instead of read.
    pub const LAYOUT: i32 = 1;

    pub fn fit(corpus: &Corpus, weights: &Weights) -> Self {
        let Weights {} = weights;
        let priors = Priors::fit(corpus);
        Self { id: 0, funk_svd: FunkSvd::fit(corpus, priors.rating), priors }
    }
}

/// The default ranker's weights. They are stored and exported as JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Weights {}
