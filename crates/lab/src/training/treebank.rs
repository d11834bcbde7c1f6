//! Trains and measures the part-of-speech tagger on a treebank.

use std::path::Path;

use anyhow::{Context, Result};
use betterstay_mining::text::{
    Key, KeyMap, Linear, Shape, Tag, Tagged, Token, Vocabulary,
    pos::{self, TAG_COUNT},
    tokenise,
};

use super::{
    data::read_text,
    regression::{FitParams, TrainingSet, one_hot},
};

const PARAMS: FitParams = FitParams { bits: 14, epochs: 6, rate: 0.25, damping: 0.2 };
/// A word seen fewer times is treated as unknown, so that the tagger also learns from suffixes and clusters.
const KNOWN_COUNT: u32 = 3;
/// A word seen this often, and nearly always with one tag, always gets that tag without the model being run.
const SURE_COUNT: u32 = 5;
const SURE_SHARE: f32 = 0.94;
/// The same thresholds for the tagger's own output on reviews, because the treebank holds few reviews.
const REVIEW_SURE_COUNT: u32 = 15;
const REVIEW_SURE_SHARE: f32 = 0.95;

/// A sentence as our tokeniser splits it. Each token has the tag of the treebank's word that it starts in.
pub struct GoldSentence {
    text: String,
    tokens: Vec<Token>,
    tags: Vec<Option<Tag>>,
    /// For each of the treebank's words, its last token and its tag.
    words: Vec<(usize, Option<Tag>)>,
}

/// Lines of word, lemma and tag, with an empty line after each sentence.
pub fn read(path: &Path) -> Result<Vec<GoldSentence>> {
    let parse = |block: &str| {
        let (mut text, mut ends) = (String::new(), Vec::new());
        for line in block.lines() {
            let word = line.split('\t').next().unwrap_or_default();
            let name = line.split('\t').nth(2).with_context(|| format!("{} needs three columns", path.display()))?;
            text.extend([word, " "]);
            ends.push((text.len() as u32, Tag::ALL.iter().find(|(_, known)| *known == name).map(|&(tag, _)| tag)));
        }
        let tokens = tokenise(&text);
        let tags = tokens.iter().map(|token| ends[ends.partition_point(|&(end, _)| end <= token.start)].1).collect();
        let last_token = |end| tokens.partition_point(|token| token.start < end).saturating_sub(1);
        let words = ends.iter().map(|&(end, tag)| (last_token(end), tag)).collect();
        Ok(GoldSentence { text, tokens, tags, words })
    };
    read_text(path)?.split("\n\n").map(parse).collect()
}

/// Notes in the vocabulary the tags that each word takes.
pub fn note_tags(sentences: &[GoldSentence], vocabulary: &mut Vocabulary) {
    let mut counts = KeyMap::<[u32; TAG_COUNT]>::default();
    for (token, tag) in sentences.iter().flat_map(|gold| gold.tokens.iter().zip(&gold.tags)) {
        let Some(tag) = *tag else { continue };
        counts.entry(token.key).or_default()[tag as usize] += 1;
        if token.shape == Shape::Lower {
            vocabulary.0.entry(token.key).or_default().is_known = true;
        }
    }
    for (key, counts) in counts {
        let total: u32 = counts.iter().sum();
        let taken = |share: f32| {
            (0..TAG_COUNT).filter(|&tag| counts[tag] as f32 > share * total as f32).map(|tag| 1 << tag).sum()
        };
        let tags: u16 = match (taken(SURE_SHARE), taken(0.01)) {
            _ if total < KNOWN_COUNT => continue,
            (sure, _) if sure != 0 && total >= SURE_COUNT => sure,
            // A word with one bit set skips the tagger. This one was seen too seldom, so it gets a second, rare tag.
            (_, tags) if u16::is_power_of_two(tags) => tags | 1 << Tag::Interjection as u16,
            (_, tags) => tags,
        };
        let entry = vocabulary.0.entry(key).or_default();
        (entry.tags, entry.is_known) = (tags, true);
    }
    vocabulary.0.entry(Key::of("\n")).or_default().tags = 1 << Tag::Punctuation as u16;
}

/// Gives a fixed tag to each word that the tagger nearly always tags one way in `texts`, which speeds up mining.
pub fn fix_unambiguous_tags<'a>(
    texts: impl Iterator<Item = &'a str>,
    tagger: &Linear<TAG_COUNT>,
    vocabulary: &mut Vocabulary,
) {
    let (mut counts, mut tags) = (KeyMap::<[u32; TAG_COUNT]>::default(), Vec::new());
    for text in texts {
        let tokens = tokenise(text);
        pos::tag(tagger, Tagged { text, tokens: &tokens, entries: &vocabulary.entries(&tokens), tags: &[] }, &mut tags);
        tokens.iter().zip(&tags).for_each(|(token, &tag)| counts.entry(token.key).or_default()[tag as usize] += 1);
    }
    for (key, counts) in counts {
        let total: u32 = counts.iter().sum();
        let sure = counts
            .iter()
            .position(|&count| total >= REVIEW_SURE_COUNT && count as f32 > REVIEW_SURE_SHARE * total as f32);
        if let Some(tag) = sure {
            vocabulary.0.entry(key).or_default().tags = 1 << tag;
        }
    }
}

pub fn fit(sentences: &[GoldSentence], vocabulary: &Vocabulary) -> Linear<TAG_COUNT> {
    let mut examples = TrainingSet::new(PARAMS);
    for gold in sentences {
        let entries = vocabulary.entries(&gold.tokens);
        let tags: Vec<_> = gold.tags.iter().map(|tag| tag.unwrap_or(Tag::Noun)).collect();
        for (at, tag) in gold.tags.iter().enumerate() {
            if let Some(tag) = tag.filter(|_| !entries[at].tags.is_power_of_two()) {
                let sentence = Tagged { text: &gold.text, tokens: &gold.tokens, entries: &entries, tags: &tags[..at] };
                examples.push(one_hot(tag as usize), 1.0, |features| pos::describe_word(&sentence, at, features));
            }
        }
    }
    examples.fit()
}

/// The share of the treebank's own words that get their tag. `X`, which the tagger never gives, counts as wrong.
pub fn accuracy(sentences: &[GoldSentence], vocabulary: &Vocabulary, tagger: &Linear<TAG_COUNT>) -> f64 {
    let (mut right, mut words, mut tags) = (0, 0, Vec::new());
    for gold in sentences {
        let entries = vocabulary.entries(&gold.tokens);
        pos::tag(tagger, Tagged { text: &gold.text, tokens: &gold.tokens, entries: &entries, tags: &[] }, &mut tags);
        right += gold.words.iter().filter(|&&(token, tag)| tag.is_some() && tags.get(token).copied() == tag).count();
        words += gold.words.len();
    }
    right as f64 / words.max(1) as f64
}
