//! Invented cities, and which of their hotels a traveller comes across.

use betterstay_core::record::Position;
use rand::{RngExt, distr::weighted::WeightedIndex};

use super::{Dice, Plan, PlantedHotel, Subject, grammar::coined_name};

const NAMES: [&str; 8] =
    ["Port Averil", "Vellamare", "Kestrel Bay", "San Telmaro", "Orsenne", "Northaven", "Lake Ilvara", "Dunmarrow"];

pub struct City {
    pub name: String,
    pub centre: Position,
    /// How its prices compare with the average city's.
    pub dearness: f64,
}

impl City {
    fn new(plan: Plan, index: usize) -> Self {
        let dice = &mut plan.dice(Subject::City, index);
        Self {
            name: NAMES.get(index).map_or_else(|| coined_name(index as u64 + 1000), |&name| name.into()),
            centre: Position { lat: dice.random_range(36.0..58.0), lon: dice.random_range(-8.0..28.0) },
            dearness: dice.random_range(0.8..1.3),
        }
    }
}

/// A city's hotels, as a run of the atlas's.
struct Listing {
    first: usize,
    by_fame: WeightedIndex<f64>,
}

pub struct Atlas {
    pub hotels: Vec<PlantedHotel>,
    listings: Vec<Listing>,
    by_size: WeightedIndex<usize>,
}

impl Atlas {
    pub fn new(plan: Plan) -> Self {
        let sizes = city_sizes(plan.hotels);
        let mut hotels = Vec::with_capacity(plan.hotels);
        let mut listings = Vec::new();
        for (index, size) in sizes.iter().enumerate() {
            let (city, first) = (City::new(plan, index), hotels.len());
            hotels.extend((first..first + size).map(|hotel| PlantedHotel::new(plan, hotel, &city)));
            let by_fame = WeightedIndex::new(hotels[first..].iter().map(|hotel| hotel.fame));
            listings.push(Listing { first, by_fame: by_fame.expect("every city has a hotel") });
        }
        Self { hotels, listings, by_size: WeightedIndex::new(sizes).expect("a plan has a hotel") }
    }

    /// Picks a destination, and then its hotels without end, the famous ones most often.
    pub fn browse<'a>(&'a self, dice: &mut Dice) -> impl Iterator<Item = &'a PlantedHotel> {
        let listing = &self.listings[dice.sample(&self.by_size)];
        dice.sample_iter(&listing.by_fame).map(|index| &self.hotels[listing.first + index])
    }
}

/// A few large cities and many small ones: 5 for 150 hotels, about 300 for 50,000.
fn city_sizes(hotels: usize) -> Vec<usize> {
    let count = ((hotels as f64).powf(0.7) / 7.0).ceil() as usize;
    let weight = |rank: usize| 1.0 / (rank + 3) as f64;
    let total: f64 = (0..count).map(weight).sum();
    let mut sizes: Vec<usize> = (0..count).map(|rank| (hotels as f64 * weight(rank) / total) as usize).collect();
    sizes[0] += hotels - sizes.iter().sum::<usize>();
    sizes.retain(|&size| size > 0);
    sizes
}
