//! A hotel's strengths and faults: what could be said of it to anyone, and which of that matters most to one request.

use super::{Explainer, Finding, Subjects, Verdict, best::Best, finding::Tone};
use crate::{
    catalog::{Hotel, Opinion, Opinions},
    profile::Word,
};

/// Added to shares before they are compared, so that two voices do not make a hotel famous for something.
const SHARE_FLOOR: f64 = 0.04;
/// More than any other complaint can weigh, whoever asks.
const GRAVE_WEIGHT: f64 = 100.0;
/// How much more a strength or a fault matters with a verdict behind it.
const BETTER: f64 = 2.5;
const WORSE: f64 = 1.5;

struct Lead {
    subject: Word,
    /// Before the guest's interest and the verdict have added to it.
    weight: f64,
}

/// Each list has the weightiest first, so that a request need judge only the top of it.
pub struct Leads {
    praise: Box<[Lead]>,
    complaints: Box<[Lead]>,
}

impl Leads {
    fn new(opinions: &Opinions, neighbours: Option<&Opinions>, grave: &[Word]) -> Self {
        let praised = opinions.iter().filter(|opinion| Tone::of(opinion) == Tone::Praised);
        let faulted = opinions.iter().filter(|opinion| opinion.negative > 0);
        Self {
            praise: weightiest_first(praised, |opinion| appeal(opinion, neighbours)),
            complaints: weightiest_first(faulted, |opinion| severity(opinion, grave.contains(&opinion.subject))),
        }
    }
}

impl Explainer<'_> {
    pub(super) fn leads(&self, hotel: &Hotel) -> &Leads {
        self.catalog.city_of(hotel).leads(hotel, self.subjects).get_or_init(|| {
            // A city's average is of topics, and says nothing of a feature.
            let neighbours = (self.subjects == Subjects::Topics).then(|| self.catalog.average_around(hotel));
            Leads::new(self.subjects.of(hotel), neighbours, &self.grave)
        })
    }

    /// The `count` most appealing.
    pub(super) fn strengths<'h>(&self, hotel: &'h Hotel, leads: &Leads, count: usize) -> Best<'h> {
        self.best(hotel, &leads.praise, count, BETTER, |finding, interest| {
            let verdict = if finding.verdict == Verdict::Better { BETTER } else { 1.0 };
            finding.is_strength().then_some(verdict * interest)
        })
    }

    /// The `count` most severe.
    pub(super) fn faults<'h>(
        &self,
        hotel: &'h Hotel,
        leads: &Leads,
        count: usize,
        is_fault: impl Fn(&Finding) -> bool,
    ) -> Best<'h> {
        self.best(hotel, &leads.complaints, count, WORSE, |finding, interest| {
            is_fault(finding).then_some(match finding.verdict {
                _ if finding.grave => 1.0,
                Verdict::Worse => WORSE * interest,
                _ => interest,
            })
        })
    }

    /// `boost` rules a lead out or multiplies its weight, by at most `most` times the guest's interest in it. A lead
    /// that could not win even so is never judged.
    fn best<'h>(
        &self,
        hotel: &'h Hotel,
        leads: &[Lead],
        count: usize,
        most: f64,
        boost: impl Fn(&Finding, f64) -> Option<f64>,
    ) -> Best<'h> {
        let (opinions, mut best) = (self.subjects.of(hotel), Best::new(count));
        for lead in leads {
            if !best.admits(lead.weight * (most * self.keenest)) {
                break;
            }
            let interest = self.interest(lead.subject);
            if best.admits(lead.weight * (most * interest))
                && let Some(opinion) = opinions.get(lead.subject)
                && let Some(boost) = boost(&self.finding(hotel, *opinion), interest)
            {
                best.offer(lead.weight * boost, opinion);
            }
        }
        best
    }
}

fn weightiest_first<'a>(opinions: impl Iterator<Item = &'a Opinion>, weigh: impl Fn(&Opinion) -> f64) -> Box<[Lead]> {
    let mut leads: Box<[_]> = opinions.map(|it| Lead { subject: it.subject, weight: weigh(it) }).collect();
    leads.sort_unstable_by(|a, b| b.weight.total_cmp(&a.weight));
    leads
}

/// How good a reason to book it is: often praised, and more often than next door.
fn appeal(opinion: &Opinion, neighbours: Option<&Opinions>) -> f64 {
    let praise = |opinion: &Opinion| opinion.share * (1.0 - opinion.complaints);
    let usual = neighbours.map(|neighbours| neighbours.get(opinion.subject).map_or(0.0, praise));
    let fame = usual.map_or(1.0, |usual| (praise(opinion) + SHARE_FLOOR) / (usual + SHARE_FLOOR));
    let voices = f64::from(opinion.voices());
    fame * praise(opinion).sqrt() * voices / (voices + 3.0)
}

/// How bad a drawback is.
fn severity(opinion: &Opinion, grave: bool) -> f64 {
    if grave { GRAVE_WEIGHT + opinion.share } else { (opinion.share * opinion.complaints).sqrt() * opinion.complaints }
}
