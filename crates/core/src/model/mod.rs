//! The model that rankers read, and the fitting of its parts. The same counts always give the same model.

mod axes;
mod co_visits;
mod concerns;
mod corpus;
mod funk_svd;
mod markets;
mod priors;
mod signal;
mod styles;
mod vocabulary;
mod weights;

pub use co_visits::CoVisits;
pub use concerns::{ByConcern, Concerns};
pub use corpus::{Corpus, Visit};
pub use funk_svd::{FunkSvd, Latent};
use markets::Cities;
pub use markets::{Markets, log_price};
pub use priors::{Priors, TopicPrior};
use serde::{Deserialize, Serialize};
pub use signal::{Signal, Signals};
pub use styles::{Style, Styles};
pub use vocabulary::Chains;
pub use weights::Weights;

/// The default is the model of an empty database, and must rank sensibly.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Model {
    /// The fit's number in the database, or 0 for a model that was never stored.
    #[serde(skip)]
    pub id: i64,
    pub priors: Priors,
    pub funk_svd: FunkSvd,
    pub markets: Markets,
    pub styles: Styles,
    pub co_visits: CoVisits,
    pub concerns: Concerns,
    #[serde(with = "weights::by_number")]
    pub weights: Weights,
}

impl Model {
    /// The version of the stored form, which is postcard. Raise it when a field here or in any part changes: a model of
    /// another layout is not read, and a new one is fitted. Adding or removing a signal needs no new layout.
    pub const LAYOUT: i32 = 1;

    pub fn fit(corpus: &Corpus, weights: &Weights) -> Self {
        let cities = Cities::of(corpus);
        let priors = Priors::fit(corpus);
        let (funk_svd, styles) = rayon::join(|| FunkSvd::fit(corpus, priors.rating), || Styles::fit(corpus, &cities));
        Self {
            id: 0,
            funk_svd,
            markets: Markets::fit(corpus, &cities, &priors),
            styles,
            co_visits: CoVisits::fit(corpus),
            concerns: Concerns::fit(&priors),
            weights: weights.clone(),
            priors,
        }
    }
}
