//! A domain file: the topics that reviews are sorted into, their vocabulary, and the nouns too general to count.

use std::collections::HashSet;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use crate::{
    Invalid, Polarity,
    lexicon::{CueLists, Lexicon, phrases, with_plurals},
    text::Phrases,
};

/// The limit on a topic's key, a feature and a noun's lemma.
pub(crate) const MAX_NAME_BYTES: usize = 64;
/// Sets of topics are kept as the bits of a `u128`.
const MAX_TOPICS: usize = 128;

type Lemmas = HashSet<CompactString, foldhash::fast::RandomState>;

/// A built-in domain's name, or the text of a domain file. Storing the name lets an upgrade improve the domain.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DomainSource(pub String);

impl DomainSource {
    pub const BUILT_IN: [&str; 2] = ["hotels", "general"];

    pub fn parse(&self) -> Result<Domain, Invalid> {
        match self.0.as_str() {
            "hotels" => Ok(Domain::hotels()),
            "general" => Ok(Domain::general()),
            file => Domain::parse(file),
        }
    }
}

#[derive(Debug)]
pub struct Domain {
    source: String,
    topics: Vec<Topic>,
    general: Lemmas,
    general_for_rus: Lemmas,
    /// In the order of `topics`.
    pub(crate) rules: Vec<TopicRules>,
    /// A bit for each topic that overrides a term's own topic: "filthy room" is about cleanliness, not the room.
    pub(crate) deciding: u128,
    pub(crate) terms: Phrases<DomainTerm>,
    pub(crate) lexicon: Lexicon,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Topic {
    pub key: CompactString,
    /// A short noun for use in a sentence: "Guests rate its quiet above…", or "several report bed bugs".
    pub label: CompactString,
    /// A complaint that must not be averaged away. It has only negative mentions.
    pub grave: bool,
}

/// The topics of a term, as indices into `Domain::topics`.
#[derive(Clone, Debug, Default)]
pub struct DomainTerm {
    pub topic: Option<u8>,
    /// Topics that replace `topic` when another word of the sentence belongs to them.
    pub borrowers: Vec<u8>,
}

/// How a grave topic is mined.
#[derive(Debug)]
pub(crate) struct TopicRules {
    /// The ordinary topic that a grave complaint also counts against.
    pub under: Option<u8>,
    /// Words that show a grave complaint to be about something else.
    pub unless: Phrases<()>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct DomainFile {
    general: Vec<String>,
    general_for_rus: Vec<String>,
    cues: CueLists,
    topics: Vec<TopicEntry>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct TopicEntry {
    key: CompactString,
    label: Option<CompactString>,
    grave: bool,
    decides: bool,
    under: Option<String>,
    terms: Vec<String>,
    borrows: Vec<String>,
    praise: Vec<String>,
    complaints: Vec<String>,
    hints: Vec<String>,
    unless: Vec<String>,
}

impl Domain {
    pub fn hotels() -> Self {
        Self::parse(include_str!("../domains/hotels.toml")).expect("the built-in hotel domain is valid")
    }

    /// A domain for any goods. It has no topics, so each feature acts as one.
    pub fn general() -> Self {
        Self::parse(include_str!("../domains/general.toml")).expect("the built-in general domain is valid")
    }

    pub fn parse(source: &str) -> Result<Self, Invalid> {
        let file: DomainFile =
            toml::from_str(source).map_err(|error| Invalid(format!("the domain file is not valid: {error}")))?;
        if file.topics.len() > MAX_TOPICS {
            return Err(Invalid::field("topics", format!("at most {MAX_TOPICS} tables")));
        }
        let lemmas = |words: &[String]| words.iter().map(|word| word.to_lowercase().into()).collect();
        let mut domain = Self {
            source: source.to_owned(),
            topics: Vec::new(),
            general: lemmas(&file.general),
            general_for_rus: lemmas(&file.general_for_rus),
            rules: Vec::new(),
            deciding: 0,
            terms: Phrases::default(),
            lexicon: Lexicon::english()?,
        };
        domain.lexicon.add(&file.cues)?;
        // A general phrase is a term with no topic, so that "bed and breakfast" is not read as two terms.
        for phrase in file.general.iter().filter(|phrase| phrase.contains(' ')) {
            domain.terms.entry(phrase).get_or_insert_default();
        }
        for entry in &file.topics {
            domain.add(entry, &file.topics).map_err(|why| Invalid(format!("in topic {:?}, {why}", entry.key)))?;
        }
        Ok(domain)
    }

    fn add(&mut self, entry: &TopicEntry, all: &[TopicEntry]) -> Result<(), Invalid> {
        let (key, topic) = (entry.key.clone(), self.topics.len() as u8);
        let is_plain = key.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-'));
        if !is_plain || !(1..=MAX_NAME_BYTES).contains(&key.len()) || self.topic(&key).is_some() {
            let accepts = format!("unique, and 1 to {MAX_NAME_BYTES} of a-z, 0-9, `_` and `-`");
            return Err(Invalid::field("key", accepts));
        }
        let ordinary_lists = [&entry.terms, &entry.borrows, &entry.praise, &entry.hints];
        if entry.grave && ordinary_lists.iter().any(|list| !list.is_empty()) {
            let why = "a grave topic has `complaints`, and no `terms`, `borrows`, `praise` or `hints`";
            return Err(Invalid(why.into()));
        }
        let ordinary = |key: &String| all.iter().position(|other| other.key == key && !other.grave).map(|at| at as u8);
        let unknown = || Invalid::field("under", "the key of a topic that is not grave");
        let under = entry.under.as_ref().map(|key| ordinary(key).ok_or_else(unknown)).transpose()?;

        for term in phrases(&entry.terms)?.iter().flat_map(|term| with_plurals(term)) {
            self.terms.entry(&term).get_or_insert_default().topic = Some(topic);
        }
        for term in phrases(&entry.borrows)?.iter().flat_map(|term| with_plurals(term)) {
            self.terms.entry(&term).get_or_insert_default().borrowers.push(topic);
        }
        self.lexicon.add_topic(&entry.praise, Polarity::Positive, topic)?;
        self.lexicon.add_topic(&entry.complaints, Polarity::Negative, topic)?;
        self.lexicon.add_topic(&entry.hints, Polarity::Neutral, topic)?;
        let mut unless = Phrases::default();
        phrases(&entry.unless)?.iter().for_each(|phrase| *unless.entry(phrase) = Some(()));

        self.deciding |= u128::from(entry.decides) << topic;
        self.rules.push(TopicRules { under, unless });
        self.topics.push(Topic { label: entry.label.clone().unwrap_or_else(|| key.clone()), key, grave: entry.grave });
        Ok(())
    }

    /// The TOML that this was parsed from.
    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn topics(&self) -> &[Topic] {
        &self.topics
    }

    pub fn topic(&self, key: &str) -> Option<&Topic> {
        self.topics.iter().find(|topic| topic.key == key)
    }

    /// Whether a noun says too little to be a reason, as "hotel" and "night" do.
    pub fn is_general(&self, lemma: &str) -> bool {
        self.general.contains(lemma)
    }

    pub fn is_general_for_rus(&self, lemma: &str) -> bool {
        self.is_general(lemma) || self.general_for_rus.contains(lemma)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hotels_have_the_documented_topics_and_general_nouns() {
        let hotels = Domain::hotels();
        for key in "location cleanliness staff room bed bathroom noise breakfast value wifi parking pool".split(' ') {
            assert!(hotels.topic(key).is_some_and(|topic| !topic.grave), "{key}");
        }
        assert!(hotels.is_general("hotel") && !hotels.is_general("room") && hotels.is_general_for_rus("room"));
        assert!(Domain::general().topics().is_empty());
    }

    #[test]
    fn a_faulty_file_is_refused_with_the_cause() {
        for (source, cause) in [
            ("genral = []", "unknown field `genral`"),
            ("[[topics]]\nterms = ['x']", "`key` must be"),
            ("[[topics]]\nkey = 'Sound Quality'", "`key` must be"),
            ("[[topics]]\nkey = 'a'\n[[topics]]\nkey = 'a'", "`key` must be unique"),
            ("[[topics]]\nkey = 'a'\nterms = [' ']", "in topic \"a\", \" \" is not a usable pattern"),
            ("[[topics]]\nkey = 'a'\ngrave = true\nunder = 'b'", "`under` must be"),
            ("[[topics]]\nkey = 'a'\ngrave = true\npraise = ['b']", "a grave topic has `complaints`"),
        ] {
            let error = Domain::parse(source).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
