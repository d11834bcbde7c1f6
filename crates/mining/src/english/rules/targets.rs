//! Finds the noun that each opinion is said of, from parts of speech alone.

use crate::{
    Domain, Polarity,
    english::parse::{Link, OpinionSpan, Parse, Shift, TokenState},
    lexicon::Force,
    text::{Tag, Tagged, WordSet},
};

/// The most tokens between an opinion and its object.
const OBJECT_REACH: usize = 6;

const COPULAS: WordSet = WordSet::of("is was are were be been 's am seemed seems looked looks felt feels");
const LIST_JOINERS: WordSet = WordSet::of(", and & or / nor +");
const OBJECT_MARKERS: WordSet = WordSet::of("about with by of for on at is was were are : to");
/// Nouns to look past for the real target: "low noise level" means "low noise".
const MEASURES: WordSet = WordSet::of("level levels");
const SPEAKERS: WordSet = WordSet::of("i we you he she");
const POSSESSIVES: WordSet = WordSet::of("my our their his her its your");

struct Clauses<'a> {
    sentence: &'a Tagged<'a>,
    states: &'a [TokenState<'a>],
}

pub fn attach(parse: &mut Parse<'_>, sentence: &Tagged<'_>, domain: &Domain) {
    for opinion in &parse.opinions {
        let states = &mut parse.states[opinion.tokens.clone()];
        // An opinion word can be a target only if it is also a domain term, as "noise" is and "complaint" is not.
        let is_term = states.iter().all(|state| state.term.is_some());
        states.iter_mut().for_each(|state| state.is_noun &= is_term);
    }
    mark_lists(&mut parse.states, sentence);
    let clauses = Clauses { sentence, states: &parse.states };
    for opinion in &mut parse.opinions {
        if let Some((target, link)) = clauses.target(opinion) {
            (opinion.target, opinion.link) = (Some(target), link);
            take_sense(opinion, target, sentence, domain);
        }
    }
    drop_minimised_complaints(parse);
    sign_exceptions(parse);
    parse.opinions.retain(|opinion| match opinion.shift {
        Shift::Excepted => opinion.target.is_some() && opinion.sign != Polarity::Neutral,
        Shift::Absent => opinion.target.is_some(),
        _ => opinion.sign != Polarity::Neutral || opinion.topic.is_some(),
    });
}

/// "Low noise" is praise, so its "noise" must not also count as a complaint.
fn drop_minimised_complaints(parse: &mut Parse<'_>) {
    for number in 0..parse.opinions.len() {
        let OpinionSpan { shift, sign, target, link, .. } = parse.opinions[number];
        let is_praised = shift == Shift::ByTarget && sign == Polarity::Positive && link < Link::Inherited;
        let Some(target) = target.filter(|_| is_praised) else { continue };
        for other in parse.opinions.iter_mut().filter(|other| other.tokens.contains(&target)) {
            (other.sign, other.topic) = (Polarity::Neutral, None);
        }
    }
}

/// The noun after "except" gets the opposite sign to the rest of the sentence, unless it has an opinion of its own.
fn sign_exceptions(parse: &mut Parse<'_>) {
    for number in 0..parse.opinions.len() {
        let exception = &parse.opinions[number];
        let Some(target) = exception.target.filter(|_| exception.shift == Shift::Excepted) else { continue };
        let mut others =
            parse.opinions.iter().filter(|other| other.shift != Shift::Excepted && other.sign != Polarity::Neutral);
        let is_judged = others.clone().any(|other| other.target == Some(target) && other.link < Link::Inherited);
        let rule = others.find(|other| parse.states[other.tokens.start].clause != parse.states[target].clause);
        parse.opinions[number].sign =
            rule.filter(|_| !is_judged).map_or(Polarity::Neutral, |rule| rule.sign.opposite());
    }
}

fn take_sense(opinion: &mut OpinionSpan, target: usize, sentence: &Tagged<'_>, domain: &Domain) {
    let sense_of = |at: usize| domain.lexicon.sense(opinion.phrase, sentence.key(at));
    let measured = sentence.is_in(target, &MEASURES).then(|| sense_of(target.wrapping_sub(1))).flatten();
    let Some(sense) = measured.or_else(|| sense_of(target)) else { return };
    (opinion.force, opinion.topic) = (Force::Firm, sense.topic.or(opinion.topic));
    match opinion.shift {
        Shift::None => (opinion.sign, opinion.shift) = (sense.sign, Shift::ByTarget),
        Shift::Negated => opinion.sign = sense.sign.opposite(),
        Shift::Absent => opinion.sign = sense.sign,
        _ => {}
    }
}

