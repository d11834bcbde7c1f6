//! The findings for a hotel's own page: its pros and cons, and every topic beside another hotel's.

use itertools::Itertools;

use super::{Explainer, Finding, Subjects, Verdict, explainer::best_first, finding::Tone};
use crate::{
    catalog::{Hotel, Opinion},
    limits,
    profile::Word,
};

/// A topic that is mostly praised is still a con from this share of complaints, if it is worse than its city's.
const NOTABLE_COMPLAINTS: f64 = 0.2;

impl Explainer<'_> {
    /// Up to `count` of each, by what the hotel's own guests say.
    pub fn pros_and_cons(&self, hotel: &Hotel, count: usize) -> [Vec<Finding>; 2] {
        let findings = self.findings(hotel);
        let is_con = |finding: &&Finding| {
            let lagging = finding.verdict == Verdict::Worse && finding.opinion.complaints() >= NOTABLE_COMPLAINTS;
            finding.has_real_complaints() && (finding.tone() != Tone::Praised || lagging)
        };
        let pros = findings.iter().filter(|finding| finding.is_strength());
        let neighbours = self.catalog.neighbours_of(hotel).average();
        let pros = best_first(pros, |finding| self.appeal(finding, neighbours));
        let cons = best_first(findings.iter().filter(is_con), |finding| self.severity(finding));
        [pros, cons].map(|findings| findings.into_iter().take(count).copied().collect())
    }

    /// A finding for each of the domain's topics, the most talked of first. A grave topic appears only when it is
    /// reported, and a domain without topics gives the features that are most talked of.
    pub fn side_by_side(&self, hotel: &Hotel) -> Vec<Finding> {
        let topics = self.catalog.domain.topics();
        let listed = topics.iter().filter(|topic| !topic.grave).map(|topic| Word::new(&topic.key));
        let spoken_of = [hotel].into_iter().chain(self.query).flat_map(|hotel| Subjects::Topics.of(hotel).iter());
        let opinion = |topic| hotel.opinions().get(topic).copied().unwrap_or_else(|| Opinion::none(topic));
        let all = listed.chain(spoken_of.map(|opinion| opinion.subject)).unique();
        let all = all.map(|topic| self.finding(hotel, opinion(topic))).collect_vec();
        let shown = all.iter().filter(|finding| !finding.grave || finding.has_real_complaints());
        let shown = best_first(shown, |finding| {
            let share = finding.opinion.share + finding.baseline.map_or(0.0, |baseline| baseline.share);
            share * self.interest(finding.opinion.subject)
        });
        shown.into_iter().take(topics.len().max(limits::REASONS)).copied().collect()
    }
}
