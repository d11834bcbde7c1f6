//! Finds the noun that each opinion is said of, from parts of speech alone.

use super::{Link, Opinion, Place, Reading, Twist};
use crate::{
    Domain,
    lexicon::{Force, Sign},
    text::{Tag, Tagged, Words},
};

/// Tokens between an opinion and its object.
const OBJECT_REACH: usize = 6;

const COPULAS: Words = Words::of("is was are were be been 's am seemed seems looked looks felt feels");
const LIST_JOINERS: Words = Words::of(", and & or / nor +");
const OBJECT_MARKERS: Words = Words::of("about with by of for on at is was were are : to");
/// A low noise level is low noise.
const MEASURES: Words = Words::of("level levels");
const SPEAKERS: Words = Words::of("i we you he she");
const POSSESSIVES: Words = Words::of("my our their his her its your");

struct Clauses<'a> {
    sentence: &'a Tagged<'a>,
    places: &'a [Place<'a>],
}

pub fn attach(reading: &mut Reading<'_>, sentence: &Tagged<'_>, domain: &Domain) {
    for opinion in &reading.opinions {
        let places = &mut reading.places[opinion.tokens.clone()];
        // "Noise" is both an opinion and a thing; "complaint" is only an opinion.
        let is_thing = places.iter().all(|place| place.thing.is_some());
        places.iter_mut().for_each(|place| place.is_noun &= is_thing);
    }
    mark_lists(&mut reading.places, sentence);
    let clauses = Clauses { sentence, places: &reading.places };
    for opinion in &mut reading.opinions {
        if let Some((target, link)) = clauses.target(opinion) {
            (opinion.target, opinion.link) = (Some(target), link);
            take_sense(opinion, target, sentence, domain);
        }
    }
    drop_belittled(reading);
    sign_exceptions(reading);
    reading.opinions.retain(|opinion| match opinion.twist {
        Twist::Excepted => opinion.target.is_some() && opinion.sign != Sign::Unsigned,
        Twist::Absent => opinion.target.is_some(),
        _ => opinion.sign != Sign::Unsigned || opinion.topic.is_some(),
    });
}

/// "Low noise" is praise, and its "noise" is no complaint besides.
fn drop_belittled(reading: &mut Reading<'_>) {
    for number in 0..reading.opinions.len() {
        let Opinion { twist: Twist::Sense, sign: Sign::Praise, target: Some(target), link, .. } =
            reading.opinions[number]
        else {
            continue;
        };
        for other in reading.opinions.iter_mut().filter(|other| link < Link::Carried && other.tokens.contains(&target))
        {
            (other.sign, other.topic) = (Sign::Unsigned, None);
        }
    }
}

/// What is excepted gets the opposite of what the rest of the sentence gets, unless it has an opinion of its own.
fn sign_exceptions(reading: &mut Reading<'_>) {
    for number in 0..reading.opinions.len() {
        let exception = &reading.opinions[number];
        let Some(target) = exception.target.filter(|_| exception.twist == Twist::Excepted) else { continue };
        let mut others =
            reading.opinions.iter().filter(|other| other.twist != Twist::Excepted && other.sign != Sign::Unsigned);
        let is_judged = others.clone().any(|other| other.target == Some(target) && other.link < Link::Carried);
        let rule = others.find(|other| reading.places[other.tokens.start].clause != reading.places[target].clause);
        reading.opinions[number].sign = rule.filter(|_| !is_judged).map_or(Sign::Unsigned, |rule| rule.sign.opposite());
    }
}

fn take_sense(opinion: &mut Opinion, target: usize, sentence: &Tagged<'_>, domain: &Domain) {
    let sense_of = |at: usize| domain.lexicon.sense(opinion.phrase, sentence.key(at));
    let measured = sentence.is_in(target, &MEASURES).then(|| sense_of(target.wrapping_sub(1))).flatten();
    let Some(sense) = measured.or_else(|| sense_of(target)) else { return };
    (opinion.force, opinion.topic) = (Force::Firm, sense.topic.or(opinion.topic));
    match opinion.twist {
        Twist::None => (opinion.sign, opinion.twist) = (sense.sign, Twist::Sense),
        Twist::Negated => opinion.sign = sense.sign.opposite(),
        Twist::Absent => opinion.sign = sense.sign,
        _ => {}
    }
}

