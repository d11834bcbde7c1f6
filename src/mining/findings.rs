//! Turns a sentence's terms and opinions into mentions, deciding each topic by term and opinion together.

use std::ops::Range;

use compact_str::CompactString;

use super::{
    Domain, Models, Polarity, grave, lemma,
    lexicon::{Force, Sign},
    polarity,
    reading::{Link, Mood, Opinion, Reading, Twist},
    terms,
};
use crate::text::{Tagged, Words, chances};

/// The chance above which a word is taken as an opinion's target. F1 peaks near half its own value.
const TERM_CHANCE: f32 = 0.3;
/// Above this a term is at least being talked about, and is a neutral mention.
const NEUTRAL_CHANCE: f32 = 0.12;
/// Logits added where an opinion is plainly said of one of the domain's terms, which the tagger may never have seen.
const KNOWN_TERM_WEIGHT: f32 = 1.0;
/// How sure the classifier must be to sign an opinion that has no sign of its own.
const HINT_CHANCE: f32 = 0.8;

const PLACEHOLDERS: Words =
    Words::of("nothing none nil na nada anything thing things negative positive comment comments");

/// A mention, in tokens.
pub struct Finding {
    pub tokens: Range<usize>,
    pub feature: Option<CompactString>,
    pub topic: Option<u8>,
    pub polarity: Polarity,
    /// From 0 to 1: how sure its term, topic and polarity all are.
    pub sureness: f32,
}

pub struct Finder<'a> {
    pub models: &'a Models,
    pub domain: &'a Domain,
    pub sentence: &'a Tagged<'a>,
    pub reading: &'a Reading<'a>,
    /// What the field says of whatever it names: praise in `liked`, a complaint in `disliked`.
    pub leaning: Sign,
}

