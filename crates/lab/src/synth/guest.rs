//! An invented guest: how they travel, what they can spend and what they care about.

use betterstay_core::record::GuestId;
use rand::{RngExt, seq::IndexedRandom};

use super::{Kind, Plan, PlantedHotel, Subject, Topic, hotel::normal};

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
    fn habits(self) -> (f64, [Kind; 2], [Topic; 3]) {
        use Topic::*;
        match self {
            Self::Backpacker => (55.0, [Kind::Hostel, Kind::Guesthouse], [Value, Location, Wifi]),
            Self::Worker => (145.0, [Kind::Business, Kind::Boutique], [Wifi, Noise, Bed]),
            Self::Parent => (115.0, [Kind::Family, Kind::Guesthouse], [Pool, Cleanliness, Parking]),
            Self::Couple => (150.0, [Kind::Boutique, Kind::Guesthouse], [Breakfast, Location, Noise]),
            Self::Connoisseur => (330.0, [Kind::Luxury, Kind::Boutique], [Staff, Room, Bathroom]),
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
    pub favourite_kinds: [Kind; 2],
    /// The two topics that they choose hotels by, write about most and rate by.
    pub tastes: [Topic; 2],
    /// Stars that they add to every rating.
    pub(super) generosity: f64,
    pub(super) wordiness: f64,
}

impl PlantedGuest {
    pub(super) fn new(plan: Plan, index: usize) -> Self {
        let dice = &mut plan.dice(Subject::Guest, index);
        let traveller = Traveller::ALL[index % Traveller::ALL.len()];
        let (budget, favourite_kinds, usual_tastes) = traveller.habits();
        let usual = *usual_tastes.choose(dice).expect("not empty");
        let own = Topic::ALL[(usual as usize + dice.random_range(1..Topic::ALL.len())) % Topic::ALL.len()];
        Self {
            id: format!("synth-g{index}").as_str().into(),
            traveller,
            budget: (budget * (0.2 * normal(dice)).exp()).round(),
            favourite_kinds,
            tastes: [usual, own],
            generosity: 0.25 * normal(dice),
            wordiness: (0.35 * normal(dice)).exp(),
        }
    }

    /// How much the guest is drawn to a hotel. Of two, the odds of booking are e to the power of the difference.
    pub fn appeal_of(&self, hotel: &PlantedHotel) -> f64 {
        let kind =
            self.favourite_kinds.iter().position(|&kind| kind == hotel.kind).map_or(0.0, |rank| [1.5, 0.6][rank]);
        let off_budget = hotel.info.price.map_or(0.0, |price| (price / self.budget).ln().abs());
        let tastes: f64 = self.tastes.iter().map(|&topic| hotel.quality(topic).unwrap_or(-0.3)).sum();
        kind - 2.0 * off_budget + 1.2 * tastes
    }
}
