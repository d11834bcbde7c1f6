//! The polarity classifier's features: is what a sentence says of one word praise, a complaint or neither?

use super::{
    reading::{Mood, Reading},
    terms::{bucket, offset},
};
use crate::{
    lexicon::{Force, Sign},
    text::{Features, Key, Tag, Tagged},
};

/// Tokens either side of a word that are read.
const WINDOW: usize = 12;

#[inline(always)]
pub fn describe(sentence: &Tagged<'_>, reading: &Reading<'_>, head: usize, features: &mut impl Features) {
    let (word, place) = (sentence.key(head), &reading.places[head]);
    features.put("word", word);
    features.put("state", Key(place.mood as u64).with(place.is_reversed.into()).with(place.part.min(1).into()));
    features.put("before", sentence.key(head.wrapping_sub(1)));

    for at in head.saturating_sub(WINDOW)..sentence.tokens.len().min(head + WINDOW + 1) {
        let other = &reading.places[at];
        if other.part != place.part || matches!(sentence.tags[at], Tag::Determiner | Tag::Punctuation) && !other.is_cue
        {
            continue;
        }
        let (key, is_in_clause) = (sentence.key(at).with(other.is_reversed.into()), other.clause == place.clause);
        features.put("in part", key);
        if is_in_clause {
            features.put("in clause", key.with((at.abs_diff(head) <= 3).into()));
            features.put("cluster", Key(sentence.entries[at].narrow_cluster.into()).with(other.is_reversed.into()));
            features.put("pair", sentence.key(at).then(sentence.key(at + 1)));
        }
    }

    // Praise and complaints, first of this word and then of any.
    let mut tally = [[0; 2]; 2];
    for opinion in reading.opinions.iter().filter(|opinion| opinion.sign != Sign::Unsigned) {
        let other = &reading.places[opinion.tokens.start];
        let kind = Key(opinion.sign as u64).with(opinion.force as usize).with((other.mood == Mood::Asserted).into());
        let phrase = opinion.phrase.with(opinion.sign as usize);
        let is_own = reading.is_said_of(opinion, head);
        tally[usize::from(!is_own)][opinion.sign as usize] += 1 + usize::from(opinion.force > Force::Mild);
        if is_own {
            features.put("own", kind.with(opinion.link as usize));
            features.put("own twist", kind.with(opinion.twist as usize));
            features.put("own part", kind.with((other.part == place.part).into()).with(offset(opinion, head)));
            features.put("own phrase", phrase);
            features.put("phrase, word", phrase.then(word));
        } else {
            let nearness = usize::from(other.part == place.part) + usize::from(other.clause == place.clause);
            let kind = kind.with(nearness).with(opinion.target.is_some().into());
            features.put("other", kind.with(offset(opinion, head)));
            features.put("other twist", kind.with(opinion.twist as usize));
            features.put("other phrase", phrase.with(nearness.min(1)));
        }
    }
    let [own, others] = tally.map(|[praise, complaints]| Key(bucket(praise).min(3) as u64).with(complaints.min(3)));
    features.put("own tally", own);
    features.put("tallies", own.then(others));
}
