//! One pass over a sentence that finds its clauses and opinions, and tracks what negation, wishes and hearsay cover.

use super::{Link, Mood, Opinion, Reading, Twist, reach};
use crate::{
    Domain,
    lexicon::{Cue, Force, Sign, Stance},
    text::{Key, Tag, Tagged, Words},
};

/// Tokens that a negator reaches over.
const NEAR: usize = 5;
const FAR: usize = 12;

const PAUSES: Words = Words::of(", ; : ( ) -- . ! ? / *");
const CLAUSE_OPENERS: Words = Words::of("because which who where when since whereas");
const JOINERS: Words = Words::of("and & so plus as");
/// "I should have read the reviews, because we..." goes back to the writer's own story.
const REASONS: Words = Words::of("because as");
const WRITERS: Words = Words::of("i we");
const NEGATION_ENDS: Words = Words::of("and & after due");
const RELATIVES: Words = Words::of("which who where that");
const ALTERNATIVES: Words = Words::of("or nor");
/// "Never had a better meal" and "won't find a cleaner room" deny only that there is more.
const EXPERIENCED: Words = Words::of("never could can will would ever");
const DEFINITES: Words = Words::of("the our their my his her its this these those");
/// "Can't praise the staff enough".
const SUFFICIENCIES: Words = Words::of("enough highly");
const DEGREES: Words = Words::of("more such so");

struct Scan<'a, 'd> {
    reading: &'a mut Reading<'d>,
    sentence: &'a Tagged<'a>,
    clause: u8,
    part: u8,
    mood: Mood,
    is_agreeing: bool,
    has_rival: bool,
    /// The negator's first token, and the first that it does not reach.
    negation: Option<(usize, usize)>,
    wish: Option<Cue>,
}

pub fn scan<'d>(reading: &mut Reading<'d>, sentence: &Tagged<'_>, domain: &'d Domain) {
    let mut scan = Scan {
        reading,
        sentence,
        clause: 0,
        part: 0,
        mood: Mood::Asserted,
        is_agreeing: false,
        has_rival: false,
        negation: None,
        wish: None,
    };
    let mut at = 0;
    while at < sentence.tokens.len() {
        scan.negation.take_if(|&mut (_, end)| at >= end);
        let cue = scan.cue_at(at, domain);
        let end = at + cue.map_or(1, |(length, _)| length);
        let is_reversed = scan.negation.is_some() || scan.wish == Some(Cue::Wish);
        match cue {
            Some((_, cue)) => scan.follow(cue, at, end),
            None => scan.divide(at),
        }
        for place in &mut scan.reading.places[at..end] {
            (place.clause, place.part, place.mood, place.is_reversed) =
                (scan.clause, scan.part, scan.mood, is_reversed);
            place.is_cue =
                cue.is_some_and(|(_, cue)| !matches!(cue, Cue::Plain | Cue::Here | Cue::Elsewhere | Cue::Rival));
        }
        at = end;
    }
}

impl Scan<'_, '_> {
    fn cue_at(&self, at: usize, domain: &Domain) -> Option<(usize, Cue)> {
        let (sentence, places) = (self.sentence, &self.reading.places);
        let mild = |sign| (1, Cue::Opinion(Stance { sign, force: Force::Mild, topic: None }, sentence.key(at)));
        let (length, cue) = match domain.lexicon.cues.longest(&sentence.tokens[at..]) {
            Some((length, &cue)) => (length, cue),
            None if sentence.tags[at] == Tag::Name => return None,
            None if sentence.entries[at].sentiment > 0 => mild(Sign::Praise),
            None if sentence.entries[at].sentiment < 0 => mild(Sign::Complaint),
            None if sentence.tags[at] == Tag::Adjective && sentence.is(at.wrapping_sub(1), "too") => {
                mild(Sign::Unsigned)
            }
            None => return None,
        };
        // "Hot" in "hot tub" is no opinion, and nor is "safe" in "the safe".
        let is_in_term = places[at].continues_thing || places.get(at + length).is_some_and(|next| next.continues_thing);
        let is_term = places[at].thing.is_some() && places[at].is_noun;
        match cue {
            Cue::Opinion(stance, _) if length == 1 && (is_in_term || is_term) && stance.topic.is_none() => None,
            Cue::Opinion(..) if length == 1 && places[at].thing.is_some() && is_in_term && !self.ends_term(at) => None,
            _ => Some((length, cue)),
        }
    }

