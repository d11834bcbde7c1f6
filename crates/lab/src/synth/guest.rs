//! An invented guest: how they travel, what they can spend and what they care about.

use betterstay_core::record::GuestId;
use rand::{RngExt, seq::IndexedRandom};

use super::{
    HotelKind, PlantedHotel, PlantedTopic,
    spec::{RngStream, WorldSpec, normal},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Traveller {
    Backpacker,
    Worker,
    Parent,
    Couple,
    Connoisseur,
}

impl Traveller {
    pub const ALL: [Self; 5] = [Self::Backpacker, Self::Worker, Self::Parent, Self::Couple, Self::Connoisseur];

    pub fn name(self) -> &'static str {
        match self {
            Self::Backpacker => "backpacker",
            Self::Worker => "worker",
            Self::Parent => "parent",
            Self::Couple => "couple",
            Self::Connoisseur => "connoisseur",
        }
    }

    /// A typical budget, the kinds of hotel preferred, and the topics usually cared about.
    fn habits(self) -> (f64, [HotelKind; 2], [PlantedTopic; 3]) {
        use {HotelKind::*, PlantedTopic::*};
        match self {
            Self::Backpacker => (55.0, [Hostel, Guesthouse], [Value, Location, Wifi]),
            Self::Worker => (145.0, [Business, Boutique], [Wifi, Noise, Bed]),
            Self::Parent => (115.0, [Family, Guesthouse], [Pool, Cleanliness, Parking]),
            Self::Couple => (150.0, [Boutique, Guesthouse], [Breakfast, Location, Noise]),
            Self::Connoisseur => (330.0, [Luxury, Boutique], [Staff, Room, Bathroom]),
        }
    }
}

#[derive(Clone, Debug)]
pub struct PlantedGuest {
    pub id: GuestId,
    pub traveller: Traveller,
    /// What they like to pay for a night.
    pub budget: f64,
    /// The first choice, then the second.
    pub favourite_kinds: [HotelKind; 2],
    /// The two topics that they choose hotels by, write about most and rate by.
    pub tastes: [PlantedTopic; 2],
    /// Stars that they add to every rating.
    pub(super) generosity: f64,
    pub(super) wordiness: f64,
}

impl PlantedGuest {
    pub(super) fn new(spec: WorldSpec, index: usize) -> Self {
        let rng = &mut spec.rng(RngStream::Guest, index);
        let traveller = Traveller::ALL[index % Traveller::ALL.len()];
        let (budget, favourite_kinds, usual_tastes) = traveller.habits();
        let usual = *usual_tastes.choose(rng).expect("not empty");
        let topics = PlantedTopic::ALL;
        let own = topics[(usual as usize + rng.random_range(1..topics.len())) % topics.len()];
        Self {
            id: format!("synth-g{index}").as_str().into(),
            traveller,
            budget: (budget * (0.2 * normal(rng)).exp()).round(),
            favourite_kinds,
            tastes: [usual, own],
            generosity: 0.25 * normal(rng),
            wordiness: (0.35 * normal(rng)).exp(),
        }
    }

    /// The hotel's utility to the guest, in log odds of being booked.
    pub fn appeal_of(&self, hotel: &PlantedHotel) -> f64 {
        let kind =
            self.favourite_kinds.iter().position(|&kind| kind == hotel.kind).map_or(0.0, |rank| [1.5, 0.6][rank]);
        let off_budget = hotel.info.price.map_or(0.0, |price| (price / self.budget).ln().abs());
        let tastes: f64 = self.tastes.iter().map(|&topic| hotel.quality(topic).unwrap_or(-0.3)).sum();
        kind - 2.0 * off_budget + 1.2 * tastes
    }
}
