//! Writes rejected rows to a file that the user can correct and import.
//!
//! Each row keeps its columns and gains four: its line, its problem, its id and the settings to read it with.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use betterstay_core::record::RatingScale;
use serde_json::{Map, Value, json};

use crate::{
    Provenance, SourceFile, cells,
    file::FileFormat,
    native::NativeConfig,
    parsed::RecordType,
    row::{ADDED_COLUMNS, Row, SETTINGS_COLUMN},
    source::ReadPlan,
};

/// Writes the rejected rows of one source. The file is created when the first row arrives.
pub struct RejectsWriter {
    path: PathBuf,
    /// If false and `path` exists, the next free name is used, as the user may be correcting that file.
    overwrite: bool,
    format: RejectsFormat,
    file: Option<BufWriter<File>>,
}

enum RejectsFormat {
    Table { settings: String },
    ForeignJson { settings: String },
    NativeJson(NativeConfig),
}

impl RejectsWriter {
    /// In the working directory, named after the source.
    pub fn named_after(source: &SourceFile) -> Self {
        let name =
            source.path.file_name().filter(|&name| name != "-").map_or("stdin".into(), |name| name.to_string_lossy());
        let name = name.strip_suffix(".gz").unwrap_or(&name);
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let stem = stem.split_once(".rejects").map_or(stem, |(stem, _)| stem);
        let format = RejectsFormat::of(source);
        let extension = if let RejectsFormat::Table { .. } = format { "csv" } else { "jsonl" };
        Self { path: format!("{stem}.rejects.{extension}").into(), overwrite: false, format, file: None }
    }

    /// Writes to `path` if `index` is 0, and otherwise to a numbered name beside it.
    pub fn at(path: &Path, source: &SourceFile, index: usize) -> Self {
        Self { path: numbered(path, index + 1), overwrite: true, format: RejectsFormat::of(source), file: None }
    }

    pub(super) fn add(&mut self, provenance: &Provenance, problem: &str) -> Result<()> {
        self.write(provenance, problem).with_context(|| format!("cannot write {}", self.path.display()))
    }

    /// The file's path, if any row was written.
    pub(super) fn finish(self) -> Result<Option<PathBuf>> {
        let Some(mut file) = self.file else { return Ok(None) };
        file.flush().with_context(|| format!("cannot write {}", self.path.display()))?;
        Ok(Some(self.path))
    }

    fn write(&mut self, provenance: &Provenance, problem: &str) -> Result<()> {
        let row = &provenance.row;
        let file = match &mut self.file {
            Some(file) => file,
            None => {
                let mut file = BufWriter::new(self.create()?);
                self.format.start(&mut file, row)?;
                self.file.insert(file)
            }
        };
        let location = row.location.to_string();
        let id = provenance.derived_id.as_ref().map_or("", |id| id.as_str());
        let added = [location.strip_prefix("line ").unwrap_or(&location), problem, id];
        let json_field = |(name, text): (&str, &str)| (name.to_owned(), Value::from(text));
        let mut object: Map<String, Value> = match &self.format {
            RejectsFormat::Table { settings } => {
                let added = added.into_iter().chain([&**settings]);
                return write_cells(file, added.chain(original_cells(row).map(|(_, text)| text)));
            }
            RejectsFormat::ForeignJson { settings } if row.json.is_empty() => {
                original_cells(row).chain([(SETTINGS_COLUMN, &**settings)]).map(json_field).collect()
            }
            _ => match serde_json::from_slice(&row.json) {
                Ok(object) => object,
                Err(_) => return Ok(file.write_all(&[&row.json[..], b"\n"].concat())?),
            },
        };
        if let RejectsFormat::NativeJson(config) = &self.format {
            apply_flags(&mut object, provenance.record_type, config);
        }
        let added = ADDED_COLUMNS.into_iter().zip(added).filter(|(_, text)| !text.is_empty());
        object.extend(added.map(json_field));
        Ok(writeln!(file, "{}", Value::Object(object))?)
    }

    fn create(&mut self) -> io::Result<File> {
        if self.overwrite {
            return File::create(&self.path);
        }
        let taken = (1..).take_while(|&number| numbered(&self.path, number).symlink_metadata().is_ok()).count();
        self.path = numbered(&self.path, taken + 1);
        File::create_new(&self.path)
    }
}

impl RejectsFormat {
    fn of(source: &SourceFile) -> Self {
        match &source.plan {
            ReadPlan::Native { config, .. } => Self::NativeJson(config.clone()),
            ReadPlan::Foreign { format, layout, .. } => {
                let settings = json!(**layout).to_string();
                let is_json = matches!(format, FileFormat::Json(..));
                if is_json { Self::ForeignJson { settings } } else { Self::Table { settings } }
            }
        }
    }

    fn start(&self, file: &mut impl Write, first: &Row) -> Result<()> {
        match self {
            Self::Table { .. } => {
                // Excel needs the byte order mark to read UTF-8.
                file.write_all("\u{FEFF}".as_bytes())?;
                let names = original_cells(first).map(|(name, _)| name).filter(|name| !name.is_empty());
                write_cells(file, ADDED_COLUMNS.into_iter().chain(names))
            }
            // A broken line is copied unchanged, so the settings need a line of their own.
            Self::ForeignJson { settings } if !first.json.is_empty() => {
                Ok(writeln!(file, "{}", json!({SETTINGS_COLUMN: settings}))?)
            }
            _ => Ok(()),
        }
    }
}

/// Writes the flags' effects into a line, so that it can be imported without them.
fn apply_flags(object: &mut Map<String, Value>, record_type: RecordType, config: &NativeConfig) {
    match record_type {
        RecordType::Hotel => _ = object.entry("type").or_insert("hotel".into()),
        RecordType::Review => {
            config.apply_to(object);
            if config.scale != RatingScale::FIVE {
                object.entry("scale").or_insert(config.scale.best().into());
            }
        }
        RecordType::Other => {}
    }
}

/// A row's cells, without those that an earlier import added.
fn original_cells(row: &Row) -> impl Iterator<Item = (&str, &str)> {
    row.cells.iter().map(|(name, text)| (&**name, text.as_str())).filter(|(name, _)| !ADDED_COLUMNS.contains(name))
}

fn write_cells<'a>(file: &mut impl Write, cells: impl Iterator<Item = &'a str>) -> Result<()> {
    // Quote all text, or Excel would split a cell at a semicolon in locales that use it as the separator.
    let mut line = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(Vec::new());
    line.write_record(cells.map(|cell| cells::escape_formula(cell).into_owned()))?;
    Ok(file.write_all(&line.into_inner()?)?)
}

fn numbered(path: &Path, number: usize) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let extension = path.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
    if number == 1 { path.to_owned() } else { path.with_file_name(format!("{stem}-{number}{extension}")) }
}
