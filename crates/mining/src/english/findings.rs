//! Turns a sentence's terms and opinions into mentions, deciding each topic by term and opinion together.

use std::ops::Range;

use compact_str::CompactString;

use super::{
    Models, grave,
    reading::{Link, Opinion, Reading, Twist},
};
use crate::{
    Domain, Polarity,
    lexicon::{Force, Sign},
    text::{Tag, Tagged},
};

/// How sure the classifier must be to sign an opinion that has no sign of its own.
const HINT_CHANCE: f32 = 0.6;

/// A mention, in tokens.
pub struct Finding {
    pub tokens: Range<usize>,
    pub feature: Option<CompactString>,
    pub topic: Option<u8>,
    pub polarity: Polarity,
    /// From 0 to 1: how sure its term, topic and polarity all are.
    pub sureness: f32,
}

/// One sentence, and all that is needed to mine it.
#[derive(Clone, Copy)]
pub struct Finder<'a> {
    pub models: &'a Models,
    pub domain: &'a Domain,
    pub sentence: &'a Tagged<'a>,
    pub reading: &'a Reading<'a>,
    /// What the field says of whatever it names: praise in `liked`, a complaint in `disliked`.
    pub leaning: Sign,
    /// The topic of the sentence before, which "it" or "they" may carry on.
    pub antecedent: Option<u8>,
}

