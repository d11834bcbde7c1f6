//! One pass over a sentence that finds its clauses and opinions, and tracks what negation, wishes and hearsay cover.

use super::scope;
use crate::{
    Domain, Polarity,
    english::parse::{Link, Mood, OpinionSpan, Parse, Shift},
    lexicon::{Cue, Force, Stance},
    text::{Key, Tag, Tagged, WordSet},
};

/// How many tokens a negator covers.
const NEAR_SCOPE: usize = 5;
const FAR_SCOPE: usize = 12;

const PAUSES: WordSet = WordSet::of(", ; : ( ) -- . ! ? / *");
const CLAUSE_OPENERS: WordSet = WordSet::of("because which who where when since whereas");
const JOINERS: WordSet = WordSet::of("and & so plus as");
/// "I should have read the reviews, because we..." goes back to the writer's own story.
const REASONS: WordSet = WordSet::of("because as");
const WRITERS: WordSet = WordSet::of("i we");
const NEGATION_ENDS: WordSet = WordSet::of("and & after due");
const RELATIVES: WordSet = WordSet::of("which who where that");
const ALTERNATIVES: WordSet = WordSet::of("or nor");
/// Before a comparative, these make a negation intensify: "never had a better meal", "won't find a cleaner room".
const EVER_WORDS: WordSet = WordSet::of("never could can will would ever");
const DEFINITES: WordSet = WordSet::of("the our their my his her its this these those");
/// "Can't praise the staff enough".
const ENOUGH_WORDS: WordSet = WordSet::of("enough highly");
const DEGREES: WordSet = WordSet::of("more such so");

struct Scan<'a, 'd> {
    parse: &'a mut Parse<'d>,
    sentence: &'a Tagged<'a>,
    clause: u8,
    part: u8,
    mood: Mood,
    is_agreeing: bool,
    has_rival: bool,
    /// The negator's first token, and the first token after its scope.
    negation: Option<(usize, usize)>,
    wish: Option<Cue>,
}

pub fn scan<'d>(parse: &mut Parse<'d>, sentence: &Tagged<'_>, domain: &'d Domain) {
    let mut scan = Scan {
        parse,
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
            Some((_, cue)) => scan.apply_cue(cue, at, end),
            None => scan.end_clause_at(at),
        }
        for state in &mut scan.parse.states[at..end] {
            (state.clause, state.part, state.mood, state.is_reversed) =
                (scan.clause, scan.part, scan.mood, is_reversed);
            state.is_cue =
                cue.is_some_and(|(_, cue)| !matches!(cue, Cue::Plain | Cue::Here | Cue::Elsewhere | Cue::Rival));
        }
        at = end;
    }
}

impl Scan<'_, '_> {
    fn cue_at(&self, at: usize, domain: &Domain) -> Option<(usize, Cue)> {
        let (sentence, states) = (self.sentence, &self.parse.states);
        let mild = |sign| (1, Cue::Opinion(Stance { sign, force: Force::Mild, topic: None }, sentence.key(at)));
        let (length, cue) = match domain.lexicon.cues.longest(&sentence.tokens[at..]) {
            Some((length, &cue)) => (length, cue),
            None if sentence.tags[at] == Tag::Name => return None,
            None if sentence.entries[at].sentiment > 0 => mild(Polarity::Positive),
            None if sentence.entries[at].sentiment < 0 => mild(Polarity::Negative),
            None if sentence.tags[at] == Tag::Adjective && sentence.is(at.wrapping_sub(1), "too") => {
                mild(Polarity::Neutral)
            }
            None => return None,
        };
        // "Hot" in "hot tub" is no opinion, and nor is "safe" in "the safe".
        let is_in_term = states[at].continues_term || self.parse.continues_term(at + length);
        let is_term = states[at].term.is_some() && states[at].is_noun;
        match cue {
            Cue::Opinion(stance, _) if length == 1 && (is_in_term || is_term) && stance.topic.is_none() => None,
            Cue::Opinion(..) if length == 1 && states[at].term.is_some() && self.parse.continues_term(at + 1) => None,
            _ => Some((length, cue)),
        }
    }

    fn apply_cue(&mut self, cue: Cue, at: usize, end: usize) {
        let complaint = Stance { sign: Polarity::Negative, force: Force::Firm, topic: None };
        let unsigned = Stance { sign: Polarity::Neutral, ..complaint };
        match cue {
            Cue::Opinion(stance, phrase) => self.opinion(stance, phrase, at, end),
            Cue::Negator => self.negation = Some((at, end + NEAR_SCOPE)),
            Cue::FarNegator => self.negation = Some((at, end + FAR_SCOPE)),
            Cue::Absence => {
                self.negation = Some((at, end + NEAR_SCOPE - 1));
                self.push(complaint, Key::of("no"), at, end, Shift::Absent);
            }
            Cue::Wish => {
                (self.wish, self.mood) = (Some(cue), Mood::Asserted);
                let stance = if self.negation.take().is_some() { unsigned } else { complaint };
                self.push(stance, Key::of("wish"), at, end, Shift::Wished);
            }
            Cue::Modal => self.wish = self.wish.or(Some(cue)),
            Cue::Contrast | Cue::Exception => {
                self.end_clause();
                (self.part, self.mood) = (self.part + 1, Mood::Asserted);
                if cue == Cue::Exception {
                    self.push(unsigned, Key::of("except"), at, end, Shift::Excepted);
                }
            }
            Cue::Unreal if self.wish != Some(Cue::Wish) && self.mood == Mood::Asserted => self.mood = Mood::Unreal,
            Cue::Elsewhere if !self.is_agreeing => self.mood = Mood::Elsewhere,
            Cue::Rival if !self.is_agreeing => {
                (self.mood, self.has_rival) = (Mood::Elsewhere, true);
                scope::mark_before_rival(self.parse, self.sentence, self.clause, at);
            }
            Cue::Here if self.mood == Mood::Elsewhere && self.sentence.tag(at.wrapping_sub(1)) != Tag::Preposition => {
                let is_reported = self.parse.states[..at].last().is_some_and(|last| last.mood == Mood::Elsewhere)
                    && matches!(self.sentence.tag(at.wrapping_sub(1)), Tag::Verb | Tag::Subordinator);
                self.mood = if is_reported { Mood::Elsewhere } else { Mood::Asserted };
            }
            Cue::Agreement => self.is_agreeing = self.negation.take().is_none(),
            Cue::Unreal | Cue::Elsewhere | Cue::Rival | Cue::Here | Cue::Plain => {}
        }
    }

