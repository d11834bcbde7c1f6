//! The term tagger. One model decides whether a word ends a term, and another how far back the term extends.

use std::ops::Range;

use super::{
    Models,
    parse::{OpinionSpan, Parse},
};
use crate::{
    Polarity,
    text::{EndsTerms, Features, Key, Shape, Tag, Tagged, chances},
};

const MAX_TERM_TOKENS: usize = 5;

/// Whether a word is worth asking the tagger about. Most are not, and asking is most of what mining costs.
#[inline]
pub fn could_end_term(sentence: &Tagged<'_>, parse: &Parse<'_>, at: usize) -> bool {
    let state = &parse.states[at];
    let is_noun = state.is_noun || sentence.tags[at] == Tag::Noun;
    let is_judged = || parse.opinions_of(at).next().is_some();
    let is_likely = match sentence.entries[at].ends_terms {
        EndsTerms::Often => is_noun || sentence.tags[at] == Tag::Verb || state.term.is_some() || is_judged(),
        _ if !is_noun => false,
        _ if state.term.is_some() => true,
        EndsTerms::AsNoun => state.list.is_some() || is_judged(),
        EndsTerms::WhenJudged => is_judged(),
        EndsTerms::Never => false,
    };
    is_likely && sentence.tokens[at].is_word() && !parse.continues_term(at + 1)
}

/// The tokens of the term that ends at `head`, and the chance that they are the right ones.
pub fn extent(models: &Models, sentence: &Tagged<'_>, parse: &Parse<'_>, head: usize) -> (Range<usize>, f32) {
    let (mut start, mut confidence) = (head, 1.0);
    while start > 0 && head - start + 1 < MAX_TERM_TOKENS {
        let is_apart = parse.states[start - 1].clause != parse.states[head].clause
            || sentence.tags[start - 1] == Tag::Determiner && sentence.tokens[start - 1].shape != Shape::Lower;
        if is_apart || matches!(sentence.tokens[start - 1].shape, Shape::Link | Shape::Break) {
            break;
        }
        let [joins] =
            chances(models.joins.logits(|features| describe_join(sentence, parse, start - 1, head, features)));
        confidence *= joins.max(1.0 - joins);
        if joins < 0.5 && !parse.states[start].continues_term {
            break;
        }
        start -= 1;
    }
    let is_loose = |at: usize| {
        matches!(
            sentence.tags[at],
            Tag::Punctuation | Tag::Conjunction | Tag::Determiner | Tag::Preposition | Tag::Particle | Tag::Symbol
        )
    };
    ((start..head).find(|&at| !is_loose(at)).unwrap_or(head)..head + 1, confidence)
}

/// Groups distances, since exact ones matter only close by.
pub fn bucket(distance: usize) -> usize {
    [0, 1, 2, 3, 4, 4, 5, 5, 5].get(distance).copied().unwrap_or(6)
}

/// How far an opinion is from a word, and on which side.
pub fn offset(opinion: &OpinionSpan, at: usize) -> usize {
    match opinion.tokens.start.checked_sub(at) {
        Some(ahead) => bucket(ahead),
        None => 8 + bucket((at + 1).saturating_sub(opinion.tokens.end)),
    }
}

