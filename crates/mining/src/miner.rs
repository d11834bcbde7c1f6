//! Runs each step of mining over a review's fields.

use std::sync::Arc;

use crate::{
    Analysis, Domain, Field, ReviewText,
    english::{self, Models, models, passage::Passage},
    lexicon,
    text::language::{ENGLISH, UNDETERMINED, WordTally, stated_language},
};

pub struct Miner {
    domain: Arc<Domain>,
    models: Arc<Models>,
    version: i64,
}

impl Miner {
    /// Raise this with any change to the code or the models that changes what is mined; `tests/revision.rs` checks
    /// that. When servers share a database, only those with the highest revision mine stored reviews again.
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
    pub fn with_models(domain: Arc<Domain>, models: Arc<Models>) -> Self {
        Self { domain, models, version: 0 }
    }

    pub fn domain(&self) -> &Arc<Domain> {
        &self.domain
    }

    /// A hash of the revision, the models and the domain. It has 48 bits, so that it fits a JavaScript number.
    pub fn version(&self) -> i64 {
        self.version
    }

    pub fn analyze(&self, review: &ReviewText) -> Analysis {
        let stated = stated_language(&review.lang);
        if review.is_blank() {
            return Analysis { lang: stated.unwrap_or(UNDETERMINED.into()), ..Analysis::default() };
        }
        let passages = Field::ALL.map(|field| Passage::new(review.field(field), &self.models.vocabulary));
        let lang = stated.unwrap_or_else(|| detect_language(&passages).into());
        let mut analysis = Analysis { mined: lang == ENGLISH, lang, ..Analysis::default() };
        if analysis.mined {
            english::mine(&self.models, &self.domain, &passages, &mut analysis);
        }
        analysis
    }
}

fn detect_language(passages: &[Passage<'_>]) -> &'static str {
    let tally =
        passages.iter().fold(WordTally::default(), |tally, passage| tally.add(&passage.tokens, &passage.entries));
    tally.language(passages.iter().map(|passage| passage.text).max_by_key(|text| text.len()).unwrap_or_default())
}
