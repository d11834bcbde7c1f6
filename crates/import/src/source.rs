//! A file that has been understood, and can now be read as records.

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
    Entry, Kind, Options,
    columns::{self, Field},
    export_frame::{self, Export},
    file::{Container, Format, Framing, Input},
    foreign::{self, Converter, Layout, Survey},
    own_shape,
    row::Stream,
};

/// How many values tell whether JSON is in our shape.
const SAMPLE_ITEMS: usize = 500;

pub struct Source {
    pub path: PathBuf,
    /// What messages call the file.
    pub name: String,
    input: Input,
    pub(super) plan: Plan,
}

pub(super) enum Plan {
    Own { framing: Framing, encoding: Option<&'static Encoding>, settings: own_shape::Settings, unused: Vec<String> },
    Foreign { format: Format, layout: Arc<Layout>, unused: Vec<Arc<str>>, reasons: Vec<String> },
}

impl Source {
    /// Fails if the file cannot be read, or can be read in two ways. A file in our own shape is not read through yet.
    pub fn open(path: &Path, options: &Options, site_scale: RatingScale) -> Result<Self> {
        let name = if path == "-" { "standard input".to_owned() } else { path.display().to_string() };
        let context = || format!("cannot import {name}");
        let input = Input::open(path).with_context(context)?;
        let plan = plan(&input, options, site_scale).with_context(context)?;
        Ok(Self { path: path.to_owned(), name, input, plan })
    }

    /// How far [`Self::entries`] will move its progress bar.
    pub fn size(&self) -> u64 {
        self.input.size()
    }

    /// False for a file that [`Self::open`] has read through, and whose ids depend on nothing but their rows.
    pub fn needs_check(&self) -> bool {
        let Plan::Foreign { format, layout, .. } = &self.plan else { return true };
        let has = |field| layout.has(&[field]);
        has(Field::Id) || (has(Field::HotelName) && has(Field::City)) || matches!(format, Format::Json(..))
    }

    /// Whether its reviews are dated by when they were last edited.
    pub(super) fn is_dated_by_edits(&self) -> bool {
        let Plan::Foreign { layout, .. } = &self.plan else { return false };
        layout.columns.get(&Field::Date).is_some_and(|name| columns::may_be(name, layout.kind, &[Field::UpdatedAt]))
    }

    /// The file's records in order. It ends after an error.
    pub fn entries(&self, progress: &ProgressBar) -> impl Iterator<Item = Result<Entry>> + Send + use<> {
        let name = self.name.clone();
        let entries = self.read(progress).unwrap_or_else(|error| Box::new(std::iter::once(Err(error))));
        entries
            .take_while_inclusive(Result::is_ok)
            .map(move |entry| entry.with_context(|| format!("cannot read {name}")))
    }

    fn read(&self, progress: &ProgressBar) -> Result<Stream<Entry>> {
        Ok(match &self.plan {
            Plan::Own { framing, encoding, settings, .. } => {
                let mut reader = own_shape::Reader::new(settings.clone());
                let items = export_frame::unframed(framing.items(self.input.text(*encoding, progress)?));
                Box::new(items.map(move |item| reader.entries(item?)).flatten_ok())
            }
            Plan::Foreign { format, layout, .. } => {
                let mut converter = Converter::new(layout.clone());
                let rows = format.rows(&self.input, layout.kind, progress)?;
                Box::new(rows.map(move |row| converter.entries(row?)).flatten_ok())
            }
        })
    }
}

fn plan(input: &Input, options: &Options, site_scale: RatingScale) -> Result<Plan> {
    let unseen = ProgressBar::hidden();
    let container = Container::of(input, options)?;
    if let Container::Json(framing) = container {
        let scale = options.scale.unwrap_or(site_scale);
        let head =
            framing.items(Box::new(Cursor::new(String::from_utf8_lossy(&input.head(options.encoding)?).into_owned())));
        let sample: Vec<_> = head.map_while(Result::ok).filter_map(|item| item.value.ok()).take(SAMPLE_ITEMS).collect();
        if own_shape::is_own(&sample, options, scale) {
            let detected = (framing == Framing::Document && options.encoding.is_none()).then(|| input.encoding());
            let encoding = options.encoding.or(detected.transpose()?);
            let items = framing.items(input.text(encoding, &unseen)?);
            let first = sample.first().filter(|first| export_frame::starts_export(first));
            let export = first.map(|first| Export::of(first, items));
            let settings = own_shape::Settings { flags: options.clone(), scale, export };
            let unused = settings.unused_keys(&sample);
            return Ok(Plan::Own { framing, encoding, settings, unused });
        }
    }
    let format = Format::of(input, container, options)?;
    let survey = Survey::of(format.header(), format.rows(input, options.kind, &unseen)?)?;
    let mut layout = Layout::of(&survey, options)?;
    let reasons = foreign::settle(&mut layout, format.rows(input, options.kind, &unseen)?, site_scale)?;
    let is_unused = |name: &Arc<str>| !layout.columns.values().any(|used| **used == **name);
    let unused = survey.columns.into_iter().map(|column| column.name).filter(is_unused).collect();
    Ok(Plan::Foreign { format, layout: Arc::new(layout), unused, reasons })
}

/// How the file will be read.
impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (format, layout, unused, reasons) = match &self.plan {
            Plan::Own { framing, unused, .. } => {
                writeln!(f, "{}: {framing} in betterstay's own shape", self.name)?;
                return write_unused(f, unused);
            }
            Plan::Foreign { format, layout, unused, reasons } => (format, layout, unused, reasons),
        };
        writeln!(f, "{}: {format}", self.name)?;
        if let Some(hotel) = &layout.hotel {
            let is_fallback = layout.has(&[Field::Hotel, Field::HotelName]) && !layout.one_hotel;
            let aside = if is_fallback { ", where a row has none" } else { "" };
            writeln!(f, "  {:<10} = {hotel:?} from --hotel{aside}", Field::Hotel)?;
        }
        if let Some(city) = &layout.city {
            writeln!(f, "  {:<10} = {city:?} from --city, where a hotel has none", Field::City)?;
        }
        for (field, column) in &layout.columns {
            let aside = match field {
                Field::Author if !layout.has(&[Field::User]) => {
                    " (not stored; if it is unique to a guest, name it in --map user=COLUMN)"
                }
                Field::Author | Field::Address | Field::Source => " (not stored)",
                _ => "",
            };
            writeln!(f, "  {field:<10} <- {column:?}{aside}")?;
        }
        for (name, fields) in [("rating", &[Field::Rating][..]), ("date", &[Field::Date]), ("text", &Field::WORDS)] {
            if layout.kind == Kind::Reviews && !layout.has(fields) {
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
