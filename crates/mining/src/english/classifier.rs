//! Decides whether a word ends a term, and its polarity, by combining the models, the rules and the review's field.

use std::ops::Range;

use compact_str::CompactString;

use super::{
    Models, exclusion, grave, lemma,
    parse::{Link, Mood, OpinionSpan, Parse, Shift},
    polarity, terms,
};
use crate::{
    Domain, Polarity,
    lexicon::Force,
    text::{Shape, Tag, Tagged, WordSet, chances},
};

/// From this chance up, a word is an opinion's target. The threshold that maximises F1 is about half of that F1.
const TARGET_CHANCE: f32 = 0.33;
/// Below this chance, a word is not a term at all.
const MIN_TERM_CHANCE: f32 = 0.1;
/// The chance that a polarity needs when its term is not a target: with a nearby opinion that agrees, and without one.
const BACKED_CHANCE: f32 = 0.6;
const UNBACKED_CHANCE: f32 = 0.85;
/// How sure a polarity must be in a sentence with no opinion word.
const IMPLICIT_CHANCE: f32 = 0.8;

/// The likelier of praise and complaint must have this share of their combined chance.
const CLEAR_SHARE: f32 = 0.6;

/// Tokens in a sentence so short that its opinion can have only one target.
const SHORT_SENTENCE: usize = 5;

// Adjustments to the models' logits, each with the condition under which it applies.
/// Added when a clear opinion is about a domain term, which the tagger may never have seen.
const KNOWN_TERM_WEIGHT: f32 = 1.2;
/// Subtracted when the sentence holds no opinion word.
const NO_OPINION_WEIGHT: f32 = 0.6;

/// Subtracted when the noun only says where something is, as "room" does in "the wifi in the room".
const OBLIQUE_WEIGHT: f32 = 1.0;
/// Added for a wish, an idiom or another construction that is too rare in the labelled data to be learned.
const RULE_WEIGHT: f32 = 4.0;
/// Added when all the direct opinions of the term agree.
const AGREEMENT_WEIGHT: f32 = 1.5;
/// Added to neutral when the term gets only faint praise, such as "ok".
const FAINT_WEIGHT: f32 = 4.0;
/// Complaints are a fifth of the labels, and missing one costs more than missing praise.
const COMPLAINT_WEIGHT: f32 = 0.5;
/// Added when the term is in `liked` or `disliked`.
const FIELD_WEIGHT: f32 = 5.0;

const PART_OF_MARKERS: WordSet = WordSet::of("of in at");
const PLACEHOLDERS: WordSet =
    WordSet::of("nothing none nil na nada anything negative negatives positive comment comments");

/// A mention whose span is still in tokens, not bytes.
pub struct TokenMention {
    pub tokens: Range<usize>,
    pub feature: Option<CompactString>,
    pub topic: Option<u8>,
    pub polarity: Polarity,
    /// From 0 to 1: how sure its term, topic and polarity all are.
    pub confidence: f32,
}

impl TokenMention {
    pub fn without_feature(tokens: Range<usize>, topic: Option<u8>, polarity: Polarity, confidence: f32) -> Self {
        Self { tokens, feature: None, topic, polarity, confidence }
    }
}

/// One sentence, with everything needed to classify its words and find its mentions.
#[derive(Clone, Copy)]
pub struct TermClassifier<'a> {
    pub models: &'a Models,
    pub domain: &'a Domain,
    pub sentence: &'a Tagged<'a>,
    pub parse: &'a Parse<'a>,
    /// The sign that the field gives to whatever it names: praise in `liked`, a complaint in `disliked`.
    pub leaning: Polarity,
    /// The topic of the sentence before, which "it" or "they" may refer to.
    pub antecedent: Option<u8>,
}

