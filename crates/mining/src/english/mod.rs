//! The miner for English: rules parse each sentence, and small trained models pick terms and polarities from the parse.
//!
//! The public modules are those that training needs.

mod classifier;
mod exclusion;
mod grave;
mod lemma;
mod mentions;
pub mod models;
pub mod parse;
pub mod passage;
pub mod polarity;
mod quotable;
mod rules;
pub mod terms;

use classifier::{TermClassifier, TokenMention};
use compact_str::CompactString;
pub use models::Models;
use passage::Passage;

use crate::{Analysis, Domain, Field, Mention, Noun, Polarity, Sentence, text::Tag};

/// Mines `passages`, which are in the order of [`Field::ALL`], into `analysis`.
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
        Field::Liked => Polarity::Positive,
        Field::Disliked => Polarity::Negative,
        Field::Title | Field::Text => Polarity::Neutral,
    };
    let (mut found, mut antecedent) = (Vec::new(), None);
    passage.parse_sentences(&models.tags, domain, |tagged, parse| {
        let (sentence, tokens, nouns_before) = (analysis.sentences.len() as u32, tagged.tokens, analysis.nouns.len());
        for (at, token) in tokens.iter().enumerate().filter(|&(at, _)| tagged.tags[at] == Tag::Noun) {
            let noun = |lemma| Noun { sentence, start: token.start, end: token.end, lemma };
            analysis.nouns.extend(lemma::of_noun(tagged, at).map(noun));
        }
        analysis.descriptors.extend((0..tokens.len()).filter_map(|at| lemma::of_descriptor(tagged, at)));
        let classifier = TermClassifier { models, domain, sentence: tagged, parse, leaning, antecedent };
        mentions::find(&classifier, &mut found);
        antecedent = parse.opening_topic();
        analysis.mentions.extend(found.iter().map(|mention| Mention {
            sentence,
            start: tokens[mention.tokens.start].start,
            end: tokens[mention.tokens.end - 1].end,
            feature: mention.feature.clone(),
            topic: topic_key(domain, mention),
            polarity: mention.polarity,
            clarity: quotable::clarity(mention, &found, parse),
        }));
        if !found.is_empty() || analysis.nouns.len() > nouns_before {
            let (start, end) = (tokens[0].start, tokens[tokens.len() - 1].end);
            analysis.sentences.push(Sentence { field, start, end, readability: quotable::readability(tagged) });
        }
    });
}

/// In a domain with no topics, features stand in for them.
fn topic_key(domain: &Domain, mention: &TokenMention) -> Option<CompactString> {
    match domain.topics() {
        [] => mention.feature.clone().filter(|feature| !domain.is_general(feature)),
        topics => mention.topic.map(|topic| topics[usize::from(topic)].key.clone()),
    }
}
