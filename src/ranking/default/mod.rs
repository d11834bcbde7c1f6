//! The default ranker: better-than-this with both sides smoothed, and in the same units.

use super::{Parts, Weight};
use crate::{
    catalog::{Catalog, Hotel},
    profile::{Guest, Word},
};

const NAMES: [&str; 4] = ["price_match", "recent_praise", "rating", "stated_topics"];
const WEIGHTS: [f64; 4] = [1.5, 1.6, 1.5, 8.0];

/// What a request says of the visitor.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub guest: Option<&'a Guest>,
    pub hotel: Option<&'a Hotel>,
    pub w: Weight,
    pub topics: &'a [Word],
}

pub struct Ranker<'a> {
    query: Query<'a>,
    price: Option<f64>,
}

impl<'a> Ranker<'a> {
    pub fn new(catalog: &'a Catalog, query: Query<'a>, _pool: &[&'a Hotel]) -> Self {
        let stays = query.guest.into_iter().flat_map(Guest::latest_stays);
        let anchors = stays.filter_map(|stay| catalog.hotel(stay.hotel.as_str())).chain(query.hotel);
        let prices: Vec<_> = anchors.filter_map(|hotel| hotel.info.price).map(f64::ln_1p).collect();
        Self { query, price: (!prices.is_empty()).then(|| prices.iter().sum::<f64>() / prices.len() as f64) }
    }

    pub fn score(&self, hotel: &Hotel) -> Parts {
        let [similarity, sentiment @ ..] = self.weighted(hotel);
        self.query.w.blend(similarity, sentiment.iter().sum())
    }

    /// Each signal's share of the score.
    pub fn signals(&self, hotel: &Hotel) -> Vec<(&'static str, f64)> {
        let w = self.query.w.get();
        let shares = self.weighted(hotel).into_iter().zip([1.0 - w, w, w, w]).map(|(value, side)| value * side);
        NAMES.into_iter().zip(shares).collect()
    }

    pub fn personalised(&self) -> bool {
        self.query.guest.is_some_and(|guest| !guest.stays.is_empty())
    }

    fn weighted(&self, hotel: &Hotel) -> [f64; 4] {
        let priors = &hotel.model.priors;
        let gap = self.price.map_or(0.0, |ours| hotel.info.price.map_or(0.4, |price| (price.ln_1p() - ours).abs()));
        let months = hotel.profile.monthly_ratings();
        let praise: f64 = months.map(|(month, said)| priors.recency(month, 4.0) * f64::from(said.with_stars(5))).sum();
        let above = |&topic| hotel.opinions().get(topic).map_or(0.0, |it| it.sentiment - priors.topic(topic).sentiment);
        let stated = self.query.topics.iter().map(above).sum::<f64>() / self.query.topics.len().max(1) as f64;
        let values = [-gap, (praise + 0.5).ln(), expected_stars(hotel, None) - priors.rating, stated];
        std::array::from_fn(|at| values[at] * WEIGHTS[at])
    }
}

/// The stars that a guest is expected to give a hotel.
pub fn expected_stars(hotel: &Hotel, _guest: Option<&Guest>) -> f64 {
    let ratings = hotel.profile.all_ratings();
    (ratings.stars() + 5.0 * hotel.model.priors.rating) / (f64::from(ratings.rated()) + 5.0)
}
