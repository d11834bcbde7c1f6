//! Choosing a hotel's reasons: what the visitor asked about, what sets it apart, and its worst drawback.

use std::{borrow::Cow, cell::OnceCell, ptr};

use super::{Finding, Shelf, finding::Against};
use crate::{
    catalog::{Catalog, Hotel, Opinion, Opinions},
    profile::{Guest, Word, total},
};

/// How much more a subject matters to a guest who always writes of it.
const GUEST_INTEREST: f64 = 2.0;

/// What reasons are about.
#[derive(Clone, Copy, PartialEq)]
pub enum Subjects {
    Topics,
    /// The first paper's features.
    Features,
}

impl Subjects {
    pub fn shelf(self) -> Shelf {
        match self {
            Self::Topics => Shelf::Topics,
            Self::Features => Shelf::Features,
        }
    }

    pub(super) fn of(self, hotel: &Hotel) -> &Opinions {
        match self {
            Self::Topics => hotel.opinions(),
            Self::Features => hotel.feature_opinions(),
        }
    }

    #[inline(always)]
    fn opinion(self, hotel: &Hotel, subject: Word) -> Option<Opinion> {
        match self {
            Self::Topics => hotel.opinions().get(subject).copied(),
            Self::Features => Opinion::of_feature(hotel, subject),
        }
    }
}

pub struct Explainer<'a> {
    pub(super) catalog: &'a Catalog,
    pub(super) subjects: Subjects,
    pub(super) query: Option<&'a Hotel>,
    pool: &'a [&'a Hotel],
    /// What each subject that the guest writes of counts for, sorted by subject. Any other counts for 1.
    interests: Vec<(Word, f64)>,
    /// The most that any subject counts for.
    pub(super) keenest: f64,
    pub(super) grave: Vec<Word>,
    location: Option<Word>,
    average: OnceCell<Cow<'a, Opinions>>,
}

impl<'a> Explainer<'a> {
    /// Verdicts are against `query`, or without one against the average of `pool`.
    pub fn new(
        catalog: &'a Catalog,
        subjects: Subjects,
        query: Option<&'a Hotel>,
        pool: &'a [&'a Hotel],
        guest: Option<&Guest>,
    ) -> Self {
        let grave = catalog.domain.topics().iter().filter(|topic| topic.grave && subjects == Subjects::Topics);
        if let Some(query) = query.filter(|_| subjects == Subjects::Topics) {
            query.opinions().prefetch();
        }
        let interests = guest.map(|guest| interests(guest, subjects)).unwrap_or_default();
        Self {
            catalog,
            subjects,
            query,
            pool,
            keenest: interests.iter().map(|interest| interest.1).fold(1.0, f64::max),
            interests,
            grave: grave.filter_map(|topic| Word::known(&topic.key)).collect(),
            location: Word::known("location"),
            average: OnceCell::new(),
        }
    }

    /// Up to `count` findings: the `stated` topics, then strengths, and last the worst drawback if there is one.
    pub fn choose(&self, hotel: &Hotel, stated: &[Word], count: usize) -> Vec<Finding> {
        let leads = self.leads(hotel);
        let strengths = self.strengths(hotel, leads, count);
        let drawbacks = self.faults(hotel, leads, (count - strengths.iter().len()).max(1), Finding::is_drawback);
        let asked = stated.iter().filter_map(|&topic| self.subjects.of(hotel).get(topic));
        let has = |chosen: &[Finding], opinion: &Opinion| chosen.iter().any(|it| it.opinion.subject == opinion.subject);
        let mut chosen: Vec<Finding> = Vec::with_capacity(count);
        for opinion in asked.chain(strengths.iter()).chain(drawbacks.iter()) {
            if chosen.len() < count && !has(&chosen, opinion) {
                chosen.push(self.finding(hotel, *opinion));
            }
        }
        let worst = drawbacks.iter().next();
        let missing = worst.filter(|worst| !has(&chosen, worst)).map(|worst| self.finding(hotel, *worst));
        // A single reason says why the hotel is offered, unless the drawback is grave.
        if let (Some(worst), Some(last)) = (missing.filter(|worst| count > 1 || worst.grave), chosen.last_mut()) {
            *last = worst;
        }
        chosen
    }

    /// Starts loading the opinions that `choose` picks from.
    pub fn prefetch(&self, hotel: &Hotel) {
        self.subjects.of(hotel).prefetch();
    }

    /// It and its parts are inlined, so that the findings which are only scored are never put together.
    #[inline(always)]
    pub(super) fn finding(&self, hotel: &Hotel, opinion: Opinion) -> Finding {
        let subject = opinion.subject;
        // Being central in one city says nothing of another.
        let incomparable = |query: &Hotel| Some(subject) == self.location && !query.shares_destination(hotel);
        let (baseline, against) = match self.query.filter(|query| !incomparable(query)) {
            Some(query) => (self.subjects.opinion(query, subject), Against::Hotel),
            None => (self.average().get(subject).copied(), Against::Average),
        };
        if self.grave.contains(&subject) {
            Finding::grave(opinion, baseline, against)
        } else {
            Finding::ordinary(opinion, baseline, against)
        }
    }

    /// Empty for a pool of one, which has nothing to be compared with.
    fn average(&self) -> &Opinions {
        self.average.get_or_init(|| {
            let [first, _, ..] = self.pool else { return Cow::default() };
            let city = self.catalog.city_of(first).hotels().map(ptr::from_ref);
            let whole_city = first.has_city() && city.eq(self.pool.iter().map(|&it| ptr::from_ref(it)));
            let hotels = self.pool.iter();
            match self.query.and(self.location) {
                _ if whole_city && self.subjects == Subjects::Topics => {
                    Cow::Borrowed(self.catalog.average_around(first))
                }
                // With a hotel to compare with, nothing else is asked of the average.
                Some(location) => Cow::Owned(Opinions::average(hotels.map(|it| self.subjects.opinion(it, location)))),
                None => Cow::Owned(Opinions::average(hotels.map(|it| self.subjects.of(it).iter().copied()))),
            }
        })
    }

    pub(super) fn interest(&self, subject: Word) -> f64 {
        let at = self.interests.binary_search_by_key(&subject, |interest| interest.0);
        at.map_or(1.0, |at| self.interests[at].1)
    }
}

fn interests(guest: &Guest, subjects: Subjects) -> Vec<(Word, f64)> {
    let reviews = if subjects == Subjects::Topics { guest.profile.all_ratings().mined() } else { guest.profile.mined };
    // One review is a hint, not a habit.
    let interest = |said: i32| 1.0 + GUEST_INTEREST * (f64::from(said) / f64::from(reviews + 1)).min(1.0);
    match subjects {
        Subjects::Features => guest.profile.features.iter().map(|(word, said)| (word, interest(total(said)))).collect(),
        Subjects::Topics => {
            let topics = guest.profile.by_topic();
            topics.map(|(topic, quarters)| (topic, interest(quarters.map(|(_, said)| total(said)).sum()))).collect()
        }
    }
}
