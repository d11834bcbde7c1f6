//! Picking the sentences for one hotel's reasons, with none used twice.

use smallvec::SmallVec;

use super::{Entry, Finding, QuoteBook, Quotes, Reason, Verdict, finding::Tone};
use crate::mining::Polarity::{self, Negative, Positive};

pub struct Quoter<'a> {
    /// None when quotes are not wanted, or could not be read.
    book: Option<&'a QuoteBook>,
    per_reason: usize,
    /// Places in the book's text.
    used: SmallVec<[[u32; 2]; 16]>,
}

impl<'a> Quoter<'a> {
    pub fn new(book: Option<&'a QuoteBook>, per_reason: usize) -> Self {
        Self { book, per_reason, used: SmallVec::new() }
    }

    /// Each is quoted for the side that it stands for. Where that is not the whole story, the other side has the last word.
    pub fn reasons(&mut self, findings: &[Finding]) -> Vec<Reason<'a>> {
        self.quote_all(findings, |finding| match (finding.verdict, finding.tone()) {
            (Verdict::Worse, _) => [Negative, Negative],
            (_, Tone::Praised) => [Positive, Positive],
            (Verdict::Better, Tone::Divided) => [Positive, Negative],
            (Verdict::Better, _) | (_, Tone::Divided) => [Negative, Positive],
            (_, Tone::Faulted) => [Negative, Negative],
        })
    }

    /// Reasons that quote only those who complained.
    pub fn complaints(&mut self, findings: &[Finding]) -> Vec<Reason<'a>> {
        self.quote_all(findings, |_| [Negative, Negative])
    }

    fn quote_all(&mut self, findings: &[Finding], sides: impl Fn(&Finding) -> [Polarity; 2]) -> Vec<Reason<'a>> {
        if let Some(book) = self.book {
            findings.iter().for_each(|finding| book.prefetch_on(finding.opinion.subject, sides(finding)[0]));
        }
        findings.iter().map(|finding| self.reason(finding, sides(finding))).collect()
    }

    fn reason(&mut self, finding: &Finding, [side, last_word]: [Polarity; 2]) -> Reason<'a> {
        let (subject, mut quotes) = (finding.opinion.subject, Quotes::new());
        if let Some(book) = self.book {
            let mut own_side = book.on(subject, side);
            if side != last_word && self.per_reason > 1 {
                self.fill(&mut quotes, self.per_reason - 1, &mut own_side);
                let one_more = quotes.len() + 1;
                self.fill(&mut quotes, one_more, book.on(subject, last_word));
            }
            self.fill(&mut quotes, self.per_reason, own_side);
        }
        Reason { topic: subject.as_str(), assessment: Some(finding.assessment()), quotes }
    }

    /// Adds the first unused of `entries`, which are the book's, until there are `count` quotes.
    pub fn fill(&mut self, quotes: &mut Quotes<'a>, count: usize, mut entries: impl Iterator<Item = Entry<'a>>) {
        while quotes.len() < count
            && let Some(entry) = entries.find(|entry| !self.used.contains(&entry.text.bytes))
        {
            self.used.push(entry.text.bytes);
            quotes.push(entry.quote());
        }
    }
}
