//! A sentence read by rule: its clauses, its opinions after negation and wishes, and what each is said of.
//! The trained models take this as evidence.

mod reach;
mod scan;
mod targets;

use std::ops::Range;

use crate::{
    Domain,
    domain::Thing,
    lexicon::{Force, Sign},
    text::{Key, Tag, Tagged, Words},
};

/// Its buffers are reused from one sentence to the next.
#[derive(Default)]
pub struct Reading<'d> {
    /// One for each token.
    pub places: Vec<Place<'d>>,
    pub opinions: Vec<Opinion>,
    /// A bit for each topic that some word of the sentence belongs to.
    topics: u128,
    /// Likewise for the topics that decide.
    deciding: u128,
}

/// What the rules make of one token.
#[derive(Clone, Copy, Default)]
pub struct Place<'d> {
    pub clause: u8,
    /// Contrasts such as "but" divide a sentence into parts of one or more clauses.
    pub part: u8,
    pub mood: Mood,
    /// Under a negation or a wish.
    pub is_reversed: bool,
    /// Part of an opinion or another cue.
    pub is_cue: bool,
    pub is_noun: bool,
    /// For the last word of a run of nouns, the first such word of its list: "the rooms and bathrooms".
    pub list: Option<u8>,
    /// Such a word that follows a preposition: "in the room".
    pub is_oblique: bool,
    pub thing: Option<&'d Thing>,
    /// It and the token before it are one of the domain's terms.
    pub continues_thing: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mood {
    #[default]
    Asserted,
    Unreal,
    Elsewhere,
}

#[derive(Clone, Debug)]
pub struct Opinion {
    pub tokens: Range<usize>,
    pub phrase: Key,
    /// After any twist.
    pub sign: Sign,
    pub force: Force,
    pub topic: Option<u8>,
    pub twist: Twist,
    /// The last word of the noun that it is said of.
    pub target: Option<usize>,
    pub link: Link,
}

/// Why an opinion may not mean what its words do alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Twist {
    None,
    Negated,
    /// "Could be quieter", "too soft".
    Wanting,
    /// "No kettle".
    Absent,
    /// "Would have liked a kettle".
    Wished,
    /// "Couldn't have been kinder": the negation only strengthens it.
    Utmost,
    /// "Perfect except for the lift".
    Excepted,
    /// Its target decided its sign.
    Sense,
}

/// How an opinion's target was found, surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Link {
    Attribute,
    Subject,
    Object,
    /// The opinion is a noun: "the noise".
    Itself,
    /// The subject of an earlier clause.
    Carried,
    None,
}

/// Pronouns that opinions are held of.
const NOUN_LIKE: Words = Words::of("everything everyone everybody");

/// Nouns that they never are.
const AMOUNTS: Words = Words::of("bit tad lot lots plenty");

impl<'d> Reading<'d> {
    pub fn read(&mut self, sentence: &Tagged<'_>, domain: &'d Domain) {
        self.opinions.clear();
        self.places.clear();
        self.places.resize(sentence.tokens.len(), Place::default());
        (self.topics, self.deciding) = (0, domain.deciding);
        self.find_things(sentence, domain);
        scan::scan(self, sentence, domain);
        targets::attach(self, sentence, domain);
        self.topics |= self.opinions.iter().filter_map(|opinion| opinion.topic).fold(0, |set, topic| set | 1 << topic);
    }

    fn find_things(&mut self, sentence: &Tagged<'_>, domain: &'d Domain) {
        let mut at = 0;
        while at < self.places.len() {
            let is_noun = match sentence.tags[at] {
                Tag::Noun | Tag::Name => !sentence.is_in(at, &AMOUNTS) && sentence.tokens[at].is_word(),
                tag => tag == Tag::Pronoun && sentence.is_in(at, &NOUN_LIKE),
            };
            self.places[at].is_noun = is_noun;
            let Some((length, thing)) = domain.things.longest(&sentence.tokens[at..]) else {
                at += 1;
                continue;
            };
            let is_noun = is_noun || length > 1 || could_be_noun(sentence, at);
            for (offset, place) in self.places[at..at + length].iter_mut().enumerate() {
                *place = Place { is_noun, thing: Some(thing), continues_thing: offset > 0, ..*place };
            }
            self.topics |= thing.topic.filter(|_| is_noun).map_or(0, |topic| 1 << topic);
            at += length;
        }
    }

    /// The topic of a term: that of its last word that the domain knows, unless another's decides, as "price" does.
    pub fn topic_of(&self, term: Range<usize>) -> Option<u8> {
        let topics = self.places[term].iter().rev().filter_map(|place| place.thing).filter_map(|thing| {
            thing.borrowers.iter().rev().copied().find(|topic| self.topics >> topic & 1 == 1).or(thing.topic)
        });
        topics.min_by_key(|&topic| !self.decides(topic))
    }

    /// The topic of the sentence's first noun.
    pub fn opening_topic(&self) -> Option<u8> {
        let head = self.places.iter().position(|place| place.list.is_some())?;
        self.topic_of(head..head + 1).filter(|_| self.places[head].mood == Mood::Asserted)
    }

    pub fn decides(&self, topic: u8) -> bool {
        self.deciding >> topic & 1 == 1
    }

    pub fn is_asserted(&self, opinion: &Opinion) -> bool {
        self.places[opinion.tokens.start].mood == Mood::Asserted
    }

    /// Whether an opinion is said of the word at `head`, alone or in a list.
    pub fn is_said_of(&self, opinion: &Opinion, head: usize) -> bool {
        let list = self.places[head].list.filter(|_| opinion.link != Link::Itself);
        opinion.tokens.contains(&head)
            || opinion.target.is_some_and(|target| target == head || list.is_some() && self.places[target].list == list)
    }

    /// The opinions with a sign that are said of the word at `head`.
    pub fn opinions_of(&self, head: usize) -> impl Iterator<Item = &Opinion> + Clone {
        self.opinions.iter().filter(move |opinion| opinion.sign != Sign::Unsigned && self.is_said_of(opinion, head))
    }
}

/// For a domain's term that the tagger, which learned from other text, took for something else.
fn could_be_noun(sentence: &Tagged<'_>, at: usize) -> bool {
    let before = sentence.tag(at.wrapping_sub(1));
    let is_modifier = sentence.tag(at) == Tag::Adjective && matches!(sentence.tag(at + 1), Tag::Noun | Tag::Adjective);
    let is_participle = sentence.word(at).ends_with("ed") && sentence.word(at).len() > 4;
    !is_modifier
        && !is_participle
        && (at == 0 || matches!(before, Tag::Determiner | Tag::Adjective) || sentence.tag(at + 1) == Tag::Auxiliary)
}