fn is_head(places: &[Place<'_>], sentence: &Tagged<'_>, at: usize) -> bool {
    let is_noun = |at: usize| places.get(at).is_some_and(|place| place.is_noun);
    places[at].is_noun && !is_noun(at + 1) && !(sentence.is(at + 1, "'s") && is_noun(at + 2))
}

/// Nouns are one list when only "and", commas and articles part them, and the later one starts no clause of its own.
fn mark_lists(places: &mut [Place<'_>], sentence: &Tagged<'_>) {
    let mut last_head: Option<usize> = None;
    for at in 0..places.len() {
        if !is_head(places, sentence, at) {
            continue;
        }
        let is_listed = |&last: &usize| {
            let is_filler = |at: usize| {
                !places[at].is_cue
                    && (places[at].is_noun || sentence.tags[at] == Tag::Determiner || sentence.is_in(at, &LIST_JOINERS))
            };
            let starts_clause =
                sentence.tag(at + 1) == Tag::Auxiliary || matches!(sentence.tag(at + 1), Tag::Adjective | Tag::Adverb);
            let had_clause = || {
                (0..last).rev().take_while(|&at| places[at].clause == places[last].clause).any(|at| {
                    places[at].is_cue || matches!(sentence.tags[at], Tag::Verb | Tag::Auxiliary | Tag::Preposition)
                })
            };
            sentence.is_in(last + 1, &LIST_JOINERS) && (last + 1..at).all(is_filler) && !(starts_clause && had_clause())
        };
        places[at].list = last_head.filter(is_listed).and_then(|last| places[last].list).or(Some(at as u8));
        places[at].is_oblique = follows_preposition(places, sentence, at);
        last_head = Some(at);
    }
}

fn follows_preposition(places: &[Place<'_>], sentence: &Tagged<'_>, head: usize) -> bool {
    let is_inside = |at: usize| {
        places[at].is_noun
            || matches!(sentence.tags[at], Tag::Determiner | Tag::Adjective | Tag::Number)
            || sentence.is_in(at, &POSSESSIVES)
            || sentence.is(at, "'s")
    };
    let opens_with_article = |at: usize| sentence.tags[at] == Tag::Determiner;
    let mut before = (0..head).rev().skip_while(|&at| is_inside(at) && !opens_with_article(at));
    let before = before.find(|&at| !opens_with_article(at));
    before.is_some_and(|at| sentence.tags[at] == Tag::Preposition && !places[at].is_cue)
}

impl Clauses<'_> {
    fn target(&self, opinion: &Opinion) -> Option<(usize, Link)> {
        let (start, end) = (opinion.tokens.start, opinion.tokens.end);
        let linked = |link| move |target| (target, link);
        let object = || self.object(end).map(linked(Link::Object));
        let subject = || self.subject(start);
        match opinion.twist {
            Twist::Absent => {
                let noun_start = end + usize::from(self.sentence.tag(end) == Tag::Determiner);
                return self.modified(noun_start, noun_start).map(linked(Link::Attribute));
            }
            Twist::Excepted => return object(),
            Twist::Wished => {
                return subject().filter(|&(_, link)| link == Link::Subject).or_else(object).or_else(subject);
            }
            _ if self.places[end - 1].list.is_some() => return Some((end - 1, Link::Itself)),
            _ => {}
        }
        let last_tag = self.sentence.tags[end - 1];
        let is_relation =
            end - start > 1 && matches!(last_tag, Tag::Preposition | Tag::Particle) && opinion.topic.is_some();
        if is_relation {
            // "Close to the metro" is not said of the metro.
            return subject();
        }
        let is_verb = last_tag == Tag::Verb && matches!(self.sentence.tag(end), Tag::Determiner | Tag::Pronoun);
        let is_predicate = self.is_predicate(start);
        let attribute = || self.modified(start, end).map(linked(Link::Attribute));
        let own_subject = subject().filter(|&(_, link)| link == Link::Subject);
        let takes_object = is_verb && !is_predicate
            || own_subject.is_none()
                && (self.sentence.is_in(end, &OBJECT_MARKERS) && (opinion.topic.is_none() || last_tag == Tag::Noun)
                    || end - start > 1 && last_tag != Tag::Adjective);
        let adjoins = self.places.get(end).is_some_and(|next| next.is_noun);
        let found = match own_subject {
            Some(_) if is_predicate && !(adjoins && self.ends_phrase(end)) => own_subject,
            _ => attribute(),
        };
        found.or_else(|| takes_object.then(object).flatten()).or_else(subject)
    }

    /// Whether the noun at `at` is not itself followed by a predicate, as "room" is in "staff very helpful room clean".
    fn ends_phrase(&self, at: usize) -> bool {
        let head = (at..self.places.len()).find(|&at| self.places[at].list.is_some()).unwrap_or(at);
        !matches!(self.sentence.tag(head + 1), Tag::Auxiliary | Tag::Adjective | Tag::Adverb)
    }

    /// Whether only adverbs and other adjectives part the opinion from a verb such as "was", or from a noun.
    fn is_predicate(&self, start: usize) -> bool {
        let is_passed = |at: usize| {
            matches!(self.sentence.tags[at], Tag::Adverb | Tag::Particle | Tag::Adjective) && !self.places[at].is_noun
        };
        let before = (0..start).rev().find(|&at| !is_passed(at));
        before.is_some_and(|at| {
            let has_own_adjective = at > 0 && self.places[at - 1].is_cue;
            self.sentence.is_in(at, &COPULAS) || self.places[at].is_noun && !has_own_adjective
        })
    }

    /// The noun after an adjective, past any others: "a clean, quiet and well-run hotel".
    fn modified(&self, start: usize, end: usize) -> Option<usize> {
        let sentence = self.sentence;
        let is_modifier = |at: usize| {
            matches!(sentence.tag(at), Tag::Adjective | Tag::Adverb | Tag::Number)
                || sentence.tag(at) == Tag::Verb
                    && (sentence.word(at).ends_with("ed") || sentence.word(at).ends_with("ing"))
        };
        for at in end..self.places.len().min(end + OBJECT_REACH + 2) {
            if self.places[at].list.is_some() {
                return Some(at);
            }
            let is_joiner = sentence.is_in(at, &LIST_JOINERS) || sentence.is(at, "but");
            let joins_modifiers = is_joiner && at > start && is_modifier(at + 1) && !self.is_predicate(start);
            let is_hyphen = sentence.is(at, "-") && self.places[at].clause == self.places[at - 1].clause;
            if !(self.places[at].is_noun || is_modifier(at) || joins_modifiers || is_hyphen || sentence.is(at, "'s")) {
                break;
            }
        }
        None
    }

    /// The first noun after a verb or a preposition.
    fn object(&self, end: usize) -> Option<usize> {
        let clause = self.places[end - 1].clause + u8::from(self.sentence.is(end, ":"));
        let reach = end..self.places.len().min(end + OBJECT_REACH + 1);
        // "Good for storing snacks" is not said of the snacks.
        let is_purpose = |at: usize| at > end && self.sentence.tags[at] == Tag::Verb && self.sentence.is(at - 1, "for");
        reach
            .take_while(|&at| self.places[at].clause <= clause && !is_purpose(at))
            .find(|&at| self.places[at].list.is_some())
    }

    /// The nearest noun before an opinion that follows no preposition. A clause with none borrows an earlier one's.
    fn subject(&self, start: usize) -> Option<(usize, Link)> {
        let clause = self.places[start].clause;
        let mut fallback = None;
        for at in (0..start).rev() {
            let link = if self.places[at].clause == clause { Link::Subject } else { Link::Carried };
            if self.places[at].list.is_some() {
                if !self.places[at].is_oblique {
                    return Some((at, link));
                }
                fallback = fallback.or(Some((at, Link::Carried)));
            } else if self.sentence.tags[at] == Tag::Pronoun && self.sentence.is_in(at, &SPEAKERS) {
                // "The room we had was lovely" passes over its pronoun; "we were happy" does not.
                let is_relative = at > 0 && (self.places[at - 1].is_noun || self.sentence.is(at - 1, "that"));
                if !is_relative {
                    break;
                }
            }
        }
        fallback
    }
}
