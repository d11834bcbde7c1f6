//! Choosing a hotel's reasons: what the visitor asked about, what sets it apart, and its worst drawback.

use std::{borrow::Cow, cell::OnceCell, ptr};

use super::{
    Explanation, Quoter,
    finding::{Against, Finding},
    reason::Verdict,
    summary::summary,
    top::TopOpinions,
};
use crate::{
    catalog::{Catalog, Hotel, Opinion, Opinions, ReasonCandidate, ReasonCandidates, Subjects},
    prefetch::{one_ahead, prefetch},
    profile::{Guest, Word, total},
    ranking::Visitor,
};

/// How much more a subject matters to a guest who always writes of it.
const GUEST_INTEREST: f64 = 2.0;
/// How much more a strength or a fault matters with a verdict behind it.
const BETTER_BOOST: f64 = 2.5;
const WORSE_BOOST: f64 = 1.5;

pub struct Explainer<'a> {
    pub(super) catalog: &'a Catalog,
    pub(super) visitor: &'a Visitor<'a>,
    subjects: Subjects,
    pool: &'a [&'a Hotel],
    /// The weight of each subject that the guest writes about, sorted by subject. Any other subject weighs 1.
    interests: Vec<(Word, f64)>,
    max_interest: f64,
    grave: Vec<Word>,
    location: Option<Word>,
    average: OnceCell<Cow<'a, Opinions>>,
}

