//! The polarity classifier's features: is what a sentence says of one word praise, a complaint or neither?

use super::{
    parse::{Mood, Parse},
    terms::{bucket, offset},
};
use crate::{
    Polarity,
    lexicon::Force,
    text::{Features, Key, Tag, Tagged},
};

/// Tokens either side of a word that are read.
const WINDOW: usize = 12;

#[inline(always)]
pub fn describe(sentence: &Tagged<'_>, parse: &Parse<'_>, head: usize, features: &mut impl Features) {
    let (word, state) = (sentence.key(head), &parse.states[head]);
    features.put("word", word);
    features.put("state", Key(state.mood as u64).with(state.is_reversed.into()).with(state.part.min(1).into()));
    features.put("before", sentence.key(head.wrapping_sub(1)));

    for at in head.saturating_sub(WINDOW)..sentence.tokens.len().min(head + WINDOW + 1) {
        let other = &parse.states[at];
        if other.part != state.part || matches!(sentence.tags[at], Tag::Determiner | Tag::Punctuation) && !other.is_cue
        {
            continue;
        }
        let (key, is_in_clause) = (sentence.key(at).with(other.is_reversed.into()), other.clause == state.clause);
        features.put("in part", key);
        if is_in_clause {
            features.put("in clause", key.with((at.abs_diff(head) <= 3).into()));
            features.put("cluster", Key(sentence.entries[at].narrow_cluster.into()).with(other.is_reversed.into()));
            features.put("pair", sentence.key(at).then(sentence.key(at + 1)));
        }
    }

    // Counts of praise and complaints: first those of this word, then those of other words.
    let mut tally = [[0; 2]; 2];
    for opinion in parse.opinions.iter().filter(|opinion| opinion.sign != Polarity::Neutral) {
        let other = &parse.states[opinion.tokens.start];
        let kind = Key(opinion.sign as u64).with(opinion.force as usize).with((other.mood == Mood::Asserted).into());
        let phrase = opinion.phrase.with(opinion.sign as usize);
        let is_own = parse.is_said_of(opinion, head);
        tally[usize::from(!is_own)][opinion.sign as usize] += 1 + usize::from(opinion.force > Force::Mild);
        if is_own {
            features.put("own", kind.with(opinion.link as usize));
            features.put("own twist", kind.with(opinion.shift as usize));
            features.put("own part", kind.with((other.part == state.part).into()).with(offset(opinion, head)));
            features.put("own phrase", phrase);
            features.put("phrase, word", phrase.then(word));
        } else {
            let nearness = usize::from(other.part == state.part) + usize::from(other.clause == state.clause);
            let kind = kind.with(nearness).with(opinion.target.is_some().into());
            features.put("other", kind.with(offset(opinion, head)));
            features.put("other twist", kind.with(opinion.shift as usize));
            features.put("other phrase", phrase.with(nearness.min(1)));
        }
    }
    let [own, others] = tally.map(|[praise, complaints]| Key(bucket(praise).min(3) as u64).with(complaints.min(3)));
    features.put("own tally", own);
    features.put("tallies", own.then(others));
}
