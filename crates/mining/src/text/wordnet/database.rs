//! The embedded noun extract, parsed on first use. `tools/wordnet_extract.py` makes it and describes its format.

use std::io::read_to_string;
use std::sync::{LazyLock, OnceLock};

use flate2::read::GzDecoder;
use foldhash::HashMap;
use itertools::Itertools;

use super::sense::Ancestor;

static EXTRACT: LazyLock<String> = LazyLock::new(|| {
    read_to_string(GzDecoder::new(&include_bytes!("../../../models/wordnet/nouns.tsv.gz")[..])).expect(WELL_FORMED)
});
pub(super) static DATABASE: LazyLock<Database> = LazyLock::new(|| Database::parse(&EXTRACT).expect(WELL_FORMED));

const WELL_FORMED: &str = "the embedded WordNet extract is well formed";

pub(super) struct Database {
    pub synsets: Vec<Synset>,
    pub nouns: HashMap<&'static str, Noun>,
    pub irregular_plurals: HashMap<&'static str, &'static str>,
}

pub(super) struct Synset {
    /// Senses on the shortest path from the root to here, counting both ends.
    pub least_depth: u8,
    /// The same for the longest path. They differ below a sense with several hypernyms.
    pub greatest_depth: u8,
    pub lineage: OnceLock<Box<[Ancestor]>>,
    hypernyms: &'static str,
    words: &'static str,
}

#[derive(Clone, Copy)]
pub(super) struct Noun {
    pub first_synset: u32,
    /// How often the word occurs as a noun in WordNet's tagged texts.
    pub uses: u32,
}

impl Database {
    fn parse(extract: &'static str) -> Option<Self> {
        let (senses, plurals) = extract.split_once("\n\n")?;
        let synsets: Vec<Synset> = senses.lines().map(Synset::parse).collect::<Option<_>>()?;
        let mut nouns = HashMap::default();
        nouns.reserve(synsets.len());
        for (first_synset, synset) in (0..).zip(&synsets) {
            for (word, uses) in synset.words.split_ascii_whitespace().filter_map(|word| word.split_once(':')) {
                nouns.insert(word, Noun { first_synset, uses: uses.parse().ok()? });
            }
        }
        let irregular_plurals = plurals.lines().map(|line| line.split_once('\t')).collect::<Option<_>>()?;
        Some(Self { synsets, nouns, irregular_plurals })
    }
}

impl Synset {
    fn parse(line: &'static str) -> Option<Self> {
        let (least, greatest, hypernyms, words) = line.split('\t').collect_tuple()?;
        let (least_depth, greatest_depth) = (least.parse().ok()?, greatest.parse().ok()?);
        Some(Self { least_depth, greatest_depth, lineage: OnceLock::new(), hypernyms, words })
    }

    pub fn hypernyms(&self) -> impl Iterator<Item = u32> {
        self.hypernyms.split_ascii_whitespace().map(|number| number.parse().expect(WELL_FORMED))
    }

    pub fn words(&self) -> impl Iterator<Item = &'static str> {
        self.words.split_ascii_whitespace().map(|word| word.split_once(':').map_or(word, |(word, _)| word))
    }
}