#[inline(always)]
pub fn describe_end(sentence: &Tagged<'_>, parse: &Parse<'_>, at: usize, features: &mut impl Features) {
    let (word, entry, state) = (sentence.key(at), sentence.entries[at], &parse.states[at]);
    let (broad, narrow) = (Key(entry.broad_cluster.into()), Key(entry.narrow_cluster.into()));
    let back = |steps: usize| at.wrapping_sub(steps);
    let tags =
        |positions: [usize; 3]| positions.iter().fold(Key::EMPTY, |key, &at| key.with(sentence.tag(at) as usize));
    let cluster = |at: usize| Key(sentence.entry(at).narrow_cluster.into());
    // Context is taken from before the whole compound: before "breakfast room", not before "room".
    let first = (0..at).rev().take_while(|&at| parse.states[at].is_noun).last().unwrap_or(at);
    let (before, second_before) = (first.wrapping_sub(1), first.wrapping_sub(2));

    features.put("word", word);
    features.put("broad", broad);
    features.put("narrow", narrow);
    features.put("suffix", sentence.suffix(at, 3));
    features.put("shape", Key(sentence.shape_number(at) as u64).with(at.min(2)).with(sentence.tags[at] as usize));
    features.put("word, tag", word.with(sentence.tags[at] as usize));
    features.put("word before, word", sentence.key(back(1)).then(word));
    features.put("word, word after", word.then(sentence.key(at + 1)));
    features.put("before", sentence.key(before));
    features.put("second before", sentence.key(second_before));
    features.put("two before", sentence.key(second_before).then(sentence.key(before)));
    features.put("after", sentence.key(at + 1));
    features.put("second after", sentence.key(at + 2));
    features.put("two after", sentence.key(at + 1).then(sentence.key(at + 2)));
    features.put("either side", sentence.key(before).then(sentence.key(at + 1)));
    features.put("cluster before", cluster(before));
    features.put("clusters before", cluster(second_before).then(cluster(before)));
    features.put("cluster after", cluster(at + 1));
    features.put("clusters after", cluster(at + 1).then(cluster(at + 2)));
    features.put("third after", cluster(at + 3));
    features.put("tags around", tags([back(1), at, at + 1]));
    features.put("tags before", tags([first.wrapping_sub(3), second_before, before]));
    features.put("tags after", tags([at + 1, at + 2, at + 3]));
    features.put("opening", sentence.key(0).with(bucket(first)));
    features.put("length", Key(bucket(sentence.tokens.len() / 4) as u64).with(bucket(first)));
    let role = usize::from(state.list.is_some()) + usize::from(state.list.is_some_and(|list| usize::from(list) != at));
    features.put("role", Key(role as u64).with(state.mood as usize).with(state.is_reversed.into()));

    let mut strongest = 0;
    for opinion in parse.opinions.iter().filter(|opinion| opinion.sign != Polarity::Neutral) {
        let kind = Key(opinion.sign as u64).with(opinion.force as usize);
        if parse.is_said_of(opinion, at) {
            let link = Key(opinion.link as u64).with((opinion.target == Some(at)).into());
            strongest = strongest.max(1 + opinion.force as usize);
            features.put("its opinion", opinion.phrase);
            features.put("its link", kind.then(link).with(opinion.shift as usize));
            features.put("its distance", link.with(offset(opinion, at)));
        } else {
            let is_near = parse.states[opinion.tokens.start].clause == state.clause;
            let other = kind.with(is_near.into()).with(opinion.target.is_some().into());
            features.put("other opinion", other.with(offset(opinion, at)));
        }
    }
    features.put("judged", Key(strongest as u64).with(parse.opinions.len().min(3)));
    features.put("word, judged", word.with(strongest));
    features.put("broad, judged", broad.with(strongest));
    let governor =
        (0..first).rev().find(|&at| !matches!(sentence.tags[at], Tag::Determiner | Tag::Adjective | Tag::Adverb));
    let governor = governor.unwrap_or(usize::MAX);
    features.put("governor, judged", sentence.key(governor).with(strongest));
    features.put("word, governor", word.with(sentence.tag(governor) as usize).with(sentence.tag(at + 1) as usize));
    let is_repeated = sentence.tokens[..at].iter().any(|earlier| earlier.key == word);
    let nouns_before = parse.states[..first].iter().filter(|state| state.list.is_some()).count();
    features.put("rank", Key(nouns_before.min(3) as u64).with(strongest).with(is_repeated.into()));
}

/// Whether the word at `at` belongs to the term that runs from just after it to `head`.
#[inline(always)]
pub fn describe_join(sentence: &Tagged<'_>, parse: &Parse<'_>, at: usize, head: usize, features: &mut impl Features) {
    let (word, entry, before) = (sentence.key(at), sentence.entries[at], at.wrapping_sub(1));
    let tag = |at: usize| sentence.tag(at) as usize;
    let is_cue = parse.states[at].is_cue;
    features.put("word", word);
    features.put("narrow", Key(entry.narrow_cluster.into()));
    features.put("pair", word.then(sentence.key(at + 1)));
    features.put("pair before", sentence.key(before).then(word));
    features.put("word, tags around", word.with(tag(before)).with(tag(at + 1)));
    features.put("tag, next", sentence.key(at + 1).with(tag(at)));
    features.put("tag, before", sentence.key(before).with(tag(at)));
    features.put("clusters", Key(entry.broad_cluster.into()).with(sentence.entries[at + 1].broad_cluster.into()));
    features.put("tags", Key(tag(before) as u64).with(tag(at)).with(tag(at + 1)));
    features.put("length", Key((head - at) as u64).with(tag(at)).with(is_cue.into()));
    features.put("shapes", Key(sentence.shape_number(at) as u64).with(sentence.shape_number(at + 1)).with(at.min(1)));
    features.put("after", Key(tag(head + 1) as u64).with(tag(at)).with(is_cue.into()));
}
