//! RUS's section 3.5: for each label, the sentences with the best Equation 4 score, whatever their sentiment.

use itertools::Itertools;

use super::Request;
use crate::{
    catalog::Hotel,
    explain::{Quote, QuoteBook, Quoter, Reason, list, rounded},
    mining::Polarity,
    ranking::rus::{Label, Rus},
};

pub(super) fn explain(
    rus: &Rus<'_>,
    hotel: &Hotel,
    book: Option<&QuoteBook>,
    request: &Request,
) -> (String, Vec<Reason>) {
    let labels = rus.labels_for(hotel).iter().take(request.reasons);
    let mut quoter = Quoter::new(book, request.quotes);
    let reason = |label: &Label| {
        let quotes = book.map(|book| best_sentences(label, hotel, book, &mut quoter, request.quotes));
        Reason { topic: label.text(), assessment: None, quotes: quotes.unwrap_or_default() }
    };
    (summary(hotel, labels.clone()), labels.map(reason).collect())
}

fn best_sentences<'a>(
    label: &Label,
    hotel: &Hotel,
    book: &'a QuoteBook,
    quoter: &mut Quoter<'a>,
    count: usize,
) -> Vec<Quote> {
    let mut quotes = Vec::with_capacity(count);
    // A sentence scores as its closest noun, so it is first met among the nouns with that score.
    for (relevance, nouns) in label.closest_nouns(hotel) {
        let sentences = nouns.iter().flat_map(|&noun| book.on(noun, Polarity::Neutral));
        quoter.fill(&mut quotes, count, sentences.sorted_unstable_by(|a, b| a.compare(b)));
        for quote in &mut quotes {
            quote.relevance.get_or_insert(rounded(relevance, 4));
        }
        if quotes.len() == count {
            break;
        }
    }
    quotes
}

/// The paper quotes the closest sentences however far off they are, so this says which labels were really mentioned.
fn summary<'a>(hotel: &Hotel, labels: impl Iterator<Item = &'a Label>) -> String {
    let (mentioned, missing): (Vec<&Label>, _) = labels.partition(|label| label.is_mentioned_of(hotel));
    let names = |labels: Vec<&Label>, last| list(&labels.into_iter().map(Label::text).collect_vec(), last);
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
