//! Weighs the models against the rules and the review's field, to say whether a word is a term and with what polarity.

use super::{
    exclusion,
    findings::{Finder, Finding},
    grave, lemma, polarity,
    reading::{Link, Mood, Opinion, Twist},
    terms,
};
use crate::{
    Polarity,
    lexicon::{Force, Sign},
    text::{Shape, Tag, Words, chances},
};

/// The chance above which a word is taken as an opinion's target. F1 peaks near half its own value.
const TERM_CHANCE: f32 = 0.33;
/// Above this a term is at least being talked about.
const TALKED_OF_CHANCE: f32 = 0.1;
/// How sure a polarity must be to count for the topic of a term that is only talked about, with an opinion nearby
/// that agrees and without one.
const BACKED_CHANCE: f32 = 0.6;
const UNBACKED_CHANCE: f32 = 0.85;
/// How sure a polarity must be in a sentence with no opinion word.
const UNWORDED_CHANCE: f32 = 0.8;

/// How much likelier one of praise and complaint must be than the other.
const CLEAR_SHARE: f32 = 0.6;

/// Tokens in a sentence so short that its opinion can have only one target.
const SHORT_SENTENCE: usize = 5;

// What is added to the models' logits.
/// An opinion is plainly said of one of the domain's terms, which the tagger may never have seen.
const KNOWN_TERM_WEIGHT: f32 = 1.2;
/// Taken away when the sentence holds no opinion word at all.
const UNJUDGED_WEIGHT: f32 = 0.6;

/// Taken away when it only says where something is: "the wifi in the room".
const OBLIQUE_WEIGHT: f32 = 1.0;
/// A rule that labelled data is too thin to teach, such as a wish or an idiom, applies.
const RULE_WEIGHT: f32 = 4.0;
/// All that is said directly of the term agrees.
const AGREEMENT_WEIGHT: f32 = 1.5;
/// Nothing warmer than "ok" is said of it.
const FAINT_WEIGHT: f32 = 4.0;
/// Complaints are a fifth of the labels, and missing one costs more than missing praise.
const COMPLAINT_WEIGHT: f32 = 0.5;
/// The term is in `liked` or `disliked`.
const FIELD_WEIGHT: f32 = 5.0;

const BELONGINGS: Words = Words::of("of in at");
const PLACEHOLDERS: Words = Words::of("nothing none nil na nada anything negative negatives positive comment comments");

