//! One field's text, with its tokens and their vocabulary entries.

use super::{parse::Parse, rules};
use crate::{
    Domain,
    text::{
        Linear, Tagged, Token, Vocabulary, WordEntry,
        language::WordTally,
        pos::{self, TAG_COUNT},
        sentences, tokenise,
    },
};

pub struct Passage<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token>,
    pub entries: Vec<WordEntry>,
}

impl<'a> Passage<'a> {
    pub fn new(text: &'a str, vocabulary: &Vocabulary) -> Self {
        let tokens = tokenise(text);
        Self { text, entries: vocabulary.entries(&tokens), tokens }
    }

    /// Tags and parses each sentence that is in English, and passes it to `visit`.
    pub fn parse_sentences(
        &self,
        tagger: &Linear<TAG_COUNT>,
        domain: &Domain,
        mut visit: impl FnMut(&Tagged<'_>, &Parse<'_>),
    ) {
        let (mut tags, mut parse) = (Vec::new(), Parse::default());
        for range in sentences(&self.tokens) {
            let (tokens, entries) = (&self.tokens[range.clone()], &self.entries[range]);
            if entries.iter().any(|entry| !entry.is_known) && WordTally::default().add(tokens, entries).is_foreign() {
                continue;
            }
            let untagged = Tagged { text: self.text, tokens, entries, tags: &[] };
            pos::tag(tagger, untagged, &mut tags);
            let sentence = Tagged { tags: &tags, ..untagged };
            rules::apply(&mut parse, &sentence, domain);
            visit(&sentence, &parse);
        }
    }
}
