//! The hotels and visits that a model is fitted to, sorted by id so that every server fits the same model.

use std::sync::Arc;

use betterstay_mining::Domain;
use foldhash::HashMap;
use jiff::civil::Date;

use crate::{
    profile::{HotelWithProfile, Stay, latest},
    record::HotelId,
};

/// A guest's latest review of a hotel.
#[derive(Clone, Copy, Debug)]
pub struct Visit {
    /// Index into `Corpus::hotels`.
    pub hotel: u32,
    pub date: Option<Date>,
    pub rating: Option<f32>,
}

pub struct Corpus {
    pub domain: Arc<Domain>,
    /// Sorted by id.
    pub hotels: Vec<HotelWithProfile>,
    indexes: HashMap<HotelId, u32>,
    visits: Vec<Visit>,
    /// Where each guest's visits end.
    ends: Vec<usize>,
}

impl Corpus {
    pub fn new(domain: Arc<Domain>, hotel_profiles: impl IntoIterator<Item = HotelWithProfile>) -> Self {
        let mut hotels = Vec::from_iter(hotel_profiles);
        hotels.sort_by(|a, b| a.0.id.cmp(&b.0.id));
        let indexes = hotels.iter().zip(0..).map(|((info, _), index)| (info.id.clone(), index)).collect();
        Self { domain, hotels, indexes, visits: Vec::new(), ends: Vec::new() }
    }

    /// Guests must be added in the order of their ids.
    pub fn add_guest(&mut self, stays: &[Stay]) {
        self.visits.extend(latest(stays).filter_map(|stay| {
            let rating = stay.rating.map(|rating| rating as f32);
            Some(Visit { hotel: *self.indexes.get(&stay.hotel)?, date: stay.date, rating })
        }));
        self.ends.push(self.visits.len());
    }

    /// Each guest's visits, in the order of hotel ids.
    pub fn guests(&self) -> impl ExactSizeIterator<Item = &[Visit]> + Clone {
        let start = |guest: usize| guest.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        self.ends.iter().enumerate().map(move |(guest, &end)| &self.visits[start(guest)..end])
    }
}