impl<'a> Explainer<'a> {
    /// Verdicts are against the visitor's query hotel, or without one against the average of `pool`.
    pub fn new(catalog: &'a Catalog, visitor: &'a Visitor<'a>, subjects: Subjects, pool: &'a [&'a Hotel]) -> Self {
        let grave = catalog.domain.topics().iter().filter(|topic| topic.grave && subjects == Subjects::Topics);
        let interests = visitor.guest.map(|guest| interests(guest, subjects)).unwrap_or_default();
        Self {
            catalog,
            visitor,
            subjects,
            pool,
            max_interest: interests.iter().map(|interest| interest.1).fold(1.0, f64::max),
            interests,
            grave: grave.filter_map(|topic| Word::known(&topic.key)).collect(),
            location: Word::known("location"),
            average: OnceCell::new(),
        }
    }

    pub fn explain<'q>(&self, page: Vec<(&Hotel, Quoter<'q>)>, reasons: usize) -> Vec<Explanation<'q>> {
        let looked_up = page.into_iter().map(|(hotel, quoter)| {
            prefetch(&*hotel.opinions_on(self.subjects).0);
            quoter.index.inspect(|index| index.prefetch_keys());
            let candidates = self.catalog.reason_candidates(hotel, self.subjects);
            prefetch(&*candidates.praise);
            prefetch(&*candidates.complaints);
            (hotel, quoter, candidates)
        });
        let explain = |(hotel, mut quoter, candidates): (_, Quoter<'q>, _)| {
            let findings = self.choose(hotel, candidates, reasons);
            Explanation { summary: summary(hotel, self.visitor.hotel, &findings), reasons: quoter.reasons(&findings) }
        };
        one_ahead(looked_up).map(explain).collect()
    }

    /// Up to `count` findings: the topics asked for, then strengths, and last the worst drawback if there is one.
    fn choose(&self, hotel: &Hotel, candidates: &ReasonCandidates, count: usize) -> Vec<Finding> {
        let strengths = self.strengths(hotel, &candidates.praise, count);
        let room = (count - strengths.iter().len()).max(1);
        let drawbacks = self.faults(hotel, &candidates.complaints, room, Finding::is_drawback);
        let asked = self.visitor.topics.iter().filter_map(|&topic| hotel.opinions_on(self.subjects).get(topic));
        let has = |chosen: &[Finding], opinion: &Opinion| chosen.iter().any(|it| it.opinion.subject == opinion.subject);
        let mut chosen: Vec<Finding> = Vec::with_capacity(count);
        for opinion in asked.chain(strengths.iter()).chain(drawbacks.iter()) {
            if chosen.len() < count && !has(&chosen, opinion) {
                chosen.push(self.finding(hotel, *opinion));
            }
        }
        let worst = drawbacks.iter().next();
        let missing = worst.filter(|worst| !has(&chosen, worst)).map(|worst| self.finding(hotel, *worst));
        // If there is room for only one reason, it says why the hotel is offered, unless the drawback is grave.
        if let (Some(worst), Some(last)) = (missing.filter(|worst| count > 1 || worst.grave), chosen.last_mut()) {
            *last = worst;
        }
        chosen
    }

    /// The `count` most appealing.
    pub(super) fn strengths<'h>(&self, hotel: &'h Hotel, praise: &[ReasonCandidate], count: usize) -> TopOpinions<'h> {
        self.top(hotel, praise, count, BETTER_BOOST, |finding, interest| {
            let boost = if finding.verdict == Verdict::Better { BETTER_BOOST } else { 1.0 };
            finding.is_strength().then_some(boost * interest)
        })
    }

    /// The `count` most severe.
    pub(super) fn faults<'h>(
        &self,
        hotel: &'h Hotel,
        complaints: &[ReasonCandidate],
        count: usize,
        is_fault: impl Fn(&Finding) -> bool,
    ) -> TopOpinions<'h> {
        self.top(hotel, complaints, count, WORSE_BOOST, |finding, interest| {
            is_fault(finding).then_some(match finding.verdict {
                _ if finding.grave => 1.0,
                Verdict::Worse => WORSE_BOOST * interest,
                _ => interest,
            })
        })
    }

    /// `boost` rules a candidate out, or multiplies its weight by at most `max_boost` times the guest's interest in it.
    /// So a candidate that could not win even with that much need not be judged.
    fn top<'h>(
        &self,
        hotel: &'h Hotel,
        candidates: &[ReasonCandidate],
        count: usize,
        max_boost: f64,
        boost: impl Fn(&Finding, f64) -> Option<f64>,
    ) -> TopOpinions<'h> {
        let (opinions, mut top) = (&*hotel.opinions_on(self.subjects).0, TopOpinions::new(count));
        for &ReasonCandidate { index, subject, weight } in candidates {
            if !top.admits(weight * (max_boost * self.max_interest)) {
                break;
            }
            let interest = self.interest(subject);
            if top.admits(weight * (max_boost * interest))
                && let Some(boost) = boost(&self.finding(hotel, opinions[index as usize]), interest)
            {
                top.offer(weight * boost, &opinions[index as usize]);
            }
        }
        top
    }

    /// Inlined, so that no `Finding` is built in memory for a candidate that is only scored.
    #[inline(always)]
    pub(super) fn finding(&self, hotel: &Hotel, opinion: Opinion) -> Finding {
        let subject = opinion.subject;
        // Being central in one city says nothing of another.
        let incomparable = |query: &Hotel| Some(subject) == self.location && !query.shares_destination(hotel);
        let (baseline, against) = match self.visitor.hotel.filter(|query| !incomparable(query)) {
            Some(query) => (query.opinion(self.subjects, subject), Against::Hotel),
            None => (self.average().get(subject).copied(), Against::Average),
        };
        if self.grave.contains(&subject) {
            Finding::grave(opinion, baseline, against)
        } else {
            Finding::ordinary(opinion, baseline, against)
        }
    }

    /// The pool's average opinions. They are empty for a pool of one, which has nothing to be compared with.
    fn average(&self) -> &Opinions {
        self.average.get_or_init(|| {
            let [first, _, ..] = self.pool else { return Cow::default() };
            let city = self.catalog.city_of(first).hotels().map(ptr::from_ref);
            let whole_city = first.has_city() && city.eq(self.pool.iter().map(|&it| ptr::from_ref(it)));
            let hotels = self.pool.iter();
            match self.visitor.hotel.and(self.location) {
                _ if whole_city && self.subjects == Subjects::Topics => {
                    Cow::Borrowed(self.catalog.average_around(first))
                }
                // With a query hotel, only location is ever compared with the average.
                Some(location) => Cow::Owned(Opinions::average(hotels.map(|it| it.opinion(self.subjects, location)))),
                None => Cow::Owned(Opinions::average(hotels.map(|it| it.opinions_on(self.subjects).iter().copied()))),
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
    // One is added to the divisor, so that a single review does not show full interest.
    let interest = |said: i32| 1.0 + GUEST_INTEREST * (f64::from(said) / f64::from(reviews + 1)).min(1.0);
    let interest_in = |(subject, said)| (subject, interest(total(said)));
    match subjects {
        Subjects::Features => guest.profile.features.iter().map(interest_in).collect(),
        Subjects::Topics => guest.profile.topic_totals().map(interest_in).collect(),
    }
}
