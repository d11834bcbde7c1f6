//! The rules that parse a sentence: they mark its nouns, find its clauses and opinions, and give each opinion a target.

mod scan;
mod scope;
mod targets;

use super::parse::{Parse, TokenState};
use crate::{
    Domain,
    text::{Tag, Tagged, WordSet},
};

/// Pronouns that can be an opinion's target.
const NOUN_LIKE: WordSet = WordSet::of("everything everyone everybody");

/// Nouns that are never an opinion's target.
const AMOUNTS: WordSet = WordSet::of("bit tad lot lots plenty");

pub fn apply<'d>(parse: &mut Parse<'d>, sentence: &Tagged<'_>, domain: &'d Domain) {
    parse.opinions.clear();
    parse.states.clear();
    parse.states.resize(sentence.tokens.len(), TokenState::default());
    (parse.topics, parse.deciding) = (0, domain.deciding);
    mark_nouns_and_terms(parse, sentence, domain);
    scan::scan(parse, sentence, domain);
    targets::attach(parse, sentence, domain);
    parse.topics |= parse.opinions.iter().filter_map(|opinion| opinion.topic).fold(0, |set, topic| set | 1 << topic);
}

fn mark_nouns_and_terms<'d>(parse: &mut Parse<'d>, sentence: &Tagged<'_>, domain: &'d Domain) {
    let mut at = 0;
    while at < parse.states.len() {
        let is_noun = match sentence.tags[at] {
            Tag::Noun | Tag::Name => !sentence.is_in(at, &AMOUNTS) && sentence.tokens[at].is_word(),
            tag => tag == Tag::Pronoun && sentence.is_in(at, &NOUN_LIKE),
        };
        parse.states[at].is_noun = is_noun;
        let Some((length, term)) = domain.terms.longest(&sentence.tokens[at..]) else {
            at += 1;
            continue;
        };
        let is_noun = is_noun || length > 1 || could_be_noun(sentence, at);
        for (offset, state) in parse.states[at..at + length].iter_mut().enumerate() {
            *state = TokenState { is_noun, term: Some(term), continues_term: offset > 0, ..*state };
        }
        parse.topics |= term.topic.filter(|_| is_noun).map_or(0, |topic| 1 << topic);
        at += length;
    }
}

/// Whether a domain term is likely to be a noun although the tagger, which was trained on other text, says otherwise.
fn could_be_noun(sentence: &Tagged<'_>, at: usize) -> bool {
    let before = sentence.tag(at.wrapping_sub(1));
    let is_modifier = sentence.tag(at) == Tag::Adjective && matches!(sentence.tag(at + 1), Tag::Noun | Tag::Adjective);
    let is_participle = sentence.word(at).ends_with("ed") && sentence.word(at).len() > 4;
    !is_modifier
        && !is_participle
        && (at == 0 || matches!(before, Tag::Determiner | Tag::Adjective) || sentence.tag(at + 1) == Tag::Auxiliary)
}
