//! The findings for a hotel's own page: its pros and cons, and every topic beside another hotel's.

use itertools::Itertools;

use super::{Explainer, finding::Finding, reason::Verdict, top::TopOpinions};
use crate::{
    catalog::{Hotel, Opinion, Subjects, Tone},
    limits,
    profile::Word,
};

/// A topic that is mostly praised is still a con from this share of complaints, if it is worse than its city's.
const NOTABLE_COMPLAINTS: f64 = 0.2;

impl Explainer<'_> {
    /// Up to `count` of each, by what the hotel's own guests say.
    pub fn pros_and_cons(&self, hotel: &Hotel, count: usize) -> [Vec<Finding>; 2] {
        let is_con = |finding: &Finding| {
            let lagging = finding.verdict == Verdict::Worse && finding.opinion.complaints >= NOTABLE_COMPLAINTS;
            finding.has_real_complaints() && (finding.opinion.tone() != Tone::Praised || lagging)
        };
        let all = self.catalog.reason_candidates(hotel, Subjects::Topics);
        let best = [self.strengths(hotel, &all.praise, count), self.faults(hotel, &all.complaints, count, is_con)];
        best.map(|best| best.iter().map(|&opinion| self.finding(hotel, opinion)).collect())
    }

    /// A finding for each of the domain's topics, the most talked of first. A grave topic appears only when it is
    /// reported, and a domain without topics gives the features that are most talked of.
    pub fn side_by_side(&self, hotel: &Hotel) -> Vec<Finding> {
        let topics = self.catalog.domain.topics();
        let listed = topics.iter().filter(|topic| !topic.grave).map(|topic| Word::new(&topic.key));
        let spoken_of = [hotel].into_iter().chain(self.visitor.hotel).flat_map(|hotel| hotel.opinions().iter());
        let opinion = |topic| hotel.opinions().get(topic).copied().unwrap_or_else(|| Opinion::none(topic));
        let all = listed.chain(spoken_of.map(|opinion| opinion.subject)).unique();
        let (all, mut shown) = (all.map(opinion).collect_vec(), TopOpinions::new(topics.len().max(limits::REASONS)));
        for opinion in &all {
            let finding = self.finding(hotel, *opinion);
            if !finding.grave || finding.has_real_complaints() {
                let share = opinion.share + finding.baseline.map_or(0.0, |baseline| baseline.share);
                shown.offer(share * self.interest(opinion.subject), opinion);
            }
        }
        shown.iter().map(|&opinion| self.finding(hotel, opinion)).collect()
    }
}
