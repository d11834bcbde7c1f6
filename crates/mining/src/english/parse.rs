//! A shallow parse of one sentence: its clauses, its opinions after negation and wishes, and each opinion's target.
//! The rules fill it in, and the trained models take their features from it.

use std::ops::Range;

use crate::{Polarity, domain::DomainTerm, lexicon::Force, text::Key};

/// Its buffers are reused from one sentence to the next.
#[derive(Default)]
pub struct Parse<'d> {
    /// One for each token.
    pub states: Vec<TokenState<'d>>,
    pub opinions: Vec<OpinionSpan>,
    /// A bit for each topic that some word of the sentence belongs to.
    pub(super) topics: u128,
    /// A copy of `Domain::deciding`.
    pub(super) deciding: u128,
}

/// What the rules found out about one token.
#[derive(Clone, Copy, Default)]
pub struct TokenState<'d> {
    pub clause: u8,
    /// Contrasts such as "but" divide a sentence into parts of one or more clauses.
    pub part: u8,
    pub mood: Mood,
    /// Under a negation or a wish.
    pub is_reversed: bool,
    /// Part of an opinion or another cue.
    pub is_cue: bool,
    pub is_noun: bool,
    /// Set on a noun phrase's head (its last word): the index of the first head in its list ("rooms and baths").
    pub list: Option<u8>,
    /// Whether this is the head of a noun phrase that follows a preposition: "in the room".
    pub is_oblique: bool,
    pub term: Option<&'d DomainTerm>,
    /// Whether this token and the one before belong to the same domain term.
    pub continues_term: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mood {
    #[default]
    Asserted,
    Unreal,
    Elsewhere,
}

#[derive(Clone, Debug)]
pub struct OpinionSpan {
    pub tokens: Range<usize>,
    pub phrase: Key,
    /// The sign once `shift` has been applied.
    pub sign: Polarity,
    pub force: Force,
    pub topic: Option<u8>,
    pub shift: Shift,
    /// The head of the noun phrase that the opinion is about.
    pub target: Option<usize>,
    pub link: Link,
}

/// A polarity shift: how the context changes what an opinion's words would mean alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shift {
    None,
    Negated,
    /// "Could be quieter", "too soft".
    Lacking,
    /// "No kettle".
    Absent,
    /// "Would have liked a kettle".
    Wished,
    /// "Couldn't have been kinder": the negation only strengthens it.
    Intensified,
    /// "Perfect except for the lift".
    Excepted,
    /// The target decides the sign: "low price", "low ceiling".
    ByTarget,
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
    Inherited,
    None,
}

impl Parse<'_> {
    /// The topic of the term's last known word, unless another of its words has a deciding topic, as "price" has.
    pub fn topic_of(&self, term: Range<usize>) -> Option<u8> {
        let topics = self.states[term].iter().rev().filter_map(|state| state.term).filter_map(|term| {
            term.borrowers.iter().rev().copied().find(|topic| self.topics >> topic & 1 == 1).or(term.topic)
        });
        topics.min_by_key(|&topic| !self.decides(topic))
    }

    /// The topic of the sentence's first noun.
    pub fn opening_topic(&self) -> Option<u8> {
        let head = self.states.iter().position(|state| state.list.is_some())?;
        self.topic_of(head..head + 1).filter(|_| self.states[head].mood == Mood::Asserted)
    }

    pub fn continues_term(&self, at: usize) -> bool {
        self.states.get(at).is_some_and(|state| state.continues_term)
    }

    pub fn decides(&self, topic: u8) -> bool {
        self.deciding >> topic & 1 == 1
    }

    pub fn is_asserted(&self, opinion: &OpinionSpan) -> bool {
        self.states[opinion.tokens.start].mood == Mood::Asserted
    }

    /// Whether an opinion is said of the word at `head`, alone or in a list.
    pub fn is_said_of(&self, opinion: &OpinionSpan, head: usize) -> bool {
        let list = self.states[head].list.filter(|_| opinion.link != Link::Itself);
        opinion.tokens.contains(&head)
            || opinion.target.is_some_and(|target| target == head || list.is_some() && self.states[target].list == list)
    }

    /// The opinions with a sign that are said of the word at `head`.
    pub fn opinions_of(&self, head: usize) -> impl Iterator<Item = &OpinionSpan> + Clone {
        self.opinions.iter().filter(move |opinion| opinion.sign != Polarity::Neutral && self.is_said_of(opinion, head))
    }
}
