//! What could be said of a hotel to any visitor, most important first.
//!
//! Sorting these once lets a request stop after the few that could win, which makes `/recommend` a tenth faster.

use super::{Opinion, Opinions, Tone};
use crate::profile::Word;

/// Added to shares before they are compared, so that two reviews do not make a hotel famous for something.
const SHARE_FLOOR: f64 = 0.04;
/// More than any other complaint can weigh, for any visitor.
const GRAVE_WEIGHT: f64 = 100.0;

pub struct ReasonCandidate {
    /// Into the hotel's [`Opinions`].
    pub index: u32,
    pub subject: Word,
    /// Before the guest's interest and the verdict are taken into account.
    pub weight: f64,
}

pub struct ReasonCandidates {
    pub praise: Box<[ReasonCandidate]>,
    pub complaints: Box<[ReasonCandidate]>,
}

impl ReasonCandidates {
    pub(super) fn new(opinions: &Opinions, neighbours: Option<&Opinions>, is_grave: impl Fn(&Opinion) -> bool) -> Self {
        Self {
            praise: by_weight(opinions, |it| (it.tone() == Tone::Praised).then(|| appeal(it, neighbours))),
            complaints: by_weight(opinions, |it| (it.negative > 0).then(|| severity(it, is_grave(it)))),
        }
    }
}

fn by_weight(opinions: &Opinions, weigh: impl Fn(&Opinion) -> Option<f64>) -> Box<[ReasonCandidate]> {
    let candidate = |(it, index)| weigh(it).map(|weight| ReasonCandidate { index, subject: it.subject, weight });
    let mut candidates: Box<[_]> = opinions.iter().zip(0..).filter_map(candidate).collect();
    candidates.sort_unstable_by(|a, b| b.weight.total_cmp(&a.weight));
    candidates
}

/// How good a reason to book the hotel it is: often praised, and more often than at the hotel's neighbours.
fn appeal(opinion: &Opinion, neighbours: Option<&Opinions>) -> f64 {
    let praise = |opinion: &Opinion| opinion.share * (1.0 - opinion.complaints);
    let usual = neighbours.map(|neighbours| neighbours.get(opinion.subject).map_or(0.0, praise));
    let fame = usual.map_or(1.0, |usual| (praise(opinion) + SHARE_FLOOR) / (usual + SHARE_FLOOR));
    let count = f64::from(opinion.count());
    fame * praise(opinion).sqrt() * count / (count + 3.0)
}

/// How bad a drawback is.
fn severity(opinion: &Opinion, grave: bool) -> f64 {
    if grave { GRAVE_WEIGHT + opinion.share } else { (opinion.share * opinion.complaints).sqrt() * opinion.complaints }
}
