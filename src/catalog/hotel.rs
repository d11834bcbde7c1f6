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
    record::{HotelInfo, label_key, search_key},
};

/// Hotels with no city to go by are in one destination within this distance.
pub const AREA_KM: f64 = 50.0;

pub struct Hotel {
    pub info: HotelInfo,
    pub profile: Arc<Profile>,
    /// Empty for a hotel with no city.
    pub city_key: Arc<str>,
    pub tag_keys: Box<[String]>,
    /// The mean rating, as guests gave it.
    pub rating: Option<f64>,
    pub(super) smoothed_rating: Estimate,
    pub model: Arc<Model>,
    pub domain: Arc<Domain>,
    search_key: OnceLock<Box<str>>,
    opinions: OnceLock<Opinions>,
    feature_opinions: OnceLock<Opinions>,
    labels: OnceLock<Box<[Label]>>,
    latent: OnceLock<Latent>,
    traits: OnceLock<Traits>,
}

impl Hotel {
    pub(super) fn new(info: HotelInfo, profile: Arc<Profile>, model: Arc<Model>, domain: Arc<Domain>) -> Self {
        Self {
            tag_keys: info.tags.iter().map(|tag| label_key(tag)).collect(),
            search_key: OnceLock::new(),
            city_key: label_key(info.city.as_deref().unwrap_or_default()).into(),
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

    pub fn has_city(&self) -> bool {
        !self.city_key.is_empty()
    }

    pub(super) fn is_near(&self, other: &Self) -> bool {
        self.info
            .position()
            .zip(other.info.position())
            .is_some_and(|(here, there)| here.km_within(there, AREA_KM).is_some())
    }

    /// By their cities, or else by their positions. Two hotels that have neither count as being in one place.
    pub fn shares_destination(&self, other: &Self) -> bool {
        let is_placed = |hotel: &Self| hotel.has_city() || hotel.info.position().is_some();
        if self.has_city() && other.has_city() {
            self.city_key == other.city_key
        } else {
            self.is_near(other) || !(is_placed(self) || is_placed(other))
        }
    }

    /// Its name, city and id, in the form that a search matches.
    pub fn search_key(&self) -> &str {
        self.search_key
            .get_or_init(|| search_key(&format!("{} {} {}", self.info.name(), self.city_key, self.info.id)).into())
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
