//! Reads CSV, TSV and other delimited text.

use std::{
    collections::VecDeque,
    fmt,
    io::{self, Read},
};

use anyhow::{Context, Result, ensure};
use csv_nose::Sniffer;
use encoding_rs::Encoding;
use indicatif::ProgressBar;
use itertools::Itertools;

use super::{
    Input,
    input::HEAD_BYTES,
    table::{Header, RowBuilder, TOP_ROWS},
};
use crate::{
    Options,
    row::{Location, Row, Stream},
};

/// Appended to the file as a last line. If it ends up inside a cell, a quote was never closed.
const END_MARKER: &str = "\u{10FFFF}";
const NO_HEADER: &str = "it has no row of column names";

pub struct Delimited {
    encoding: &'static Encoding,
    separator: u8,
    quoting: Quoting,
    rows_above: usize,
    pub header: Vec<String>,
}

/// Whether quotation marks wrap cells, or are ordinary text.
#[derive(Clone, Copy, PartialEq)]
enum Quoting {
    Enabled,
    /// As in a TSV dump from a database, where a review may begin with a quotation mark.
    Disabled,
}

impl Quoting {
    /// Disabled for a TSV whose lines all have as many cells, if some cell has a quote that does not wrap it.
    fn of(head: &str, separator: u8) -> Self {
        let cut_lines = usize::from(head.len() as u64 >= HEAD_BYTES);
        let rows = head.lines().dropping_back(cut_lines).filter(|line| !line.is_empty()).map(|line| line.split('\t'));
        let is_bare = |cell: &str| cell.contains('"') && !(cell.starts_with('"') && cell.ends_with('"'));
        let is_unquoted = separator == b'\t'
            && rows.clone().map(Iterator::count).all_equal()
            && rows.flatten().map(str::trim).any(is_bare);
        if is_unquoted { Self::Disabled } else { Self::Enabled }
    }
}

struct CsvRecord {
    line: u64,
    /// Trimmed.
    texts: Vec<String>,
    fault: Option<&'static str>,
}

impl Delimited {
    pub fn open(input: &Input, encoding: &'static Encoding, options: &Options) -> Result<Self> {
        let head = input.head(Some(encoding))?;
        ensure!(
            !head.iter().take(16).any(|&byte| byte == 0),
            "it is not CSV, JSON or a workbook; for UTF-16 without a byte order mark, pass --encoding utf-16le"
        );
        let separator = match options.separator {
            Some(separator) => separator,
            None => {
                let line = header_line(&String::from_utf8_lossy(&head), options).context(NO_HEADER)?;
                Sniffer::new().sniff_bytes(line.as_bytes()).context("pass --separator")?.dialect.delimiter
            }
        };
        let quoting = Quoting::of(&String::from_utf8_lossy(&head), separator);
        let top: Vec<_> =
            records(&head[..], separator, quoting).take(TOP_ROWS).map_ok(|record| record.texts).try_collect()?;
        let header = Header::find(&top, options).context(NO_HEADER)?;
        Ok(Self { encoding, separator, quoting, rows_above: header.index, header: header.names })
    }

    pub fn rows(&self, input: &Input, progress: &ProgressBar) -> Result<Stream<Row>> {
        let builder = RowBuilder::new(&self.header);
        let row = move |CsvRecord { line, texts, fault }| {
            let row = builder.row(Location::Line(line), texts)?;
            Some(Row { fault: fault.map(str::to_owned).or(row.fault), ..row })
        };
        let records = records(input.text(Some(self.encoding), progress)?, self.separator, self.quoting);
        Ok(Box::new(records.skip(self.rows_above + 1).filter_map_ok(row)))
    }
}

impl fmt::Display for Delimited {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a table in {}, separated by {:?}", self.encoding.name(), char::from(self.separator))
    }
}

/// The header line with other punctuation masked. The sniffer gets only this, since titles and prose mislead it.
fn header_line(head: &str, options: &Options) -> Option<String> {
    const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
    let lines: Vec<_> = head.split(['\r', '\n']).filter(|line| !line.is_empty()).take(TOP_ROWS).collect();
    let names = |line: &&str| line.split(SEPARATORS).map(|name| name.trim_matches([' ', '"']).to_owned()).collect();
    let line = lines[Header::find(&lines.iter().map(names).collect::<Vec<_>>(), options)?.index];
    Some(line.replace(|mark: char| !mark.is_alphanumeric() && mark != '"' && !SEPARATORS.contains(&mark), "_"))
}

