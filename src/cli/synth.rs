//! `betterstay synth`: writes a synthetic data set.

use std::{
    fs::File,
    io::{self, BufWriter, ErrorKind},
    num::NonZeroUsize,
    path::PathBuf,
};

use anyhow::{Context, Result};
use betterstay_lab::synth::{World, WorldSpec};

#[derive(clap::Args)]
pub struct SynthArgs {
    /// How many reviews to write
    #[arg(long, env = "BETTERSTAY_SYNTH_REVIEWS", default_value_t = WorldSpec::DEMO.reviews)]
    reviews: usize,
    /// How many hotels to invent [default: one per 100 reviews]
    #[arg(long, env = "BETTERSTAY_SYNTH_HOTELS")]
    hotels: Option<NonZeroUsize>,
    /// How many guests write the reviews [default: one per 4 reviews]
    #[arg(long, env = "BETTERSTAY_SYNTH_GUESTS")]
    guests: Option<NonZeroUsize>,
    /// The same seed and sizes give the same data
    #[arg(long, env = "BETTERSTAY_SYNTH_SEED", default_value_t = WorldSpec::DEMO.seed)]
    seed: u64,
    /// The JSON Lines file to write [default: standard output]
    #[arg(long, short, env = "BETTERSTAY_SYNTH_OUTPUT", value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: SynthArgs) -> Result<()> {
    let usual = WorldSpec::with_reviews(args.reviews);
    let hotels = args.hotels.map_or(usual.hotels, NonZeroUsize::get);
    let guests = args.guests.map_or(usual.guests, NonZeroUsize::get);
    let world = World::new(WorldSpec { seed: args.seed, hotels, guests, ..usual });
    match &args.output {
        Some(path) => File::create(path)
            .and_then(|file| world.write_json_lines(BufWriter::new(file)))
            .with_context(|| format!("cannot write {}", path.display())),
        None => match world.write_json_lines(BufWriter::new(io::stdout().lock())) {
            // A reader such as `head` has all that it wants.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            outcome => Ok(outcome?),
        },
    }
}
