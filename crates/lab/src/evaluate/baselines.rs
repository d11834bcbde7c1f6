//! Orderings that need no recommender. They count every known review, as a site's own query would.

use betterstay_core::{catalog::Hotel, profile::ReviewCounts, record::HotelId};
use foldhash::HashMap;
use jiff::civil::Date;

use crate::history::LOVED;

/// The "best rated" baseline smooths a hotel's mean with this many ratings at the overall mean.
const PRIOR_RATINGS: f64 = 10.0;
/// Recent praise fades by a factor of e over this many days.
const FADE_DAYS: f64 = 180.0;

#[derive(Clone, Copy, Default)]
struct RatingTotals {
    rated: f64,
    stars: f64,
    praise: f64,
}

pub(super) struct Baselines<'a> {
    by_hotel: HashMap<&'a HotelId, RatingTotals>,
    mean_rating: f64,
}

impl<'a> Baselines<'a> {
    pub fn new(known: &'a [ReviewCounts], cut: Date) -> Self {
        let mut by_hotel: HashMap<_, RatingTotals> = HashMap::default();
        let mut all = RatingTotals::default();
        for stay in known.iter().map(|review| &review.stay) {
            let (Some(rating), Some(date)) = (stay.rating, stay.date) else { continue };
            let days = cut.duration_since(date).as_hours() as f64 / 24.0;
            for totals in [by_hotel.entry(&stay.hotel).or_default(), &mut all] {
                totals.rated += 1.0;
                totals.stars += rating;
                totals.praise += if rating >= LOVED { (-days / FADE_DAYS).exp() } else { 0.0 };
            }
        }
        Self { by_hotel, mean_rating: all.stars / all.rated.max(1.0) }
    }

    pub fn rating(&self, hotel: &Hotel) -> f64 {
        let RatingTotals { rated, stars, .. } = self.totals(hotel);
        (stars + PRIOR_RATINGS * self.mean_rating) / (rated + PRIOR_RATINGS)
    }

    pub fn recent_praise(&self, hotel: &Hotel) -> f64 {
        self.totals(hotel).praise
    }

    fn totals(&self, hotel: &Hotel) -> RatingTotals {
        self.by_hotel.get(&hotel.info.id).copied().unwrap_or_default()
    }
}
