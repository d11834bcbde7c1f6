//! RUS's section 3.5: for each label, the sentences with the best Equation 4 score, whatever their sentiment.

use itertools::Itertools;

use super::Request;
use crate::{
    catalog::Hotel,
    explain::{QuoteBook, Quoter, Reason, list},
    mining::Polarity,
    ranking::rus::{Label, Rus},
};

pub(super) fn explain(
    rus: &Rus<'_>,
    hotel: &Hotel,
    book: Option<&QuoteBook>,
    request: &Request,
) -> (String, Vec<Reason>) {
    let mut quoter = Quoter::new(book, request.quotes);
    let reason = |label: &Label| {
        let mut quotes = Vec::new();
        if let Some(book) = book {
            // A sentence scores as its closest noun, so it is first met among the nouns with that score.
            for tied in label.closest_nouns(hotel).chunk_by(|a, b| a.1 == b.1) {
                if quotes.len() == request.quotes {
                    break;
                }
                let sentences = tied.iter().flat_map(|&(noun, _)| book.on(noun, Polarity::Neutral));
                quoter.fill(&mut quotes, request.quotes, sentences.sorted_unstable_by(|a, b| a.compare(b)));
            }
        }
        Reason { topic: label.text(), assessment: None, quotes }
    };
    let reasons = rus.labels_for(hotel).iter().take(request.reasons).map(reason).collect_vec();
    let labels = reasons.iter().map(|reason| reason.topic).collect_vec();
    let summary = match list(&labels, " and ") {
        _ if hotel.profile.mined == 0 => "It has no written reviews in English yet.".into(),
        labels if labels.is_empty() => "Its reviews name nothing in particular yet.".into(),
        labels => format!("What its guests say, good or bad, about {labels}."),
    };
    (summary, reasons)
}
