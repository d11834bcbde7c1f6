//! Whether a hotel could stand in for the query hotel: near it, and close in price. Both signals are rewards that
//! fall to nought, so that they leave a search in another city alone.

use super::{Query, Signal, Signals, Traits};
use crate::catalog::AREA_KM;

/// Within this distance, a little further hardly matters.
const WALK_KM: f64 = 1.0;
/// From here on, everywhere is equally far.
const FAR_KM: f64 = AREA_KM;
/// The distance taken for a hotel of the same city that has no position.
const ACROSS_TOWN_KM: f64 = 3.0;
/// Prices within this log ratio are the same to a guest, and the reward is gone at the second.
const SAME_PRICE: f32 = 0.15;
const OTHER_PRICE: f32 = 1.5;
/// Guests who come back to a city keep less to their last hotel's price than a shopper keeps to the one on the page.
const AFTER_A_STAY: f32 = 0.2;

/// The hotel to stand in for.
pub(super) struct Swap<'a> {
    original: &'a Traits,
    price_pull: f32,
}

impl<'a> Swap<'a> {
    pub fn new(query: &Query<'a>) -> Option<Self> {
        let original = query.hotel?;
        let stayed = query.guest.is_some_and(|guest| guest.has_reviewed(&original.info.id));
        Some(Self { original: original.traits(), price_pull: if stayed { AFTER_A_STAY } else { 1.0 } })
    }

    pub fn measure(&self, hotel: &Traits, values: &mut Signals) {
        let same_city = hotel.city.is_some() && self.original.city == hotel.city;
        // As with goods, which are nowhere. Their prices can still be compared.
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
            values[Signal::SwapPrice] = self.price_pull * (OTHER_PRICE - gap);
        }
    }
}
