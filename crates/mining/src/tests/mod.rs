//! The miner as its callers see it. None of these sentences is among those it was trained on.

mod fields;
mod grave;
mod hard_sentences;
mod languages;
mod quotes;
mod robustness;
mod topics;

use std::{
    collections::BTreeSet,
    sync::{Arc, LazyLock},
};

use crate::{Analysis, Domain, Miner, Polarity, ReviewText};

static HOTELS: LazyLock<Miner> = LazyLock::new(|| Miner::new(Arc::new(Domain::hotels())));

fn text(text: &str) -> ReviewText {
    ReviewText { text: text.into(), ..ReviewText::default() }
}

/// The topics that are praised or faulted, as `+topic` and `-topic`.
fn signed_topics(analysis: &Analysis) -> BTreeSet<String> {
    let signed = analysis.mentions.iter().filter_map(|mention| match (mention.polarity, &mention.topic) {
        (Polarity::Positive, Some(topic)) => Some(format!("+{topic}")),
        (Polarity::Negative, Some(topic)) => Some(format!("-{topic}")),
        _ => None,
    });
    signed.collect()
}

/// Checks lines of `text => +topic -topic`, and reports every one that is wrong.
#[track_caller]
fn check_with(miner: &Miner, review: fn(&str) -> ReviewText, cases: &str) {
    let faults: Vec<_> = (cases.trim().lines())
        .filter_map(|case| {
            let (words, expected) = case.trim().split_once(" =>").expect("each case has an arrow");
            let found = signed_topics(&miner.analyze(&review(words)));
            (found != expected.split_whitespace().map(String::from).collect()).then(|| format!("{case}, not {found:?}"))
        })
        .collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[track_caller]
fn check(cases: &str) {
    check_with(&HOTELS, text, cases);
}
