//! The miner for English: rules read each sentence, and small trained models weigh what the rules found.
//!
//! The public modules are those that training needs.

mod exclusion;
mod findings;
mod grave;
mod lemma;
pub mod models;
pub mod passage;
pub mod polarity;
mod quotable;
pub mod reading;
pub mod terms;
mod verdict;

use compact_str::CompactString;
use findings::{Finder, Finding};
pub use models::Models;
use passage::Passage;

use crate::{Analysis, Domain, Field, Mention, Noun, Sentence, lexicon::Sign, text::Tag};

/// Adds to `analysis` what it finds in `passages`, which are in the order of [`Field::ALL`].
pub(crate) fn mine(models: &Models, domain: &Domain, passages: &[Passage<'_>], analysis: &mut Analysis) {
    let tokens: usize = passages.iter().map(|passage| passage.tokens.len()).sum();
    analysis.sentences.reserve(tokens / 12);
    analysis.mentions.reserve(tokens / 10);
    analysis.nouns.reserve(tokens / 5);
    for (field, passage) in Field::ALL.into_iter().zip(passages) {
        mine_field(models, domain, field, passage, analysis);
    }
    analysis.descriptors.sort_unstable();
    analysis.descriptors.dedup();
}

fn mine_field(models: &Models, domain: &Domain, field: Field, passage: &Passage<'_>, analysis: &mut Analysis) {
    let leaning = match field {
        Field::Liked => Sign::Praise,
        Field::Disliked => Sign::Complaint,
        Field::Title | Field::Text => Sign::Unsigned,
    };
    let (mut findings, mut antecedent) = (Vec::new(), None);
    passage.read(&models.tags, domain, |tagged, reading| {
        let (sentence, tokens, nouns_before) = (analysis.sentences.len() as u32, tagged.tokens, analysis.nouns.len());
        for (at, token) in tokens.iter().enumerate().filter(|&(at, _)| tagged.tags[at] == Tag::Noun) {
            let noun = |lemma| Noun { sentence, start: token.start, end: token.end, lemma };
            analysis.nouns.extend(lemma::of_noun(tagged, at).map(noun));
        }
        analysis.descriptors.extend((0..tokens.len()).filter_map(|at| lemma::of_descriptor(tagged, at)));
        Finder { models, domain, sentence: tagged, reading, leaning, antecedent }.find(&mut findings);
        antecedent = reading.opening_topic();
        analysis.mentions.extend(findings.iter().map(|finding| Mention {
            sentence,
            start: tokens[finding.tokens.start].start,
            end: tokens[finding.tokens.end - 1].end,
            feature: finding.feature.clone(),
            topic: topic_key(domain, finding),
            polarity: finding.polarity,
            clarity: quotable::clarity(finding, &findings, reading),
        }));
        if !findings.is_empty() || analysis.nouns.len() > nouns_before {
            let (start, end) = (tokens[0].start, tokens[tokens.len() - 1].end);
            analysis.sentences.push(Sentence { field, start, end, readability: quotable::readability(tagged) });
        }
    });
}

/// In a domain with no topics, features stand in for them.
fn topic_key(domain: &Domain, finding: &Finding) -> Option<CompactString> {
    match domain.topics() {
        [] => finding.feature.clone().filter(|feature| !domain.is_general(feature)),
        topics => finding.topic.map(|topic| topics[usize::from(topic)].key.clone()),
    }
}
