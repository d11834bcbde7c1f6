//! One topic of one hotel set against a baseline: the verdict, and whether it is a strength or a drawback.

use serde::Serialize;
use utoipa::ToSchema;

use super::{Assessment, rounded};
use crate::catalog::Opinion;

/// No verdict rests on fewer voices than this, on either side.
const LEAST_VOICES: i32 = 3;
/// To find no difference takes more evidence than to find a stark one.
const LEAST_VOICES_FOR_SAME: i32 = 8;
/// The evidence that a verdict needs, in standard errors.
const EVIDENCE: f32 = 1.96;
/// The most of it that overall ratings can give or take away. It is less than a verdict needs, so words decide.
const FROM_RATINGS: f32 = 1.2;
/// The least gap between the plain sentiments. They are what the traveller sees, so they must point the same way.
const LEAST_GAP: f64 = 0.03;
/// A wider gap that falls short of a verdict is unproven, which is not the same as absent.
const WIDEST_SAME: f64 = 0.25;
/// From these shares of complaints, opinion is divided, and then against.
const DIVIDED: f64 = 1.0 / 3.0;
const FAULTED: f64 = 0.6;
/// A complaint is real when at least so many guests make it, and they are at least this share of the hotel's guests.
const REAL_COMPLAINT: [(i32, f64); 3] = [(1, 0.15), (2, 0.04), (3, 0.02)];
const REAL_GRAVE_COMPLAINT: [(i32, f64); 3] = [(1, 0.1), (2, 0.015), (3, 0.003)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Better,
    Worse,
    Same,
    /// Too little evidence to tell.
    Unknown,
}

/// What a verdict is measured against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Against {
    Hotel,
    Average,
}

/// How a topic is spoken of in itself, whatever the baseline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tone {
    Praised,
    Divided,
    Faulted,
}

impl Tone {
    pub fn of(opinion: &Opinion) -> Self {
        match opinion.complaints {
            complaints if complaints >= FAULTED => Self::Faulted,
            complaints if complaints >= DIVIDED => Self::Divided,
            _ => Self::Praised,
        }
    }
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
        let worse = |baseline: Opinion| opinion.negative >= LEAST_VOICES && opinion.share >= 3.0 * baseline.share;
        let verdict = if baseline.is_some_and(worse) { Verdict::Worse } else { Verdict::Unknown };
        Self { opinion, baseline, against, verdict, grave: true }
    }

    pub(super) fn tone(&self) -> Tone {
        Tone::of(&self.opinion)
    }

    /// Whether enough guests complain for it to be more than bad luck.
    pub(super) fn has_real_complaints(&self) -> bool {
        let complainers = self.opinion.share * self.opinion.complaints;
        let bars = if self.grave { REAL_GRAVE_COMPLAINT } else { REAL_COMPLAINT };
        bars.iter().any(|&(guests, share)| self.opinion.negative >= guests && complainers >= share)
    }

    pub(super) fn is_strength(&self) -> bool {
        self.tone() == Tone::Praised && self.verdict != Verdict::Worse
    }

    pub(super) fn is_drawback(&self) -> bool {
        (self.tone() != Tone::Praised && self.has_real_complaints()) || (self.verdict == Verdict::Worse && !self.grave)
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
    let voices = ours.voices().min(theirs.voices());
    if voices < LEAST_VOICES {
        return Verdict::Unknown;
    }
    let words = (ours.sentiment.above(theirs.sentiment) + ours.net_praise.above(theirs.net_praise)) / 2.0;
    let evidence = words + (ours.rating.above(theirs.rating) / 2.0).clamp(-FROM_RATINGS, FROM_RATINGS);
    let gap = ours.observed().zip(theirs.observed()).map_or(0.0, |(ours, theirs)| ours - theirs);
    match evidence.abs() >= EVIDENCE && gap * f64::from(evidence.signum()) >= LEAST_GAP {
        true if evidence > 0.0 => Verdict::Better,
        true => Verdict::Worse,
        false if voices >= LEAST_VOICES_FOR_SAME && gap.abs() <= WIDEST_SAME => Verdict::Same,
        false => Verdict::Unknown,
    }
}
