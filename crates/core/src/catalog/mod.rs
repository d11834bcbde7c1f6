//! Every hotel at one moment, with all that is derived from its counts and the model.

mod all_hotels;
mod city;
mod estimate;
mod hotel;
mod opinions;
mod ranking_features;
mod reason_candidates;

pub use all_hotels::Catalog;
pub use city::City;
pub use estimate::Estimate;
pub use hotel::{AREA_KM, Hotel};
pub use opinions::{Opinion, Opinions, Subjects, Tone};
pub(crate) use ranking_features::STARS_FOR_SENTIMENT;
pub use ranking_features::{RankingFeatures, standing};
pub use reason_candidates::{ReasonCandidate, ReasonCandidates};
