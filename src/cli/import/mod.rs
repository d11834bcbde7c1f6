//! `betterstay import`: opens and checks every file, then loads the records or, in a dry run, prints them.

mod args;
mod check;
mod preview;

use std::{
    io::{self, BufWriter, Write},
    process::ExitCode,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use betterstay_import::{ImportReport, KnownIds, Provenance, RecordStatus, SourceFile, export::Record};
use betterstay_mining::Miner;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use parking_lot::Mutex;

pub use args::ImportArgs;
use check::check;

use super::domain::remine;
use crate::{
    ingest::{Outcome, bulk},
    maintenance,
};

/// The exit status when only some rows were imported. clap uses 2 for a wrong flag.
const PARTIAL_SUCCESS: u8 = 3;
/// How many records of each file a dry run shows.
const SHOWN_RECORDS: usize = 4;

pub async fn run(args: ImportArgs) -> Result<ExitCode> {
    let sources = args.sources()?;
    sources.iter().for_each(|source| args.say(source));
    let reports =
        sources.iter().enumerate().map(|(index, source)| ImportReport::new(source, args.rejects(source, index)));
    let import = ImportRun { reports: Mutex::new(reports.collect()), failure: Mutex::default(), args, sources };
    let done = if import.args.is_dry() { import.dry_run().await } else { import.load().await };

    let ImportRun { args, reports, failure, .. } = import;
    let (done, mut reports) = (failure.into_inner().map_or(done, Err), reports.into_inner());
    for report in &mut reports {
        report.finish();
        if done.is_ok() || report.accepted() + report.rejected > 0 {
            args.say(report);
        }
    }
    args.say(format_args!("{}\n", done?));
    let any_rejected = reports.iter().any(|report| report.rejected > 0);
    ensure!(!any_rejected || reports.iter().any(|report| report.accepted() > 0), "every row was rejected");
    Ok(if any_rejected { PARTIAL_SUCCESS.into() } else { ExitCode::SUCCESS })
}

/// The files of one import, and a report for each.
struct ImportRun {
    args: ImportArgs,
    sources: Vec<SourceFile>,
    reports: Mutex<Vec<ImportReport>>,
    /// The read error that ended `records` early, if any.
    failure: Mutex<Option<anyhow::Error>>,
}

impl ImportRun {
    /// The valid records, each tagged with the index of its file. Invalid ones are added to the reports.
    fn records(
        &self,
        known: Vec<KnownIds>,
        progress: &ProgressBar,
    ) -> impl Iterator<Item = ((usize, Provenance), Record)> + Send {
        let files = self.sources.iter().enumerate();
        files
            .flat_map(|(file, source)| source.records(progress).map(move |parsed| (file, parsed)))
            .map_while(|(file, parsed)| Some((file, parsed.map_err(|error| *self.failure.lock() = Some(error)).ok()?)))
            .fuse()
            .filter_map(move |(file, mut parsed)| match parsed.record {
                Ok(mut record) => {
                    if let Record::Review(post) = &mut record {
                        known[file].rename(&mut parsed.provenance, &mut post.review, self.args.rating_scale);
                        post.may_reassign = self.args.replace || parsed.provenance.derived_id.is_some();
                    }
                    Some(((file, parsed.provenance), record))
                }
                Err(invalid) => {
                    self.reports.lock()[file].reject(&parsed.provenance, &invalid.0);
                    None
                }
            })
    }

    fn progress_bar(&self) -> Result<ProgressBar> {
        let style = ProgressStyle::with_template("{spinner} {bar:30} {percent}% {msg}, {eta} left")?;
        let bar = ProgressBar::new(self.sources.iter().map(SourceFile::size).sum());
        let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(100));
        Ok(bar.with_message("checking"))
    }

    /// Stores the records and refits the models. Returns the closing line of the report.
    async fn load(&self) -> Result<String> {
        let started = Instant::now();
        let database = self.args.database.open().await?;
        let store = &database.store;
        let progress = self.progress_bar()?;
        let known = check(&self.args, &self.sources, Some(store), &progress).await?;
        self.args.domain.store(store).await?;
        progress.reset();
        progress.set_message("0 records");
        let mut records = 0_u64;
        let loaded = bulk::load(store, self.records(known, &progress), |(file, provenance), outcome| {
            let report = &mut self.reports.lock()[file];
            match outcome {
                Outcome::Created => report.accept(&provenance, RecordStatus::Created),
                Outcome::Updated => report.accept(&provenance, RecordStatus::Updated),
                Outcome::Unchanged => report.accept(&provenance, RecordStatus::Unchanged),
                Outcome::Replayed { kept, changed } => {
                    report.accept(&provenance, if changed { RecordStatus::Updated } else { RecordStatus::Unchanged });
                    report.note_kept(&provenance, &kept);
                }
                Outcome::Rejected(invalid) => report.reject(&provenance, &invalid.0),
            }
            records += 1;
            if records.is_multiple_of(1000) {
                progress.set_message(format!("{records} records"));
            }
        });
        loaded.await.context("the import was cut short; running it again is safe")?;
        drop(progress);
        if store.indexed_snapshot().await?.miner_revision().await? == Miner::REVISION {
            remine(store).await.context("the rows are in, but older ones are still to be mined again")?;
        }
        let progress = self.progress_bar()?;
        progress.set_style(ProgressStyle::with_template("{spinner} fitting the models")?);
        let model =
            maintenance::fold_and_refit(store).await.context("the rows are in, but the models are not fitted")?;
        let fitted = model.map_or("the models unchanged".to_owned(), |model| format!("model {model} fitted"));
        Ok(format!("Done in {:.1} s, with {fitted}.", started.elapsed().as_secs_f64()))
    }

    async fn dry_run(&self) -> Result<String> {
        let known = check(&self.args, &self.sources, None, &ProgressBar::hidden()).await?;
        let mut output = BufWriter::new(io::stdout());
        let mut shown = vec![0; self.sources.len()];
        for ((file, provenance), record) in self.records(known, &ProgressBar::hidden()) {
            self.reports.lock()[file].accept(&provenance, RecordStatus::Valid);
            if self.args.print || shown[file] < SHOWN_RECORDS {
                shown[file] += 1;
                match preview::json_line(&record) {
                    Some(line) if self.args.print => writeln!(output, "{line}")?,
                    Some(line) => writeln!(output, "{}", preview::abridged(line))?,
                    None => {}
                }
            }
        }
        output.flush()?;
        Ok("This was a dry run: nothing was stored.".to_owned())
    }
}
