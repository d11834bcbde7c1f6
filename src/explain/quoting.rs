//! Picking the sentences for one hotel's reasons, with none used twice.

use super::{Entry, Finding, Quote, QuoteBook, Reason, Verdict, finding::Tone};
use crate::mining::Polarity::{self, Negative, Positive};

pub struct Quoter<'a> {
    /// None when quotes are not wanted, or could not be read.
    book: Option<&'a QuoteBook>,
    per_reason: usize,
    used: Vec<&'a str>,
}

impl<'a> Quoter<'a> {
    pub fn new(book: Option<&'a QuoteBook>, per_reason: usize) -> Self {
        Self { book, per_reason, used: Vec::with_capacity(8) }
    }

    /// Each is quoted for the side that it stands for. Where that is not the whole story, the other side has the last word.
    pub fn reasons(&mut self, findings: &[Finding]) -> Vec<Reason> {
        let sides = |finding: &Finding| match (finding.verdict, finding.tone()) {
            (Verdict::Worse, _) => [Negative, Negative],
            (_, Tone::Praised) => [Positive, Positive],
            (Verdict::Better, Tone::Divided) => [Positive, Negative],
            (Verdict::Better, _) | (_, Tone::Divided) => [Negative, Positive],
            (_, Tone::Faulted) => [Negative, Negative],
        };
        findings.iter().map(|finding| self.reason(finding, sides(finding))).collect()
    }

    /// Reasons that quote only those who complained.
    pub fn complaints(&mut self, findings: &[Finding]) -> Vec<Reason> {
        findings.iter().map(|finding| self.reason(finding, [Negative, Negative])).collect()
    }

    fn reason(&mut self, finding: &Finding, [side, last_word]: [Polarity; 2]) -> Reason {
        let (subject, mut quotes) = (finding.opinion.subject, Vec::with_capacity(self.per_reason));
        if let Some(book) = self.book {
            if side != last_word && self.per_reason > 1 {
                self.fill(&mut quotes, self.per_reason - 1, book.on(subject, side));
                let one_more = quotes.len() + 1;
                self.fill(&mut quotes, one_more, book.on(subject, last_word));
            }
            self.fill(&mut quotes, self.per_reason, book.on(subject, side));
        }
        Reason { topic: subject.as_str(), assessment: Some(finding.assessment()), quotes }
    }

    /// Adds the first unused of `entries` until there are `count` quotes.
    pub fn fill(&mut self, quotes: &mut Vec<Quote>, count: usize, entries: impl IntoIterator<Item = Entry<'a>>) {
        let mut entries = entries.into_iter();
        while quotes.len() < count
            && let Some(entry) = entries.find(|entry| !self.used.contains(&entry.text))
        {
            self.used.push(entry.text);
            quotes.push(entry.quote());
        }
    }
}
