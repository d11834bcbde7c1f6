//! Every hotel at one moment, with all that is derived from its counts and the model.

mod city;
mod estimate;
mod hotel;
mod opinions;
mod ranking_features;
mod reason_candidates;
mod snapshot;

pub use city::City;
pub use estimate::Estimate;
pub use hotel::{AREA_KM, Hotel};
pub use opinions::{Opinion, Opinions, Subjects, Tone};
pub(crate) use ranking_features::STARS_FOR_SENTIMENT;
pub use ranking_features::{RankingFeatures, standing};
pub use reason_candidates::{ReasonCandidate, ReasonCandidates};
pub use snapshot::Catalog;
