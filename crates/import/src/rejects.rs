//! Writes rejected rows to a file that can be mended and imported.
//!
//! Rows keep their own columns, and gain ours: where they were, what is wrong, their id and how to read them.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use betterstay_core::record::RatingScale;
use serde_json::{Map, Value, json};

use crate::{
    Receipt, Source, cells,
    entry::Subject,
    file::Format,
    own_shape,
    row::{ADDED_COLUMNS, Row, SETTINGS_COLUMN},
    source::Plan,
};

/// The rejects of one source. The file is made when the first row comes.
pub struct Rejects {
    path: PathBuf,
    /// If false and `path` exists, the next free name is used, as the user may be correcting that file.
    overwrite: bool,
    style: Style,
    file: Option<BufWriter<File>>,
}

enum Style {
    Table { settings: String },
    ForeignJson { settings: String },
    OwnJson(own_shape::Settings),
}

impl Rejects {
    /// In the working directory, named after the source.
    pub fn named_after(source: &Source) -> Self {
        let name =
            source.path.file_name().filter(|&name| name != "-").map_or("stdin".into(), |name| name.to_string_lossy());
        let name = name.strip_suffix(".gz").unwrap_or(&name);
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let stem = stem.split_once(".rejects").map_or(stem, |(stem, _)| stem);
        let style = Style::of(source);
        let extension = if let Style::Table { .. } = style { "csv" } else { "jsonl" };
        Self { path: format!("{stem}.rejects.{extension}").into(), overwrite: false, style, file: None }
    }

    /// At `path` for the first source of an import, and at a numbered name beside it for each later one.
    pub fn at(path: &Path, source: &Source, earlier_sources: usize) -> Self {
        Self { path: numbered(path, earlier_sources + 1), overwrite: true, style: Style::of(source), file: None }
    }

    pub(super) fn add(&mut self, receipt: &Receipt, problem: &str) -> Result<()> {
        self.write(receipt, problem).with_context(|| format!("cannot write {}", self.path.display()))
    }

    /// The file's path, if any row was written.
    pub(super) fn finish(self) -> Result<Option<PathBuf>> {
        let Some(mut file) = self.file else { return Ok(None) };
        file.flush().with_context(|| format!("cannot write {}", self.path.display()))?;
        Ok(Some(self.path))
    }

    fn write(&mut self, receipt: &Receipt, problem: &str) -> Result<()> {
        let row = &receipt.row;
        let file = match &mut self.file {
            Some(file) => file,
            None => {
                let mut file = BufWriter::new(self.create()?);
                self.style.start(&mut file, row)?;
                self.file.insert(file)
            }
        };
        let place = row.place.to_string();
        let id = receipt.made_id.as_ref().map_or("", |id| id.as_str());
        let ours = [place.strip_prefix("line ").unwrap_or(&place), problem, id];
        let json_field = |(name, text): (&str, &str)| (name.to_owned(), Value::from(text));
        let mut object: Map<String, Value> = match &self.style {
            Style::Table { settings } => {
                let added = ours.into_iter().chain([&**settings]);
                return write_cells(file, added.chain(theirs(row).map(|(_, text)| text)));
            }
            Style::ForeignJson { settings } if row.json.is_empty() => {
                theirs(row).chain([(SETTINGS_COLUMN, &**settings)]).map(json_field).collect()
            }
            _ => match serde_json::from_slice(&row.json) {
                Ok(object) => object,
                Err(_) => return Ok(file.write_all(&[&row.json[..], b"\n"].concat())?),
            },
        };
        if let Style::OwnJson(settings) = &self.style {
            state_flags(&mut object, receipt.subject, settings);
        }
        let ours = ADDED_COLUMNS.into_iter().zip(ours).filter(|(_, text)| !text.is_empty());
        object.extend(ours.map(json_field));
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

impl Style {
    fn of(source: &Source) -> Self {
        match &source.plan {
            Plan::Own { settings, .. } => Self::OwnJson(settings.clone()),
            Plan::Foreign { format, layout, .. } => {
                let settings = json!(**layout).to_string();
                if let Format::Json(..) = format { Self::ForeignJson { settings } } else { Self::Table { settings } }
            }
        }
    }

    fn start(&self, file: &mut impl Write, first: &Row) -> Result<()> {
        match self {
            Self::Table { .. } => {
                // Without the mark, Excel does not read UTF-8.
                file.write_all("\u{FEFF}".as_bytes())?;
                let names = theirs(first).map(|(name, _)| name).filter(|name| !name.is_empty());
                write_cells(file, ADDED_COLUMNS.into_iter().chain(names))
            }
            // A broken line has no room for the settings.
            Self::ForeignJson { settings } if !first.json.is_empty() => {
                Ok(writeln!(file, "{}", json!({SETTINGS_COLUMN: settings}))?)
            }
            _ => Ok(()),
        }
    }
}

/// Writes into a line what the flags said about it.
fn state_flags(object: &mut Map<String, Value>, subject: Subject, settings: &own_shape::Settings) {
    match subject {
        Subject::Hotel => _ = object.entry("type").or_insert("hotel".into()),
        Subject::Review => {
            settings.apply_to(object);
            if settings.scale != RatingScale::FIVE {
                object.entry("scale").or_insert(settings.scale.best().into());
            }
        }
        Subject::Other => {}
    }
}

/// A row's cells, without those that an earlier import added.
fn theirs(row: &Row) -> impl Iterator<Item = (&str, &str)> {
    row.cells.iter().map(|(name, text)| (&**name, text.as_str())).filter(|(name, _)| !ADDED_COLUMNS.contains(name))
}

fn write_cells<'a>(file: &mut impl Write, cells: impl Iterator<Item = &'a str>) -> Result<()> {
    // Quoting every cell keeps a semicolon in a text from starting a cell where Excel splits on those.
    let mut line = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(Vec::new());
    line.write_record(cells.map(|cell| cells::guarded(cell).into_owned()))?;
    Ok(file.write_all(&line.into_inner()?)?)
}

fn numbered(path: &Path, number: usize) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let extension = path.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
    if number == 1 { path.to_owned() } else { path.with_file_name(format!("{stem}-{number}{extension}")) }
}
