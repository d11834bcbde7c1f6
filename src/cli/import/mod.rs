//! `betterstay import`: understands and checks every file, then loads them or, in a dry run, only reads them.

mod check;

use std::{
    io::{self, BufWriter, IsTerminal, Write},
    path::{Path, PathBuf},
    process::ExitCode,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use betterstay_core::record::{HotelInfo, RatingScale};
use betterstay_import::{
    Change, Kind, KnownIds, Options, Receipt, Rejects, Report, Source,
    export::{Line, Record},
};
use betterstay_mining::Miner;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use parking_lot::Mutex;

use check::Check;

use super::{
    database::DatabaseArgs,
    domain::{DomainArgs, remine},
};
use crate::{
    ingest::{Outcome, bulk},
    maintenance,
    store::Store,
};

/// Some rows went in and some were rejected. 2 is taken, by a wrong flag.
const PARTIAL_SUCCESS: u8 = 3;
/// How many records of each file a dry run shows.
const SHOWN_RECORDS: usize = 4;

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 if every row went in, 3 if some were rejected, 1 on failure.")]
pub struct Args {
    /// Reviews as CSV, TSV, xlsx, JSON or JSON Lines, gzipped or not. `-` is standard input, which is the default
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A list of hotels, in any of the same formats
    #[arg(long, value_name = "FILE")]
    hotels: Option<PathBuf>,
    /// Show how the files would be read, a few records and the counts. No database is needed
    #[arg(long)]
    dry_run: bool,
    /// A dry run that writes every record to standard output as JSON Lines, and its report to standard error
    #[arg(long)]
    print: bool,
    /// Where to write rejected rows [default: NAME.rejects.csv or NAME.rejects.jsonl, in the working directory]
    #[arg(long, value_name = "FILE")]
    rejects: Option<PathBuf>,
    /// Overwrite a review that has the same id, even if it is of another hotel or guest
    #[arg(long)]
    replace: bool,
    /// The site's best rating, for JSON in betterstay's own shape that states no `scale`
    #[arg(long, env = "BETTERSTAY_RATING_SCALE", default_value = "5", value_name = "BEST")]
    rating_scale: RatingScale,
    #[command(flatten)]
    domain: DomainArgs,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    database: DatabaseArgs,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let sources = args.sources()?;
    sources.iter().for_each(|source| args.say(source));
    let reports = sources.iter().enumerate().map(|(index, source)| Report::new(source, args.rejects(source, index)));
    let reading =
        Reading { args: &args, sources: &sources, reports: Mutex::new(reports.collect()), failure: Mutex::default() };
    let done = if args.is_dry() { rehearse(&args, &reading).await } else { load(&args, &reading).await };

    let done = reading.failure.into_inner().map_or(done, Err);
    let mut reports = reading.reports.into_inner();
    for report in &mut reports {
        report.finish();
        if done.is_ok() || report.accepted() + report.rejected() > 0 {
            args.say(report);
        }
    }
    args.say(format_args!("{}\n", done?));
    let is_refused = |report: &Report| report.rejected() > 0;
    ensure!(
        reports.iter().any(|report| report.accepted() > 0) || !reports.iter().any(is_refused),
        "every row was rejected"
    );
    Ok(if reports.iter().any(is_refused) { PARTIAL_SUCCESS.into() } else { ExitCode::SUCCESS })
}

impl Args {
    fn is_dry(&self) -> bool {
        self.dry_run || self.print
    }

    /// A reader that has gone, as `head` does, is no reason to stop an import.
    fn say(&self, text: impl std::fmt::Display) {
        _ = if self.print { write!(io::stderr(), "{text}") } else { write!(io::stdout(), "{text}") };
    }

    fn sources(&self) -> Result<Vec<Source>> {
        let mut files: Vec<&Path> = self.files.iter().map(PathBuf::as_path).collect();
        if files.is_empty() && self.hotels.is_none() {
            ensure!(!io::stdin().is_terminal(), "name a file to import, or pipe one in");
            files.push(Path::new("-"));
        }
        if let Some(rejects) = self.rejects.as_ref().and_then(|path| path.canonicalize().ok()) {
            let mut inputs = files.iter().copied().chain(self.hotels.as_deref());
            let is_input = inputs.any(|path| path.canonicalize().is_ok_and(|path| path == rejects));
            ensure!(!is_input, "--rejects would overwrite a file that is being imported: name another");
        }
        let for_hotels = if files.is_empty() { self.options.clone() } else { self.options.for_hotel_list() };
        let hotels = self.hotels.iter().map(|path| Source::open(path, Kind::Hotels, &for_hotels, self.rating_scale));
        let reviews = files.iter().map(|path| Source::open(path, Kind::Reviews, &self.options, self.rating_scale));
        hotels.chain(reviews).collect()
    }

    /// `index` counts the list of hotels too, whose rejects are the ones to get another name.
    fn rejects(&self, source: &Source, index: usize) -> Option<Rejects> {
        let files = self.files.len().max(usize::from(self.hotels.is_none()));
        let number = if self.hotels.is_some() { index.checked_sub(1).unwrap_or(files) } else { index };
        match &self.rejects {
            Some(path) => Some(Rejects::at(path, source, number)),
            None => (!self.is_dry()).then(|| Rejects::named_after(source)),
        }
    }
}

/// The files being read, and the account of each.
struct Reading<'a> {
    args: &'a Args,
    sources: &'a [Source],
    reports: Mutex<Vec<Report>>,
    /// What ended the reading early.
    failure: Mutex<Option<anyhow::Error>>,
}

