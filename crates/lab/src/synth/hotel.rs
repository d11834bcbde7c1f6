//! An invented hotel, and what is really good and bad about it.

use betterstay_core::record::HotelInfo;
use rand::{
    RngExt,
    seq::{IndexedRandom, SliceRandom},
};

use super::{
    PlantedTopic,
    city::PlantedCity,
    grammar::{GRAMMAR, PhraseContext, SOURCE, coined_name, rule},
    spec::{RngStream, SynthRng, WorldSpec, normal},
};

/// Every synthetic hotel carries this tag, and every id starts with `synth-`.
pub const TAG: &str = "synthetic";

const STRENGTH: f64 = 0.95;
const FLAW: f64 = -0.6;
const GRAVE_FLAW_SHARE: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HotelKind {
    Hostel,
    Guesthouse,
    Business,
    Family,
    Boutique,
    Luxury,
}

/// What hotels of a kind tend to be.
struct KindTraits {
    tag: &'static str,
    price: f64,
    pool_share: f64,
    parking_share: f64,
    good_at: &'static [PlantedTopic],
    poor_at: &'static [PlantedTopic],
}

impl HotelKind {
    pub const ALL: [Self; 6] =
        [Self::Hostel, Self::Guesthouse, Self::Business, Self::Family, Self::Boutique, Self::Luxury];

    pub fn tag(self) -> &'static str {
        self.traits().tag
    }

    fn traits(self) -> KindTraits {
        use PlantedTopic::*;
        let (tag, price, pool_share, parking_share, good_at, poor_at): (_, _, _, _, &[_], &[_]) = match self {
            Self::Hostel => ("hostel", 45.0, 0.0, 0.1, &[Value, Staff], &[Noise, Bathroom, Bed]),
            Self::Guesthouse => ("guesthouse", 85.0, 0.05, 0.6, &[Breakfast, Staff], &[Wifi, Bathroom]),
            Self::Business => ("business", 140.0, 0.25, 0.8, &[Wifi, Bed], &[Value]),
            Self::Family => ("family", 120.0, 0.9, 0.9, &[Pool, Parking], &[Noise]),
            Self::Boutique => ("boutique", 190.0, 0.2, 0.3, &[Room, Location], &[Parking]),
            Self::Luxury => ("luxury", 360.0, 0.85, 0.9, &[Bed, Bathroom, Staff], &[Value]),
        };
        KindTraits { tag, price, pool_share, parking_share, good_at, poor_at }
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
    pub kind: HotelKind,
    /// Topics that nearly every guest praises.
    pub strengths: Vec<PlantedTopic>,
    /// Topics that most guests complain of.
    pub flaws: Vec<PlantedTopic>,
    /// A hotel that has one also has cleanliness among its flaws.
    pub grave_flaw: Option<GraveFlaw>,
    quality: [Option<f64>; PlantedTopic::ALL.len()],
    /// How often travellers come across it.
    pub(super) popularity: f64,
    /// Fixes the details on which its reviews agree, such as what is served at breakfast.
    pub(super) details_seed: u64,
}

impl PlantedHotel {
    pub(super) fn new(spec: WorldSpec, index: usize, city: &PlantedCity) -> Self {
        let rng = &mut spec.rng(RngStream::Hotel, index);
        let kind = HotelKind::ALL[index % HotelKind::ALL.len()];
        let traits = kind.traits();
        let standard = 0.38 + 0.16 * normal(rng);
        let mut quality = PlantedTopic::ALL.map(|topic| {
            let offered = match topic {
                PlantedTopic::Pool => rng.random_bool(traits.pool_share),
                PlantedTopic::Parking => rng.random_bool(traits.parking_share),
                _ => true,
            };
            let leaning = f64::from(traits.good_at.contains(&topic)) - f64::from(traits.poor_at.contains(&topic));
            offered.then(|| (standard + 0.2 * leaning + 0.14 * normal(rng)).clamp(-0.2, 0.7))
        });

        let grave_flaw = GraveFlaw::ALL.choose(rng).copied().filter(|_| rng.random_bool(GRAVE_FLAW_SHARE));
        let mut flaws = Vec::from_iter(grave_flaw.map(|_| PlantedTopic::Cleanliness));
        let mut open = PlantedTopic::ALL.to_vec();
        open.retain(|topic| quality[*topic as usize].is_some() && !flaws.contains(topic));
        open.shuffle(rng);
        let strengths: Vec<PlantedTopic> = open.drain(..2).collect();
        flaws.extend(open.into_iter().take(if standard < 0.3 { 2 } else { 1 }));
        for (topics, level) in [(&strengths, STRENGTH), (&flaws, FLAW)] {
            topics.iter().for_each(|&topic| quality[topic as usize] = Some(level));
        }

        let level = |topic: PlantedTopic| quality[topic as usize];
        let amenities = [PlantedTopic::Pool, PlantedTopic::Parking].into_iter().filter(|&topic| level(topic).is_some());
        let mut tags: Vec<&str> = [TAG, traits.tag].into_iter().chain(amenities.map(PlantedTopic::key)).collect();
        tags.extend(["pets", "step-free"].into_iter().filter(|_| rng.random_bool(0.35)));
        // The better the location, the nearer the centre.
        let reach = 0.006 + 0.025 * (1.0 - level(PlantedTopic::Location).unwrap_or_default());
        let (north, east) = rng.random_range(0.0..std::f64::consts::TAU).sin_cos();
        let degrees = |exact: f64| Some((exact * 1e5).round() / 1e5);
        let info = HotelInfo {
            id: format!("synth-h{index}").as_str().into(),
            name: Some(hotel_name(kind, index, rng)),
            city: Some(city.name.clone()),
            price: Some((traits.price * city.price_level * (0.15 * normal(rng)).exp()).round()),
            lat: degrees(city.centre.lat + reach * north),
            lon: degrees(city.centre.lon + reach * east),
            tags: tags.into_iter().map(String::from).collect(),
            active: true,
        };
        // Popularity varies more in a large data set. A small one needs enough reviews of every hotel.
        let spread = (spec.hotels as f64).log10() / 4.0;
        let popularity = (spread * normal(rng)).exp();
        Self { info, kind, strengths, flaws, grave_flaw, quality, popularity, details_seed: rng.random() }
    }

    /// From -1 (always disliked) to 1 (always liked). None for a pool or parking that it does not have.
    pub fn quality(&self, topic: PlantedTopic) -> Option<f64> {
        self.quality[topic as usize]
    }
}

/// A name that no other index gets.
fn hotel_name(kind: HotelKind, index: usize, rng: &mut SynthRng) -> String {
    let namesake = SOURCE["namesakes"].split_whitespace().nth(index);
    let mut template = String::new();
    GRAMMAR.expand(rule("signboard", kind.tag()), PhraseContext::default(), rng, &mut template);
    template.replace('*', &namesake.map_or_else(|| coined_name(index as u64), String::from))
}
