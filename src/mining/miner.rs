//! Runs each step of mining over a review's fields.

use std::sync::Arc;

use super::{Analysis, Domain, Mention, Noun, Polarity, Sentence};
use crate::{
    record::{Field, ReviewText},
    text::{Shape, sentences, tokenise},
};

/// Raised with any change to the code that changes what is mined, so that stored reviews are mined again.
const REVISION: u32 = 1;

pub struct Miner {
    domain: Arc<Domain>,
    version: i64,
}

impl Miner {
    pub fn new(domain: Arc<Domain>) -> Self {
        let hash = blake3::Hasher::new().update(&REVISION.to_le_bytes()).update(domain.source().as_bytes()).finalize();
        let version = hash.as_bytes()[..6].iter().fold(0, |version, &byte| version << 8 | i64::from(byte));
        Self { domain, version }
    }

    pub fn domain(&self) -> &Arc<Domain> {
        &self.domain
    }

    /// Equal for two miners exactly when they mine alike. It fits a JavaScript number.
    pub fn version(&self) -> i64 {
        self.version
    }

    pub fn analyze(&self, review: &ReviewText) -> Analysis {
        let lang = if review.is_blank() { "und" } else { review.lang.get(..2).unwrap_or("en") };
        let mut analysis = Analysis { lang: lang.into(), mined: lang == "en", ..Analysis::default() };
        if analysis.mined {
            Field::ALL.into_iter().for_each(|field| self.mine(field, review.field(field), &mut analysis));
        }
        analysis
    }

    fn mine(&self, field: Field, text: &str, analysis: &mut Analysis) {
        let tokens = tokenise(text);
        for range in sentences(&tokens) {
            let tokens = &tokens[range];
            let meanings: Vec<_> = (0..tokens.len())
                .filter_map(|at| {
                    self.domain.vocabulary.longest(&tokens[at..]).map(|(_, meaning)| (tokens[at], meaning))
                })
                .collect();
            let polarity = match (meanings.iter().find_map(|(_, meaning)| meaning.opinion), field) {
                (Some((_, polarity)), _) => polarity,
                (None, Field::Liked) => Polarity::Positive,
                (None, Field::Disliked) => Polarity::Negative,
                (None, _) => Polarity::Neutral,
            };
            let sentence = analysis.sentences.len() as u32;
            let before = analysis.mentions.len();
            for (token, meaning) in meanings {
                let Some(topic) = meaning.thing else { continue };
                let (start, end, lemma) = (token.start, token.end, text[token.bytes()].to_lowercase());
                let topic = Some(self.domain.topics()[usize::from(topic)].key.clone());
                analysis.nouns.push(Noun { sentence, start, end, lemma: lemma.as_str().into() });
                let feature = Some(lemma.into());
                analysis.mentions.push(Mention { sentence, start, end, feature, topic, polarity, clarity: 50 });
            }
            if analysis.mentions.len() > before {
                let readability = if tokens.iter().any(|token| token.shape == Shape::Link) { 0 } else { 50 };
                let (start, end) = (tokens[0].start, tokens[tokens.len() - 1].end);
                analysis.sentences.push(Sentence { field, start, end, readability });
            }
        }
    }
}
