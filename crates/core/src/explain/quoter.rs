//! Picking the sentences for one hotel's reasons, with none used twice.

use betterstay_mining::Polarity::{self, Negative, Positive};
use smallvec::SmallVec;

use super::{
    QuoteIndex,
    finding::Finding,
    quote_candidate::QuoteCandidate,
    reason::{Quotes, Reason, Verdict},
};
use crate::catalog::Tone;

pub struct Quoter<'a> {
    /// None when quotes are not wanted, or could not be read.
    pub(super) index: Option<&'a QuoteIndex>,
    pub(super) per_reason: usize,
    /// Byte ranges in the index's text.
    used: SmallVec<[[u32; 2]; 16]>,
}

impl<'a> Quoter<'a> {
    pub fn new(index: Option<&'a QuoteIndex>, per_reason: usize) -> Self {
        Self { index, per_reason, used: SmallVec::new() }
    }

    /// Quotes show the side that each finding stands for. Where guests disagree, the last quote shows the other side.
    pub fn reasons(&mut self, findings: &[Finding]) -> Vec<Reason<'a>> {
        let sides = |finding: &Finding| match (finding.verdict, finding.opinion.tone()) {
            (Verdict::Worse, _) => [Negative, Negative],
            (_, Tone::Praised) => [Positive, Positive],
            (Verdict::Better, Tone::Divided) => [Positive, Negative],
            (Verdict::Better, _) | (_, Tone::Divided) => [Negative, Positive],
            (_, Tone::Faulted) => [Negative, Negative],
        };
        findings.iter().map(|finding| self.reason(finding, sides(finding))).collect()
    }

    /// Reasons that quote only those who complained.
    pub fn complaints(&mut self, findings: &[Finding]) -> Vec<Reason<'a>> {
        findings.iter().map(|finding| self.reason(finding, [Negative, Negative])).collect()
    }

    fn reason(&mut self, finding: &Finding, [side, last_side]: [Polarity; 2]) -> Reason<'a> {
        let (subject, mut quotes) = (finding.opinion.subject, Quotes::new());
        if let Some(index) = self.index {
            let mut own_side = index.on(subject, side);
            if side != last_side && self.per_reason > 1 {
                self.fill(&mut quotes, self.per_reason - 1, &mut own_side);
                let one_more = quotes.len() + 1;
                self.fill(&mut quotes, one_more, index.on(subject, last_side));
            }
            self.fill(&mut quotes, self.per_reason, own_side);
        }
        Reason { topic: subject.as_str(), assessment: Some(finding.assessment()), quotes }
    }

    /// Adds the first unused of `candidates`, which come from the index, until there are `count` quotes.
    pub(super) fn fill(
        &mut self,
        quotes: &mut Quotes<'a>,
        count: usize,
        mut candidates: impl Iterator<Item = QuoteCandidate<'a>>,
    ) {
        while quotes.len() < count
            && let Some(candidate) = candidates.find(|candidate| !self.used.contains(&candidate.text.1))
        {
            self.used.push(candidate.text.1);
            quotes.push(candidate.quote());
        }
    }
}