impl Finder<'_> {
    /// Replaces `found` with the sentence's findings, in the order of its words.
    pub fn find(&self, found: &mut Vec<Finding>) {
        found.clear();
        // A bit for each opinion that some term has accounted for.
        let mut spent = 0_u64;
        let mut ceiling = self.sentence.tokens.len();
        while let Some(term) = (0..ceiling).rev().find_map(|head| self.term(head)) {
            ceiling = term.tokens.start;
            match term.feature {
                Some(_) => self.add_term(term, &mut spent, found),
                None => found.push(term),
            }
        }
        let unspent = self.reading.opinions.iter().enumerate().filter(|(number, _)| spent >> number & 1 == 0);
        unspent.for_each(|(_, opinion)| self.add_unattached(opinion, found));
        grave::find(self.domain, self.sentence, self.reading, found);
        found.sort_by_key(|finding| finding.tokens.start);
    }

    /// Adds a term with the topic that its firmest opinion gives it, and a second opinion for each other firm one.
    fn add_term(&self, mut term: Finding, spent: &mut u64, found: &mut Vec<Finding>) {
        let (head, own_topic, first) = (term.tokens.end - 1, term.topic, found.len());
        let is_general = own_topic.is_none() && self.is_general(head);
        let topic_of = |opinion: &Opinion| match self.ordinary_topic(opinion) {
            Some(topic) if is_general || self.reading.decides(topic) => Some(topic),
            _ => own_topic,
        };
        // These keep their own topic whatever becomes of the term: "the pool is close to town", "nice bed, very clean".
        let is_apart = |opinion: &Opinion| {
            let is_remark = opinion.link != Link::Attribute && opinion.tokens.len() > 1;
            let is_loose = opinion.link == Link::Carried && self.sentence.tag(head + 1) != Tag::Auxiliary;
            let topic = self.ordinary_topic(opinion);
            opinion.topic.is_some() && (is_remark && topic != topic_of(opinion) || is_loose && topic != own_topic)
        };
        let own = self.reading.opinions.iter().enumerate().filter(|(_, opinion)| {
            opinion.sign != Sign::Unsigned
                && self.reading.is_said_of(opinion, head)
                && self.reading.is_asserted(opinion)
                && !is_apart(opinion)
        });
        let agreeing = own.clone().filter(|(_, opinion)| opinion.sign.polarity() == term.polarity);
        let firmest = agreeing.min_by_key(|(_, opinion)| (opinion.link == Link::Carried, opinion.force < Force::Firm));
        if let Some((_, opinion)) = firmest {
            term.topic = topic_of(opinion);
        }
        let term_tokens = term.tokens.clone();
        found.push(term);
        for (number, opinion) in own {
            let was_spent = *spent >> number & 1 == 1;
            *spent |= 1 << number;
            let (topic, polarity) = (topic_of(opinion), opinion.sign.polarity());
            let is_firm =
                (opinion.force > Force::Mild || opinion.sign == Sign::Complaint) && opinion.twist != Twist::Absent;
            let is_pointed = opinion.link < Link::Carried
                || opinion.topic.is_some()
                || opinion.twist == Twist::Sense
                || opinion.sign == Sign::Complaint && self.sentence.tag(head + 1) == Tag::Auxiliary;
            if topic.is_none() || !is_firm || !is_pointed || firmest.is_some_and(|(firmest, _)| firmest == number) {
                continue;
            }
            if !found[first..].iter().any(|other| other.topic == topic && other.polarity == polarity) {
                let sureness = self.sureness_of(opinion);
                found.push(Finding { tokens: term_tokens.clone(), feature: None, topic, polarity, sureness });
            } else if !was_spent {
                // "Friendly and helpful" is two opinions, but the term's own mention is the one to quote.
                found.push(Finding { tokens: opinion.tokens.clone(), feature: None, topic, polarity, sureness: 0.0 });
            }
        }
    }

    /// An opinion that no term accounts for counts if it names a topic: "Spotless!".
    fn add_unattached(&self, opinion: &Opinion, found: &mut Vec<Finding>) {
        if !self.reading.is_asserted(opinion) {
            return;
        }
        let Some(topic) = self.ordinary_topic(opinion) else { return found.extend(self.inferred(opinion, found)) };
        let (polarity, sureness) = match opinion.sign {
            Sign::Unsigned => match self.judge(opinion.tokens.end - 1) {
                (polarity, chance) if polarity != Polarity::Neutral && chance >= HINT_CHANCE => {
                    (polarity, chance * 0.35)
                }
                _ => return,
            },
            sign => (sign.polarity(), self.sureness_of(opinion)),
        };
        // "A helpful map" says nothing of the staff.
        let is_of_stranger = (opinion.link == Link::Attribute
            || opinion.link == Link::Subject && opinion.tokens.len() == 1)
            && !self.reading.decides(topic)
            && opinion.target.is_some_and(|target| {
                let is_general = self.is_general(target);
                self.reading
                    .topic_of(target..target + 1)
                    .map_or(!is_general && opinion.tokens.len() == 1, |own| own != topic)
            });
        let is_repeat = found.iter().any(|other| other.topic == Some(topic) && other.polarity == polarity);
        let sureness = if is_repeat { 0.0 } else { sureness };
        if !(is_of_stranger || is_repeat && opinion.sign == Sign::Unsigned) {
            found.push(Finding {
                tokens: opinion.tokens.clone(),
                feature: None,
                topic: Some(topic),
                polarity,
                sureness,
            });
        }
    }

    /// An opinion whose topic is only that of a word near it, or of the sentence before: "Our room was at the back.
    /// It was tiny." It counts, but is too unsure to quote.
    fn inferred(&self, opinion: &Opinion, found: &[Finding]) -> Option<Finding> {
        let (sentence, tokens) = (self.sentence, opinion.tokens.clone());
        let is_of_pronoun = (sentence.is(0, "it") || sentence.is(0, "they"))
            && sentence.tag(1) == Tag::Auxiliary
            && sentence.tags[tokens.start] == Tag::Adjective
            && self.reading.places[tokens.start].clause == 0
            && sentence.tag(tokens.end) != Tag::Particle;
        let topic = match opinion.target {
            _ if opinion.topic.is_some() || opinion.force == Force::Faint => None,
            Some(target) if self.is_plain(opinion) && !found.iter().any(|other| other.tokens.contains(&target)) => {
                self.reading.topic_of(target..target + 1).or_else(|| self.topic_after(target))
            }
            Some(_) => None,
            None => self.antecedent.filter(|_| is_of_pronoun),
        }?;
        Some(Finding { tokens, feature: None, topic: Some(topic), polarity: opinion.sign.polarity(), sureness: 0.0 })
    }

    /// A grave complaint's place among the ordinary topics is the one that it is under.
    fn ordinary_topic(&self, opinion: &Opinion) -> Option<u8> {
        let topic = usize::from(opinion.topic?);
        if !self.domain.topics()[topic].grave {
            return opinion.topic;
        }
        self.domain.rules[topic].under.filter(|_| grave::is_reported(self.domain, self.sentence, self.reading, opinion))
    }

    fn sureness_of(&self, opinion: &Opinion) -> f32 {
        let directness = match opinion.link {
            Link::Attribute | Link::Subject => 0.7,
            Link::None if self.sentence.tokens.len() < 8 => 0.65,
            _ => 0.45,
        };
        directness * if opinion.twist == Twist::Negated || opinion.force < Force::Firm { 0.7 } else { 1.0 }
    }
}
