//! Orderings that need no recommender. They count every known review, as a site's own query would.

use betterstay_core::{catalog::Hotel, profile::ReviewCounts, record::HotelId};
use foldhash::HashMap;
use jiff::civil::Date;

use crate::history::LOVED;

/// Best rated counts this many average ratings in with a hotel's own.
const PRIOR_RATINGS: f64 = 10.0;
/// Recent praise fades by a factor of e over this many days.
const FADE_DAYS: f64 = 180.0;

#[derive(Clone, Copy, Default)]
struct Record {
    rated: f64,
    stars: f64,
    praise: f64,
}

pub(super) struct Baselines<'a> {
    records: HashMap<&'a HotelId, Record>,
    mean_rating: f64,
}

impl<'a> Baselines<'a> {
    pub fn new(known: &'a [ReviewCounts], cut: Date) -> Self {
        let mut records: HashMap<_, Record> = HashMap::default();
        let mut all = Record::default();
        for stay in known.iter().map(|review| &review.stay) {
            let (Some(rating), Some(date)) = (stay.rating, stay.date) else { continue };
            let days = cut.duration_since(date).as_hours() as f64 / 24.0;
            for record in [records.entry(&stay.hotel).or_default(), &mut all] {
                record.rated += 1.0;
                record.stars += rating;
                record.praise += if rating >= LOVED { (-days / FADE_DAYS).exp() } else { 0.0 };
            }
        }
        Self { records, mean_rating: all.stars / all.rated.max(1.0) }
    }

    pub fn rating(&self, hotel: &Hotel) -> f64 {
        let Record { rated, stars, .. } = self.record(hotel);
        (stars + PRIOR_RATINGS * self.mean_rating) / (rated + PRIOR_RATINGS)
    }

    pub fn recent_praise(&self, hotel: &Hotel) -> f64 {
        self.record(hotel).praise
    }

    fn record(&self, hotel: &Hotel) -> Record {
        self.records.get(&hotel.info.id).copied().unwrap_or_default()
    }
}