    fn opinion(&mut self, stance: Stance, phrase: Key, at: usize, end: usize) {
        let sentence = self.sentence;
        let before = at.wrapping_sub(1);
        let is_comparative = sentence.suffix(at, 2) == Key::of("re") && sentence.tag(at) != Tag::Noun
            || sentence.is(at, "worse")
            || sentence.is(before, "more")
            || sentence.is(before, "less");
        let shift = match self.negation {
            _ if stance.force == Force::Idiom => Shift::None,
            Some((negator, _)) => {
                let is_experience = (negator.saturating_sub(1)..at).any(|at| sentence.is_in(at, &EVER_WORDS));
                let is_never_enough = || {
                    sentence.tags[at] == Tag::Verb
                        && (end..end + NEAR_SCOPE + 2).any(|at| sentence.is_in(at, &ENOUGH_WORDS))
                };
                let is_extreme =
                    is_comparative || is_never_enough() || (negator + 1..at).any(|at| sentence.is_in(at, &DEGREES));
                if is_experience && is_extreme { Shift::Intensified } else { Shift::Negated }
            }
            None if sentence.is(before, "too") || self.wish == Some(Cue::Wish) => Shift::Lacking,
            None if self.wish.is_some() && is_comparative => Shift::Lacking,
            None if sentence.is(before, "less") => Shift::Negated,
            None if stance.sign == Polarity::Negative && scope::is_denied(self.parse, sentence, at..end) => {
                Shift::Negated
            }
            None => Shift::None,
        };
        let sign = match shift {
            Shift::Negated => stance.sign.opposite(),
            Shift::Intensified if sentence.is(before, "less") => stance.sign.opposite(),
            Shift::Lacking if !sentence.is(at, "worse") => Polarity::Negative,
            _ => stance.sign,
        };
        if let Some((negator, _)) = self.negation.filter(|_| sign != Polarity::Neutral) {
            // This uses up the negator: "no complaints about the lovely bed". Nor is "no noise" a missing amenity.
            let is_bare = !self.parse.states[negator..at].iter().any(|state| state.is_noun && !state.is_cue);
            let is_denied_complaint = is_bare && stance.sign == Polarity::Negative;
            self.parse.opinions.pop_if(|last| last.shift == Shift::Absent && is_denied_complaint);
            self.negation =
                (sentence.is_in(end, &ALTERNATIVES) || self.continues_list(end)).then_some((end, end + NEAR_SCOPE + 2));
        }
        if shift == Shift::Lacking && is_comparative && self.mood == Mood::Unreal {
            // "If the bed had been softer" is a real complaint about the bed.
            self.mood = Mood::Asserted;
        }
        if stance.force == Force::Idiom && stance.sign == Polarity::Negative && sentence.is(at, "would") {
            scope::mark_before_wish(self.parse, sentence, self.clause, at..end);
        }
        let is_specific = matches!(shift, Shift::Lacking | Shift::Intensified)
            || shift == Shift::Negated && sign == Polarity::Negative;
        let force = if is_specific { Force::Firm } else { stance.force };
        self.push(Stance { sign, force, ..stance }, phrase, at, end, shift);
    }

    fn push(&mut self, Stance { sign, force, topic }: Stance, phrase: Key, at: usize, end: usize, shift: Shift) {
        let opinion =
            OpinionSpan { tokens: at..end, phrase, sign, force, topic, shift, target: None, link: Link::None };
        self.parse.opinions.push(opinion);
    }

    /// Ends the clause or the negation if the token at `at`, which is not a cue, is a boundary.
    fn end_clause_at(&mut self, at: usize) {
        let sentence = self.sentence;
        let is_definite = || {
            sentence.is_in(at, &DEFINITES) && matches!(sentence.tag(at.wrapping_sub(1)), Tag::Verb | Tag::Preposition)
        };
        let is_superlative = || sentence.word(at + 1).ends_with("st");
        // A definite noun is not negated ("didn't change the dirty sheets"), except in "not in the best area".
        self.negation.take_if(|&mut (negator, end)| {
            end - negator < FAR_SCOPE && is_definite() && !sentence.is(at - 1, "of") && !is_superlative()
        });
        if matches!(sentence.tags[at], Tag::Noun | Tag::Verb | Tag::Determiner | Tag::Auxiliary) {
            return;
        }
        let token = &sentence.tokens[at];
        let is_dash = token.is("-")
            && !self.parse.states[at].continues_term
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
            && (at + 2..at + NEAR_SCOPE).any(|at| sentence.is_in(at, &ALTERNATIVES))
    }

    fn end_clause(&mut self) {
        (self.clause, self.negation, self.wish) = (self.clause + 1, None, None);
    }
}
