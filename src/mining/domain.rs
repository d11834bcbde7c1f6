//! A domain file: the topics that reviews are sorted into, their vocabulary, and the nouns too general to count.

use std::collections::HashSet;

use compact_str::CompactString;
use serde::Deserialize;

use super::Polarity;
use crate::{
    record::Invalid,
    text::{Phrases, spellings},
};

const LONGEST_KEY: usize = 64;
const MOST_TOPICS: usize = 200;

type Lemmas = HashSet<CompactString, foldhash::fast::RandomState>;

#[derive(Debug)]
pub struct Domain {
    source: String,
    topics: Vec<Topic>,
    general: Lemmas,
    general_for_rus: Lemmas,
    pub(super) vocabulary: Phrases<Meaning>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Topic {
    pub key: CompactString,
    /// A short noun for use in a sentence: "Guests rate its quiet above…", or "several report bed bugs".
    pub label: CompactString,
    /// A complaint that must not be averaged away. It has only negative mentions.
    pub grave: bool,
}

/// What a phrase means in the domain. Topics are indices into `Domain::topics`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Meaning {
    pub thing: Option<u8>,
    pub opinion: Option<(u8, Polarity)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DomainFile {
    #[serde(default)]
    general: Vec<String>,
    #[serde(default)]
    general_for_rus: Vec<String>,
    #[serde(default)]
    topics: Vec<TopicEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TopicEntry {
    key: CompactString,
    label: Option<CompactString>,
    #[serde(default)]
    grave: bool,
    #[serde(default)]
    terms: Vec<String>,
    #[serde(default)]
    praise: Vec<String>,
    #[serde(default)]
    complaints: Vec<String>,
}

impl Domain {
    pub fn hotels() -> Self {
        Self::parse(include_str!("../../domains/hotels.toml")).expect("the built-in hotel domain is valid")
    }

    /// For any goods. It has no topics, so features stand in for them.
    pub fn general() -> Self {
        Self::parse(include_str!("../../domains/general.toml")).expect("the built-in general domain is valid")
    }

    pub fn parse(source: &str) -> Result<Self, Invalid> {
        let file: DomainFile =
            toml::from_str(source).map_err(|error| Invalid(format!("the domain file is not valid: {error}")))?;
        if file.topics.len() > MOST_TOPICS {
            return Err(Invalid::field("topics", format!("at most {MOST_TOPICS} tables")));
        }
        let lemmas = |words: &[String]| words.iter().map(|word| word.to_lowercase().into()).collect();
        let mut domain = Self {
            source: source.to_owned(),
            topics: Vec::new(),
            general: lemmas(&file.general),
            general_for_rus: lemmas(&file.general_for_rus),
            vocabulary: Phrases::default(),
        };
        file.topics.into_iter().try_for_each(|entry| domain.add(entry))?;
        Ok(domain)
    }

    fn add(&mut self, entry: TopicEntry) -> Result<(), Invalid> {
        let (key, topic) = (entry.key, self.topics.len() as u8);
        let is_plain = key.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-'));
        if !is_plain || !(1..=LONGEST_KEY).contains(&key.len()) || self.topic(&key).is_some() {
            let accepts = format!("unique, and 1 to {LONGEST_KEY} of a-z, 0-9, `_` and `-`, unlike {key:?}");
            return Err(Invalid::field("topics.key", accepts));
        }
        for (patterns, polarity) in [
            (entry.terms, None),
            (entry.praise, Some(Polarity::Positive)),
            (entry.complaints, Some(Polarity::Negative)),
        ] {
            for pattern in patterns {
                let phrases = spellings(&pattern).ok_or_else(|| Invalid(format!("{pattern:?} is not a phrase")))?;
                for phrase in phrases {
                    let meaning = self.vocabulary.entry(&phrase).get_or_insert_default();
                    match polarity {
                        Some(polarity) => meaning.opinion = Some((topic, polarity)),
                        None => {
                            meaning.thing = Some(topic);
                            self.vocabulary.entry(&format!("{phrase}s")).get_or_insert_default().thing = Some(topic);
                        }
                    }
                }
            }
        }
        self.topics.push(Topic { label: entry.label.unwrap_or_else(|| key.clone()), key, grave: entry.grave });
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
