//! The words that state, negate and hedge opinions: the general English ones, plus those that a domain adds.

use serde::Deserialize;

use crate::{
    Invalid, Polarity,
    text::{Key, KeyMap, Phrases, spellings},
};

pub const ENGLISH: &str = include_str!("../models/lexicon.toml");

#[derive(Debug, Default)]
pub struct Lexicon {
    pub cues: Phrases<Cue>,
    /// Opinions whose sign depends on the target (a low price, a low ceiling), by the combined key of both words.
    senses: KeyMap<Stance>,
}

/// A word or phrase that the rules act on. `docs/mining.md` describes each kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cue {
    /// The key identifies the opinion's phrase.
    Opinion(Stance, Key),
    Negator,
    FarNegator,
    Absence,
    Wish,
    Modal,
    Contrast,
    Exception,
    Unreal,
    Elsewhere,
    Rival,
    Here,
    Agreement,
    Plain,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stance {
    /// Neutral for a word whose target, or the rest of the sentence, decides.
    pub sign: Polarity,
    pub force: Force,
    pub topic: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Force {
    /// "Adequate": hardly praise, although "not adequate" is a complaint.
    Faint,
    Mild,
    Firm,
    Idiom,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CueLists {
    praise: Vec<String>,
    mild_praise: Vec<String>,
    faint_praise: Vec<String>,
    idioms_of_praise: Vec<String>,
    complaints: Vec<String>,
    mild_complaints: Vec<String>,
    idioms_of_complaint: Vec<String>,
    negators: Vec<String>,
    far_negators: Vec<String>,
    absences: Vec<String>,
    wishes: Vec<String>,
    modals: Vec<String>,
    contrasts: Vec<String>,
    exceptions: Vec<String>,
    unreal: Vec<String>,
    elsewhere: Vec<String>,
    rivals: Vec<String>,
    here: Vec<String>,
    agreements: Vec<String>,
    plain: Vec<String>,
}

impl Lexicon {
    pub fn english() -> Result<Self, Invalid> {
        let mut lexicon = Self::default();
        lexicon.add(&toml::from_str(ENGLISH).map_err(|error| Invalid(error.to_string()))?)?;
        Ok(lexicon)
    }

    /// Where two lists hold one phrase, the later wins.
    pub fn add(&mut self, lists: &CueLists) -> Result<(), Invalid> {
        for (patterns, cue) in [
            (&lists.plain, Cue::Plain),
            (&lists.negators, Cue::Negator),
            (&lists.far_negators, Cue::FarNegator),
            (&lists.modals, Cue::Modal),
            (&lists.contrasts, Cue::Contrast),
            (&lists.exceptions, Cue::Exception),
            (&lists.unreal, Cue::Unreal),
            (&lists.elsewhere, Cue::Elsewhere),
            (&lists.rivals, Cue::Rival),
            (&lists.here, Cue::Here),
            (&lists.agreements, Cue::Agreement),
            (&lists.absences, Cue::Absence),
            (&lists.wishes, Cue::Wish),
        ] {
            phrases(patterns)?.iter().for_each(|phrase| *self.cues.entry(phrase) = Some(cue));
        }
        for (patterns, sign, force) in [
            (&lists.faint_praise, Polarity::Positive, Force::Faint),
            (&lists.mild_praise, Polarity::Positive, Force::Mild),
            (&lists.mild_complaints, Polarity::Negative, Force::Mild),
            (&lists.praise, Polarity::Positive, Force::Firm),
            (&lists.complaints, Polarity::Negative, Force::Firm),
            (&lists.idioms_of_praise, Polarity::Positive, Force::Idiom),
            (&lists.idioms_of_complaint, Polarity::Negative, Force::Idiom),
        ] {
            self.add_opinions(patterns, Stance { sign, force, topic: None })?;
        }
        Ok(())
    }

    pub fn add_topic(&mut self, patterns: &[String], sign: Polarity, topic: u8) -> Result<(), Invalid> {
        let force = if sign == Polarity::Neutral { Force::Mild } else { Force::Firm };
        self.add_opinions(patterns, Stance { sign, force, topic: Some(topic) })
    }

    fn add_opinions(&mut self, patterns: &[String], stance: Stance) -> Result<(), Invalid> {
        for pattern in patterns {
            let Some((opinions, targets)) = pattern.split_once(':') else {
                for phrase in expand(pattern)? {
                    *self.cues.entry(&phrase) = Some(Cue::Opinion(stance, Key::folded(&phrase)));
                }
                continue;
            };
            let targets: Vec<_> = expand(targets)?.iter().flat_map(|target| with_plurals(target)).collect();
            for phrase in expand(opinions)? {
                let (key, cue) = (Key::folded(&phrase), self.cues.entry(&phrase));
                if matches!(cue, None | Some(Cue::Plain)) {
                    *cue = Some(Cue::Opinion(Stance { sign: Polarity::Neutral, force: Force::Mild, topic: None }, key));
                }
                self.senses.extend(targets.iter().map(|target| (key.then(Key::folded(target)), stance)));
            }
        }
        Ok(())
    }

    pub fn sense(&self, opinion: Key, target: Key) -> Option<Stance> {
        self.senses.get(&opinion.then(target)).copied()
    }
}

fn expand(pattern: &str) -> Result<Vec<String>, Invalid> {
    let accepts = "it needs 1 to 12 words, not all optional, and at most 5,000 combinations";
    spellings(pattern).ok_or_else(|| Invalid(format!("{pattern:?} is not a usable pattern: {accepts}")))
}

pub fn phrases(patterns: &[String]) -> Result<Vec<String>, Invalid> {
    Ok(patterns.iter().map(|pattern| expand(pattern)).collect::<Result<Vec<_>, _>>()?.concat())
}

/// A noun and its regular plural.
pub fn with_plurals(noun: &str) -> [String; 2] {
    let plural = match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if ["s", "x", "ch", "sh"].iter().any(|ending| noun.ends_with(ending)) => format!("{noun}es"),
        _ => format!("{noun}s"),
    };
    [noun.to_owned(), plural]
}
