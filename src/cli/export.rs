//! `betterstay export`.

use std::{
    io::{BufWriter, Write, stdout},
    pin::pin,
};

use anyhow::Result;
use futures_util::TryStreamExt;

use super::database::DatabaseArgs;
use crate::ingest::Line;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    database: DatabaseArgs,
}

/// From one snapshot, so it is consistent while servers go on writing.
pub async fn run(args: Args) -> Result<()> {
    let database = args.database.open().await?;
    let mut snapshot = database.store.snapshot().await?;
    let mut out = BufWriter::with_capacity(1 << 16, stdout().lock());
    let mut write = |line: Line| -> Result<()> {
        serde_json::to_writer(&mut out, &line)?;
        Ok(out.write_all(b"\n")?)
    };

    write(Line::Domain { domain: &snapshot.domain_source().await?.0 })?;
    if let Some(weights) = &snapshot.weights().await? {
        write(Line::Weights { weights })?;
    }
    snapshot.hotels().await?.iter().try_for_each(|hotel| write(Line::Hotel(hotel)))?;
    {
        let mut chunks = pin!(snapshot.all_reviews());
        while let Some(chunk) = chunks.try_next().await? {
            chunk.into_iter().try_for_each(|stored| write(Line::Review(stored.review.into())))?;
        }
    }
    let mut tombstones = pin!(snapshot.tombstones());
    while let Some(tombstone) = tombstones.try_next().await? {
        write(Line::tombstone(&tombstone))?;
    }
    Ok(out.flush()?)
}
