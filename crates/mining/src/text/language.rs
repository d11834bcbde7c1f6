//! Detects a review's language. Counting known English words settles most cases, and beats n-grams on short text.

use compact_str::CompactString;
use whichlang::Lang;

use super::{Shape, Token, WordEntry, WordSet};

pub const ENGLISH: &str = "en";
pub const UNDETERMINED: &str = "und";

/// With fewer words, n-grams cannot tell one language in the Latin alphabet from another.
const MIN_WORDS: u32 = 4;

/// Words that are common both in English reviews and in other languages, and so count for neither.
const SHARED: WordSet = WordSet::of(
    "hotel restaurant a no me in la le de el en al del con y e o un es se si da di die das der den des du il les los \
     las par per pas son com super personal service wifi ok bar pool parking central ideal metro buffet top terrible \
     horrible excellent bon bien gut tres grande bella bueno una",
);

/// How many of some words are English, and how many are not.
#[derive(Clone, Copy, Default)]
pub struct WordTally {
    english: u32,
    foreign: u32,
    shared: u32,
}

impl WordTally {
    pub fn add(mut self, tokens: &[Token], entries: &[WordEntry]) -> Self {
        for (at, (token, entry)) in tokens.iter().zip(entries).enumerate().filter(|(_, (token, _))| token.is_word()) {
            let could_be_name = token.shape == Shape::Capitalised && at > 0;
            match entry.is_known {
                _ if SHARED.has(token) => self.shared += 1,
                true => self.english += 1,
                false if could_be_name => self.shared += 1,
                false => self.foreign += 1,
            }
        }
        self
    }

    /// Whether there are too many unknown words to explain as typos.
    pub fn is_foreign(self) -> bool {
        self.foreign > self.english.max(1) || self.foreign > 0 && self.english == 0 && self.shared <= self.foreign
    }

    /// The language of the text that was tallied, of which `sample` is the longest part.
    pub fn language(self, sample: &str) -> &'static str {
        let words = self.english + self.foreign + self.shared;
        if words == 0 {
            return UNDETERMINED;
        }
        let is_doubtful = self.foreign >= 2 && self.foreign * 2 > self.english;
        if !is_doubtful && !self.is_foreign() {
            return ENGLISH;
        }
        match whichlang::detect_language(sample) {
            // `whichlang` knows only sixteen languages, and mistakes some others for English.
            Lang::Eng if self.foreign > 2 * self.english + 1 => UNDETERMINED,
            Lang::Eng => ENGLISH,
            _ if words < MIN_WORDS && sample.bytes().any(|byte| byte.is_ascii_alphabetic()) => UNDETERMINED,
            lang => code(lang),
        }
    }
}

/// The language of a tag that a site states: `pt` for `pt-BR`. None if it names no language.
pub fn stated_language(tag: &str) -> Option<CompactString> {
    let primary = tag.trim().split(['-', '_', ' ']).next()?.to_lowercase();
    match primary.as_str() {
        "" | UNDETERMINED | "unknown" | "auto" => None,
        "eng" | "english" => Some(ENGLISH.into()),
        _ => Some(primary.into()),
    }
}

fn code(lang: Lang) -> &'static str {
    match lang {
        Lang::Ara => "ar",
        Lang::Cmn => "zh",
        Lang::Deu => "de",
        Lang::Eng => ENGLISH,
        Lang::Fra => "fr",
        Lang::Hin => "hi",
        Lang::Ita => "it",
        Lang::Jpn => "ja",
        Lang::Kor => "ko",
        Lang::Nld => "nl",
        Lang::Por => "pt",
        Lang::Rus => "ru",
        Lang::Spa => "es",
        Lang::Swe => "sv",
        Lang::Tur => "tr",
        Lang::Vie => "vi",
    }
}