impl Finder<'_> {
    /// Replaces `found` with the sentence's findings, in the order of its words.
    pub fn find(&self, found: &mut Vec<Finding>) {
        found.clear();
        // A bit for each opinion that some term has accounted for.
        let mut spent = 0_u64;
        let mut ceiling = self.sentence.tokens.len();
        for head in (0..ceiling).rev() {
            if head < ceiling
                && let Some(term) = self.term(head)
            {
                let is_judged = term.polarity != Polarity::Neutral;
                ceiling = if is_judged || self.reading.places[head].is_noun { term.tokens.start } else { head };
                self.add_term(term, &mut spent, found);
            }
        }
        let unspent = self.reading.opinions.iter().enumerate().filter(|(number, _)| spent >> number & 1 == 0);
        unspent.for_each(|(_, opinion)| self.add_unattached(opinion, found));
        grave::find(self.domain, self.sentence, self.reading, found);
        found.sort_by_key(|finding| finding.tokens.start);
    }

    fn term(&self, head: usize) -> Option<Finding> {
        let Self { models, sentence, reading, .. } = *self;
        if !terms::could_end_term(sentence, reading, head)
            || reading.places.get(head + 1).is_some_and(|next| next.continues_thing)
        {
            return None;
        }
        let place = &reading.places[head];
        let [mut logit] = models.ends.logits(|features| terms::describe_end(sentence, reading, head, features));
        let own = reading.opinions_of(head);
        let is_plain =
            |opinion: &Opinion| opinion.force > Force::Mild && opinion.link < Link::Itself && self.is_asserted(opinion);
        if place.thing.is_some() && place.is_noun && own.clone().any(is_plain) {
            logit += KNOWN_TERM_WEIGHT;
        }
        let [mut chance] = chances([logit]);
        let leaning = self.leaning_at(head);
        if leaning != Sign::Unsigned && self.is_listed_in_field(head) {
            chance = chance.max(0.7);
        }
        if chance < NEUTRAL_CHANCE {
            return None;
        }
        let (tokens, extent_chance) = terms::extent(models, sentence, reading, head, 0);
        let feature = lemma::of_term(sentence, tokens.clone()).filter(|_| !sentence.is_in(head, &PLACEHOLDERS))?;
        let is_held = match own.clone().next() {
            Some(_) => own.clone().any(|opinion| self.is_asserted(opinion)),
            None => place.mood == Mood::Asserted,
        };
        let (polarity, polarity_chance) = match is_held && chance * extent_chance.sqrt() >= TERM_CHANCE {
            true => polarity::judge(models, sentence, reading, head, leaning),
            false if place.mood == Mood::Elsewhere || !place.is_noun => return None,
            false => (Polarity::Neutral, 1.0),
        };
        let is_stated = own.clone().any(|opinion| is_plain(opinion) && polarity_of(opinion.sign) == polarity);
        let sureness = chance.sqrt()
            * polarity_chance
            * polarity_chance
            * if is_stated || leaning != Sign::Unsigned { 1.0 } else { 0.6 };
        Some(Finding { topic: reading.topic_of(tokens.clone()), tokens, feature: Some(feature), polarity, sureness })
    }

    /// Adds a term with the topic that its opinions give it, and a second opinion for each other topic or sign.
    fn add_term(&self, mut term: Finding, spent: &mut u64, found: &mut Vec<Finding>) {
        let head = term.tokens.end - 1;
        let first = found.len();
        let is_general = term.feature.as_ref().is_some_and(|feature| self.domain.is_general(feature));
        let mut chosen: Option<Option<u8>> = None;
        for (number, opinion) in self.reading.opinions.iter().enumerate() {
            if opinion.sign == Sign::Unsigned || !self.reading.is_said_of(opinion, head) || !self.is_asserted(opinion) {
                continue;
            }
            let opinion_topic = self.ordinary_topic(opinion);
            let topic = match opinion_topic {
                Some(topic) if self.domain.rules[usize::from(topic)].decides || is_general && term.topic.is_none() => {
                    Some(topic)
                }
                _ => term.topic,
            };
            if opinion_topic.is_some() && opinion_topic != topic && opinion.link != Link::Attribute {
                // "The pool is close to the beach" has its own topic, whatever becomes of the pool.
                continue;
            }
            *spent |= 1 << number;
            let polarity = polarity_of(opinion.sign);
            let is_same = |other: &Finding| other.topic == topic && other.polarity == polarity;
            if polarity == term.polarity
                && chosen.is_none_or(|chosen| chosen == topic)
                && (opinion.force > Force::Mild || opinion.link < Link::Carried)
            {
                chosen = Some(topic);
            } else if self.stands_alone(opinion, topic, &term) && !found[first..].iter().any(is_same) {
                let sureness = self.sureness_of(opinion);
                found.push(Finding { tokens: term.tokens.clone(), feature: None, topic, polarity, sureness });
            }
        }
        if let Some(topic) = chosen {
            term.topic = topic;
        }
        found.insert(first, term);
    }

    /// Whether an opinion counts although it is not the one that its term's mention reports.
    fn stands_alone(&self, opinion: &Opinion, topic: Option<u8>, term: &Finding) -> bool {
        let is_firm = opinion.force > Force::Mild && opinion.twist != Twist::Absent;
        let has_own_topic = opinion.topic.is_some() && topic == self.ordinary_topic(opinion);
        is_firm
            && topic.is_some()
            && (has_own_topic || opinion.link < Link::Carried || term.polarity != Polarity::Neutral)
    }

    /// An opinion that no term accounts for counts if it names a topic: "Spotless!".
    fn add_unattached(&self, opinion: &Opinion, found: &mut Vec<Finding>) {
        let Some(topic) = self.ordinary_topic(opinion).filter(|_| self.is_asserted(opinion)) else { return };
        let (polarity, sureness) = match opinion.sign {
            Sign::Unsigned => {
                let head = opinion.tokens.end - 1;
                let (polarity, chance) =
                    polarity::judge(self.models, self.sentence, self.reading, head, self.leaning_at(head));
                if polarity == Polarity::Neutral || chance < HINT_CHANCE {
                    return;
                }
                (polarity, chance * 0.4)
            }
            sign => (polarity_of(sign), self.sureness_of(opinion)),
        };
        let is_of_stranger = opinion.link == Link::Attribute
            && !self.domain.rules[usize::from(topic)].decides
            && opinion
                .target
                .is_some_and(|target| self.reading.topic_of(target..target + 1).is_some_and(|own| own != topic));
        let is_repeat = found.iter().any(|other| other.topic == Some(topic) && other.polarity == polarity);
        if !is_repeat && !is_of_stranger {
            found.push(Finding {
                tokens: opinion.tokens.clone(),
                feature: None,
                topic: Some(topic),
                polarity,
                sureness,
            });
        }
    }

    /// A grave complaint's place among the ordinary topics is the one that it is under.
    fn ordinary_topic(&self, opinion: &Opinion) -> Option<u8> {
        let topic = usize::from(opinion.topic?);
        match self.domain.topics()[topic].grave {
            true => self.domain.rules[topic]
                .under
                .filter(|_| grave::is_reported(self.domain, self.sentence, self.reading, opinion)),
            false => opinion.topic,
        }
    }

    fn sureness_of(&self, opinion: &Opinion) -> f32 {
        let directness = match opinion.link {
            Link::Attribute | Link::Subject => 0.75,
            Link::None if self.sentence.tokens.len() < 8 => 0.7,
            _ => 0.5,
        };
        directness * if opinion.twist == Twist::Negated { 0.8 } else { 1.0 }
    }

    fn is_asserted(&self, opinion: &Opinion) -> bool {
        self.reading.mood(opinion) == Mood::Asserted
    }

    /// The field's leaning, unless the word is in a part such as "nothing about the room".
    fn leaning_at(&self, at: usize) -> Sign {
        if self.leaning == Sign::Unsigned {
            return Sign::Unsigned;
        }
        let is_denied = self.reading.places[at].part == 0
            && self.sentence.is_in(0, &PLACEHOLDERS)
            && !self.sentence.is(0, "things");
        if is_denied { Sign::Unsigned } else { self.leaning }
    }

    /// Whether a noun is one that a `liked` or `disliked` field simply names: "Breakfast, the pool".
    fn is_listed_in_field(&self, head: usize) -> bool {
        let places = &self.reading.places;
        let mut clause = (0..head).rev().take_while(|&at| places[at].clause == places[head].clause);
        let is_narrated = clause.any(|at| {
            use crate::text::Tag::{Preposition, Verb};
            matches!(self.sentence.tags[at], Verb | Preposition) && !places[at].is_cue && !places[at].is_noun
        });
        places[head].list.is_some() && !is_narrated && (places[head].thing.is_some() || places.len() <= 8)
    }
}

fn polarity_of(sign: Sign) -> Polarity {
    polarity::POLARITIES[sign as usize]
}
