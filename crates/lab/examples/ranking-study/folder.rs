//! A data folder, mined in memory.

use std::{
    fs::File,
    io::{BufReader, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result};
use betterstay_core::{
    profile::ReviewCounts,
    record::{Fields, HotelInfo, HotelPatch, RatingScale, Review, ReviewPost},
};
use betterstay_lab::{fit::Window, history::History};
use betterstay_mining::{Domain, Miner};
use flate2::read::GzDecoder;
use rayon::prelude::*;
use serde_json::Value;

/// The smallest city that makes a case.
pub const MIN_POOL: usize = 40;

pub struct DataFolder {
    path: PathBuf,
    pub history: History,
}

impl DataFolder {
    pub fn read(path: PathBuf) -> Result<Self> {
        let hotel = |row: &Value| {
            let patch = HotelPatch::parse(Fields::of(row)?)?;
            Ok(patch.applied_to(HotelInfo::bare(patch.id.clone())))
        };
        let hotels = rows(open(&path.join("hotels.jsonl"))?)?.iter().map(hotel).collect::<Result<_>>()?;
        Ok(Self { history: mined(hotels, &reviews(&path.join("history.jsonl.gz"))?), path })
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn windows(&self) -> Vec<Window> {
        Window::all(&self.history, MIN_POOL)
    }

    /// Without their text, which the ranker never sees.
    pub fn later(&self) -> Result<Vec<ReviewCounts>> {
        let later = reviews(&self.path.join("later.jsonl.gz"))?;
        Ok(later.iter().map(|review| ReviewCounts::of(review, &Default::default())).collect())
    }
}

pub fn mined(hotels: Vec<HotelInfo>, reviews: &[Review]) -> History {
    let miner = Miner::new(Arc::new(Domain::hotels()));
    let counts = reviews.par_iter().map(|review| ReviewCounts::of(review, &miner.analyze(&review.text))).collect();
    History::new(miner.domain().clone(), hotels, counts)
}

fn reviews(path: &Path) -> Result<Vec<Review>> {
    let rows = rows(GzDecoder::new(open(path)?))?;
    let review = |row| ReviewPost::parse(Fields::of(row).ok()?, RatingScale::FIVE).ok();
    // As in an import, a bad row is passed over.
    Ok(rows.iter().filter_map(review).map(|post| post.review).collect())
}

fn open(path: &Path) -> Result<File> {
    File::open(path).with_context(|| format!("cannot open {}", path.display()))
}

fn rows(lines: impl Read) -> Result<Vec<Value>> {
    Ok(serde_json::Deserializer::from_reader(BufReader::new(lines)).into_iter().collect::<Result<_, _>>()?)
}
