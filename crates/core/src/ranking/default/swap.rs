//! Whether a hotel could stand in for the query hotel: near it, and close in price. Both signals are rewards that
//! fall to zero with distance, so they do not affect a search in another city.

use crate::{
    catalog::{AREA_KM, RankingFeatures},
    model::{Signal, Signals},
    ranking::Visitor,
};

/// Within this distance, a little further hardly matters.
const WALK_KM: f64 = 1.0;
/// From here on, everywhere is equally far.
const FAR_KM: f64 = AREA_KM;
/// The distance taken for a hotel of the same city that has no position.
const ACROSS_TOWN_KM: f64 = 3.0;
/// The price reward is full up to the first of these log ratios, and zero from the second.
const SAME_PRICE: f32 = 0.15;
const OTHER_PRICE: f32 = 1.5;
/// Price counts this much if the query hotel is one of the guest's past stays, and not one that they are about to book.
const AFTER_A_STAY: f32 = 0.2;

/// The hotel to stand in for.
pub(super) struct SwapSignals<'a> {
    original: &'a RankingFeatures,
    price_weight: f32,
}

impl<'a> SwapSignals<'a> {
    pub fn new(visitor: &Visitor<'a>) -> Option<Self> {
        let original = visitor.hotel?;
        let stayed = visitor.guest.is_some_and(|guest| guest.has_reviewed(&original.info.id));
        Some(Self { original: original.ranking_features(), price_weight: if stayed { AFTER_A_STAY } else { 1.0 } })
    }

    pub fn measure(&self, hotel: &RankingFeatures, values: &mut Signals) {
        let same_city = hotel.city.is_some() && self.original.city == hotel.city;
        // Goods have no city or position, but their prices can still be compared.
        let both_unplaced = [self.original, hotel].iter().all(|it| it.city.is_none() && it.position.is_none());
        let km = match self.original.position.zip(hotel.position) {
            Some((from, to)) => from.km_within(to, FAR_KM).unwrap_or(FAR_KM),
            None if same_city && self.original.position.is_some() => ACROSS_TOWN_KM,
            None => FAR_KM,
        };
        if km < FAR_KM {
            values[Signal::Nearby] = (((FAR_KM + WALK_KM) / (km + WALK_KM)) as f32).ln();
        }
        if let Some(ours) = self.original.price.log().filter(|_| same_city || both_unplaced || km < FAR_KM) {
            let gap = hotel.price.gap(ours).clamp(SAME_PRICE, OTHER_PRICE);
            values[Signal::SwapPrice] = self.price_weight * (OTHER_PRICE - gap);
        }
    }
}
