//! The exact effect on hotels and guests of taking some reviews away and adding others.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::{Digest, Guest, Month, Profile, Ratings, Stay, digest::one, latest};
use crate::record::{GuestId, HotelId, ReviewId};

/// Below this many profiles, waking other threads costs more than it saves.
const PARALLEL_FROM: usize = 128;

/// A review with the signs that it is counted by: its words always, its voice only while it is the guest's latest.
#[derive(Clone, Copy)]
struct Entry<'a> {
    digest: &'a Digest,
    words: i32,
    voice: i32,
}

#[derive(Default)]
struct Account<'a> {
    entries: Vec<Entry<'a>>,
    stored: Profile,
    stays: Vec<Stay>,
}

pub struct Ledger<'a> {
    anonymous: Vec<Entry<'a>>,
    accounts: HashMap<&'a GuestId, Account<'a>>,
    /// Untouched reviews that become (1) or stop being (-1) their guest's latest of a hotel.
    bystanders: HashMap<ReviewId, i32>,
}

pub struct Balance {
    /// The change to each hotel touched.
    pub hotels: HashMap<HotelId, Profile>,
    /// Each guest touched, as they now are. One with no stays left has no profile.
    pub guests: HashMap<GuestId, Guest>,
}

impl<'a> Ledger<'a> {
    /// `guests` holds the stored state of those who wrote these reviews. An edited review is in both lists.
    pub fn new(
        mut guests: HashMap<GuestId, Guest>,
        removed: impl IntoIterator<Item = &'a Digest>,
        added: impl IntoIterator<Item = &'a Digest>,
    ) -> Self {
        let mut ledger = Self { anonymous: Vec::new(), accounts: HashMap::default(), bystanders: HashMap::default() };
        let signed = removed.into_iter().map(|digest| (digest, -1)).chain(added.into_iter().map(|digest| (digest, 1)));
        for (digest, sign) in signed {
            let entry = Entry { digest, words: sign, voice: sign };
            match &digest.guest {
                Some(guest) => ledger.accounts.entry(guest).or_default().entries.push(entry),
                None => ledger.anonymous.push(entry),
            }
        }
        for (&id, account) in &mut ledger.accounts {
            account.restate(guests.remove(id).unwrap_or_default(), &mut ledger.bystanders);
        }
        ledger
    }

    /// The other reviews that `settle` needs.
    pub fn bystanders(&self) -> impl Iterator<Item = &ReviewId> {
        self.bystanders.keys()
    }

    pub fn settle(mut self, bystanders: &'a [Digest]) -> Balance {
        for digest in bystanders {
            let voice = self.bystanders[&digest.stay.review];
            if let Some(account) = digest.guest.as_ref().and_then(|guest| self.accounts.get_mut(guest)) {
                account.entries.push(Entry { digest, words: 0, voice });
            }
        }
        let mut by_hotel: HashMap<&HotelId, Vec<Entry>> = HashMap::default();
        for &entry in self.accounts.values().flat_map(|account| &account.entries).chain(&self.anonymous) {
            by_hotel.entry(&entry.digest.stay.hotel).or_default().push(entry);
        }
        let hotels = Vec::from_iter(by_hotel).into_par_iter().with_min_len(PARALLEL_FROM);
        let guests = Vec::from_iter(self.accounts).into_par_iter().with_min_len(PARALLEL_FROM);
        let guest = |account: Account| Guest::new(account.stored.plus(&sum(&account.entries)), account.stays);
        Balance {
            hotels: hotels.map(|(id, entries)| (id.clone(), sum(&entries))).collect(),
            guests: guests.map(|(id, account)| (id.clone(), guest(account))).collect(),
        }
    }
}

impl Account<'_> {
    /// Works out the guest's new stays, and from them whose voice is counted.
    fn restate(&mut self, stored: Guest, bystanders: &mut HashMap<ReviewId, i32>) {
        let touched: HashSet<&ReviewId> = self.entries.iter().map(|entry| &entry.digest.stay.review).collect();
        let kept = stored.stays.iter().filter(|stay| !touched.contains(&stay.review));
        let added = self.entries.iter().filter(|entry| entry.words > 0).map(|entry| &entry.digest.stay);
        self.stays = kept.chain(added).cloned().collect();
        self.stays.sort_by(|a, b| a.order().cmp(&b.order()));

        let counted = |stays| latest(stays).map(|stay| &stay.review).collect::<HashSet<_>>();
        let (before, after) = (counted(&stored.stays), counted(&self.stays));
        for entry in &mut self.entries {
            let voices = if entry.words > 0 { &after } else { &before };
            entry.voice *= i32::from(voices.contains(&entry.digest.stay.review));
        }
        for &review in before.symmetric_difference(&after).filter(|review| !touched.contains(*review)) {
            bystanders.insert(review.clone(), if after.contains(review) { 1 } else { -1 });
        }
        self.stored = stored.profile;
    }
}

fn sum(entries: &[Entry<'_>]) -> Profile {
    let month = |entry: &Entry| Month::of(entry.digest.stay.date);
    let topics = entries.iter().flat_map(|entry| {
        let stances = entry.digest.stances.iter();
        stances.map(|&(topic, stance)| ((topic, month(entry).quarter()), one(stance).map(|n| n * entry.voice)))
    });
    let ratings = entries.iter().map(|entry| (month(entry), Ratings::of(entry.digest).0.map(|n| n * entry.voice)));
    Profile {
        reviews: entries.iter().map(|entry| entry.words).sum(),
        mined: entries.iter().map(|entry| entry.words * i32::from(entry.digest.mined)).sum(),
        features: entries.iter().flat_map(|entry| entry.digest.features.times(entry.words)).collect(),
        nouns: entries.iter().flat_map(|entry| entry.digest.nouns.times(entry.words)).collect(),
        descriptors: entries.iter().flat_map(|entry| entry.digest.descriptors.times(entry.words)).collect(),
        ratings: ratings.collect(),
        topics: topics.collect(),
    }
}