impl Reading<'_> {
    async fn check(&self, store: Option<&Store>, progress: &ProgressBar) -> Result<Vec<KnownIds>> {
        let check = Check::new(store, self.args.rating_scale, self.args.replace).await?;
        check.run(self.sources, progress).await.context("nothing was stored")
    }

    /// The valid records, each tagged with the index of its file. The others go straight to the reports.
    fn records(
        &self,
        known: Vec<KnownIds>,
        progress: &ProgressBar,
    ) -> impl Iterator<Item = ((usize, Receipt), Record)> + Send {
        let files = self.sources.iter().enumerate();
        files
            .flat_map(|(file, source)| source.entries(progress).map(move |entry| (file, entry)))
            .map_while(|(file, entry)| Some((file, entry.map_err(|error| *self.failure.lock() = Some(error)).ok()?)))
            .fuse()
            .filter_map(move |(file, mut entry)| match entry.record {
                Ok(mut record) => {
                    if let Record::Review(post) = &mut record {
                        known[file].rename(&mut entry.receipt, &mut post.review, self.args.rating_scale);
                        post.may_reassign = self.args.replace || entry.receipt.has_made_id();
                    }
                    Some(((file, entry.receipt), record))
                }
                Err(invalid) => {
                    self.reports.lock()[file].reject(&entry.receipt, &invalid.0);
                    None
                }
            })
    }

    fn progress_bar(&self) -> Result<ProgressBar> {
        let style = ProgressStyle::with_template("{spinner} {bar:30} {percent}% {msg}, {eta} left")?;
        let bar = ProgressBar::new(self.sources.iter().map(Source::size).sum());
        let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(100));
        Ok(bar.with_message("checking"))
    }
}

/// Answers with the closing line of the report.
async fn load(args: &Args, reading: &Reading<'_>) -> Result<String> {
    let started = Instant::now();
    let database = args.database.open().await?;
    let progress = reading.progress_bar()?;
    let known = reading.check(Some(&database.store), &progress).await?;
    args.domain.store(&database.store).await?;
    progress.reset();
    progress.set_message("0 records");
    let mut records = 0_u64;
    let loaded = bulk::load(&database.store, reading.records(known, &progress), |(file, receipt), outcome| {
        let report = &mut reading.reports.lock()[file];
        match outcome {
            Outcome::Created => report.accept(&receipt, Change::Created),
            Outcome::Updated => report.accept(&receipt, Change::Updated),
            Outcome::Unchanged => report.accept(&receipt, Change::Unchanged),
            Outcome::Replayed { kept, changed } => {
                report.accept(&receipt, if changed { Change::Updated } else { Change::Unchanged });
                report.note_kept(&receipt, &kept);
            }
            Outcome::Rejected(invalid) => report.reject(&receipt, &invalid.0),
        }
        records += 1;
        if records.is_multiple_of(1000) {
            progress.set_message(format!("{records} records"));
        }
    });
    loaded.await.context("the import was cut short; running it again is safe")?;
    drop(progress);
    if database.store.indexed_snapshot().await?.miner_revision().await? == Miner::REVISION {
        remine(&database.store).await.context("the rows are in, but older ones are still to be mined again")?;
    }
    let progress = reading.progress_bar()?;
    progress.set_style(ProgressStyle::with_template("{spinner} fitting the models")?);
    let fitted = match maintenance::fold_and_refit(&database.store)
        .await
        .context("the rows are in, but the models are not fitted")?
    {
        Some(model) => format!("model {model} fitted"),
        None => "the models unchanged".to_owned(),
    };
    Ok(format!("Done in {:.1} s, with {fitted}.", started.elapsed().as_secs_f64()))
}

async fn rehearse(args: &Args, reading: &Reading<'_>) -> Result<String> {
    let known = reading.check(None, &ProgressBar::hidden()).await?;
    let mut output = BufWriter::new(io::stdout());
    let mut shown = vec![0; reading.sources.len()];
    for ((file, receipt), record) in reading.records(known, &ProgressBar::hidden()) {
        reading.reports.lock()[file].accept(&receipt, Change::Valid);
        if args.print || shown[file] < SHOWN_RECORDS {
            shown[file] += 1;
            match line(&record) {
                Some(line) if args.print => writeln!(output, "{line}")?,
                Some(line) => writeln!(output, "{}", abridged(line))?,
                None => {}
            }
        }
    }
    output.flush()?;
    Ok("This was a dry run: nothing was stored.".to_owned())
}

/// A hotel or a review as `import` would read it back, with only the fields that the file gave.
fn line(record: &Record) -> Option<serde_json::Value> {
    let (mut line, unstated) = match record {
        Record::Hotel(patch) => {
            let hotel = patch.applied_to(HotelInfo::bare(patch.id.clone()));
            let unstated = [hotel.tags.is_empty().then_some("tags"), hotel.active.then_some("active")];
            (serde_json::json!(Line::Hotel(&hotel)), unstated)
        }
        Record::Review(post) => (
            serde_json::json!(Line::Review(post.review.clone().into())),
            [(!post.states_hidden).then_some("hidden"), None],
        ),
        _ => return None,
    };
    line.as_object_mut()?.retain(|name, _| !unstated.contains(&Some(name)));
    Some(line)
}

fn abridged(mut line: serde_json::Value) -> serde_json::Value {
    const SHOWN_CHARS: usize = 80;
    for value in line.as_object_mut().into_iter().flat_map(|object| object.values_mut()) {
        if let Some(text) = value.as_str().filter(|text| text.chars().count() > SHOWN_CHARS) {
            *value = text.chars().take(SHOWN_CHARS).chain(['…']).collect::<String>().into();
        }
    }
    line
}
