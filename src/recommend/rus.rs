//! RUS's section 3.5: for each label, the sentences with the best Equation 4 score, whatever their sentiment.

use itertools::Itertools;

use super::Request;
use crate::{
    catalog::Hotel,
    explain::{QuoteBook, Quoter, Quotes, Reason, list, rounded},
    mining::Polarity,
    profile::Word,
    ranking::rus::{Label, Rus},
};

pub(super) fn explain<'a>(
    rus: &Rus<'_>,
    hotel: &Hotel,
    book: Option<&'a QuoteBook>,
    request: &Request,
) -> (String, Vec<Reason<'a>>) {
    let labels = rus.labels_for(hotel).iter().take(request.reasons);
    let (mentioned, missing): (Vec<&Label>, _) = labels.partition(|label| label.is_mentioned_of(hotel));
    let labels = mentioned.iter().chain(&missing).copied();
    let reason = |label: &Label| Reason { topic: label.text(), assessment: None, quotes: Quotes::new() };
    let mut reasons = labels.clone().map(reason).collect_vec();
    if let Some(book) = book {
        let mut quoter = Quoter::new(Some(book), request.quotes);
        let mut closest = labels.map(|label| label.closest_nouns(hotel)).collect_vec();
        // No sentence is used twice, so every label takes its own before any falls back on related nouns.
        for groups in [1, usize::MAX] {
            for (Reason { quotes, .. }, closest) in reasons.iter_mut().zip(&mut closest) {
                add_sentences(quotes, request.quotes, closest.take(groups), book, &mut quoter);
            }
        }
    }
    (summary(hotel, &mentioned, &missing), reasons)
}

/// A sentence scores as its closest noun, so it is first met among the nouns with that score.
fn add_sentences<'a>(
    quotes: &mut Quotes<'a>,
    count: usize,
    mut closest: impl Iterator<Item = (f64, Vec<Word>)>,
    book: &'a QuoteBook,
    quoter: &mut Quoter<'a>,
) {
    while quotes.len() < count
        && let Some((relevance, nouns)) = closest.next()
    {
        let before = quotes.len();
        let sentences = nouns.iter().flat_map(|&noun| book.on(noun, Polarity::Neutral));
        quoter.fill(quotes, count, sentences.sorted_unstable_by(|a, b| a.compare(b)));
        quotes[before..].iter_mut().for_each(|quote| quote.relevance = Some(rounded(relevance, 4)));
    }
}

/// The paper quotes the closest sentences however far off they are, so this says which labels were really mentioned.
fn summary(hotel: &Hotel, mentioned: &[&Label], missing: &[&Label]) -> String {
    let names = |labels: &[&Label], last| list(&labels.iter().map(|label| label.text()).collect_vec(), last);
    match (&*names(mentioned, " and "), &*names(missing, " or ")) {
        _ if hotel.profile.mined == 0 => "It has no written reviews in English yet.".into(),
        ("", "") => "Its reviews name nothing in particular yet.".into(),
        ("", missing) => format!("Its reviews do not mention {missing}."),
        (mentioned, "") => format!("What its reviews say, good or bad, about {mentioned}."),
        (mentioned, missing) => {
            format!("What its reviews say, good or bad, about {mentioned}. They do not mention {missing}.")
        }
    }
}