fn is_head(states: &[TokenState<'_>], sentence: &Tagged<'_>, at: usize) -> bool {
    let is_noun = |at: usize| states.get(at).is_some_and(|state| state.is_noun);
    states[at].is_noun && !is_noun(at + 1) && !(sentence.is(at + 1, "'s") && is_noun(at + 2))
}

/// Nouns form one list when only "and", commas and articles separate them, and the later one starts no new clause.
fn mark_lists(states: &mut [TokenState<'_>], sentence: &Tagged<'_>) {
    let mut last_head: Option<usize> = None;
    for at in 0..states.len() {
        if !is_head(states, sentence, at) {
            continue;
        }
        let is_listed = |&last: &usize| {
            let is_filler = |at: usize| {
                !states[at].is_cue
                    && (states[at].is_noun || sentence.tags[at] == Tag::Determiner || sentence.is_in(at, &LIST_JOINERS))
            };
            let starts_clause =
                sentence.tag(at + 1) == Tag::Auxiliary || matches!(sentence.tag(at + 1), Tag::Adjective | Tag::Adverb);
            let had_clause = || {
                (0..last).rev().take_while(|&at| states[at].clause == states[last].clause).any(|at| {
                    states[at].is_cue || matches!(sentence.tags[at], Tag::Verb | Tag::Auxiliary | Tag::Preposition)
                })
            };
            sentence.is_in(last + 1, &LIST_JOINERS) && (last + 1..at).all(is_filler) && !(starts_clause && had_clause())
        };
        states[at].list = last_head.filter(is_listed).and_then(|last| states[last].list).or(Some(at as u8));
        states[at].is_oblique = follows_preposition(states, sentence, at);
        last_head = Some(at);
    }
}

fn follows_preposition(states: &[TokenState<'_>], sentence: &Tagged<'_>, head: usize) -> bool {
    let is_inside = |at: usize| {
        states[at].is_noun
            || matches!(sentence.tags[at], Tag::Determiner | Tag::Adjective | Tag::Number)
            || sentence.is_in(at, &POSSESSIVES)
            || sentence.is(at, "'s")
    };
    let opens_with_article = |at: usize| sentence.tags[at] == Tag::Determiner;
    let mut before = (0..head).rev().skip_while(|&at| is_inside(at) && !opens_with_article(at));
    let before = before.find(|&at| !opens_with_article(at));
    before.is_some_and(|at| sentence.tags[at] == Tag::Preposition && !states[at].is_cue)
}

impl Clauses<'_> {
    fn target(&self, opinion: &OpinionSpan) -> Option<(usize, Link)> {
        let (start, end) = (opinion.tokens.start, opinion.tokens.end);
        let linked = |link| move |target| (target, link);
        let object = || self.object(end).map(linked(Link::Object));
        let subject = || self.subject(start);
        match opinion.shift {
            Shift::Absent => {
                let noun_start = end + usize::from(self.sentence.tag(end) == Tag::Determiner);
                return self.modified(noun_start, noun_start).map(linked(Link::Attribute));
            }
            Shift::Excepted => return object(),
            Shift::Wished => {
                return subject().filter(|&(_, link)| link == Link::Subject).or_else(object).or_else(subject);
            }
            _ if self.states[end - 1].list.is_some() => return Some((end - 1, Link::Itself)),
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
        let adjoins = self.states.get(end).is_some_and(|next| next.is_noun);
        let found = match own_subject {
            Some(_) if is_predicate && !(adjoins && self.ends_phrase(end)) => own_subject,
            _ => attribute(),
        };
        found.or_else(|| takes_object.then(object).flatten()).or_else(subject)
    }

    /// Whether the noun at `at` has no predicate of its own. "Room" has one in "staff very helpful room clean".
    fn ends_phrase(&self, at: usize) -> bool {
        let head = (at..self.states.len()).find(|&at| self.states[at].list.is_some()).unwrap_or(at);
        !matches!(self.sentence.tag(head + 1), Tag::Auxiliary | Tag::Adjective | Tag::Adverb)
    }

    /// Whether the opinion follows a noun or a verb such as "was", with only adverbs and adjectives between.
    fn is_predicate(&self, start: usize) -> bool {
        let is_passed = |at: usize| {
            matches!(self.sentence.tags[at], Tag::Adverb | Tag::Particle | Tag::Adjective) && !self.states[at].is_noun
        };
        let before = (0..start).rev().find(|&at| !is_passed(at));
        before.is_some_and(|at| {
            let has_own_adjective = at > 0 && self.states[at - 1].is_cue;
            self.sentence.is_in(at, &COPULAS) || self.states[at].is_noun && !has_own_adjective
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
        for at in end..self.states.len().min(end + OBJECT_REACH + 2) {
            if self.states[at].list.is_some() {
                return Some(at);
            }
            let is_joiner = sentence.is_in(at, &LIST_JOINERS) || sentence.is(at, "but");
            let joins_modifiers = is_joiner && at > start && is_modifier(at + 1) && !self.is_predicate(start);
            let is_hyphen = sentence.is(at, "-") && self.states[at].clause == self.states[at - 1].clause;
            if !(self.states[at].is_noun || is_modifier(at) || joins_modifiers || is_hyphen || sentence.is(at, "'s")) {
                break;
            }
        }
        None
    }

    /// The first noun after a verb or a preposition.
    fn object(&self, end: usize) -> Option<usize> {
        let clause = self.states[end - 1].clause + u8::from(self.sentence.is(end, ":"));
        let reach = end..self.states.len().min(end + OBJECT_REACH + 1);
        // "Good for storing snacks" is not said of the snacks.
        let is_purpose = |at: usize| at > end && self.sentence.tags[at] == Tag::Verb && self.sentence.is(at - 1, "for");
        reach
            .take_while(|&at| self.states[at].clause <= clause && !is_purpose(at))
            .find(|&at| self.states[at].list.is_some())
    }

    /// The nearest earlier noun that is not the object of a preposition. It may be in an earlier clause.
    fn subject(&self, start: usize) -> Option<(usize, Link)> {
        let clause = self.states[start].clause;
        let mut fallback = None;
        for at in (0..start).rev() {
            let link = if self.states[at].clause == clause { Link::Subject } else { Link::Inherited };
            if self.states[at].list.is_some() {
                if !self.states[at].is_oblique {
                    return Some((at, link));
                }
                fallback = fallback.or(Some((at, Link::Inherited)));
            } else if self.sentence.tags[at] == Tag::Pronoun && self.sentence.is_in(at, &SPEAKERS) {
                // Skip the pronoun in "the room we had was lovely", but stop at the one in "we were happy".
                let is_relative = at > 0 && (self.states[at - 1].is_noun || self.sentence.is(at - 1, "that"));
                if !is_relative {
                    break;
                }
            }
        }
        fallback
    }
}
