//! RUS's section 3.5: for each label, the sentences with the best Equation 4 score, whatever their sentiment.

use betterstay_mining::Polarity;
use itertools::Itertools;

use super::{Explanation, QuoteIndex, Quoter, Reason, reason::Quotes, summary::summary_of_labels};
use crate::{
    catalog::Hotel,
    prefetch::{one_ahead, prefetch_for_search},
    profile::{Word, labels::Label},
    ranking::{
        rounded,
        rus::{Rus, closest_nouns, is_mentioned},
    },
};

pub fn explain_by_labels<'q>(rus: &Rus<'_>, page: Vec<(&Hotel, Quoter<'q>)>, reasons: usize) -> Vec<Explanation<'q>> {
    let page = page.into_iter().inspect(|(hotel, quoter)| {
        prefetch_for_search(hotel.profile.nouns.entries());
        quoter.index.inspect(|index| index.prefetch_keys());
    });
    one_ahead(page).map(|(hotel, quoter)| explain(hotel, rus.labels_for(hotel), reasons, quoter)).collect()
}

fn explain<'a>(hotel: &Hotel, labels: &[Label], count: usize, mut quoter: Quoter<'a>) -> Explanation<'a> {
    let labels = labels.iter().take(count);
    let (mentioned, missing): (Vec<&Label>, _) = labels.partition(|label| is_mentioned(label, hotel));
    let labels = mentioned.iter().chain(&missing).copied();
    let reason = |label: &Label| Reason { topic: label.text(), assessment: None, quotes: Quotes::new() };
    let mut reasons = labels.clone().map(reason).collect_vec();
    if let Some(index) = quoter.index {
        let mut closest = labels.map(|label| closest_nouns(label, hotel)).collect_vec();
        // No sentence is used twice, so all labels take their own nouns' sentences before any takes a related noun's.
        for groups in [1, usize::MAX] {
            for (Reason { quotes, .. }, closest) in reasons.iter_mut().zip(&mut closest) {
                add_sentences(quotes, closest.take(groups), index, &mut quoter);
            }
        }
    }
    Explanation { summary: summary_of_labels(hotel, &mentioned, &missing), reasons }
}

/// A sentence's score is that of its closest noun. The nouns come closest first, so that is the first score it gets.
fn add_sentences<'a>(
    quotes: &mut Quotes<'a>,
    mut closest: impl Iterator<Item = (f64, Vec<Word>)>,
    index: &'a QuoteIndex,
    quoter: &mut Quoter<'a>,
) {
    while quotes.len() < quoter.per_reason
        && let Some((relevance, nouns)) = closest.next()
    {
        let before = quotes.len();
        let sentences = nouns.iter().flat_map(|&noun| index.on(noun, Polarity::Neutral));
        quoter.fill(quotes, quoter.per_reason, sentences.sorted_unstable_by(|a, b| a.compare(b)));
        quotes[before..].iter_mut().for_each(|quote| quote.relevance = Some(rounded(relevance, 4)));
    }
}
