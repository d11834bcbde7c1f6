//! `betterstay import`.

use std::{
    fs::File,
    io::{BufRead, BufReader, Read},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::Result;

use super::database::{DatabaseArgs, DomainArgs};
use crate::{
    ingest::{Outcome, Record, bulk},
    record::{Fields, HotelPatch, RatingScale},
    upkeep,
};

#[derive(clap::Args)]
pub struct Args {
    files: Vec<PathBuf>,
    #[arg(long)]
    hotels: Option<PathBuf>,
    #[command(flatten)]
    domain: DomainArgs,
    #[command(flatten)]
    database: DatabaseArgs,
}

fn lines(path: &Path) -> impl Iterator<Item = serde_json::Value> + Send {
    let file = File::open(path).expect("the file opens");
    let gzipped = path.extension().is_some_and(|extension| extension == "gz");
    let bytes: Box<dyn Read + Send> =
        if gzipped { Box::new(flate2::read::MultiGzDecoder::new(file)) } else { Box::new(file) };
    BufReader::new(bytes).lines().map(|line| serde_json::from_str(&line.expect("text")).expect("JSON"))
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let database = args.database.open().await?;
    args.domain.apply(&database.store).await?;
    let hotels = args.hotels.iter().flat_map(|path| lines(path));
    let hotels = hotels.map(|row| Fields::of(&row).and_then(HotelPatch::parse).map(Record::Hotel));
    let reviews = args.files.iter().flat_map(|path| lines(path));
    let reviews = reviews.map(|row| Fields::of(&row).and_then(|fields| Record::parse(fields, RatingScale::FIVE)));
    let records = hotels.chain(reviews).map(|record| ((), record.expect("a valid row")));
    let mut changed = 0;
    bulk::load(&database.store, records, |(), outcome| changed += usize::from(outcome != Outcome::Unchanged)).await?;
    println!("{changed} changed");
    println!("model {:?}", upkeep::settle(&database.store).await?);
    Ok(ExitCode::SUCCESS)
}
