//! The immutable snapshot of all hotels that a request reads. A changed copy shares all that did not change.

use std::sync::Arc;

use betterstay_mining::Domain;
use foldhash::fast::RandomState;
use imbl::shared_ptr::DefaultSharedPtr;
use itertools::Itertools;
use rayon::prelude::*;

use super::{City, Hotel, Opinion, Opinions, ReasonCandidates, Subjects};
use crate::{model::Model, profile::HotelWithProfile, record::HotelId};

#[derive(Clone)]
pub struct Catalog {
    pub model: Arc<Model>,
    pub domain: Arc<Domain>,
    hotels: imbl::GenericHashMap<HotelId, Arc<Hotel>, RandomState, DefaultSharedPtr>,
    /// Hotels with no city are under the empty key.
    cities: imbl::OrdMap<Arc<str>, Arc<City>>,
}

impl Catalog {
    pub fn new(
        model: Arc<Model>,
        domain: Arc<Domain>,
        hotel_profiles: impl IntoIterator<Item = HotelWithProfile>,
    ) -> Self {
        let empty = Self { model, domain, hotels: Default::default(), cities: Default::default() };
        empty.changed(hotel_profiles, [])
    }

    /// A copy with `hotel_profiles` added or replaced, and `deleted` gone.
    pub fn changed(
        &self,
        hotel_profiles: impl IntoIterator<Item = HotelWithProfile>,
        deleted: impl IntoIterator<Item = HotelId>,
    ) -> Self {
        let mut next = self.clone();
        let mut arrivals: foldhash::HashMap<Arc<str>, Vec<Arc<Hotel>>> = Default::default();
        let mut departures = Vec::from_iter(deleted.into_iter().filter_map(|id| next.hotels.remove(&id)));
        for (info, profile) in hotel_profiles {
            let hotel = Arc::new(Hotel::new(info, profile, self.model.clone(), self.domain.clone()));
            arrivals.entry(hotel.city_key.clone()).or_default().push(hotel.clone());
            departures.extend(next.hotels.insert(hotel.info.id.clone(), hotel));
        }
        for hotel in &departures {
            arrivals.entry(hotel.city_key.clone()).or_default();
        }
        // A hotel with no city may have neighbours in any.
        arrivals.entry("".into()).or_default();
        let departed: foldhash::HashSet<_> = departures.iter().map(Arc::as_ptr).collect();
        for (key, mut arrived) in arrivals {
            arrived.sort_by(|a, b| a.info.id.cmp(&b.info.id));
            let mut members = self.cities.get(&key).map_or_else(Vec::new, |city| city.hotels.clone());
            for hotel in arrived {
                members.insert(members.partition_point(|member| member.info.id < hotel.info.id), hotel);
            }
            members.retain(|member| !departed.contains(&Arc::as_ptr(member)));
            if members.is_empty() {
                next.cities.remove(&key);
            } else {
                next.cities.insert(key, Arc::new(City::new(members)));
            }
        }
        next
    }

    /// A copy that ranks by another model.
    pub fn refitted(&self, model: Arc<Model>) -> Self {
        let next = Self::new(model, self.domain.clone(), self.hotel_profiles());
        next.hotels().zip(self.hotels()).for_each(|(hotel, before)| hotel.keep_labels_of(before));
        next
    }

    /// Works out ahead of time what each hotel would derive on its first request.
    pub fn warm(&self) {
        self.hotels().collect_vec().par_iter().for_each(|hotel| hotel.warm());
    }

    pub fn hotel(&self, id: &str) -> Option<&Hotel> {
        self.hotels.get(id).map(Arc::as_ref)
    }

    /// Every hotel, by city and then by id.
    pub fn hotels(&self) -> impl Iterator<Item = &Hotel> {
        self.cities.values().flat_map(|city| city.hotels())
    }

    /// Visible reviews in all.
    pub fn reviews(&self) -> i64 {
        self.hotels().map(|hotel| i64::from(hotel.profile.reviews)).sum()
    }

    pub fn hotel_profiles(&self) -> impl Iterator<Item = HotelWithProfile> {
        self.hotels().map(|hotel| (hotel.info.clone(), hotel.profile.clone()))
    }

    /// Takes a `record::label_key`.
    pub fn city(&self, key: &str) -> Option<&City> {
        self.cities.get(key).map(Arc::as_ref)
    }

    /// The hotel's city, or for a hotel without one, all such hotels.
    pub fn city_of(&self, hotel: &Hotel) -> &City {
        &self.cities[&hotel.city_key]
    }

    /// The hotels that `hotel` is offered among and measured against, itself included: those of its city. If it has no
    /// city, they are those near its position, and if it has no position either, all hotels.
    pub fn neighbours_of(&self, hotel: &Hotel) -> Vec<&Hotel> {
        match (hotel.has_city(), hotel.info.position()) {
            (true, _) => self.city_of(hotel).hotels().collect(),
            (false, Some(_)) => self.hotels().filter(|other| hotel.is_near(other)).collect(),
            (false, None) => self.hotels().collect(),
        }
    }

    /// What guests say of the average hotel among its neighbours.
    pub fn average_around(&self, hotel: &Hotel) -> &Opinions {
        let average = || Opinions::average(self.neighbours_of(hotel).iter().map(|it| it.opinions().iter().copied()));
        let city = self.city_of(hotel);
        if hotel.has_city() || hotel.info.position().is_none() {
            city.average.get_or_init(average)
        } else {
            city.comparisons(hotel).average.get_or_init(|| average().into())
        }
    }

    pub fn reason_candidates(&self, hotel: &Hotel, subjects: Subjects) -> &ReasonCandidates {
        self.city_of(hotel).comparisons(hotel).reason_candidates[subjects as usize].get_or_init(|| match subjects {
            Subjects::Topics => {
                let is_grave = |it: &Opinion| self.domain.topic(it.subject.as_str()).is_some_and(|topic| topic.grave);
                ReasonCandidates::new(hotel.opinions(), Some(self.average_around(hotel)), is_grave)
            }
            // Averages and grave complaints exist only for topics.
            Subjects::Features => ReasonCandidates::new(hotel.opinions_on(subjects), None, |_| false),
        })
    }

    pub fn cities(&self) -> impl Iterator<Item = &City> {
        self.cities.values().map(Arc::as_ref).filter(|city| city.name().is_some())
    }
}
