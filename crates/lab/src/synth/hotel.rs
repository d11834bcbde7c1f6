//! An invented hotel, and what is really good and bad about it.

use betterstay_core::record::HotelInfo;
use rand::{
    RngExt,
    seq::{IndexedRandom, SliceRandom},
};
use rand_distr::StandardNormal;

use super::{Dice, Plan, Subject, TAG, Topic, city::City, prose};

const STRENGTH: f64 = 0.95;
const FLAW: f64 = -0.6;
const GRAVE_FLAW_SHARE: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Hostel,
    Guesthouse,
    Business,
    Family,
    Boutique,
    Luxury,
}

/// What hotels of a kind tend to be.
struct Character {
    tag: &'static str,
    price: f64,
    pool_share: f64,
    parking_share: f64,
    good_at: &'static [Topic],
    poor_at: &'static [Topic],
}

impl Kind {
    pub const ALL: [Self; 6] =
        [Self::Hostel, Self::Guesthouse, Self::Business, Self::Family, Self::Boutique, Self::Luxury];

    pub fn tag(self) -> &'static str {
        self.character().tag
    }

    fn character(self) -> Character {
        use Topic::*;
        let (tag, price, pool_share, parking_share, good_at, poor_at): (_, _, _, _, &[_], &[_]) = match self {
            Self::Hostel => ("hostel", 45.0, 0.0, 0.1, &[Value, Staff], &[Noise, Bathroom, Bed]),
            Self::Guesthouse => ("guesthouse", 85.0, 0.05, 0.6, &[Breakfast, Staff], &[Wifi, Bathroom]),
            Self::Business => ("business", 140.0, 0.25, 0.8, &[Wifi, Bed], &[Value]),
            Self::Family => ("family", 120.0, 0.9, 0.9, &[Pool, Parking], &[Noise]),
            Self::Boutique => ("boutique", 190.0, 0.2, 0.3, &[Room, Location], &[Parking]),
            Self::Luxury => ("luxury", 360.0, 0.85, 0.9, &[Bed, Bathroom, Staff], &[Value]),
        };
        Character { tag, price, pool_share, parking_share, good_at, poor_at }
    }
}

/// A fault that ruins a stay when it strikes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraveFlaw {
    BedBugs,
    Mould,
    Cockroaches,
}

impl GraveFlaw {
    pub const ALL: [Self; 3] = [Self::BedBugs, Self::Mould, Self::Cockroaches];

    pub fn name(self) -> &'static str {
        match self {
            Self::BedBugs => "bed bugs",
            Self::Mould => "mould",
            Self::Cockroaches => "cockroaches",
        }
    }
}

#[derive(Clone, Debug)]
pub struct PlantedHotel {
    pub info: HotelInfo,
    pub kind: Kind,
    /// Topics that nearly every guest praises.
    pub strengths: Vec<Topic>,
    /// Topics that most guests complain of.
    pub flaws: Vec<Topic>,
    /// A hotel that has one also has cleanliness among its flaws.
    pub grave_flaw: Option<GraveFlaw>,
    quality: [Option<f64>; Topic::ALL.len()],
    /// How often travellers come across it.
    pub(super) fame: f64,
    /// Fixes the details on which its reviews agree, such as what is served at breakfast.
    pub(super) details: u64,
}

impl PlantedHotel {
    pub(super) fn new(plan: Plan, index: usize, city: &City) -> Self {
        let dice = &mut plan.dice(Subject::Hotel, index);
        let kind = Kind::ALL[index % Kind::ALL.len()];
        let character = kind.character();
        let standard = 0.38 + 0.16 * normal(dice);
        let mut quality = Topic::ALL.map(|topic| {
            let offered = match topic {
                Topic::Pool => dice.random_bool(character.pool_share),
                Topic::Parking => dice.random_bool(character.parking_share),
                _ => true,
            };
            let leaning = f64::from(character.good_at.contains(&topic)) - f64::from(character.poor_at.contains(&topic));
            offered.then(|| (standard + 0.2 * leaning + 0.14 * normal(dice)).clamp(-0.2, 0.7))
        });

        let grave_flaw = GraveFlaw::ALL.choose(dice).copied().filter(|_| dice.random_bool(GRAVE_FLAW_SHARE));
        let mut flaws = Vec::from_iter(grave_flaw.map(|_| Topic::Cleanliness));
        let mut open = Topic::ALL.to_vec();
        open.retain(|topic| quality[*topic as usize].is_some() && !flaws.contains(topic));
        open.shuffle(dice);
        let strengths: Vec<Topic> = open.drain(..2).collect();
        flaws.extend(open.into_iter().take(if standard < 0.3 { 2 } else { 1 }));
        for (topics, level) in [(&strengths, STRENGTH), (&flaws, FLAW)] {
            topics.iter().for_each(|&topic| quality[topic as usize] = Some(level));
        }

        let level = |topic: Topic| quality[topic as usize];
        let amenities = [Topic::Pool, Topic::Parking].into_iter().filter(|&topic| level(topic).is_some());
        let mut tags: Vec<&str> = [TAG, character.tag].into_iter().chain(amenities.map(Topic::key)).collect();
        tags.extend(["pets", "step-free"].into_iter().filter(|_| dice.random_bool(0.35)));
        // The better the location, the nearer the centre.
        let reach = 0.006 + 0.025 * (1.0 - level(Topic::Location).unwrap_or_default());
        let (north, east) = dice.random_range(0.0..std::f64::consts::TAU).sin_cos();
        let degrees = |exact: f64| Some((exact * 1e5).round() / 1e5);
        let info = HotelInfo {
            id: format!("synth-h{index}").as_str().into(),
            name: Some(prose::hotel_name(kind, index, dice)),
            city: Some(city.name.clone()),
            price: Some((character.price * city.dearness * (0.15 * normal(dice)).exp()).round()),
            lat: degrees(city.centre.lat + reach * north),
            lon: degrees(city.centre.lon + reach * east),
            tags: tags.into_iter().map(String::from).collect(),
            active: true,
        };
        // Larger sets get a longer tail, where small ones need evidence for every hotel.
        let spread = (plan.hotels as f64).log10() / 4.0;
        let fame = (spread * normal(dice)).exp();
        Self { info, kind, strengths, flaws, grave_flaw, quality, fame, details: dice.random() }
    }

    /// From -1 (always disliked) to 1 (always liked). None for a pool or parking that it does not have.
    pub fn quality(&self, topic: Topic) -> Option<f64> {
        self.quality[topic as usize]
    }
}

pub(super) fn normal(dice: &mut Dice) -> f64 {
    dice.sample(StandardNormal)
}
