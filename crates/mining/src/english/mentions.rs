//! Turns a sentence's terms and opinions into mentions, deciding each topic by term and opinion together.

use super::{
    classifier::{TermClassifier, TokenMention},
    grave,
    parse::{Link, OpinionSpan, Shift},
};
use crate::{Polarity, lexicon::Force, text::Tag};

/// The chance that the classifier must reach to give a sign to an unsigned opinion.
const HINT_CHANCE: f32 = 0.6;
const GRAVE_CONFIDENCE: f32 = 0.9;

/// Replaces `found` with the sentence's mentions, in word order.
pub fn find(classifier: &TermClassifier<'_>, found: &mut Vec<TokenMention>) {
    let TermClassifier { domain, sentence, parse, .. } = *classifier;
    found.clear();
    // A bit for each opinion that some term has accounted for.
    let mut used = 0_u64;
    let mut end = sentence.tokens.len();
    while let Some(term) = (0..end).rev().find_map(|head| classifier.term(head)) {
        end = term.tokens.start;
        match term.feature {
            Some(_) => add_term(classifier, term, &mut used, found),
            None => found.push(term),
        }
    }
    let unused = parse.opinions.iter().enumerate().filter(|(number, _)| used >> number & 1 == 0);
    unused.for_each(|(_, opinion)| add_unattached(classifier, opinion, found));
    for opinion in parse.opinions.iter().filter(|opinion| grave::is_grave(domain, opinion)) {
        let (tokens, topic) = (opinion.tokens.clone(), opinion.topic);
        if grave::is_reported(domain, sentence, parse, opinion) && found.iter().all(|other| other.topic != topic) {
            found.push(TokenMention::without_feature(tokens, topic, Polarity::Negative, GRAVE_CONFIDENCE));
        }
    }
    found.sort_by_key(|mention| mention.tokens.start);
}

/// Adds a term under its strongest opinion's topic, and a mention without a feature for each other strong opinion.
fn add_term(classifier: &TermClassifier<'_>, mut term: TokenMention, used: &mut u64, found: &mut Vec<TokenMention>) {
    let TermClassifier { sentence, parse, .. } = *classifier;
    let (head, own_topic, first) = (term.tokens.end - 1, term.topic, found.len());
    let is_general = own_topic.is_none() && classifier.is_general(head);
    let topic_of = |opinion: &OpinionSpan| match ordinary_topic(classifier, opinion) {
        Some(topic) if is_general || parse.decides(topic) => Some(topic),
        _ => own_topic,
    };
    // These count under their own topic, not the term's: "the pool is close to town", "nice bed, very clean".
    let is_apart = |opinion: &OpinionSpan| {
        let is_remark = opinion.link != Link::Attribute && opinion.tokens.len() > 1;
        let is_loose = opinion.link == Link::Inherited && sentence.tag(head + 1) != Tag::Auxiliary;
        let topic = ordinary_topic(classifier, opinion);
        opinion.topic.is_some() && (is_remark && topic != topic_of(opinion) || is_loose && topic != own_topic)
    };
    let own = parse.opinions.iter().enumerate().filter(|(_, opinion)| {
        opinion.sign != Polarity::Neutral
            && parse.is_said_of(opinion, head)
            && parse.is_asserted(opinion)
            && !is_apart(opinion)
    });
    let agreeing = own.clone().filter(|(_, opinion)| opinion.sign == term.polarity);
    let firmest = agreeing.min_by_key(|(_, opinion)| (opinion.link == Link::Inherited, opinion.force < Force::Firm));
    if let Some((_, opinion)) = firmest {
        term.topic = topic_of(opinion);
    }
    let term_tokens = term.tokens.clone();
    found.push(term);
    for (number, opinion) in own {
        let was_used = *used >> number & 1 == 1;
        *used |= 1 << number;
        let (topic, polarity) = (topic_of(opinion), opinion.sign);
        let is_firm =
            (opinion.force > Force::Mild || opinion.sign == Polarity::Negative) && opinion.shift != Shift::Absent;
        let is_specific = opinion.link < Link::Inherited
            || opinion.topic.is_some()
            || opinion.shift == Shift::ByTarget
            || opinion.sign == Polarity::Negative && sentence.tag(head + 1) == Tag::Auxiliary;
        if topic.is_none() || !is_firm || !is_specific || firmest.is_some_and(|(firmest, _)| firmest == number) {
            continue;
        }
        if !found[first..].iter().any(|other| other.topic == topic && other.polarity == polarity) {
            let confidence = confidence_of(classifier, opinion);
            found.push(TokenMention::without_feature(term_tokens.clone(), topic, polarity, confidence));
        } else if !was_used {
            // "Friendly and helpful" is two opinions, but the term's own mention is the one to quote.
            found.push(TokenMention::without_feature(opinion.tokens.clone(), topic, polarity, 0.0));
        }
    }
}

