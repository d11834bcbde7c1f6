//! The flags of `betterstay import`, and the files that they name.

use std::{
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use betterstay_core::record::RatingScale;
use betterstay_import::{FileKind, Options, RejectsWriter, SourceFile};

use crate::cli::{database::DatabaseArgs, domain::DomainArgs};

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 if every row went in, 3 if some were rejected, 1 on failure.")]
pub struct ImportArgs {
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
    pub(super) print: bool,
    /// Where to write rejected rows [default: NAME.rejects.csv or NAME.rejects.jsonl, in the working directory]
    #[arg(long, value_name = "FILE")]
    rejects: Option<PathBuf>,
    /// Overwrite a review that has the same id, even if it is of another hotel or guest
    #[arg(long)]
    pub(super) replace: bool,
    /// The site's best rating, for JSON in betterstay's own shape that states no `scale`
    #[arg(long, env = "BETTERSTAY_RATING_SCALE", default_value = "5", value_name = "BEST")]
    pub(super) rating_scale: RatingScale,
    #[command(flatten)]
    pub(super) domain: DomainArgs,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    pub(super) database: DatabaseArgs,
}

impl ImportArgs {
    pub(super) fn is_dry(&self) -> bool {
        self.dry_run || self.print
    }

    /// Write errors are ignored, so that a closed pipe, as after `head`, does not stop the import.
    pub(super) fn say(&self, text: impl std::fmt::Display) {
        _ = if self.print { write!(io::stderr(), "{text}") } else { write!(io::stdout(), "{text}") };
    }

    pub(super) fn sources(&self) -> Result<Vec<SourceFile>> {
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
        let for_hotels = Options { kind: FileKind::Hotels, ..for_hotels };
        let hotels = self.hotels.iter().map(|path| SourceFile::open(path, &for_hotels, self.rating_scale));
        let reviews = files.iter().map(|path| SourceFile::open(path, &self.options, self.rating_scale));
        hotels.chain(reviews).collect()
    }

    /// `index` is among all sources, where the hotel list comes first. That list is numbered last, so that the first
    /// file of reviews gets the exact `--rejects` name.
    pub(super) fn rejects(&self, source: &SourceFile, index: usize) -> Option<RejectsWriter> {
        let files = self.files.len().max(usize::from(self.hotels.is_none()));
        let number = if self.hotels.is_some() { index.checked_sub(1).unwrap_or(files) } else { index };
        match &self.rejects {
            Some(path) => Some(RejectsWriter::at(path, source, number)),
            None => (!self.is_dry()).then(|| RejectsWriter::named_after(source)),
        }
    }
}
