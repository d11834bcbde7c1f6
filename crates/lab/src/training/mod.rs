//! Trains every model from a folder of labelled data. The same files always give the same models.

mod data;
mod opinions;
mod regression;
mod score;
mod treebank;

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result};
use betterstay_mining::{
    Domain, Miner,
    english::{Models, models::FILE_NAMES},
    text::{Key, Vocabulary},
};
use itertools::Itertools;
use opinions::{Dataset, DatasetWeights};
use score::MinerScore;

/// Each set in `train/`, and the weights of its examples. MAMS marks every term, with or without an opinion.
const SETS: [(&str, DatasetWeights); 6] = [
    ("roast-hotels", DatasetWeights { terms: 1.0, polarity: 1.0 }),
    ("snippext-hotels", DatasetWeights { terms: 1.0, polarity: 0.0 }),
    ("dmaste-products", DatasetWeights { terms: 1.5, polarity: 1.0 }),
    ("roast-phones", DatasetWeights { terms: 0.5, polarity: 1.0 }),
    ("huliu-products", DatasetWeights { terms: 0.2, polarity: 1.0 }),
    ("mams-restaurants", DatasetWeights { terms: 0.0, polarity: 0.3 }),
];
const OWN_WEIGHTS: DatasetWeights = DatasetWeights { terms: 3.0, polarity: 3.0 };
const DISTILLED_WEIGHTS: DatasetWeights = DatasetWeights { terms: 0.5, polarity: 1.0 };

/// Rows in a held-out block of an opinion set, and of the treebank, whose documents are longer.
const OPINION_BLOCK: usize = 20;
const TREEBANK_BLOCK: usize = 260;

pub struct Sources {
    /// Holds `train/` and `lexicons/`.
    pub folder: PathBuf,
    /// Word clusters, from `crates/mining/tools/cluster.py`.
    pub clusters: Option<PathBuf>,
    /// Sentences labelled by a transformer, from `crates/mining/tools/teach.py`.
    pub taught: Option<PathBuf>,
}

/// Which of the labelled opinions to learn from. The treebank's held-out part is never learned from.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum TrainingSplit {
    /// All of them.
    All,
    /// All but an eighth, which is used to measure the models.
    HoldOut,
}

pub struct Trained {
    models: Arc<Models>,
    /// A line for each measurement on held-out data.
    pub report: Vec<String>,
}

pub fn train(sources: &Sources, split: TrainingSplit) -> Result<Trained> {
    let folder = sources.folder.join("train");

    let mut datasets = vec![Dataset { rows: data::own_sentences(), weights: OWN_WEIGHTS }];
    let mut test_sets = Vec::new();
    for (name, weights) in SETS {
        let mut rows = data::read_labelled(&folder.join(format!("{name}.jsonl.gz")))?;
        if split == TrainingSplit::HoldOut {
            let (kept, held_out) = data::hold_out(rows, OPINION_BLOCK);
            rows = kept;
            test_sets.push((name, held_out));
        }
        datasets.push(Dataset { rows, weights });
    }
    if let Some(path) = &sources.taught {
        datasets.push(Dataset { rows: data::read_labelled(path)?, weights: DISTILLED_WEIGHTS });
    }

    let mut vocabulary = base_vocabulary(sources)?;
    let (sentences, test_sentences) = data::hold_out(treebank::read(&folder.join("ewt-pos.tsv.gz"))?, TREEBANK_BLOCK);
    treebank::note_tags(&sentences, &mut vocabulary);
    let texts = datasets.iter().flat_map(|dataset| &dataset.rows).map(|row| row.text.as_str());
    treebank::fix_unambiguous_tags(texts, &treebank::fit(&sentences, &vocabulary), &mut vocabulary);
    let tags = treebank::fit(&sentences, &vocabulary);
    let accuracy = treebank::accuracy(&test_sentences, &vocabulary, &tags);

    opinions::note_term_endings(&datasets, &mut vocabulary);
    let domain = Arc::new(Domain::hotels());
    let models = Arc::new(opinions::fit(&datasets, &domain, vocabulary, tags));

    let miner = Miner::with_models(domain, models.clone());
    let mut report = vec![format!("{:18}  accuracy {accuracy:.3}", "parts of speech")];
    report.extend(test_sets.iter().map(|(name, rows)| format!("{name:18}{}", MinerScore::of(&miner, rows))));
    Ok(Trained { models, report })
}

/// The words of the lexicons and the clusters.
fn base_vocabulary(sources: &Sources) -> Result<Vocabulary> {
    let mut vocabulary = Vocabulary::default();
    for (name, sentiment) in [("huliu-positive.txt", 1), ("huliu-negative.txt", -1)] {
        let text = data::read_text(&sources.folder.join("lexicons").join(name))?;
        for word in text.lines().filter(|word| !word.is_empty() && word.chars().all(char::is_alphabetic)) {
            let entry = vocabulary.0.entry(Key::folded(word)).or_default();
            (entry.sentiment, entry.is_known) = (sentiment, true);
        }
    }
    let Some(path) = &sources.clusters else { return Ok(vocabulary) };
    for (line, number) in data::read_text(path)?.lines().zip(1..) {
        let parse = || {
            let (word, broad, narrow) = line.split('\t').collect_tuple()?;
            Some((word, broad.parse::<u8>().ok()?.checked_add(1)?, narrow.parse::<u16>().ok()?.checked_add(1)?))
        };
        let (word, broad, narrow) =
            parse().with_context(|| format!("line {number} of {} is not a word and two clusters", path.display()))?;
        let entry = vocabulary.0.entry(Key::folded(word)).or_default();
        (entry.broad_cluster, entry.narrow_cluster, entry.is_known) = (broad, narrow, true);
    }
    Ok(vocabulary)
}

impl Trained {
    pub fn write(&self, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
        for (name, bytes) in FILE_NAMES.iter().zip(self.models.to_files()?) {
            let path = folder.join(name);
            fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }
}
