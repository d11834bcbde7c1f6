//! One hotel, with what is derived from its counts. Deriving waits for the first reader, so writes do not pay for it.

use std::sync::{Arc, OnceLock};

use super::{
    Opinions,
    estimate::{Estimate, PRIOR_VOICES},
};
use crate::{
    fit::{Latent, Model},
    mining::Domain,
    prefetch::prefetch,
    profile::Profile,
    ranking::{default::Traits, rus::Label},
    record::{HotelInfo, city_key},
};

pub struct Hotel {
    pub info: HotelInfo,
    pub profile: Arc<Profile>,
    /// Empty for a hotel with no city.
    pub city_key: Arc<str>,
    /// The mean rating, as guests gave it.
    pub rating: Option<f64>,
    pub(super) smoothed_rating: Estimate,
    pub model: Arc<Model>,
    pub domain: Arc<Domain>,
    opinions: OnceLock<Opinions>,
    feature_opinions: OnceLock<Opinions>,
    labels: OnceLock<Box<[Label]>>,
    latent: OnceLock<Latent>,
    traits: OnceLock<Traits>,
}

impl Hotel {
    pub(super) fn new(info: HotelInfo, profile: Arc<Profile>, model: Arc<Model>, domain: Arc<Domain>) -> Self {
        Self {
            city_key: city_key(info.city.as_deref().unwrap_or_default()).into(),
            rating: profile.all_ratings().mean(),
            smoothed_rating: Estimate::of_ratings(&profile, &model.priors, model.priors.rating, PRIOR_VOICES),
            info,
            profile,
            model,
            domain,
            opinions: OnceLock::new(),
            feature_opinions: OnceLock::new(),
            labels: OnceLock::new(),
            latent: OnceLock::new(),
            traits: OnceLock::new(),
        }
    }

    /// Labels are the dearest thing to derive, and no model changes them.
    pub(super) fn keep_labels_of(&self, before: &Self) {
        if let Some(labels) = before.labels.get() {
            self.labels.get_or_init(|| labels.clone());
        }
    }

    pub(super) fn warm(&self) {
        self.opinions();
        self.labels();
        self.traits();
    }

    /// What the default ranker reads.
    pub fn traits(&self) -> &Traits {
        self.traits.get_or_init(|| Traits::of(self))
    }

    pub fn prefetch_traits(&self) {
        prefetch(&self.traits);
    }

    /// What its reviewers discuss most, for RUS.
    pub fn labels(&self) -> &[Label] {
        self.labels.get_or_init(|| Label::of_profile(&self.profile, &self.domain))
    }

    /// Its place in FunkSVD.
    pub fn latent(&self) -> &Latent {
        let Model { funk_svd, priors, .. } = &*self.model;
        self.latent.get_or_init(|| funk_svd.fold_in_hotel(&self.info.id, self.profile.all_ratings(), priors.rating))
    }

    pub fn feature_opinions(&self) -> &Opinions {
        self.feature_opinions.get_or_init(|| Opinions::of_features(self))
    }

    pub fn opinions(&self) -> &Opinions {
        self.opinions.get_or_init(|| Opinions::of_topics(self))
    }
}
