//! CSV, TSV and their kin.

use std::{
    fmt,
    io::{self, Read},
};

use anyhow::{Context, Result, ensure};
use csv_nose::Sniffer;
use encoding_rs::Encoding;
use indicatif::ProgressBar;

use super::{
    Input, Place, Row, Stream,
    table::{Body, Header, TOP_ROWS},
};
use crate::import::{Kind, Options};

/// Put on a line of its own after the file. It ends up in a cell only if a quote was left open.
const END: &str = "\u{10FFFF}";
const NO_HEADER: &str = "it has no row of column names";

pub struct Delimited {
    encoding: &'static Encoding,
    separator: u8,
    rows_above: usize,
    pub header: Vec<String>,
}

impl Delimited {
    pub fn open(input: &Input, encoding: &'static Encoding, kind: Kind, options: &Options) -> Result<Self> {
        let head = input.head(Some(encoding))?;
        ensure!(
            !head.iter().take(16).any(|&byte| byte == 0),
            "it is not CSV, JSON or a workbook; for UTF-16 without a byte order mark, pass --encoding utf-16le"
        );
        let separator = match options.separator {
            Some(separator) => separator,
            None => {
                let line = header_line(&String::from_utf8_lossy(&head), kind, options).context(NO_HEADER)?;
                Sniffer::new().sniff_bytes(line.as_bytes()).context("pass --separator")?.dialect.delimiter
            }
        };
        let top: Vec<_> =
            records(&head[..], separator).take(TOP_ROWS).map(|record| Ok(record?.1)).collect::<Result<_>>()?;
        let header = Header::find(&top, kind, options).context(NO_HEADER)?;
        Ok(Self { encoding, separator, rows_above: header.index, header: header.names })
    }

    pub fn rows(&self, input: &Input, progress: &ProgressBar) -> Result<Stream<Row>> {
        let body = Body::under(&self.header);
        let row = move |(line, mut texts): (u64, Vec<String>)| {
            let open_cell = texts.pop_if(|last| last.ends_with(END));
            texts.extend(open_cell.iter().map(|cell| cell.trim_end_matches(END).trim_end().to_owned()));
            let row = body.row(Place::Line(line), texts)?;
            let unclosed = open_cell.map(|_| "a quote is never closed, so the rest of the file is in one cell".into());
            Some(Row { fault: unclosed.or(row.fault), ..row })
        };
        let records = records(input.text(Some(self.encoding), progress)?, self.separator).skip(self.rows_above + 1);
        Ok(Box::new(itertools::Itertools::filter_map_ok(records, row)))
    }
}

impl fmt::Display for Delimited {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a table in {}, separated by {:?}", self.encoding.name(), char::from(self.separator))
    }
}

/// The letters and separators of the header. It is all that the sniffer sees, since titles and prose mislead it.
fn header_line(head: &str, kind: Kind, options: &Options) -> Option<String> {
    const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
    let lines: Vec<_> = head.split(['\r', '\n']).filter(|line| !line.is_empty()).take(TOP_ROWS).collect();
    let names = |line: &&str| line.split(SEPARATORS).map(|name| name.trim_matches([' ', '"']).to_owned()).collect();
    let line = lines[Header::find(&lines.iter().map(names).collect::<Vec<_>>(), kind, options)?.index];
    Some(line.replace(|mark: char| !mark.is_alphanumeric() && mark != '"' && !SEPARATORS.contains(&mark), "_"))
}

/// Each record's first line and its trimmed cells.
fn records(text: impl Read, separator: u8) -> impl Iterator<Item = Result<(u64, Vec<String>)>> {
    let text = text.chain(&b"\n"[..]).chain(END.as_bytes());
    let tidy = Tidy { text, separator, at: At::CellStart, after_return: false };
    let mut reader = csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(tidy);
    let mut record = csv::ByteRecord::new();
    std::iter::from_fn(move || match reader.read_byte_record(&mut record) {
        Err(error) => Some(Err(error).context("it is damaged or cut short")),
        Ok(false) => None,
        Ok(true) => {
            // Counted back from the record's end, because its stated start includes the blank lines before it.
            let breaks = memchr::memchr_iter(b'\n', record.as_slice()).count();
            let closing_break = usize::from(!record.as_slice().ends_with(END.as_bytes()));
            let line = reader.position().line() - (breaks + closing_break) as u64;
            Some(Ok((line, record.iter().map(|cell| String::from_utf8_lossy(cell).trim().to_owned()).collect())))
        }
    })
    .filter(|record: &Result<(u64, Vec<String>)>| !matches!(record, Ok((_, texts)) if texts[..] == [END]))
}

#[derive(Clone, Copy, PartialEq)]
enum At {
    CellStart,
    Unquoted,
    Quoted,
    QuoteInQuoted,
}

/// Gives every line end as `\n`, so that lines can be counted, and drops the spaces that would hide an opening quote.
struct Tidy<R> {
    text: R,
    separator: u8,
    at: At,
    after_return: bool,
}

impl<R> Tidy<R> {
    fn pass(&mut self, byte: u8) -> Option<u8> {
        let byte = match (std::mem::replace(&mut self.after_return, byte == b'\r'), byte) {
            (true, b'\n') => return None,
            (_, b'\r') => b'\n',
            _ => byte,
        };
        self.at = match (self.at, byte) {
            (At::Quoted, b'"') => At::QuoteInQuoted,
            (At::Quoted, _) | (At::CellStart | At::QuoteInQuoted, b'"') => At::Quoted,
            _ if byte == self.separator || byte == b'\n' => At::CellStart,
            (At::CellStart, b' ') => return None,
            _ => At::Unquoted,
        };
        Some(byte)
    }
}

impl<R: Read> Read for Tidy<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = self.text.read(buffer)?;
            let mut kept = 0;
            for index in 0..read {
                if let Some(byte) = self.pass(buffer[index]) {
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
