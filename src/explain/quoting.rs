//! Picking the sentences for one hotel's reasons, with none used twice.

use super::{Entry, Finding, Quote, QuoteBook, Reason, Verdict, finding::Tone};
use crate::mining::Polarity::{Negative, Positive};

pub struct Quoter<'a> {
    /// None when quotes are not wanted, or could not be read.
    book: Option<&'a QuoteBook>,
    per_reason: usize,
    used: Vec<&'a str>,
}

impl<'a> Quoter<'a> {
    pub fn new(book: Option<&'a QuoteBook>, per_reason: usize) -> Self {
        Self { book, per_reason, used: Vec::new() }
    }

    pub fn reasons(&mut self, findings: &[Finding]) -> Vec<Reason> {
        let reason = |finding: &Finding| Reason {
            topic: finding.opinion.subject.as_str(),
            assessment: Some(finding.assessment()),
            quotes: self.quotes(finding),
        };
        findings.iter().map(reason).collect()
    }

    /// The side that the reason stands for. Where guests are divided, the other side gets the last word.
    fn quotes(&mut self, finding: &Finding) -> Vec<Quote> {
        let Some(book) = self.book else { return Vec::new() };
        let subject = finding.opinion.subject;
        let complaint = finding.verdict == Verdict::Worse || finding.tone() != Tone::Praised;
        let (side, other_side) = if complaint { (Negative, Positive) } else { (Positive, Negative) };
        let divided = finding.tone() == Tone::Divided || finding.verdict == Verdict::Better && complaint;
        let mut quotes = Vec::with_capacity(self.per_reason);
        if divided && self.per_reason > 1 {
            self.fill(&mut quotes, self.per_reason - 1, book.on(subject, side));
            let one_more = quotes.len() + 1;
            self.fill(&mut quotes, one_more, book.on(subject, other_side));
        }
        self.fill(&mut quotes, self.per_reason, book.on(subject, side));
        quotes
    }

    /// Adds the first unused of `entries` until there are `count` quotes.
    pub fn fill(&mut self, quotes: &mut Vec<Quote>, count: usize, entries: impl IntoIterator<Item = &'a Entry>) {
        for entry in entries {
            if quotes.len() >= count {
                break;
            }
            if !self.used.contains(&entry.text()) {
                self.used.push(entry.text());
                quotes.push(entry.quote());
            }
        }
    }
}
