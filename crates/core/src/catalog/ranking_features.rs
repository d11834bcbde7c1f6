//! All that the default ranker needs of one hotel, worked out once from its counts and the model.

use std::{hash::BuildHasher, num::NonZeroU64};

use foldhash::quality::FixedState;

use super::{Estimate, Opinion, Opinions};
use crate::{
    model::{ByConcern, Chains, Model, Priors, Style, log_price},
    profile::{Profile, Word},
    record::{HotelInfo, Position},
};

/// How many ratings the guess from price and text counts for, against a hotel's own.
const PRIOR_RATINGS: f64 = 5.0;
/// Stars gained for each unit of log price above the city's.
const STARS_FOR_PRICE: f64 = 0.5;
/// Stars gained for each unit of topic sentiment above the typical.
pub const STARS_FOR_SENTIMENT: f64 = 2.0;
/// Reviews that do not mention a topic are added to a hotel's own, so that one remark is not a reputation.
const PRIOR_SILENT_REVIEWS: f64 = 5.0;
/// For the same reason, a rare topic is treated as being at least this common.
const MIN_TOPIC_SHARE: f64 = 0.05;
/// For the months before its first review, a hotel is credited with this share of its city's usual praise. Less
/// than all, so that a newcomer does not pass hotels that have earned theirs.
const NEW_HOTEL_CREDIT: f64 = 0.7;
/// How far a hotel's price usually is from its city's, as a logarithm.
const PRICE_SPREAD: f32 = 0.4;
/// Beyond this, a price is more likely a typing error than real.
const MAX_PRICE_CLASS: f64 = 1.2;

#[derive(Clone, Copy)]
pub enum Price {
    /// As a logarithm.
    Known(f32),
    /// Its city's usual price stands in.
    Guessed(f32),
    Unknown,
}

impl Price {
    pub fn log(self) -> Option<f32> {
        match self {
            Self::Known(log) | Self::Guessed(log) => Some(log),
            Self::Unknown => None,
        }
    }

    /// The expected log ratio between this price and another.
    pub fn gap(self, other: f32) -> f32 {
        match self {
            Self::Known(log) => (log - other).abs(),
            Self::Guessed(log) => (log - other).hypot(PRICE_SPREAD),
            Self::Unknown => PRICE_SPREAD,
        }
    }
}

/// It repeats the hotel's city and position, so that scoring a large pool reads one stretch of memory for each.
pub struct RankingFeatures {
    /// A hash of its city's key.
    pub city: Option<NonZeroU64>,
    pub position: Option<Position>,
    pub style: Style,
    pub chains: Chains,
    pub co_visits_index: Option<u32>,
    pub price: Price,
    /// Its log price, less its city's.
    pub price_class: f32,
    pub log_praise: f32,
    pub stars: f32,
    pub regulars: f32,
    /// Its sentiment on each concern, less the typical hotel's.
    pub concerns: ByConcern,
    /// Its [`standing`] on each concern.
    pub standings: ByConcern,
}

impl RankingFeatures {
    pub(super) fn new(info: &HotelInfo, city_key: &str, profile: &Profile, opinions: &Opinions, model: &Model) -> Self {
        let priors = &model.priors;
        let market = model.markets.of(city_key);
        let own_price = log_price(info);
        let above_city = own_price.zip(market.log_price).map_or(0.0, |(own, usual)| own - usual);
        let price_class = above_city.clamp(-MAX_PRICE_CLASS, MAX_PRICE_CLASS);
        let stars = smoothed_stars(profile, opinions, priors, price_class);
        let credit = NEW_HOTEL_CREDIT * market.log_praise.exp() * model.markets.unseen(profile, priors);
        let (style, regulars) = model.styles.of_hotel(profile, city_key);
        Self {
            city: (!city_key.is_empty()).then(|| NonZeroU64::MIN | FixedState::default().hash_one(city_key)),
            position: info.position(),
            style,
            chains: model.styles.vocabulary.chains_of(profile),
            co_visits_index: model.co_visits.index(&info.id),
            price: match (own_price, market.log_price) {
                (Some(own), _) => Price::Known(own as f32),
                (None, Some(usual)) => Price::Guessed(usual as f32),
                (None, None) => Price::Unknown,
            },
            price_class: price_class as f32,
            log_praise: (model.markets.praise(profile, priors, stars) + credit).ln() as f32,
            stars: stars as f32,
            regulars,
            concerns: model
                .concerns
                .each(|topic| opinions.get(topic).map_or(0.0, |opinion| above_typical(opinion, priors) as f32)),
            standings: model.concerns.each(|topic| standing(opinions, priors, topic)),
        }
    }
}

/// A hotel's mean rating, weighted by age and smoothed towards what its price and its text suggest.
fn smoothed_stars(profile: &Profile, opinions: &Opinions, priors: &Priors, price_class: f64) -> f64 {
    let (sum, count) = opinions.iter().fold((0.0, 0.0), |(sum, count), opinion| {
        let weight = f64::from(opinion.count());
        (sum + weight * above_typical(opinion, priors), count + weight)
    });
    let suggested = priors.rating + STARS_FOR_PRICE * price_class + STARS_FOR_SENTIMENT * (sum / f64::max(count, 1.0));
    Estimate::of_ratings(profile, priors, suggested.clamp(1.0, 5.0), PRIOR_RATINGS).mean()
}

fn above_typical(opinion: &Opinion, priors: &Priors) -> f64 {
    opinion.sentiment.mean() - priors.topic(opinion.subject).sentiment
}

/// How well a hotel is spoken of on a topic, plus how often. The second part puts a hotel with a good pool above one
/// with no pool, and one with no reports of bed bugs above one with some.
pub fn standing(opinions: &Opinions, priors: &Priors, topic: Word) -> f32 {
    let Some(opinion) = opinions.get(topic) else { return 0.0 };
    let reviews = f64::from(opinion.count()) / opinion.share;
    let net = f64::from(opinion.positive - opinion.negative) / (reviews + PRIOR_SILENT_REVIEWS);
    let often = net / (net.abs() + priors.topic(topic).share.max(MIN_TOPIC_SHARE));
    (above_typical(opinion, priors) + often) as f32
}
