//! Dragovic and Pera's Recommender Undeterred by Sentiment (RUS), sections 3.1 to 3.5 as published.
//!
//! Labels (sections 3.1 and 3.3) are in `profile::labels`, and FunkSVD (section 3.2) is in `model`.

mod relevance;

use itertools::Itertools;
pub use relevance::{closest_nouns, is_mentioned};

use super::{Parts, Ranker, Score};
use crate::{
    catalog::{Catalog, Hotel},
    model::Latent,
    profile::{Guest, labels::Label},
};

/// The paper's `k`.
pub const DEFAULT_LABELS: usize = 2;
/// Section 3.2: a candidate must be predicted more stars than this.
const APPEALING: f64 = 3.0;

/// How the similarities between a guest's labels and a hotel's become one rank.
pub type Linkage = fn(&[Label], &[Label]) -> f64;

/// Equation 3. The paper calls it complete linkage, but the maximum is what it prints.
pub fn closest_pair(guest: &[Label], hotel: &[Label]) -> f64 {
    similarities(guest, hotel).fold(0.0, f64::max)
}

/// The alternative that section 3.4 tries and rejects.
pub fn average_linkage(guest: &[Label], hotel: &[Label]) -> f64 {
    similarities(guest, hotel).sum::<f64>() / (guest.len() * hotel.len()).max(1) as f64
}

fn similarities(guest: &[Label], hotel: &[Label]) -> impl Iterator<Item = f64> {
    guest.iter().cartesian_product(hotel).map(|(ours, theirs)| ours.similarity(theirs))
}

pub struct Rus<'a> {
    labels: &'a [Label],
    taste: Latent,
    mean: f64,
    k: usize,
    linkage: Linkage,
}

impl<'a> Rus<'a> {
    pub fn new(catalog: &Catalog, guest: Option<&'a Guest>, k: usize) -> Self {
        let mean = catalog.model.priors.rating;
        let stays = guest.into_iter().flat_map(Guest::latest_stays);
        let ratings = stays.filter_map(|stay| Some((*catalog.hotel(stay.hotel.as_str())?.latent(), stay.rating?)));
        let labels = guest.map_or(&[][..], |guest| top(guest.labels(&catalog.domain), k));
        Self { labels, taste: Latent::fold_in_guest(ratings, mean), mean, k, linkage: closest_pair }
    }

    pub fn with_linkage(self, linkage: Linkage) -> Self {
        Self { linkage, ..self }
    }

    fn ranks_by_labels(&self) -> bool {
        !self.labels.is_empty()
    }

    /// FunkSVD's rating.
    pub fn predict(&self, hotel: &Hotel) -> f64 {
        self.taste.predict(hotel.latent(), self.mean)
    }

    /// What to explain `hotel` by: the guest's labels, or its own when the guest has none.
    pub fn labels_for<'b>(&'b self, hotel: &'b Hotel) -> &'b [Label] {
        if self.ranks_by_labels() { self.labels } else { top(hotel.labels(), self.k) }
    }
}

impl Ranker for Rus<'_> {
    /// Equation 3, or the predicted rating for a guest with no labels.
    fn score(&self, hotel: &Hotel) -> Option<Score> {
        let predicted = Some(self.predict(hotel)).filter(|&predicted| predicted > APPEALING)?;
        let by_labels = || (self.linkage)(self.labels, top(hotel.labels(), self.k));
        let similarity = if self.ranks_by_labels() { by_labels() } else { predicted };
        Some(Score { parts: Parts { similarity, sentiment: 0.0 }, predicted: Some(predicted) })
    }

    fn signals(&self, hotel: &Hotel) -> Vec<(&'static str, f64)> {
        let name = if self.ranks_by_labels() { "label_similarity" } else { "predicted_rating" };
        Vec::from_iter(self.score(hotel).map(|score| (name, score.parts.similarity)))
    }

    fn personalised(&self) -> bool {
        self.ranks_by_labels() || self.taste != Latent::default()
    }
}

fn top(labels: &[Label], k: usize) -> &[Label] {
    &labels[..k.min(labels.len())]
}
