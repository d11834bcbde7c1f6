//! `betterstay export`.

use std::{
    io::{BufWriter, StdoutLock, Write, stdout},
    pin::pin,
};

use anyhow::{Context, Result};
use betterstay_core::record::FormerValues;
use betterstay_import::export::{EXPORT_FORMAT, ExportedLine, Line};
use futures_util::TryStreamExt;

use super::database::DatabaseArgs;
use crate::store::Snapshot;

#[derive(clap::Args)]
pub struct ExportArgs {
    #[command(flatten)]
    database: DatabaseArgs,
}

/// From one snapshot, so it is consistent while servers go on writing.
pub async fn run(args: ExportArgs) -> Result<()> {
    let database = args.database.open_read_only().await?;
    let mut out = ExportWriter { lines: BufWriter::with_capacity(1 << 16, stdout().lock()), records: 0 };
    match &database.store {
        Some(store) => write_records(store.snapshot().await?, &mut out).await.context("the export is incomplete")?,
        None => {
            tracing::warn!("the export is empty: nothing was ever stored in this database");
            out.line(&Line::Export { format: EXPORT_FORMAT })?;
        }
    }
    out.line(&Line::End { records: out.records })?;
    Ok(out.lines.flush()?)
}

async fn write_records(mut snapshot: Snapshot, out: &mut ExportWriter) -> Result<()> {
    out.line(&Line::Export { format: if snapshot.has_placeholders().await? { 1 } else { EXPORT_FORMAT } })?;
    let settings = snapshot.settings().await?;
    out.record(Line::Domain { domain: &settings.domain.0 }, settings.former.clone())?;
    if let Some(weights) = &settings.weights {
        out.record(Line::Weights { weights }, settings.former)?;
    }
    snapshot.hotels().await?.into_iter().try_for_each(|hotel| out.record(Line::Hotel(&hotel.info), hotel.former))?;
    {
        let mut chunks = pin!(snapshot.all_reviews());
        while let Some(chunk) = chunks.try_next().await? {
            chunk.into_iter().try_for_each(|stored| out.record(Line::Review(stored.review.into()), stored.former))?;
        }
    }
    let mut tombstones = pin!(snapshot.tombstones());
    while let Some(tombstone) = tombstones.try_next().await? {
        out.record(Line::tombstone(&tombstone), FormerValues::default())?;
    }
    Ok(())
}

struct ExportWriter {
    lines: BufWriter<StdoutLock<'static>>,
    records: u64,
}

impl ExportWriter {
    fn record(&mut self, line: Line<'_>, former_values: FormerValues) -> Result<()> {
        self.records += 1;
        self.line(&ExportedLine { line, former_values })
    }

    fn line(&mut self, line: &impl serde::Serialize) -> Result<()> {
        serde_json::to_writer(&mut self.lines, line)?;
        Ok(self.lines.write_all(b"\n")?)
    }
}
