//! Choosing a hotel's reasons: what the visitor asked about, what sets it apart, and its worst drawback.

use std::{borrow::Cow, cell::OnceCell, ptr};

use super::{Finding, Shelf, Verdict, finding::Against};
use crate::{
    catalog::{Catalog, Hotel, Opinion, Opinions},
    profile::{Guest, Word},
};

/// How much more a subject matters to a guest who always writes of it.
const GUEST_INTEREST: f64 = 2.0;
/// Added to shares before they are compared, so that two voices do not make a hotel famous for something.
const SHARE_FLOOR: f64 = 0.04;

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

    fn opinion(self, hotel: &Hotel, subject: Word) -> Option<Opinion> {
        match self {
            Self::Topics => hotel.opinions().get(subject).copied(),
            Self::Features => Opinion::of_feature(hotel, subject),
        }
    }
}

pub struct Explainer<'a> {
    pub(super) catalog: &'a Catalog,
    subjects: Subjects,
    pub(super) query: Option<&'a Hotel>,
    pool: &'a [&'a Hotel],
    /// The share of the guest's reviews that speak of each subject, sorted by subject.
    interests: Vec<(Word, f64)>,
    grave: Vec<Word>,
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
        Self {
            catalog,
            subjects,
            query,
            pool,
            interests: guest.map(|guest| interests(guest, subjects)).unwrap_or_default(),
            grave: grave.filter_map(|topic| Word::known(&topic.key)).collect(),
            location: Word::known("location"),
            average: OnceCell::new(),
        }
    }

    /// Up to `count` findings: the `stated` topics, then strengths, and last the worst drawback if there is one.
    pub fn choose(&self, hotel: &Hotel, stated: &[Word], count: usize) -> Vec<Finding> {
        let findings = self.findings(hotel);
        let drawbacks = best_first(findings.iter().filter(|it| it.is_drawback()), |it| self.severity(it));
        let strengths = findings.iter().filter(|it| it.is_strength());
        let neighbours = self.catalog.neighbours_of(hotel).average();
        let strengths = best_first(strengths, |finding| self.appeal(finding, neighbours));

        let asked = stated.iter().filter_map(|&topic| findings.iter().find(|it| it.opinion.subject == topic));
        let worst = drawbacks.first().copied();
        let all = asked.chain(strengths).chain(drawbacks);
        let mut chosen: Vec<Finding> = Vec::with_capacity(count);
        for finding in all {
            if chosen.len() < count && !chosen.iter().any(|it| it.opinion.subject == finding.opinion.subject) {
                chosen.push(*finding);
            }
        }
        let missing = worst.filter(|worst| !chosen.iter().any(|it| it.opinion.subject == worst.opinion.subject));
        // A single reason says why the hotel is offered, unless the drawback is grave.
        if let (Some(worst), Some(last)) = (missing.filter(|worst| count > 1 || worst.grave), chosen.last_mut()) {
            *last = *worst;
        }
        chosen
    }

    pub(super) fn findings(&self, hotel: &Hotel) -> Vec<Finding> {
        self.subjects.of(hotel).iter().map(|&opinion| self.finding(hotel, opinion)).collect()
    }

    pub(super) fn finding(&self, hotel: &Hotel, opinion: Opinion) -> Finding {
        let subject = opinion.subject;
        // Being central in one city says nothing of another.
        let incomparable = |query: &Hotel| Some(subject) == self.location && query.city_key != hotel.city_key;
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
            let city = self.catalog.neighbours_of(first);
            let whole_city = city.hotels().map(ptr::from_ref).eq(self.pool.iter().map(|&it| ptr::from_ref(it)));
            let opinions = self.pool.iter().map(|hotel| self.subjects.of(hotel));
            match self.query.and(self.location) {
                _ if whole_city && self.subjects == Subjects::Topics => Cow::Borrowed(city.average()),
                // With a hotel to compare with, nothing else is asked of the average.
                Some(location) => Cow::Owned(Opinions::average(opinions.map(|opinions| opinions.get(location)))),
                None => Cow::Owned(Opinions::average(opinions.map(Opinions::iter))),
            }
        })
    }

    pub(super) fn interest(&self, subject: Word) -> f64 {
        let at = self.interests.binary_search_by_key(&subject, |interest| interest.0);
        1.0 + at.map_or(0.0, |at| GUEST_INTEREST * self.interests[at].1)
    }

    /// How good a reason to book it is: often praised, more often than next door, and better than the baseline.
    pub(super) fn appeal(&self, finding: &Finding, neighbours: &Opinions) -> f64 {
        let praise = |opinion: &Opinion| opinion.share * (1.0 - opinion.complaints());
        let (opinion, voices) = (&finding.opinion, f64::from(finding.opinion.voices()));
        let usual = neighbours.get(opinion.subject).map_or(0.0, praise);
        let fame = (praise(opinion) + SHARE_FLOOR) / (usual + SHARE_FLOOR);
        let verdict = if finding.verdict == Verdict::Better { 2.5 } else { 1.0 };
        self.interest(opinion.subject) * verdict * fame * praise(opinion).sqrt() * voices / (voices + 3.0)
    }

    /// How bad a drawback is. Anything grave comes before anything else.
    pub(super) fn severity(&self, finding: &Finding) -> f64 {
        let opinion = &finding.opinion;
        let verdict = if finding.verdict == Verdict::Worse { 1.5 } else { 1.0 };
        let weight = (opinion.share * opinion.complaints()).sqrt() * opinion.complaints();
        if finding.grave { 100.0 + opinion.share } else { self.interest(opinion.subject) * verdict * weight }
    }
}

/// Highest first, and equals by name, so that replicas agree.
pub(super) fn best_first<'a>(
    findings: impl Iterator<Item = &'a Finding>,
    by: impl Fn(&Finding) -> f64,
) -> Vec<&'a Finding> {
    let name = |finding: &Finding| finding.opinion.subject.as_str();
    let mut scored = Vec::with_capacity(findings.size_hint().1.unwrap_or(0));
    scored.extend(findings.map(|finding| (by(finding), finding)));
    scored.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then_with(|| name(a.1).cmp(name(b.1))));
    scored.into_iter().map(|(_, finding)| finding).collect()
}

fn interests(guest: &Guest, subjects: Subjects) -> Vec<(Word, f64)> {
    let reviews = if subjects == Subjects::Topics { guest.profile.all_ratings().mined() } else { guest.profile.mined };
    // One review is a hint, not a habit.
    let share = |said: i32| (f64::from(said) / f64::from(reviews + 1)).min(1.0);
    let total = |counts: [i32; 3]| counts.iter().sum::<i32>();
    match subjects {
        Subjects::Features => guest.profile.features.iter().map(|(word, said)| (word, share(total(said)))).collect(),
        Subjects::Topics => {
            let topics = guest.profile.by_topic();
            topics.map(|(topic, quarters)| (topic, share(quarters.map(|(_, said)| total(said)).sum()))).collect()
        }
    }
}
