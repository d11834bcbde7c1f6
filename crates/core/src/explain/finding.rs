//! One topic of one hotel set against a baseline: the verdict, and whether it is a strength or a drawback.

use super::reason::{Assessment, Verdict};
use crate::{
    catalog::{Opinion, Tone},
    ranking::rounded,
};

/// No verdict rests on fewer guests than this, on either side.
const MIN_GUESTS: i32 = 3;
/// Showing that two hotels are alike takes more guests than showing a stark difference.
const MIN_GUESTS_FOR_SAME: i32 = 8;
/// The evidence that a verdict needs, in standard errors.
const EVIDENCE: f32 = 1.96;
/// The most evidence that overall ratings can add or take away. It is too little for a verdict, so the text decides.
const MAX_RATING_EVIDENCE: f32 = 1.2;
/// The traveller sees the unsmoothed sentiments, so those must also differ by this much, in the verdict's direction.
const MIN_GAP: f64 = 0.03;
/// A wider gap without enough evidence is `Unknown`, not `Same`.
const MAX_GAP_FOR_SAME: f64 = 0.25;
/// Pairs of a number of guests and their share of the hotel's guests. A complaint that reaches any pair is real.
const REAL_COMPLAINT: [(i32, f64); 3] = [(1, 0.15), (2, 0.04), (3, 0.02)];
const REAL_GRAVE_COMPLAINT: [(i32, f64); 3] = [(1, 0.1), (2, 0.015), (3, 0.003)];

/// What a verdict is measured against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Against {
    Hotel,
    Average,
}

#[derive(Clone, Copy, Debug)]
pub struct Finding {
    pub opinion: Opinion,
    pub baseline: Option<Opinion>,
    pub against: Against,
    pub verdict: Verdict,
    pub grave: bool,
}

impl Finding {
    #[inline(always)]
    pub(super) fn ordinary(opinion: Opinion, baseline: Option<Opinion>, against: Against) -> Self {
        let verdict = baseline.map_or(Verdict::Unknown, |baseline| verdict(&opinion, &baseline));
        Self { opinion, baseline, against, verdict, grave: false }
    }

    /// Nobody praises the lack of bed bugs, so a grave topic is judged by how many complain, and is never `better`.
    #[inline(always)]
    pub(super) fn grave(opinion: Opinion, baseline: Option<Opinion>, against: Against) -> Self {
        let worse = |baseline: Opinion| opinion.negative >= MIN_GUESTS && opinion.share >= 3.0 * baseline.share;
        let verdict = if baseline.is_some_and(worse) { Verdict::Worse } else { Verdict::Unknown };
        Self { opinion, baseline, against, verdict, grave: true }
    }

    /// Whether enough guests complain for it to be more than bad luck.
    pub(super) fn has_real_complaints(&self) -> bool {
        let complainers = self.opinion.share * self.opinion.complaints;
        let bars = if self.grave { REAL_GRAVE_COMPLAINT } else { REAL_COMPLAINT };
        bars.iter().any(|&(guests, share)| self.opinion.negative >= guests && complainers >= share)
    }

    pub(super) fn is_strength(&self) -> bool {
        self.opinion.tone() == Tone::Praised && self.verdict != Verdict::Worse
    }

    pub(super) fn is_drawback(&self) -> bool {
        (self.opinion.tone() != Tone::Praised && self.has_real_complaints())
            || (self.verdict == Verdict::Worse && !self.grave)
    }

    pub(super) fn assessment(&self) -> Assessment {
        let shown = |opinion: Opinion| opinion.observed().map(|sentiment| rounded(sentiment, 4));
        Assessment {
            verdict: self.verdict,
            sentiment: shown(self.opinion),
            baseline: self.baseline.and_then(shown),
            positive: self.opinion.positive,
            negative: self.opinion.negative,
            grave: self.grave,
        }
    }
}

#[inline(always)]
fn verdict(ours: &Opinion, theirs: &Opinion) -> Verdict {
    let guests = ours.count().min(theirs.count());
    if guests < MIN_GUESTS {
        return Verdict::Unknown;
    }
    let words = (ours.sentiment.above(theirs.sentiment) + ours.net_praise.above(theirs.net_praise)) / 2.0;
    let evidence = words + (ours.rating.above(theirs.rating) / 2.0).clamp(-MAX_RATING_EVIDENCE, MAX_RATING_EVIDENCE);
    let gap = ours.observed().zip(theirs.observed()).map_or(0.0, |(ours, theirs)| ours - theirs);
    match evidence.abs() >= EVIDENCE && gap * f64::from(evidence.signum()) >= MIN_GAP {
        true if evidence > 0.0 => Verdict::Better,
        true => Verdict::Worse,
        false if guests >= MIN_GUESTS_FOR_SAME && gap.abs() <= MAX_GAP_FOR_SAME => Verdict::Same,
        false => Verdict::Unknown,
    }
}
