//! Opens a file, decides how to read it, and yields its records.

use std::{
    fmt,
    io::Cursor,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result};
use betterstay_core::record::RatingScale;
use encoding_rs::Encoding;
use indicatif::ProgressBar;
use itertools::Itertools;

use crate::{
    FileKind, Options, ParsedRecord,
    columns::{self, ImportField, ImportField::*},
    export_check::{self, ExportInfo},
    file::{FileFormat, FileType, Input, JsonFormat},
    foreign::{self, FileSample, Layout, RowConverter},
    native::{self, NativeConfig, NativeReader},
    row::Stream,
};

/// How many values are examined to tell whether JSON is native.
const SAMPLE_ITEMS: usize = 500;

pub struct SourceFile {
    pub path: PathBuf,
    /// What messages call the file.
    pub name: String,
    input: Input,
    pub(super) plan: ReadPlan,
}

pub(super) enum ReadPlan {
    Native { json_format: JsonFormat, encoding: Option<&'static Encoding>, config: NativeConfig, unused: Vec<String> },
    Foreign { format: FileFormat, layout: Arc<Layout>, unused: Vec<Arc<str>>, reasons: Vec<String> },
}

impl SourceFile {
    /// Fails if the file is unreadable or ambiguous. A foreign file is read in full here, but a native one is not.
    pub fn open(path: &Path, options: &Options, site_scale: RatingScale) -> Result<Self> {
        let name = if path == "-" { "standard input".to_owned() } else { path.display().to_string() };
        let context = || format!("cannot import {name}");
        let input = Input::open(path).with_context(context)?;
        let plan = plan(&input, options, site_scale).with_context(context)?;
        Ok(Self { path: path.to_owned(), name, input, plan })
    }

    /// How far [`Self::records`] will move its progress bar.
    pub fn size(&self) -> u64 {
        self.input.size()
    }

    /// Whether the file needs a pass before loading, to find damage, id clashes or ids from an earlier import.
    pub fn needs_check(&self) -> bool {
        let ReadPlan::Foreign { format, layout, .. } = &self.plan else { return true };
        let has = |field| layout.has(&[field]);
        has(Id) || (has(HotelName) && has(City)) || matches!(format, FileFormat::Json(..))
    }

    /// Whether its reviews are dated by when they were last edited.
    pub(super) fn is_dated_by_edits(&self) -> bool {
        let ReadPlan::Foreign { layout, .. } = &self.plan else { return false };
        layout.columns.get(&Date).is_some_and(|name| columns::may_be(name, layout.kind, &[UpdatedAt]))
    }

    /// The file's records in order, ending after the first error.
    pub fn records(&self, progress: &ProgressBar) -> impl Iterator<Item = Result<ParsedRecord>> + Send + use<> {
        let name = self.name.clone();
        let records = self.read(progress).unwrap_or_else(|error| Box::new(std::iter::once(Err(error))));
        records
            .take_while_inclusive(Result::is_ok)
            .map(move |parsed| parsed.with_context(|| format!("cannot read {name}")))
    }

    fn read(&self, progress: &ProgressBar) -> Result<Stream<ParsedRecord>> {
        Ok(match &self.plan {
            ReadPlan::Native { json_format, encoding, config, .. } => {
                let mut reader = NativeReader::new(config.clone());
                let items = export_check::checked_items(json_format.items(self.input.text(*encoding, progress)?));
                Box::new(items.map(move |item| reader.records(item?)).flatten_ok())
            }
            ReadPlan::Foreign { format, layout, .. } => {
                let mut converter = RowConverter::new(layout.clone());
                let rows = format.rows(&self.input, layout.kind, progress)?;
                Box::new(rows.map(move |row| converter.records(row?)).flatten_ok())
            }
        })
    }
}

fn plan(input: &Input, options: &Options, site_scale: RatingScale) -> Result<ReadPlan> {
    let no_progress = ProgressBar::hidden();
    let file_type = FileType::of(input, options)?;
    if let FileType::Json(json_format) = file_type {
        let scale = options.scale.unwrap_or(site_scale);
        let head = String::from_utf8_lossy(&input.head(options.encoding)?).into_owned();
        let head = json_format.items(Box::new(Cursor::new(head)));
        let sample: Vec<_> = head.map_while(Result::ok).filter_map(|item| item.value.ok()).take(SAMPLE_ITEMS).collect();
        if native::is_native(&sample, options, scale) {
            let detected =
                (json_format == JsonFormat::Document && options.encoding.is_none()).then(|| input.encoding());
            let encoding = options.encoding.or(detected.transpose()?);
            let items = json_format.items(input.text(encoding, &no_progress)?);
            let first = sample.first().filter(|first| export_check::starts_export(first));
            let export = first.map(|first| ExportInfo::of(first, items));
            let config = NativeConfig { flags: options.clone(), scale, export };
            let unused = config.unused_keys(&sample);
            return Ok(ReadPlan::Native { json_format, encoding, config, unused });
        }
    }
    let format = FileFormat::of(input, file_type, options)?;
    let sample = FileSample::of(format.header(), format.rows(input, options.kind, &no_progress)?)?;
    let mut layout = Layout::of(&sample, options)?;
    let reasons = foreign::infer_conventions(&mut layout, format.rows(input, options.kind, &no_progress)?, site_scale)?;
    let is_unused = |name: &Arc<str>| !layout.columns.values().any(|used| **used == **name);
    let unused = sample.columns.into_iter().map(|column| column.name).filter(is_unused).collect();
    Ok(ReadPlan::Foreign { format, layout: Arc::new(layout), unused, reasons })
}

/// Describes how the file will be read.
impl fmt::Display for SourceFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (format, layout, unused, reasons) = match &self.plan {
            ReadPlan::Native { json_format, unused, .. } => {
                writeln!(f, "{}: {json_format} in betterstay's own shape", self.name)?;
                return write_unused(f, unused);
            }
            ReadPlan::Foreign { format, layout, unused, reasons } => (format, layout, unused, reasons),
        };
        writeln!(f, "{}: {format}", self.name)?;
        if let Some(hotel) = &layout.hotel {
            let is_fallback = layout.has(&[Hotel, HotelName]) && !layout.one_hotel;
            let aside = if is_fallback { ", where a row has none" } else { "" };
            writeln!(f, "  {:<10} = {hotel:?} from --hotel{aside}", Hotel)?;
        }
        if let Some(city) = &layout.city {
            writeln!(f, "  {:<10} = {city:?} from --city, where a hotel has none", City)?;
        }
        for (field, column) in &layout.columns {
            let aside = match field {
                Author if !layout.has(&[User]) => {
                    " (not stored; if it is unique to a guest, name it in --map user=COLUMN)"
                }
                Author | Address | Source => " (not stored)",
                _ => "",
            };
            writeln!(f, "  {field:<10} <- {column:?}{aside}")?;
        }
        for (name, fields) in [("rating", &[Rating][..]), ("date", &[Date]), ("text", &ImportField::TEXTS)] {
            if layout.kind == FileKind::Reviews && !layout.has(fields) {
                writeln!(f, "  {name:<10} has no column (name one with --map {name}=COLUMN)")?;
            }
        }
        write_unused(f, unused)?;
        reasons.iter().try_for_each(|reason| writeln!(f, "  {reason}"))
    }
}

fn write_unused(f: &mut fmt::Formatter<'_>, names: &[impl fmt::Debug]) -> fmt::Result {
    if names.is_empty() { Ok(()) } else { writeln!(f, "  not used: {:?}", names.iter().format(", ")) }
}
