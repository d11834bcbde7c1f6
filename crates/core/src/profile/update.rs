//! The exact effect on hotels' and guests' profiles of removing some reviews and adding others.
//!
//! Only a guest's latest review of a hotel is counted in ratings and topics. So adding a review can stop an older one
//! from being counted, and removing a review can bring an older one back.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::{Guest, Month, Profile, ReviewCounts, Stay, latest, review_counts::one};
use crate::record::{GuestId, HotelId, ReviewId};

/// Below this many profiles, waking other threads costs more than it saves.
const PARALLEL_FROM: usize = 128;

/// A review, with the sign (1, 0 or -1) that each part of it takes in the sum.
#[derive(Clone, Copy)]
struct SignedReview<'a> {
    counts: &'a ReviewCounts,
    /// For its features, nouns and descriptors.
    words: i32,
    /// For its rating and topics.
    counted: i32,
}

#[derive(Default)]
struct GuestUpdate<'a> {
    reviews: Vec<SignedReview<'a>>,
    stored: Profile,
    stays: Vec<Stay>,
}

/// Call [`Self::new`], read the [`Self::affected_reviews`] from storage, and pass them to [`Self::finish`].
pub struct ProfileUpdate<'a> {
    anonymous: Vec<SignedReview<'a>>,
    guests: HashMap<&'a GuestId, GuestUpdate<'a>>,
    /// Unchanged reviews that become (1) or cease to be (-1) their guest's latest of a hotel.
    affected: HashMap<ReviewId, i32>,
}

pub struct ProfileDeltas {
    /// What to add to each hotel's profile.
    pub hotels: HashMap<HotelId, Profile>,
    /// Each guest's whole new state. A guest with no stays left is to be deleted.
    pub guests: HashMap<GuestId, Guest>,
}

impl<'a> ProfileUpdate<'a> {
    /// `authors` is the stored state of the guests who wrote these reviews. An edited review is in both lists.
    pub fn new(
        mut authors: HashMap<GuestId, Guest>,
        removed: impl IntoIterator<Item = &'a ReviewCounts>,
        added: impl IntoIterator<Item = &'a ReviewCounts>,
    ) -> Self {
        let mut update = Self { anonymous: Vec::new(), guests: HashMap::default(), affected: HashMap::default() };
        let signed = removed.into_iter().map(|counts| (counts, -1)).chain(added.into_iter().map(|counts| (counts, 1)));
        for (counts, sign) in signed {
            let review = SignedReview { counts, words: sign, counted: sign };
            match &counts.guest {
                Some(guest) => update.guests.entry(guest).or_default().reviews.push(review),
                None => update.anonymous.push(review),
            }
        }
        for (&id, guest) in &mut update.guests {
            guest.update_stays(authors.remove(id).unwrap_or_default(), &mut update.affected);
        }
        update
    }

    /// The unchanged reviews that become or cease to be their guest's latest of a hotel.
    pub fn affected_reviews(&self) -> impl Iterator<Item = &ReviewId> {
        self.affected.keys()
    }

    pub fn finish(mut self, affected_reviews: &'a [ReviewCounts]) -> ProfileDeltas {
        for counts in affected_reviews {
            let counted = self.affected[&counts.stay.review];
            if let Some(guest) = counts.guest.as_ref().and_then(|guest| self.guests.get_mut(guest)) {
                guest.reviews.push(SignedReview { counts, words: 0, counted });
            }
        }
        let mut by_hotel: HashMap<&HotelId, Vec<SignedReview>> = HashMap::default();
        for &review in self.guests.values().flat_map(|guest| &guest.reviews).chain(&self.anonymous) {
            by_hotel.entry(&review.counts.stay.hotel).or_default().push(review);
        }
        let hotels = Vec::from_iter(by_hotel).into_par_iter().with_min_len(PARALLEL_FROM);
        let guests = Vec::from_iter(self.guests).into_par_iter().with_min_len(PARALLEL_FROM);
        let updated = |guest: GuestUpdate| Guest::new(guest.stored.plus(&sum(&guest.reviews)), guest.stays);
        ProfileDeltas {
            hotels: hotels.map(|(id, reviews)| (id.clone(), sum(&reviews))).collect(),
            guests: guests.map(|(id, guest)| (id.clone(), updated(guest))).collect(),
        }
    }
}

impl GuestUpdate<'_> {
    /// Works out the guest's new stays, and from those which reviews were counted before and which are now.
    fn update_stays(&mut self, stored: Guest, affected: &mut HashMap<ReviewId, i32>) {
        let changed: HashSet<&ReviewId> = self.reviews.iter().map(|review| &review.counts.stay.review).collect();
        let kept = stored.stays.iter().filter(|stay| !changed.contains(&stay.review));
        let added = self.reviews.iter().filter(|review| review.words > 0).map(|review| &review.counts.stay);
        self.stays = kept.chain(added).cloned().collect();
        self.stays.sort_by(|a, b| a.order().cmp(&b.order()));

        let counted = |stays| latest(stays).map(|stay| &stay.review).collect::<HashSet<_>>();
        let (before, after) = (counted(&stored.stays), counted(&self.stays));
        for review in &mut self.reviews {
            let counted = if review.words > 0 { &after } else { &before };
            review.counted *= i32::from(counted.contains(&review.counts.stay.review));
        }
        for &review in before.symmetric_difference(&after).filter(|review| !changed.contains(*review)) {
            affected.insert(review.clone(), if after.contains(review) { 1 } else { -1 });
        }
        self.stored = stored.profile;
    }
}

fn sum(reviews: &[SignedReview<'_>]) -> Profile {
    let month = |review: &SignedReview| Month::of(review.counts.stay.date);
    let topics = reviews.iter().flat_map(|review| {
        let stances = review.counts.stances.iter();
        stances.map(|&(topic, stance)| ((topic, month(review).quarter()), one(stance).map(|n| n * review.counted)))
    });
    let ratings = reviews.iter().map(|it| (month(it), it.counts.rating_counts().map(|n| n * it.counted)));
    Profile {
        reviews: reviews.iter().map(|review| review.words).sum(),
        mined: reviews.iter().map(|review| review.words * i32::from(review.counts.mined)).sum(),
        features: reviews.iter().flat_map(|review| review.counts.features.times(review.words)).collect(),
        nouns: reviews.iter().flat_map(|review| review.counts.nouns.times(review.words)).collect(),
        descriptors: reviews.iter().flat_map(|review| review.counts.descriptors.times(review.words)).collect(),
        ratings: ratings.collect(),
        topics: topics.collect(),
    }
}
