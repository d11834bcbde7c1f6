//! Excel and OpenDocument workbooks.

use std::{
    fmt,
    io::{Cursor, Read},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use calamine::{Data, Range, Reader, SheetType, SheetVisible, Sheets};
use indicatif::ProgressBar;
use itertools::{Either, Itertools};

use super::{
    Input,
    table::{Header, RowBuilder, TOP_ROWS},
};
use crate::{
    Options,
    row::{Location, Row, Stream},
};

/// An added column with the sheet's name, for workbooks that have a sheet per hotel.
const SHEET_COLUMN: &str = "sheet";

pub struct Workbook {
    /// The sheets to read, each with the number of rows above its header.
    sheets: Vec<(String, usize)>,
    skipped: Vec<String>,
    pub header: Vec<String>,
}

impl Workbook {
    pub fn open(input: &Input, options: &Options) -> Result<Self> {
        let mut book = load(input, &ProgressBar::hidden())?;
        let names = match &options.sheet {
            Some(name) => {
                let names = book.sheet_names();
                ensure!(names.contains(name), "it has no sheet {name:?}; --sheet takes one of {names:?}");
                vec![name.clone()]
            }
            None => (book.sheets_metadata().iter())
                .filter(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible)
                .map(|sheet| sheet.name.clone())
                .collect(),
        };
        let mut tables = Vec::new();
        for name in names {
            let top: Vec<_> = texts(book.worksheet_range(&name)?).take(TOP_ROWS).collect();
            tables.extend(Header::find(&top, options).map(|header| (name, header)));
        }
        let (_, best) = tables.iter().rev().max_by_key(|(_, header)| header.score).context("it is empty")?;
        let mut header = best.names.clone();
        let (sheets, skipped): (Vec<_>, _) = tables.into_iter().partition_map(|(name, table)| {
            if table.names == header { Either::Left((name, table.index)) } else { Either::Right(name) }
        });
        if sheets.len() > 1 {
            header.insert(0, SHEET_COLUMN.to_owned());
        }
        Ok(Self { sheets, skipped, header })
    }

    pub fn rows(&self, input: &Input, progress: &ProgressBar) -> Result<Stream<Row>> {
        let mut book = load(input, progress)?;
        let added_columns = usize::from(self.sheets.len() > 1);
        let mut sheets = Vec::new();
        for (name, rows_above) in &self.sheets {
            let range = book.worksheet_range(name)?;
            let first_line = range.start().map_or(0, |(row, _)| u64::from(row)) + 1;
            let (builder, name) = (RowBuilder::new(&self.header[added_columns..]), Arc::<str>::from(name.as_str()));
            sheets.push((first_line..).zip(texts(range)).skip(rows_above + 1).filter_map(move |(line, texts)| {
                if added_columns == 0 {
                    return builder.row(Location::Line(line), texts);
                }
                let mut row = builder.row(Location::SheetRow(name.clone(), line), texts)?;
                row.cells.insert(0, (SHEET_COLUMN.into(), name.to_string()));
                Some(row)
            }));
        }
        Ok(Box::new(sheets.into_iter().flatten().map(Ok)))
    }
}

impl fmt::Display for Workbook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a workbook, reading {:?}", self.sheets.iter().map(|(name, _)| name).format(", "))?;
        if !self.skipped.is_empty() {
            write!(f, " and not {:?} (see --sheet)", self.skipped.iter().format(", "))?;
        }
        Ok(())
    }
}

fn load(input: &Input, progress: &ProgressBar) -> Result<Sheets<Cursor<Arc<[u8]>>>> {
    let mut bytes = Vec::new();
    input.bytes(progress)?.read_to_end(&mut bytes)?;
    calamine::open_workbook_auto_from_rs(Cursor::new(bytes.into()))
        .ok()
        .context("it is a zip archive, or a workbook that is damaged or has a password: unpack it, or save it again")
}

fn texts(range: Range<Data>) -> impl Iterator<Item = Vec<String>> {
    range.into_rows().map(|row| row.into_iter().map(text).collect())
}

fn text(cell: Data) -> String {
    match cell {
        Data::DateTime(moment) if moment.is_datetime() => {
            let (year, month, day, ..) = moment.to_ymd_hms_milli();
            format!("{year:04}-{month:02}-{day:02}")
        }
        other => other.to_string().trim().to_owned(),
    }
}
