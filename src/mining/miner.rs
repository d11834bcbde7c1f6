//! Runs each step of mining over a review's fields.

use std::sync::Arc;

use compact_str::CompactString;

use super::{
    Analysis, Domain, Mention, Models, Noun, Sentence,
    findings::{Finder, Finding},
    lemma,
    lexicon::{self, Sign},
    models,
    passage::Passage,
    quotable,
};
use crate::{
    record::{Field, ReviewText},
    text::{
        Tag,
        language::{ENGLISH, UNDETERMINED, WordTally, stated_language},
    },
};

pub struct Miner {
    domain: Arc<Domain>,
    models: Arc<Models>,
    version: i64,
}

impl Miner {
    /// Raised with any change to the code or the models that changes what is mined. Of servers that share a database,
    /// only those with the highest revision mine stored reviews again.
    pub const REVISION: i32 = 4;

    pub fn new(domain: Arc<Domain>) -> Self {
        let mut hasher = blake3::Hasher::new();
        let sources = [&Self::REVISION.to_le_bytes(), lexicon::ENGLISH.as_bytes(), domain.source().as_bytes()];
        for source in sources.into_iter().chain(models::EMBEDDED_FILES) {
            hasher.update(source);
        }
        let version = hasher.finalize().as_bytes()[..6].iter().fold(0, |version, &byte| version << 8 | i64::from(byte));
        Self { domain, models: models::EMBEDDED.clone(), version }
    }

    /// For measuring models that are not embedded yet.
    pub(super) fn on_trial(domain: Arc<Domain>, models: Arc<Models>) -> Self {
        Self { domain, models, version: 0 }
    }

    pub fn domain(&self) -> &Arc<Domain> {
        &self.domain
    }

    /// Equal for two miners only when they mine alike. It fits a JavaScript number.
    pub fn version(&self) -> i64 {
        self.version
    }

    pub fn analyze(&self, review: &ReviewText) -> Analysis {
        if review.is_blank() {
            return Analysis {
                lang: stated_language(&review.lang).unwrap_or(UNDETERMINED.into()),
                ..Analysis::default()
            };
        }
        let passages = Field::ALL.map(|field| Passage::new(review.field(field), &self.models.vocabulary));
        let lang = stated_language(&review.lang).unwrap_or_else(|| detect_language(&passages).into());
        let mut analysis = Analysis { mined: lang == ENGLISH, lang, ..Analysis::default() };
        if analysis.mined {
            let tokens: usize = passages.iter().map(|passage| passage.tokens.len()).sum();
            analysis.sentences.reserve(tokens / 12);
            analysis.mentions.reserve(tokens / 10);
            analysis.nouns.reserve(tokens / 5);
            Field::ALL.into_iter().zip(&passages).for_each(|(field, passage)| self.mine(field, passage, &mut analysis));
            analysis.descriptors.sort_unstable();
            analysis.descriptors.dedup();
        }
        analysis
    }

    fn mine(&self, field: Field, passage: &Passage<'_>, analysis: &mut Analysis) {
        let leaning = match field {
            Field::Liked => Sign::Praise,
            Field::Disliked => Sign::Complaint,
            Field::Title | Field::Text => Sign::Unsigned,
        };
        let (mut findings, mut antecedent) = (Vec::new(), None);
        passage.read(&self.models.tags, &self.domain, |tagged, reading| {
            let (sentence, tokens, nouns_before) =
                (analysis.sentences.len() as u32, tagged.tokens, analysis.nouns.len());
            for (at, token) in tokens.iter().enumerate().filter(|&(at, _)| tagged.tags[at] == Tag::Noun) {
                let noun = |lemma| Noun { sentence, start: token.start, end: token.end, lemma };
                analysis.nouns.extend(lemma::of_noun(tagged, at).map(noun));
            }
            analysis.descriptors.extend((0..tokens.len()).filter_map(|at| lemma::of_descriptor(tagged, at)));
            Finder { models: &self.models, domain: &self.domain, sentence: tagged, reading, leaning, antecedent }
                .find(&mut findings);
            antecedent = reading.opening_topic();
            analysis.mentions.extend(findings.iter().map(|finding| Mention {
                sentence,
                start: tokens[finding.tokens.start].start,
                end: tokens[finding.tokens.end - 1].end,
                feature: finding.feature.clone(),
                topic: self.topic_key(finding),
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
    fn topic_key(&self, finding: &Finding) -> Option<CompactString> {
        match self.domain.topics() {
            [] => finding.feature.clone().filter(|feature| !self.domain.is_general(feature)),
            topics => finding.topic.map(|topic| topics[usize::from(topic)].key.clone()),
        }
    }
}

fn detect_language(passages: &[Passage<'_>]) -> &'static str {
    let tally =
        passages.iter().fold(WordTally::default(), |tally, passage| tally.add(&passage.tokens, &passage.entries));
    tally.language(passages.iter().map(|passage| passage.text).max_by_key(|text| text.len()).unwrap_or_default())
}
