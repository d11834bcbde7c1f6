//! What is usual in each city: a night's price, and how much praise a hotel gets.

use foldhash::HashMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Corpus, Priors};
use crate::{
    profile::{Month, Profile},
    record::{HotelInfo, label_key},
};

/// Praise halves in weight over the time that the average hotel takes to get this many reviews, within these
/// bounds in months: a quiet site needs a longer memory than a busy one.
const MEMORY_REVIEWS: f64 = 6.0;
const MEMORY_MONTHS: (f64, f64) = (3.0, 18.0);
/// Old praise keeps this much weight, so that a long good record is never worth less than one new review.
const MIN_PRAISE_WEIGHT: f64 = 0.02;
/// What four stars count for, against five.
const FOUR_STAR_WEIGHT: f64 = 0.4;
/// Added to every hotel's praise, since a count of zero or one says little.
const PRIOR_PRAISE: f64 = 1.0;
/// With this many reviews after its first, a hotel is taken to have been open since that first one.
const ESTABLISHED_REVIEWS: f64 = 8.0;

/// The corpus's hotels, grouped by city. Those with none are one group.
pub struct Cities {
    pub keys: Vec<String>,
    /// For each hotel, an index into `keys`.
    pub of_hotel: Vec<usize>,
}

impl Cities {
    pub fn of(corpus: &Corpus) -> Self {
        let key = |info: &HotelInfo| label_key(info.city.as_deref().unwrap_or_default());
        let each = corpus.hotels.iter().map(|(info, _)| key(info)).collect_vec();
        let keys = each.iter().sorted_unstable().dedup().cloned().collect_vec();
        Self { of_hotel: each.iter().map(|key| keys.partition_point(|other| other < key)).collect(), keys }
    }

    /// The mean of one value for each hotel: in each city, and last overall. The overall mean counts as one hotel of
    /// each city.
    fn means(&self, values: impl Iterator<Item = Option<f64>>) -> Option<Vec<f64>> {
        let known = values.zip(&self.of_hotel).filter_map(|(value, &city)| Some((value?, city))).collect_vec();
        let overall = known.iter().map(|(value, _)| value).sum::<f64>() / known.len() as f64;
        let mut sums = vec![(overall, 1.0); self.keys.len() + 1];
        for &(value, city) in &known {
            sums[city] = (sums[city].0 + value, sums[city].1 + 1.0);
        }
        (!known.is_empty()).then(|| sums.into_iter().map(|(sum, count)| sum / count).collect())
    }
}

/// A city's typical hotel, in logarithms.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Market {
    pub log_price: Option<f64>,
    pub log_praise: f64,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Markets {
    /// The half-life of praise, in months.
    memory: f64,
    pub overall: Market,
    cities: HashMap<String, Market>,
}

impl Default for Markets {
    fn default() -> Self {
        Self { memory: MEMORY_MONTHS.1, overall: Market::default(), cities: HashMap::default() }
    }
}

impl Markets {
    pub fn fit(corpus: &Corpus, cities: &Cities, priors: &Priors) -> Self {
        let markets = Self { memory: memory(corpus, priors), ..Self::default() };
        let prices = cities.means(corpus.hotels.iter().map(|(info, _)| log_price(info)));
        let praise =
            cities.means(corpus.hotels.iter().map(|(_, profile)| {
                (profile.reviews > 0).then(|| markets.praise(profile, priors, priors.rating).ln())
            }));
        let market = |at: usize| Market {
            log_price: prices.as_ref().map(|means| means[at]),
            log_praise: praise.as_ref().map_or(0.0, |means| means[at]),
        };
        let by_city = cities.keys.iter().cloned().zip((0..).map(market)).collect();
        Self { overall: market(cities.keys.len()), cities: by_city, ..markets }
    }

    /// A city newer than the fit is taken to be like the rest.
    pub fn of(&self, city_key: &str) -> Market {
        self.cities.get(city_key).copied().unwrap_or(self.overall)
    }

    /// The reviews that liked a hotel, weighted by age. One without a rating is taken to give `unrated_stars`.
    pub fn praise(&self, hotel: &Profile, priors: &Priors, unrated_stars: f64) -> f64 {
        let unrated = ((unrated_stars - 2.5) / 2.5).clamp(0.0, 1.0);
        let by_month = priors.by_age(hotel.monthly_ratings(), self.memory).map(|(weight, ratings)| {
            let liked = f64::from(ratings.with_stars(5))
                + FOUR_STAR_WEIGHT * f64::from(ratings.with_stars(4))
                + unrated * f64::from(ratings.counted() - ratings.rated());
            liked * (weight + MIN_PRAISE_WEIGHT)
        });
        PRIOR_PRAISE + by_month.sum::<f64>()
    }

    /// The age-weighted share of the past that came before a hotel's first review: 1 if it has none. It stays high for
    /// a hotel with few reviews, which would otherwise be demoted by its first praise if that were a year old.
    pub fn unseen(&self, hotel: &Profile, priors: &Priors) -> f64 {
        let by_date = priors.by_age(hotel.monthly_ratings(), self.memory).map(|(weight, _)| weight).fold(1.0, f64::min);
        let by_number = 1.0 - f64::from(hotel.all_ratings().counted() - 1) / ESTABLISHED_REVIEWS;
        by_date.max(by_number.min(1.0))
    }
}

/// A price of zero is a placeholder, not a free room.
pub fn log_price(hotel: &HotelInfo) -> Option<f64> {
    hotel.price.filter(|&price| price > 0.0).map(f64::ln)
}

fn memory(corpus: &Corpus, priors: &Priors) -> f64 {
    let reviewed = corpus.hotels.iter().map(|(_, profile)| profile).filter(|profile| profile.reviews > 0);
    let last_year = Month(priors.present.0 - 11)..=priors.present;
    let months = reviewed.clone().flat_map(|profile| profile.monthly_ratings());
    let reviews: i32 = months.filter(|(month, _)| last_year.contains(month)).map(|(_, said)| said.counted()).sum();
    let months_per_review = 12.0 * reviewed.count() as f64 / f64::from(reviews.max(1));
    (MEMORY_REVIEWS * months_per_review).clamp(MEMORY_MONTHS.0, MEMORY_MONTHS.1)
}
