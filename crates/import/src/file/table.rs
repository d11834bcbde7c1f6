//! Finds the header of a delimited file or a sheet, and pairs the cells below it with column names.

use std::{cmp::Reverse, sync::Arc};

use itertools::Itertools;

use crate::{
    Options, cells, columns,
    row::{Location, Row, SETTINGS_COLUMN},
};

/// The header must be within this many rows of the top.
pub const TOP_ROWS: usize = 50;
const TOTALS: [&str; 7] = ["total", "totals", "grand total", "sum", "summe", "gesamt", "totale"];

pub struct Header {
    /// How many rows are above it.
    pub index: usize,
    /// Higher for a row that looks more like a header.
    pub score: usize,
    pub names: Vec<String>,
}

impl Header {
    /// Picks the row that names the most fields and looks least like data. A row of the usual width scores double.
    pub fn find(top: &[Vec<String>], options: &Options) -> Option<Self> {
        let rows = || top.iter().enumerate().filter(|(_, row)| row.iter().any(|cell| !cell.is_empty()));
        let (usual_width, _) =
            rows().map(|(_, row)| row.len()).counts().into_iter().max_by_key(|&(width, rows)| (rows, width))?;
        let is_data = |cell: &str| cell.len() > 80 || cell.ends_with(['.', '!']) || cells::decimal(cell).is_some();
        let score = |row: &[String]| {
            let is_mapped = |name: &str| options.map.iter().any(|(_, column)| columns::same_name(name, column));
            let certain = row.iter().filter(|name| !name.is_empty() && (is_mapped(name) || *name == SETTINGS_COLUMN));
            let data = row.iter().filter(|cell| is_data(cell));
            let score = (columns::header_score(row, options.kind) + 10 * certain.count()) / (1 + data.count());
            if row.len() == usual_width { score * 2 } else { score }
        };
        // All rows of a sheet have the same width, so a title is recognised by filling only one cell.
        let is_filled = |row: &[String]| row.iter().filter(|cell| !cell.is_empty()).count() >= usual_width.min(2);
        let (score, _, Reverse(index)) =
            rows().map(|(index, row)| (score(row), is_filled(row), Reverse(index))).max()?;
        Some(Self { index, score, names: distinct_names(&top[index]) })
    }
}

fn distinct_names(row: &[String]) -> Vec<String> {
    let width = row.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
    let name = |(index, name): (usize, &String)| match row[..index].iter().filter(|other| *other == name).count() {
        _ if name.is_empty() => format!("column {}", index + 1),
        0 => name.split_whitespace().join(" "),
        earlier => format!("{name} #{}", earlier + 1),
    };
    row[..width].iter().enumerate().map(name).collect()
}

/// Names the cells of the rows under a header.
pub struct RowBuilder {
    names: Vec<Arc<str>>,
    is_rejects: bool,
}

impl RowBuilder {
    pub fn new(header: &[String]) -> Self {
        let is_rejects = header.iter().any(|name| name == SETTINGS_COLUMN);
        let name = |name: &String| Arc::from(if is_rejects { cells::unescape_formula(name) } else { name });
        Self { names: header.iter().map(name).collect(), is_rejects }
    }

    /// None for an empty row, and for a repeated header, as in concatenated files.
    pub fn row(&self, location: Location, mut texts: Vec<String>) -> Option<Row> {
        texts.truncate(texts.iter().rposition(|text| !text.is_empty())? + 1);
        let repeats = |(text, name): (&String, &Arc<str>)| text.trim_start_matches('\u{FEFF}') == &**name;
        if texts.len() == self.names.len() && texts.iter().zip(&self.names).all(repeats) {
            return None;
        }
        let fault = if texts.len() > self.names.len() {
            let (cells, columns) = (texts.len(), self.names.len());
            Some(format!("it has {cells} cells for {columns} columns: put quotes around text that holds the separator"))
        } else {
            is_totals(&texts).then(|| "it is a row of totals".to_owned())
        };
        if self.is_rejects {
            texts.iter_mut().for_each(|text| *text = cells::unescape_formula(text).to_owned());
        }
        let cells = self.names.iter().cloned().zip_longest(texts).map(|pair| pair.or_default()).collect();
        Some(Row { fault, ..Row::of_cells(location, cells) })
    }
}

fn is_totals(texts: &[String]) -> bool {
    let mut filled = texts.iter().filter(|text| !text.is_empty());
    let label = filled.next().map_or("", |label| label.trim_end_matches(':'));
    TOTALS.iter().any(|total| label.eq_ignore_ascii_case(total)) && filled.all(|text| cells::decimal(text).is_some())
}