    fn ends_term(&self, at: usize) -> bool {
        !self.reading.places.get(at + 1).is_some_and(|next| next.continues_thing)
    }

    fn follow(&mut self, cue: Cue, at: usize, end: usize) {
        let complaint = Stance { sign: Sign::Complaint, force: Force::Firm, topic: None };
        match cue {
            Cue::Opinion(stance, phrase) => self.opinion(stance, phrase, at, end),
            Cue::Negator => self.negate(at, end + NEAR),
            Cue::FarNegator => self.negate(at, end + FAR),
            Cue::Absence => {
                self.negate(at, end + NEAR - 1);
                self.push(complaint, Key::of("no"), at, end, Twist::Absent);
            }
            Cue::Wish => {
                (self.wish, self.mood) = (Some(cue), Mood::Asserted);
                let stance = if self.negation.take().is_some() {
                    Stance { sign: Sign::Unsigned, ..complaint }
                } else {
                    complaint
                };
                self.push(stance, Key::of("wish"), at, end, Twist::Wished);
            }
            Cue::Modal => self.wish = self.wish.or(Some(cue)),
            Cue::Contrast | Cue::Exception => {
                self.end_clause();
                (self.part, self.mood) = (self.part + 1, Mood::Asserted);
                if cue == Cue::Exception {
                    self.push(
                        Stance { sign: Sign::Unsigned, ..complaint },
                        Key::of("except"),
                        at,
                        end,
                        Twist::Excepted,
                    );
                }
            }
            Cue::Unreal if self.wish != Some(Cue::Wish) && self.mood == Mood::Asserted => self.mood = Mood::Unreal,
            Cue::Elsewhere if !self.is_agreeing => self.mood = Mood::Elsewhere,
            Cue::Rival if !self.is_agreeing => {
                (self.mood, self.has_rival) = (Mood::Elsewhere, true);
                reach::cover_before_rival(self.reading, self.sentence, self.clause, at);
            }
            Cue::Here if self.mood == Mood::Elsewhere && self.sentence.tag(at.wrapping_sub(1)) != Tag::Preposition => {
                let is_reported = self.reading.places[..at].last().is_some_and(|last| last.mood == Mood::Elsewhere)
                    && matches!(self.sentence.tag(at.wrapping_sub(1)), Tag::Verb | Tag::Subordinator);
                self.mood = if is_reported { Mood::Elsewhere } else { Mood::Asserted };
            }
            Cue::Agreement => self.is_agreeing = self.negation.take().is_none(),
            Cue::Unreal | Cue::Elsewhere | Cue::Rival | Cue::Here | Cue::Plain => {}
        }
    }

    fn negate(&mut self, at: usize, end: usize) {
        self.negation = Some((at, end));
    }

    fn opinion(&mut self, stance: Stance, phrase: Key, at: usize, end: usize) {
        let sentence = self.sentence;
        let before = at.wrapping_sub(1);
        let is_comparative = sentence.suffix(at, 2) == Key::of("re") && sentence.tag(at) != Tag::Noun
            || sentence.is(at, "worse")
            || sentence.is(before, "more")
            || sentence.is(before, "less");
        let twist = match self.negation {
            _ if stance.force == Force::Idiom => Twist::None,
            Some((negator, _)) => {
                let is_experience = (negator.saturating_sub(1)..at).any(|at| sentence.is_in(at, &EXPERIENCED));
                let is_unending = || {
                    sentence.tags[at] == Tag::Verb && (end..end + NEAR + 2).any(|at| sentence.is_in(at, &SUFFICIENCIES))
                };
                let is_extreme =
                    is_comparative || is_unending() || (negator + 1..at).any(|at| sentence.is_in(at, &DEGREES));
                if is_experience && is_extreme { Twist::Utmost } else { Twist::Negated }
            }
            None if sentence.is(before, "too") || self.wish == Some(Cue::Wish) => Twist::Wanting,
            None if self.wish.is_some() && is_comparative => Twist::Wanting,
            None if sentence.is(before, "less") => Twist::Negated,
            None if stance.sign == Sign::Complaint && reach::is_denied(self.reading, sentence, at..end) => {
                Twist::Negated
            }
            None => Twist::None,
        };
        let sign = match twist {
            Twist::Negated => stance.sign.opposite(),
            Twist::Utmost if sentence.is(before, "less") => stance.sign.opposite(),
            Twist::Wanting if !sentence.is(at, "worse") => Sign::Complaint,
            _ => stance.sign,
        };
        if self.negation.is_some() && sign != Sign::Unsigned {
            // The negator is spent: "no complaints about the lovely bed", and "no noise" is not a missing thing.
            let is_bare = !self.reading.places[self.negation.map_or(at, |(negator, _)| negator)..at]
                .iter()
                .any(|place| place.is_noun && !place.is_cue);
            self.reading
                .opinions
                .pop_if(|last| last.twist == Twist::Absent && is_bare && stance.sign == Sign::Complaint);
            self.negation =
                (sentence.is_in(end, &ALTERNATIVES) || self.continues_list(end)).then_some((end, end + NEAR + 2));
        }
        if twist == Twist::Wanting && is_comparative && self.mood == Mood::Unreal {
            // "If the bed had been softer" says that it was not.
            self.mood = Mood::Asserted;
        }
        if stance.force == Force::Idiom && stance.sign == Sign::Complaint && sentence.is(at, "would") {
            reach::cover_before_wish(self.reading, sentence, self.clause, at..end);
        }
        let is_pointed =
            matches!(twist, Twist::Wanting | Twist::Utmost) || twist == Twist::Negated && sign == Sign::Complaint;
        let force = if is_pointed { Force::Firm } else { stance.force };
        self.push(Stance { sign, force, ..stance }, phrase, at, end, twist);
    }