impl Finder<'_> {
    /// The term that ends at `head`, if one does. It has no feature if the opinion is only implied.
    pub fn term(&self, head: usize) -> Option<Finding> {
        let Self { models, sentence, reading, .. } = *self;
        if !terms::could_end_term(sentence, reading, head)
            || grave::is_in_unreported(self.domain, sentence, reading, head)
        {
            return None;
        }
        let chance = self.term_chance(head);
        if chance < TALKED_OF_CHANCE || sentence.is_in(head, &PLACEHOLDERS) {
            return None;
        }
        let (place, own) = (&reading.places[head], reading.opinions_of(head));
        let is_held = match own.clone().next() {
            Some(_) => own.clone().any(|opinion| {
                reading.is_asserted(opinion) && (place.mood == Mood::Asserted || opinion.link < Link::Carried)
            }),
            None => place.mood == Mood::Asserted,
        };
        let is_common = place.is_noun && (place.thing.is_some() || sentence.tags[head] == Tag::Noun);
        if !is_held || chance < TERM_CHANCE && !is_common {
            return None;
        }
        let (tokens, extent_chance) = match self.is_bare_list() {
            true => ((0..=head).rev().find(|&at| !reading.places[at].continues_thing).unwrap_or(0)..head + 1, 1.0),
            false => terms::extent(models, sentence, reading, head),
        };
        let feature = lemma::of_term(sentence, tokens.clone())?;
        let is_name = self.ends_name(head);
        let topic = match reading.topic_of(tokens.clone()) {
            Some(_) if is_name && sentence.word(head).ends_with('s') => None,
            Some(_) if place.thing.is_none() && sentence.tags[head] == Tag::Name && self.is_general(head) => None,
            None => self.topic_after(head),
            topic => topic,
        };
        let feature = Some(feature);
        if chance * extent_chance.sqrt() < TERM_CHANCE {
            return self.talked_of(Finding { tokens, feature, topic, polarity: Polarity::Neutral, sureness: 0.0 });
        }
        let (polarity, polarity_chance) = self.judge(head);
        let stated = own.filter(|opinion| self.is_plain(opinion) && opinion.sign.polarity() == polarity);
        let support = match stated.map(|opinion| opinion.link).min() {
            _ if is_name => 0.5,
            Some(Link::Subject) => 1.0,
            Some(Link::Attribute) if !place.is_oblique => 0.9,
            Some(_) => 0.75,
            None if self.leaning != Sign::Unsigned && self.is_listed(head) => 0.7,
            None => 0.5,
        };
        Some(Finding { tokens, feature, topic, polarity, sureness: chance.sqrt() * polarity_chance.powi(2) * support })
    }

    fn term_chance(&self, head: usize) -> f32 {
        let (reading, place) = (self.reading, &self.reading.places[head]);
        let [mut logit] =
            self.models.ends.logits(|features| terms::describe_end(self.sentence, reading, head, features));
        if place.is_noun && reading.opinions_of(head).any(|opinion| self.is_plain(opinion)) {
            logit += if place.thing.is_some() { KNOWN_TERM_WEIGHT } else { 0.0 };

            logit = if self.sentence.tokens.len() <= SHORT_SENTENCE { logit.max(0.0) } else { logit };
        }
        if place.is_oblique && reading.opinions_of(head).next().is_none() {
            logit -= OBLIQUE_WEIGHT;
        }
        if reading.opinions.is_empty() {
            logit -= UNJUDGED_WEIGHT;
        }
        if self.leaning_at(head) != Sign::Unsigned && self.is_listed(head) {
            logit = logit.max(1.0);
        }
        chances([logit])[0]
    }

    /// The topic of what a word is part of: "the state of the carpet".
    pub fn topic_after(&self, head: usize) -> Option<u8> {
        if self.sentence.tags[head] != Tag::Noun || !self.sentence.is_in(head + 1, &BELONGINGS) {
            return None;
        }
        let places = &self.reading.places;
        let whole = (head + 2..places.len().min(head + 5)).find(|&at| places[at].list.is_some())?;
        self.reading.topic_of(whole..whole + 1).filter(|_| !self.is_general(head))
    }

    pub fn is_general(&self, head: usize) -> bool {
        lemma::of_noun(self.sentence, head).is_some_and(|lemma| self.domain.is_general(&lemma))
    }

    /// A term that is no opinion's target is neutral, unless its clause plainly leans: "we rang reception in vain".
    fn talked_of(&self, term: Finding) -> Option<Finding> {
        let (reading, head) = (self.reading, term.tokens.end - 1);
        let mut own = reading.opinions_of(head).filter(|opinion| opinion.force > Force::Mild).peekable();
        let is_judged = own.peek().is_some();
        if term.topic.is_none()
            || reading.places[head].is_oblique && !is_judged
            || own.any(|opinion| opinion.topic.is_some())
        {
            return Some(term).filter(|_| !is_judged);
        }
        let (polarity, chance) = self.judge(head);
        let is_backed = reading.opinions.iter().any(|opinion| {
            let is_near = reading.places[opinion.tokens.start].part == reading.places[head].part;
            let is_free = opinion.link >= Link::Itself && opinion.topic.is_none() || reading.is_said_of(opinion, head);
            is_near && is_free && reading.is_asserted(opinion) && opinion.sign.polarity() == polarity
        });
        if polarity != Polarity::Neutral && chance >= if is_backed { BACKED_CHANCE } else { UNBACKED_CHANCE } {
            return Some(Finding { feature: None, polarity, sureness: 0.0, ..term });
        }
        Some(term).filter(|_| !is_judged)
    }

    /// The polarity of the word at `head`, and its chance.
    pub fn judge(&self, head: usize) -> (Polarity, f32) {
        let reading = self.reading;
        let mut logits =
            self.models.polarity.logits(|features| polarity::describe(self.sentence, reading, head, features));
        logits[Sign::Complaint as usize] += COMPLAINT_WEIGHT;

        let own = reading.opinions_of(head).filter(|opinion| reading.is_asserted(opinion));
        let direct = own.clone().filter(|opinion| opinion.link < Link::Carried);
        if let Some(firm) = direct.clone().find(|opinion| opinion.force > Force::Mild)
            && direct.clone().all(|other| other.sign == firm.sign)
        {
            let is_ruled = direct.clone().any(|opinion| opinion.force == Force::Idiom || opinion.twist != Twist::None);
            logits[firm.sign as usize] += if is_ruled { RULE_WEIGHT } else { AGREEMENT_WEIGHT };
        }
        if own.clone().next().is_some()
            && own.clone().all(|opinion| opinion.force == Force::Faint && opinion.twist == Twist::None)
        {
            logits[Sign::Unsigned as usize] += FAINT_WEIGHT;
        }
        let leaning = self.leaning_at(head);
        let is_overruled = own.clone().any(|opinion| opinion.force > Force::Mild && opinion.twist != Twist::Absent)
            && own.clone().all(|opinion| opinion.sign != leaning);
        if leaning != Sign::Unsigned && !is_overruled {
            let highest = logits.into_iter().fold(f32::MIN, f32::max);
            logits[leaning as usize] = (logits[leaning as usize] + FIELD_WEIGHT).max(highest + 2.0);
        }
        let [praise, complaint, neither] = chances(logits);
        let (polarity, chance) =
            if praise > complaint { (Polarity::Positive, praise) } else { (Polarity::Negative, complaint) };
        let least = if reading.opinions.is_empty() && leaning == Sign::Unsigned { UNWORDED_CHANCE } else { neither };
        let is_clear = chance >= least && chance >= CLEAR_SHARE * (praise + complaint);
        if is_clear { (polarity, chance) } else { (Polarity::Neutral, neither) }
    }

    pub fn is_plain(&self, opinion: &Opinion) -> bool {
        opinion.force > Force::Mild && opinion.link < Link::Itself && self.reading.is_asserted(opinion)
    }

    /// Whether a word ends a name such as "Embassy Suites", which is not about suites.
    fn ends_name(&self, head: usize) -> bool {
        let (tokens, places) = (self.sentence.tokens, &self.reading.places);
        let is_name = |at: usize| tokens[at].shape == Shape::Capitalised && self.sentence.tags[at] == Tag::Name;
        head > 1 && is_name(head) && is_name(head - 1) && !places[head - 1].is_cue && places[head - 1].thing.is_none()
    }

    /// The field's leaning, unless the word is in a part such as "nothing about the room". What the field excludes leans the
    /// other way.
    fn leaning_at(&self, at: usize) -> Sign {
        let is_denied = || {
            self.reading.places[at].part == 0 && self.sentence.is_in(0, &PLACEHOLDERS) && !self.sentence.is(1, "but")
        };
        if self.leaning == Sign::Unsigned || is_denied() {
            Sign::Unsigned
        } else if exclusion::is_excluded(self.sentence, self.reading, self.leaning, at) {
            self.leaning.opposite()
        } else {
            self.leaning
        }
    }

    /// Whether a field holds only the domain's terms, as "location staff breakfast" does.
    fn is_bare_list(&self) -> bool {
        let mut words = self.reading.places.iter().zip(self.sentence.tags);
        self.leaning != Sign::Unsigned
            && words.all(|(place, tag)| {
                place.thing.is_some_and(|thing| thing.topic.is_some())
                    || matches!(tag, Tag::Conjunction | Tag::Punctuation)
            })
    }

    /// Whether a noun is simply named, as in "Breakfast, the pool", and is not part of a story.
    fn is_listed(&self, head: usize) -> bool {
        let places = &self.reading.places;
        let mut clause = (0..head).rev().take_while(|&at| places[at].clause == places[head].clause);
        let is_narrated = clause.any(|at| {
            matches!(self.sentence.tags[at], Tag::Verb | Tag::Preposition) && !places[at].is_cue && !places[at].is_noun
        });
        (places[head].list.is_some() || self.is_bare_list())
            && !is_narrated
            && (places[head].thing.is_some() || places.len() <= 8)
    }
}
