//! All that the ranker needs of one hotel, worked out once from its counts and the model.

use std::{hash::BuildHasher, num::NonZeroU64};

use foldhash::quality::FixedState;

use super::{sentiment::standing, stars};
use crate::{
    catalog::Hotel,
    fit::{ByConcern, Chains, Style, log_price},
    record::Position,
};

/// For the months before its first review, a hotel is credited with this share of its city's usual praise. Less
/// than all, so that a newcomer does not pass hotels that have earned theirs.
const BENEFIT_OF_THE_DOUBT: f64 = 0.7;
/// How far a hotel's price usually is from its city's, as a logarithm.
const PRICE_DOUBT: f32 = 0.4;
/// Beyond this, a price is more likely a slip than a class of its own.
const WIDEST_PRICE_CLASS: f64 = 1.2;

#[derive(Clone, Copy)]
pub(super) enum Price {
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

    /// The log ratio to another price that is to be expected.
    pub fn gap(self, other: f32) -> f32 {
        match self {
            Self::Known(log) => (log - other).abs(),
            Self::Guessed(log) => (log - other).hypot(PRICE_DOUBT),
            Self::Unknown => PRICE_DOUBT,
        }
    }
}

/// It repeats the hotel's city and position, so that scoring a large pool reads one stretch of memory for each.
pub struct Traits {
    /// A hash of its city's key.
    pub(super) city: Option<NonZeroU64>,
    pub(super) position: Option<Position>,
    pub(super) style: Style,
    pub(super) chains: Chains,
    /// Its number among the model's co-visits.
    pub(super) place: Option<u32>,
    pub(super) price: Price,
    pub(super) price_class: f32,
    pub(super) log_praise: f32,
    pub(super) stars: f32,
    pub(super) regulars: f32,
    /// Its sentiment above the typical hotel's.
    pub(super) concerns: ByConcern,
    pub(super) standings: ByConcern,
}

impl Traits {
    pub fn of(hotel: &Hotel) -> Self {
        let (model, profile) = (&hotel.model, &*hotel.profile);
        let market = model.markets.of(&hotel.city_key);
        let own_price = log_price(&hotel.info);
        let above_city = own_price.zip(market.log_price).map_or(0.0, |(own, usual)| own - usual);
        let price_class = above_city.clamp(-WIDEST_PRICE_CLASS, WIDEST_PRICE_CLASS);
        let stars = stars::smoothed(hotel, price_class);
        let credit = BENEFIT_OF_THE_DOUBT * market.log_praise.exp() * model.markets.unseen(profile, &model.priors);
        let (style, regulars) = model.styles.of_hotel(profile, &hotel.city_key);
        Self {
            city: hotel.has_city().then(|| NonZeroU64::MIN | FixedState::default().hash_one(&hotel.city_key)),
            position: hotel.info.position(),
            style,
            chains: model.styles.vocabulary.chains_of(profile),
            place: model.co_visits.place(&hotel.info.id),
            price: match (own_price, market.log_price) {
                (Some(own), _) => Price::Known(own as f32),
                (None, Some(usual)) => Price::Guessed(usual as f32),
                (None, None) => Price::Unknown,
            },
            price_class: price_class as f32,
            log_praise: (model.markets.praise(profile, &model.priors, stars) + credit).ln() as f32,
            stars: stars as f32,
            regulars,
            concerns: model.concerns.each(|topic| {
                hotel.opinions().get(topic).map_or(0.0, |opinion| stars::above_typical(hotel, opinion) as f32)
            }),
            standings: model.concerns.each(|topic| standing(hotel, topic)),
        }
    }
}

/// In four lanes, which the compiler can turn into vector instructions.
pub(super) fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    const { assert!(N.is_multiple_of(4)) };
    let lanes = a.as_chunks::<4>().0.iter().zip(b.as_chunks::<4>().0);
    lanes.fold([0.0; 4], |sum, (a, b)| std::array::from_fn(|lane| sum[lane] + a[lane] * b[lane])).iter().sum()
}
