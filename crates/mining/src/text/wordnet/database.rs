//! The embedded noun extract, parsed on first use. This crate's `tools/wordnet_extract.py` makes and describes it.

use std::{io::read_to_string, sync::LazyLock};

use flate2::read::GzDecoder;
use foldhash::HashMap;
use itertools::Itertools;

static EXTRACT: LazyLock<String> = LazyLock::new(|| {
    read_to_string(GzDecoder::new(&include_bytes!("../../../models/wordnet/nouns.tsv.gz")[..])).expect(WELL_FORMED)
});
pub(super) static DATABASE: LazyLock<NounDatabase> =
    LazyLock::new(|| NounDatabase::parse(&EXTRACT).expect(WELL_FORMED));

const WELL_FORMED: &str = "the embedded WordNet extract is well formed";

pub(super) struct NounDatabase {
    pub synsets: Vec<Synset>,
    pub nouns: HashMap<&'static str, NounEntry>,
    pub irregular_plurals: HashMap<&'static str, &'static str>,
}

pub(super) struct Synset {
    /// Senses on the shortest path from the root to here, counting both ends.
    pub min_depth: u8,
    /// The same for the longest path. They differ below a sense with several hypernyms.
    pub max_depth: u8,
    hypernyms: &'static str,
    words: &'static str,
}

#[derive(Clone, Copy)]
pub(super) struct NounEntry {
    pub first_synset: u32,
    /// How often the word occurs as a noun in WordNet's tagged texts.
    pub uses: u32,
}

impl NounDatabase {
    fn parse(extract: &'static str) -> Option<Self> {
        let (senses, plurals) = extract.split_once("\n\n")?;
        let synsets: Vec<Synset> = senses.lines().map(Synset::parse).collect::<Option<_>>()?;
        let mut nouns = HashMap::default();
        nouns.reserve(synsets.len());
        for (first_synset, synset) in (0..).zip(&synsets) {
            for (word, uses) in synset.words.split_ascii_whitespace().filter_map(|word| word.split_once(':')) {
                nouns.insert(word, NounEntry { first_synset, uses: uses.parse().ok()? });
            }
        }
        let irregular_plurals = plurals.lines().map(|line| line.split_once('\t')).collect::<Option<_>>()?;
        Some(Self { synsets, nouns, irregular_plurals })
    }
}

impl Synset {
    fn parse(line: &'static str) -> Option<Self> {
        let (min, max, hypernyms, words) = line.split('\t').collect_tuple()?;
        let (min_depth, max_depth) = (min.parse().ok()?, max.parse().ok()?);
        Some(Self { min_depth, max_depth, hypernyms, words })
    }

    pub fn hypernyms(&self) -> impl Iterator<Item = u32> {
        self.hypernyms.split_ascii_whitespace().map(|number| number.parse().expect(WELL_FORMED))
    }

    pub fn words(&self) -> impl Iterator<Item = &'static str> {
        self.words.split_ascii_whitespace().map(|word| word.split_once(':').map_or(word, |(word, _)| word))
    }
}