/// An opinion that belongs to no term still counts if it implies a topic: "Spotless!".
fn add_unattached(classifier: &TermClassifier<'_>, opinion: &OpinionSpan, found: &mut Vec<TokenMention>) {
    let parse = classifier.parse;
    if !parse.is_asserted(opinion) {
        return;
    }
    let Some(topic) = ordinary_topic(classifier, opinion) else {
        return found.extend(inferred(classifier, opinion, found));
    };
    let (polarity, confidence) = match opinion.sign {
        Polarity::Neutral => match classifier.classify(opinion.tokens.end - 1) {
            (polarity, chance) if polarity != Polarity::Neutral && chance >= HINT_CHANCE => (polarity, chance * 0.35),
            _ => return,
        },
        sign => (sign, confidence_of(classifier, opinion)),
    };
    // "A helpful map" says nothing of the staff.
    let is_off_topic = (opinion.link == Link::Attribute || opinion.link == Link::Subject && opinion.tokens.len() == 1)
        && !parse.decides(topic)
        && opinion.target.is_some_and(|target| {
            let is_general = classifier.is_general(target);
            parse.topic_of(target..target + 1).map_or(!is_general && opinion.tokens.len() == 1, |own| own != topic)
        });
    let is_repeat = found.iter().any(|other| other.topic == Some(topic) && other.polarity == polarity);
    let confidence = if is_repeat { 0.0 } else { confidence };
    if !(is_off_topic || is_repeat && opinion.sign == Polarity::Neutral) {
        found.push(TokenMention::without_feature(opinion.tokens.clone(), Some(topic), polarity, confidence));
    }
}

/// A mention for an opinion that takes its topic from a nearby word or from the sentence before: "Our room was at
/// the back. It was tiny." It is counted, but is too uncertain to quote.
fn inferred(classifier: &TermClassifier<'_>, opinion: &OpinionSpan, found: &[TokenMention]) -> Option<TokenMention> {
    let TermClassifier { sentence, parse, .. } = *classifier;
    let tokens = opinion.tokens.clone();
    let is_of_pronoun = (sentence.is(0, "it") || sentence.is(0, "they"))
        && sentence.tag(1) == Tag::Auxiliary
        && sentence.tags[tokens.start] == Tag::Adjective
        && parse.states[tokens.start].clause == 0
        && sentence.tag(tokens.end) != Tag::Particle;
    let topic = match opinion.target {
        _ if opinion.topic.is_some() || opinion.force == Force::Faint => None,
        Some(target) if classifier.is_plain(opinion) && !found.iter().any(|other| other.tokens.contains(&target)) => {
            parse.topic_of(target..target + 1).or_else(|| classifier.topic_after(target))
        }
        Some(_) => None,
        None => classifier.antecedent.filter(|_| is_of_pronoun),
    }?;
    Some(TokenMention::without_feature(tokens, Some(topic), opinion.sign, 0.0))
}

/// The opinion's topic, or for a reported grave complaint the ordinary topic that it also counts against.
fn ordinary_topic(classifier: &TermClassifier<'_>, opinion: &OpinionSpan) -> Option<u8> {
    let TermClassifier { domain, sentence, parse, .. } = *classifier;
    if !grave::is_grave(domain, opinion) {
        return opinion.topic;
    }
    domain.rules[usize::from(opinion.topic?)].under.filter(|_| grave::is_reported(domain, sentence, parse, opinion))
}

fn confidence_of(classifier: &TermClassifier<'_>, opinion: &OpinionSpan) -> f32 {
    let directness = match opinion.link {
        Link::Attribute | Link::Subject => 0.7,
        Link::None if classifier.sentence.tokens.len() < 8 => 0.65,
        _ => 0.45,
    };
    directness * if opinion.shift == Shift::Negated || opinion.force < Force::Firm { 0.7 } else { 1.0 }
}
