//! One hotel, with what is derived from its counts. Deriving waits for the first reader, so writes do not pay for it.

use std::sync::{Arc, OnceLock};

use super::Opinions;
use crate::{
    fit::Model,
    mining::Domain,
    profile::Profile,
    record::{HotelInfo, city_key},
};

pub struct Hotel {
    pub info: HotelInfo,
    pub profile: Arc<Profile>,
    /// Empty for a hotel with no city.
    pub city_key: Arc<str>,
    /// The mean rating, as guests gave it.
    pub rating: Option<f64>,
    pub model: Arc<Model>,
    pub domain: Arc<Domain>,
    opinions: OnceLock<Opinions>,
}

impl Hotel {
    pub(super) fn new(info: HotelInfo, profile: Arc<Profile>, model: Arc<Model>, domain: Arc<Domain>) -> Self {
        Self {
            city_key: city_key(info.city.as_deref().unwrap_or_default()).into(),
            rating: profile.all_ratings().mean(),
            info,
            profile,
            model,
            domain,
            opinions: OnceLock::new(),
        }
    }

    pub(super) fn warm(&self) {
        self.opinions();
    }

    pub fn opinions(&self) -> &Opinions {
        self.opinions.get_or_init(|| Opinions::of_topics(&self.profile, &self.model.priors))
    }
}
