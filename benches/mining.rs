//! Reviews mined a second on one core: `cargo bench --bench mining -- REVIEWS.jsonl[.gz]`.

use std::{
    fs::File,
    hint::black_box,
    io::{BufRead, BufReader, Read},
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use betterstay_core::record::Fields;
use betterstay_mining::{Domain, Miner};
use clap::Parser;
use flate2::read::MultiGzDecoder;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const PASSES: usize = 3;

#[derive(Parser)]
struct Args {
    /// JSON Lines of reviews, gzipped or not
    reviews: PathBuf,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let path = Args::parse().reviews;
    let file = File::open(&path).with_context(|| format!("cannot open {}", path.display()))?;
    let is_gzipped = path.extension().is_some_and(|extension| extension == "gz");
    let input: Box<dyn Read> = if is_gzipped { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) };
    let parse = |line: std::io::Result<String>| Ok(Fields::of(&serde_json::from_str(&line?)?)?.review_text()?);
    let reviews = BufReader::new(input).lines().map(parse).collect::<Result<Vec<_>>>()?;
    let words: usize = reviews.iter().map(|review| review.text.split_whitespace().count()).sum();

    let miner = Miner::new(Arc::new(Domain::hotels()));
    let pass = |_| {
        let start = Instant::now();
        reviews.iter().for_each(|review| drop(black_box(miner.analyze(review))));
        start.elapsed()
    };
    let seconds = (0..PASSES).map(pass).min().unwrap_or(Duration::MAX).as_secs_f64();
    println!(
        "{} reviews, best of {PASSES} passes: {:.0} reviews/s, {:.1} million words/s",
        reviews.len(),
        reviews.len() as f64 / seconds,
        words as f64 / seconds / 1e6
    );
    Ok(())
}