impl TermClassifier<'_> {
    /// The term that ends at `head`, if one does. It has no feature if the opinion is only implied.
    pub fn term(&self, head: usize) -> Option<TokenMention> {
        let Self { models, domain, sentence, parse, .. } = *self;
        if !terms::could_end_term(sentence, parse, head) || grave::is_in_unreported(domain, sentence, parse, head) {
            return None;
        }
        let chance = self.term_chance(head);
        if chance < MIN_TERM_CHANCE || sentence.is_in(head, &PLACEHOLDERS) {
            return None;
        }
        let (state, own) = (&parse.states[head], parse.opinions_of(head));
        let is_real = state.mood == Mood::Asserted;
        let holds = |opinion: &OpinionSpan| parse.is_asserted(opinion) && (is_real || opinion.link < Link::Inherited);
        let is_asserted = if own.clone().next().is_some() { own.clone().any(holds) } else { is_real };
        let is_common = state.is_noun && (state.term.is_some() || sentence.tags[head] == Tag::Noun);
        if !is_asserted || chance < TARGET_CHANCE && !is_common {
            return None;
        }
        let (tokens, extent_chance) = match self.is_bare_list() {
            true => ((0..=head).rev().find(|&at| !parse.states[at].continues_term).unwrap_or(0)..head + 1, 1.0),
            false => terms::extent(models, sentence, parse, head),
        };
        let feature = Some(lemma::of_term(sentence, tokens.clone())?);
        let is_name = self.ends_name(head);
        let topic = match parse.topic_of(tokens.clone()) {
            Some(_) if is_name && sentence.word(head).ends_with('s') => None,
            Some(_) if state.term.is_none() && sentence.tags[head] == Tag::Name && self.is_general(head) => None,
            None => self.topic_after(head),
            topic => topic,
        };
        let neutral = TokenMention { tokens, feature, topic, polarity: Polarity::Neutral, confidence: 0.0 };
        if chance * extent_chance.sqrt() < TARGET_CHANCE {
            return self.non_target(neutral);
        }
        let (polarity, polarity_chance) = self.classify(head);
        let stated = own.filter(|opinion| self.is_plain(opinion) && opinion.sign == polarity);
        let support = match stated.map(|opinion| opinion.link).min() {
            _ if is_name => 0.5,
            Some(Link::Subject) => 1.0,
            Some(Link::Attribute) if !state.is_oblique => 0.9,
            Some(_) => 0.75,
            None if self.leaning != Polarity::Neutral && self.is_listed(head) => 0.7,
            None => 0.5,
        };
        let confidence = chance.sqrt() * polarity_chance.powi(2) * support;
        Some(TokenMention { polarity, confidence, ..neutral })
    }

    fn term_chance(&self, head: usize) -> f32 {
        let (parse, state) = (self.parse, &self.parse.states[head]);
        let [mut logit] = self.models.ends.logits(|features| terms::describe_end(self.sentence, parse, head, features));
        if state.is_noun && parse.opinions_of(head).any(|opinion| self.is_plain(opinion)) {
            logit += if state.term.is_some() { KNOWN_TERM_WEIGHT } else { 0.0 };
            logit = if self.sentence.tokens.len() <= SHORT_SENTENCE { logit.max(0.0) } else { logit };
        }
        if state.is_oblique && parse.opinions_of(head).next().is_none() {
            logit -= OBLIQUE_WEIGHT;
        }
        if parse.opinions.is_empty() {
            logit -= NO_OPINION_WEIGHT;
        }
        if self.leaning_at(head) != Polarity::Neutral && self.is_listed(head) {
            logit = logit.max(1.0);
        }
        chances([logit])[0]
    }

    /// The topic of what a word is part of: "the state of the carpet".
    pub fn topic_after(&self, head: usize) -> Option<u8> {
        if self.sentence.tags[head] != Tag::Noun || !self.sentence.is_in(head + 1, &PART_OF_MARKERS) {
            return None;
        }
        let states = &self.parse.states;
        let whole = (head + 2..states.len().min(head + 5)).find(|&at| states[at].list.is_some())?;
        self.parse.topic_of(whole..whole + 1).filter(|_| !self.is_general(head))
    }

    pub fn is_general(&self, head: usize) -> bool {
        lemma::of_noun(self.sentence, head).is_some_and(|lemma| self.domain.is_general(&lemma))
    }

    /// A term that no opinion targets is neutral, unless its clause has a clear polarity: "we rang reception in vain".
    fn non_target(&self, term: TokenMention) -> Option<TokenMention> {
        let (parse, head) = (self.parse, term.tokens.end - 1);
        let mut own = parse.opinions_of(head).filter(|opinion| opinion.force > Force::Mild).peekable();
        let is_judged = own.peek().is_some();
        if term.topic.is_none()
            || parse.states[head].is_oblique && !is_judged
            || own.any(|opinion| opinion.topic.is_some())
        {
            return Some(term).filter(|_| !is_judged);
        }
        let (polarity, chance) = self.classify(head);
        let is_backed = parse.opinions.iter().any(|opinion| {
            let is_near = parse.states[opinion.tokens.start].part == parse.states[head].part;
            let is_free = opinion.link >= Link::Itself && opinion.topic.is_none() || parse.is_said_of(opinion, head);
            is_near && is_free && parse.is_asserted(opinion) && opinion.sign == polarity
        });
        if polarity != Polarity::Neutral && chance >= if is_backed { BACKED_CHANCE } else { UNBACKED_CHANCE } {
            return Some(TokenMention { feature: None, polarity, confidence: 0.0, ..term });
        }
        Some(term).filter(|_| !is_judged)
    }

    /// The polarity of the word at `head`, and its chance.
    pub fn classify(&self, head: usize) -> (Polarity, f32) {
        let parse = self.parse;
        let mut logits =
            self.models.polarity.logits(|features| polarity::describe(self.sentence, parse, head, features));
        logits[Polarity::Negative as usize] += COMPLAINT_WEIGHT;

        let own = parse.opinions_of(head).filter(|opinion| parse.is_asserted(opinion));
        let direct = own.clone().filter(|opinion| opinion.link < Link::Inherited);
        if let Some(firm) = direct.clone().find(|opinion| opinion.force > Force::Mild)
            && direct.clone().all(|other| other.sign == firm.sign)
        {
            let is_rule_based =
                direct.clone().any(|opinion| opinion.force == Force::Idiom || opinion.shift != Shift::None);
            logits[firm.sign as usize] += if is_rule_based { RULE_WEIGHT } else { AGREEMENT_WEIGHT };
        }
        if own.clone().next().is_some()
            && own.clone().all(|opinion| opinion.force == Force::Faint && opinion.shift == Shift::None)
        {
            logits[Polarity::Neutral as usize] += FAINT_WEIGHT;
        }
        let leaning = self.leaning_at(head);
        let is_overruled = own.clone().any(|opinion| opinion.force > Force::Mild && opinion.shift != Shift::Absent)
            && own.clone().all(|opinion| opinion.sign != leaning);
        if leaning != Polarity::Neutral && !is_overruled {
            let highest = logits.into_iter().fold(f32::MIN, f32::max);
            logits[leaning as usize] = (logits[leaning as usize] + FIELD_WEIGHT).max(highest + 2.0);
        }
        let [praise, complaint, neither] = chances(logits);
        let (polarity, chance) =
            if praise > complaint { (Polarity::Positive, praise) } else { (Polarity::Negative, complaint) };
        let threshold =
            if parse.opinions.is_empty() && leaning == Polarity::Neutral { IMPLICIT_CHANCE } else { neither };
        let is_clear = chance >= threshold && chance >= CLEAR_SHARE * (praise + complaint);
        if is_clear { (polarity, chance) } else { (Polarity::Neutral, neither) }
    }

    pub fn is_plain(&self, opinion: &OpinionSpan) -> bool {
        opinion.force > Force::Mild && opinion.link < Link::Itself && self.parse.is_asserted(opinion)
    }

    /// Whether a word ends a name such as "Embassy Suites", which is not about suites.
    fn ends_name(&self, head: usize) -> bool {
        let (tokens, states) = (self.sentence.tokens, &self.parse.states);
        let is_name = |at: usize| tokens[at].shape == Shape::Capitalised && self.sentence.tags[at] == Tag::Name;
        head > 1 && is_name(head) && is_name(head - 1) && !states[head - 1].is_cue && states[head - 1].term.is_none()
    }

    /// The sign that the field gives this word: none in "nothing about the room", and reversed for an excluded noun.
    fn leaning_at(&self, at: usize) -> Polarity {
        let is_denied =
            || self.parse.states[at].part == 0 && self.sentence.is_in(0, &PLACEHOLDERS) && !self.sentence.is(1, "but");
        if self.leaning == Polarity::Neutral || is_denied() {
            Polarity::Neutral
        } else if exclusion::is_excluded(self.sentence, self.parse, self.leaning, at) {
            self.leaning.opposite()
        } else {
            self.leaning
        }
    }

    /// Whether a field holds only the domain's terms, as "location staff breakfast" does.
    fn is_bare_list(&self) -> bool {
        let mut words = self.parse.states.iter().zip(self.sentence.tags);
        self.leaning != Polarity::Neutral
            && words.all(|(state, tag)| {
                state.term.is_some_and(|term| term.topic.is_some())
                    || matches!(tag, Tag::Conjunction | Tag::Punctuation)
            })
    }

    /// Whether a noun is simply named, as in "Breakfast, the pool", and is not part of a story.
    fn is_listed(&self, head: usize) -> bool {
        let states = &self.parse.states;
        let mut clause = (0..head).rev().take_while(|&at| states[at].clause == states[head].clause);
        let is_narrated = clause.any(|at| {
            matches!(self.sentence.tags[at], Tag::Verb | Tag::Preposition) && !states[at].is_cue && !states[at].is_noun
        });
        (states[head].list.is_some() || self.is_bare_list())
            && !is_narrated
            && (states[head].term.is_some() || states.len() <= 8)
    }
}
