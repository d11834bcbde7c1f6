//! How to read a foreign file: its column mapping, rating scale and date order.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    mapping::{self, Mapping},
    sample::FileSample,
};
use crate::{
    FileKind, Options,
    cells::{self, DateOrder},
    columns::ImportField,
    row::Row,
};

/// It is saved in the rejects file, so that corrected rows are read in the same way as the original file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Layout {
    pub kind: FileKind,
    pub columns: Mapping,
    /// The hotel id for rows that name no hotel.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hotel: Option<String>,
    /// Whether every row names the same hotel, whose id `hotel` then replaces.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub one_hotel: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub city: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id_prefix: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scale: Option<f64>,
    /// The sites that rate out of 5, in a file that otherwise uses a larger scale.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub five_point_sources: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date_order: Option<DateOrder>,
}

impl Layout {
    /// The scale and the date order are set only if the options or a rejects file state them.
    pub fn of(sample: &FileSample, options: &Options) -> Result<Self> {
        let kind = options.kind;
        let mut stated = BTreeMap::new();
        for (field, column) in &options.map {
            let field = if (kind, *field) == (FileKind::Hotels, ImportField::Id) { ImportField::Hotel } else { *field };
            stated.insert(field, (!column.is_empty()).then(|| mapping::find(sample, column)).transpose()?);
        }
        let mut layout = match &sample.settings {
            Some(settings) => {
                let mut layout: Self = serde_json::from_str(settings).context("its import_settings were changed")?;
                for (field, column) in stated {
                    layout.columns.remove(&field);
                    layout.columns.extend(column.map(|column| (field, column.name.to_string())));
                }
                layout
            }
            None => Self { kind, columns: mapping::choose(sample, stated, options)?, ..Self::default() },
        };
        layout.hotel = options.hotel.clone().or(layout.hotel);
        layout.city = options.city.clone().or(layout.city);
        layout.id_prefix = options.id_prefix.clone().or(layout.id_prefix);
        layout.date_order = options.date_order.or(layout.date_order);
        if let Some(scale) = options.scale {
            (layout.scale, layout.five_point_sources) = (Some(scale.best()), Vec::new());
        }
        if options.hotel.is_some() && sample.settings.is_none() {
            layout.rename_only_hotel(sample);
        }
        layout.check(sample)?;
        Ok(layout)
    }

    /// If every row is about one hotel, `--hotel` replaces the file's id for that hotel.
    fn rename_only_hotel(&mut self, sample: &FileSample) {
        let key = self.columns.get(&ImportField::Hotel).or(self.columns.get(&ImportField::HotelName));
        let key = sample.columns.iter().find(|column| Some(&*column.name) == key.map(String::as_str));
        if key.is_some_and(|key| key.filled == sample.rows && key.is_constant) {
            self.columns.remove(&ImportField::Hotel);
            self.one_hotel = true;
        }
    }

    fn check(&self, sample: &FileSample) -> Result<()> {
        let columns = sample.columns.iter().map(|column| format!("{:.60?}", column.name)).take(60).join(", ");
        ensure!(!sample.columns.is_empty(), "it holds no records");
        ensure!(
            self.kind == FileKind::Hotels || self.has(&ImportField::CONTENT),
            "no column looks like a review's text or rating. Name one with --map text=COLUMN or --map rating=COLUMN, \
             pass a list of hotels as --hotels FILE, or correct --separator. Its columns are {columns}"
        );
        let advice = match self.kind {
            FileKind::Reviews => "Pass --hotel ID if all its reviews are of one hotel, or else",
            FileKind::Hotels => "Import it on its own, and pass",
        };
        ensure!(
            self.has(&[ImportField::Hotel, ImportField::HotelName]) || self.hotel.is_some() || sample.rows == 0,
            "no column names the hotel. {advice} --map hotel=COLUMN or --map hotel_name=COLUMN. Its columns are {columns}"
        );
        Ok(())
    }

    /// Whether any of `fields` has a column.
    pub fn has(&self, fields: &[ImportField]) -> bool {
        fields.iter().any(|field| self.columns.contains_key(field))
    }

    /// A field's text in a row, unless it is empty or a placeholder.
    pub fn cell<'a>(&self, row: &'a Row, field: ImportField) -> Option<&'a str> {
        row.cell(self.columns.get(&field)?).filter(|cell| !cells::is_missing(cell))
    }

    /// The rating, with its scale if the cell or the row states one.
    pub fn rating(&self, row: &Row) -> Option<cells::Rating> {
        let rating = cells::rating(self.cell(row, ImportField::Rating)?)?;
        let out_of = rating.out_of.or_else(|| cells::decimal(self.cell(row, ImportField::Scale)?));
        Some(cells::Rating { out_of, ..rating })
    }

    pub fn source(&self, row: &Row) -> String {
        self.cell(row, ImportField::Source).map(cells::fold).unwrap_or_default()
    }
}
