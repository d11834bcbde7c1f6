//! All the invented hotels, grouped by city, and which of them a traveller comes across.

use rand::{RngExt, distr::weighted::WeightedIndex};

use super::{PlantedHotel, WorldSpec, city::PlantedCity, spec::SynthRng};

/// A city's hotels, which are consecutive in `HotelDirectory::hotels`.
struct CityHotels {
    first: usize,
    by_popularity: WeightedIndex<f64>,
}

pub struct HotelDirectory {
    pub hotels: Vec<PlantedHotel>,
    cities: Vec<CityHotels>,
    by_size: WeightedIndex<usize>,
}

impl HotelDirectory {
    pub fn new(spec: WorldSpec) -> Self {
        let sizes = city_sizes(spec.hotels);
        let mut hotels = Vec::with_capacity(spec.hotels);
        let mut cities = Vec::new();
        for (index, size) in sizes.iter().enumerate() {
            let (city, first) = (PlantedCity::new(spec, index), hotels.len());
            hotels.extend((first..first + size).map(|hotel| PlantedHotel::new(spec, hotel, &city)));
            let by_popularity = WeightedIndex::new(hotels[first..].iter().map(|hotel| hotel.popularity));
            cities.push(CityHotels { first, by_popularity: by_popularity.expect("every city has a hotel") });
        }
        Self { hotels, cities, by_size: WeightedIndex::new(sizes).expect("a world has a hotel") }
    }

    /// Picks a city, and then draws its hotels endlessly, in proportion to their popularity.
    pub fn browse<'a>(&'a self, rng: &mut SynthRng) -> impl Iterator<Item = &'a PlantedHotel> {
        let city = &self.cities[rng.sample(&self.by_size)];
        rng.sample_iter(&city.by_popularity).map(|index| &self.hotels[city.first + index])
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