    fn push(&mut self, Stance { sign, force, topic }: Stance, phrase: Key, at: usize, end: usize, twist: Twist) {
        let opinion = Opinion { tokens: at..end, phrase, sign, force, topic, twist, target: None, link: Link::None };
        self.reading.opinions.push(opinion);
    }

    /// Ends the clause if a token that is no cue does so.
    fn divide(&mut self, at: usize) {
        let sentence = self.sentence;
        let is_definite = || {
            sentence.is_in(at, &DEFINITES) && matches!(sentence.tag(at.wrapping_sub(1)), Tag::Verb | Tag::Preposition)
        };
        let is_superlative = || sentence.word(at + 1).ends_with("st");
        // "Didn't change the dirty sheets" does not deny that they were dirty, as "not in the best area" does.
        self.negation.take_if(|&mut (negator, end)| {
            end - negator < FAR && is_definite() && !sentence.is(at - 1, "of") && !is_superlative()
        });
        if matches!(sentence.tags[at], Tag::Noun | Tag::Verb | Tag::Determiner | Tag::Auxiliary) {
            return;
        }
        let token = &sentence.tokens[at];
        let is_dash = token.is("-")
            && !self.reading.places[at].continues_thing
            && sentence.tokens.get(at + 1).is_some_and(|next| next.start > token.end);
        let has_new_subject = matches!(sentence.tag(at + 1), Tag::Pronoun | Tag::Determiner);
        if is_dash || PAUSES.has(token) {
            let goes_on = sentence.is_in(at + 1, &RELATIVES) || token.is(",") && !has_new_subject;
            let negation = self.negation.filter(|_| self.continues_list(at));
            self.end_clause();
            self.negation = negation;
            if !(goes_on && self.mood == Mood::Elsewhere) {
                self.mood = Mood::Asserted;
            }
        } else if self.mood == Mood::Elsewhere
            && !self.has_rival
            && REASONS.has(token)
            && sentence.is_in(at + 1, &WRITERS)
        {
            self.end_clause();
            self.mood = Mood::Asserted;
        } else if CLAUSE_OPENERS.has(token) || JOINERS.has(token) && has_new_subject && !token.is("as") {
            self.end_clause();
            if JOINERS.has(token) && sentence.tag(at + 1) == Tag::Pronoun || self.mood == Mood::Unreal {
                self.mood = Mood::Asserted;
            }
        } else if NEGATION_ENDS.has(token) {
            self.negation = None;
        }
    }

    /// A list stays under its negator: "no bugs, mould or damp".
    fn continues_list(&self, at: usize) -> bool {
        let sentence = self.sentence;
        sentence.is(at, ",")
            && !matches!(sentence.tag(at + 1), Tag::Pronoun | Tag::Determiner)
            && (at + 2..at + NEAR).any(|at| sentence.is_in(at, &ALTERNATIVES))
    }

    fn end_clause(&mut self) {
        (self.clause, self.negation, self.wish) = (self.clause + 1, None, None);
    }
}