fn records(text: impl Read, separator: u8, quoting: Quoting) -> impl Iterator<Item = Result<CsvRecord>> {
    let text = text.chain(&b"\n"[..]).chain(END_MARKER.as_bytes());
    let normalizer = CsvNormalizer {
        text,
        separator,
        quoting,
        state: CellState::Start,
        after_cr: false,
        line: 1,
        cell_line: 1,
        runaway_quotes: VecDeque::new(),
    };
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .quoting(quoting == Quoting::Enabled)
        .has_headers(false)
        .flexible(true)
        .from_reader(normalizer);
    let mut record = csv::ByteRecord::new();
    std::iter::from_fn(move || match reader.read_byte_record(&mut record) {
        Err(error) => Some(Err(error).context("it is damaged or cut short")),
        Ok(false) => None,
        Ok(true) if record.iter().eq([END_MARKER.as_bytes()]) => None,
        Ok(true) => {
            let is_open = record.as_slice().ends_with(END_MARKER.as_bytes());
            // Count back from the record's end, because the start that `csv` reports includes preceding blank lines.
            let last_line = reader.position().line() - u64::from(!is_open);
            let line = last_line - memchr::memchr_iter(b'\n', record.as_slice()).count() as u64;
            let lines = &mut reader.get_mut().runaway_quotes;
            let ran_away = lines.drain(..lines.partition_point(|&line| line <= last_line)).count() > 0;
            let fault = (is_open.then_some("a quote is never closed, so the rest of the file is in one cell"))
                .or(ran_away.then_some("a quote is not closed where its cell ends, so later lines are in that cell"));
            let text = |cell| String::from_utf8_lossy(cell).trim_end_matches(END_MARKER).trim().to_owned();
            Some(Ok(CsvRecord { line, texts: record.iter().map(text).collect(), fault }))
        }
    })
}

#[derive(Clone, Copy, PartialEq)]
enum CellState {
    Start,
    Unquoted,
    Quoted,
    QuoteInQuoted,
}

/// Turns every line end into `\n`, so that lines can be counted, and drops spaces that would hide an opening quote.
struct CsvNormalizer<R> {
    text: R,
    separator: u8,
    quoting: Quoting,
    state: CellState,
    after_cr: bool,
    line: u64,
    /// The line on which the current cell began.
    cell_line: u64,
    /// Lines where a quote opened on an earlier line closes in mid-cell, which suggests that it swallowed rows.
    runaway_quotes: VecDeque<u64>,
}

impl<R> CsvNormalizer<R> {
    fn normalize(&mut self, byte: u8) -> Option<u8> {
        let byte = match (std::mem::replace(&mut self.after_cr, byte == b'\r'), byte) {
            (true, b'\n') => return None,
            (_, b'\r') => b'\n',
            _ => byte,
        };
        self.line += u64::from(byte == b'\n');
        self.state = match (self.state, byte) {
            (_, b'"') if self.quoting == Quoting::Disabled => CellState::Unquoted,
            (CellState::Quoted, b'"') => CellState::QuoteInQuoted,
            (CellState::Quoted, _) | (CellState::Start | CellState::QuoteInQuoted, b'"') => CellState::Quoted,
            _ if byte == self.separator || byte == b'\n' => {
                self.cell_line = self.line;
                CellState::Start
            }
            (CellState::Start, b' ') => return None,
            (CellState::QuoteInQuoted, _) if byte != b' ' && self.cell_line < self.line => {
                self.runaway_quotes.push_back(self.line);
                CellState::Unquoted
            }
            _ => CellState::Unquoted,
        };
        Some(byte)
    }
}

impl<R: Read> Read for CsvNormalizer<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = self.text.read(buffer)?;
            let mut kept = 0;
            for index in 0..read {
                if let Some(byte) = self.normalize(buffer[index]) {
                    buffer[kept] = byte;
                    kept += 1;
                }
            }
            if kept > 0 || read == 0 {
                return Ok(kept);
            }
        }
    }
}
