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
    lessons::{Plan, TrainingSet, certainly},
};

const PLAN: Plan = Plan { bits: 14, epochs: 6, rate: 0.25, caution: 0.2 };
/// A word seen fewer times is treated as unknown, so that the tagger also learns from suffixes and clusters.
const KNOWN_COUNT: u32 = 3;
/// A word seen this often, and nearly always with one tag, is not tagged at all.
const SURE_COUNT: u32 = 5;
const SURE_SHARE: f32 = 0.94;
/// The same for a word as the tagger itself tags it in reviews, which the treebank has few of.
const SETTLED_COUNT: u32 = 15;
const SETTLED_SHARE: f32 = 0.95;

/// A sentence as our tokeniser splits it. Each token has the tag of the treebank's word that it starts in.
pub struct Tree {
    text: String,
    tokens: Vec<Token>,
    tags: Vec<Option<Tag>>,
    /// For each of the treebank's words, its last token and its tag.
    words: Vec<(usize, Option<Tag>)>,
}

/// Lines of word, lemma and tag, with an empty line after each sentence.
pub fn read(path: &Path) -> Result<Vec<Tree>> {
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
        Ok(Tree { text, tokens, tags, words })
    };
    read_text(path)?.split("\n\n").map(parse).collect()
}

/// Notes in the vocabulary the tags that each word takes.
pub fn note_tags(trees: &[Tree], vocabulary: &mut Vocabulary) {
    let mut counts = KeyMap::<[u32; TAG_COUNT]>::default();
    for (token, tag) in trees.iter().flat_map(|tree| tree.tokens.iter().zip(&tree.tags)) {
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
            // The extra bit, of a tag that is always rare, keeps a word that was seldom seen from being skipped.
            (_, tags) if u16::is_power_of_two(tags) => tags | 1 << Tag::Interjection as u16,
            (_, tags) => tags,
        };
        let entry = vocabulary.0.entry(key).or_default();
        (entry.tags, entry.is_known) = (tags, true);
    }
    vocabulary.0.entry(Key::of("\n")).or_default().tags = 1 << Tag::Punctuation as u16;
}

/// Spares the tagger the words that it nearly always tags one way in `texts`.
pub fn settle_tags<'a>(texts: impl Iterator<Item = &'a str>, tagger: &Linear<TAG_COUNT>, vocabulary: &mut Vocabulary) {
    let (mut counts, mut tags) = (KeyMap::<[u32; TAG_COUNT]>::default(), Vec::new());
    for text in texts {
        let tokens = tokenise(text);
        pos::tag(tagger, Tagged { text, tokens: &tokens, entries: &vocabulary.entries(&tokens), tags: &[] }, &mut tags);
        tokens.iter().zip(&tags).for_each(|(token, &tag)| counts.entry(token.key).or_default()[tag as usize] += 1);
    }
    for (key, counts) in counts {
        let total: u32 = counts.iter().sum();
        let settled =
            counts.iter().position(|&count| total >= SETTLED_COUNT && count as f32 > SETTLED_SHARE * total as f32);
        if let Some(tag) = settled {
            vocabulary.0.entry(key).or_default().tags = 1 << tag;
        }
    }
}

pub fn fit(trees: &[Tree], vocabulary: &Vocabulary) -> Linear<TAG_COUNT> {
    let mut lessons = TrainingSet::new(PLAN);
    for tree in trees {
        let entries = vocabulary.entries(&tree.tokens);
        let tags: Vec<_> = tree.tags.iter().map(|tag| tag.unwrap_or(Tag::Noun)).collect();
        for (at, tag) in tree.tags.iter().enumerate() {
            if let Some(tag) = tag.filter(|_| !entries[at].tags.is_power_of_two()) {
                let sentence = Tagged { text: &tree.text, tokens: &tree.tokens, entries: &entries, tags: &tags[..at] };
                lessons.teach(certainly(tag as usize), 1.0, |features| pos::describe_word(&sentence, at, features));
            }
        }
    }
    lessons.fit()
}

/// The share of the treebank's own words that get their tag. `X`, which the tagger never gives, counts as wrong.
pub fn accuracy(trees: &[Tree], vocabulary: &Vocabulary, tagger: &Linear<TAG_COUNT>) -> f64 {
    let (mut right, mut words, mut tags) = (0, 0, Vec::new());
    for tree in trees {
        let entries = vocabulary.entries(&tree.tokens);
        pos::tag(tagger, Tagged { text: &tree.text, tokens: &tree.tokens, entries: &entries, tags: &[] }, &mut tags);
        right += tree.words.iter().filter(|&&(token, tag)| tag.is_some() && tags.get(token).copied() == tag).count();
        words += tree.words.len();
    }
    right as f64 / words.max(1) as f64
}
