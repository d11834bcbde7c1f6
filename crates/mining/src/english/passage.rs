//! One field's text, tokenised and looked up once, and walked a sentence at a time.

use super::reading::Reading;
use crate::{
    Domain,
    text::{
        Entry, Linear, Tagged, Token, Vocabulary,
        language::WordTally,
        pos::{self, TAG_COUNT},
        sentences, tokenise,
    },
};

pub struct Passage<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token>,
    pub entries: Vec<Entry>,
}

impl<'a> Passage<'a> {
    pub fn new(text: &'a str, vocabulary: &Vocabulary) -> Self {
        let tokens = tokenise(text);
        Self { text, entries: vocabulary.entries(&tokens), tokens }
    }

    /// Tags and reads each sentence that is in English.
    pub fn read(&self, tagger: &Linear<TAG_COUNT>, domain: &Domain, mut visit: impl FnMut(&Tagged<'_>, &Reading<'_>)) {
        let (mut tags, mut reading) = (Vec::new(), Reading::default());
        for range in sentences(&self.tokens) {
            let (tokens, entries) = (&self.tokens[range.clone()], &self.entries[range]);
            if entries.iter().any(|entry| !entry.is_known) && WordTally::default().add(tokens, entries).is_foreign() {
                continue;
            }
            let untagged = Tagged { text: self.text, tokens, entries, tags: &[] };
            pos::tag(tagger, untagged, &mut tags);
            let sentence = Tagged { tags: &tags, ..untagged };
            reading.read(&sentence, domain);
            visit(&sentence, &reading);
        }
    }
}
