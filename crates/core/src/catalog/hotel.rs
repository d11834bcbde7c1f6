//! One hotel, with what is derived from its counts. Deriving waits for the first reader, so writes do not pay for it.

use std::sync::{Arc, OnceLock};

use betterstay_mining::Domain;

use super::{
    Opinion, Opinions, RankingFeatures, Subjects,
    estimate::{Estimate, PRIOR_REVIEWS},
};
use crate::{
    model::{Latent, Model},
    profile::{Profile, Word, labels::Label},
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
    smoothed_rating: Estimate,
    pub model: Arc<Model>,
    pub domain: Arc<Domain>,
    search_key: OnceLock<Box<str>>,
    opinions: OnceLock<Opinions>,
    feature_opinions: OnceLock<Opinions>,
    labels: OnceLock<Box<[Label]>>,
    latent: OnceLock<Latent>,
    pub(crate) ranking_features: OnceLock<RankingFeatures>,
}

impl Hotel {
    pub(super) fn new(info: HotelInfo, profile: Arc<Profile>, model: Arc<Model>, domain: Arc<Domain>) -> Self {
        Self {
            tag_keys: info.tags.iter().map(|tag| label_key(tag)).collect(),
            search_key: OnceLock::new(),
            city_key: label_key(info.city.as_deref().unwrap_or_default()).into(),
            rating: profile.all_ratings().mean(),
            smoothed_rating: Estimate::of_ratings(&profile, &model.priors, model.priors.rating, PRIOR_REVIEWS),
            info,
            profile,
            model,
            domain,
            opinions: OnceLock::new(),
            feature_opinions: OnceLock::new(),
            labels: OnceLock::new(),
            latent: OnceLock::new(),
            ranking_features: OnceLock::new(),
        }
    }

    pub fn has_city(&self) -> bool {
        !self.city_key.is_empty()
    }

    pub(super) fn is_near(&self, other: &Self) -> bool {
        let positions = self.info.position().zip(other.info.position());
        positions.is_some_and(|(here, there)| here.km_within(there, AREA_KM).is_some())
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

    /// Labels are the slowest thing to derive, and no model changes them.
    pub(super) fn keep_labels_of(&self, before: &Self) {
        if let Some(labels) = before.labels.get() {
            self.labels.get_or_init(|| labels.clone());
        }
    }

    pub(super) fn warm(&self) {
        self.opinions();
        self.labels();
        self.ranking_features();
    }

    /// What the default ranker reads.
    pub fn ranking_features(&self) -> &RankingFeatures {
        self.ranking_features.get_or_init(|| {
            RankingFeatures::new(&self.info, &self.city_key, &self.profile, self.opinions(), &self.model)
        })
    }

    /// What its reviewers discuss most, for RUS.
    pub fn labels(&self) -> &[Label] {
        self.labels.get_or_init(|| Label::of_profile(&self.profile, &self.domain))
    }

    /// Its bias and factors in FunkSVD.
    pub fn latent(&self) -> &Latent {
        let Model { funk_svd, priors, .. } = &*self.model;
        self.latent.get_or_init(|| funk_svd.fold_in_hotel(&self.info.id, self.profile.all_ratings(), priors.rating))
    }

    /// On the domain's topics.
    pub fn opinions(&self) -> &Opinions {
        self.opinions.get_or_init(|| Opinions::of_topics(&self.profile, &self.model.priors, self.smoothed_rating))
    }

    /// Every topic that guests have an opinion of, or the features that they have most to say about.
    pub fn opinions_on(&self, subjects: Subjects) -> &Opinions {
        let of_features = || Opinions::of_features(&self.profile, &self.domain, self.smoothed_rating);
        if subjects == Subjects::Topics { self.opinions() } else { self.feature_opinions.get_or_init(of_features) }
    }

    /// Unlike [`Self::opinions_on`], it finds any feature.
    #[inline(always)]
    pub fn opinion(&self, subjects: Subjects, subject: Word) -> Option<Opinion> {
        match subjects {
            Subjects::Topics => self.opinions().get(subject).copied(),
            Subjects::Features => Opinion::of_feature(&self.profile, subject, self.smoothed_rating),
        }
    }
}
