//! Detects a file's format, and reads its rows in that format.

use anyhow::{Result, ensure};
use encoding_rs::Encoding;
use indicatif::ProgressBar;
use itertools::Itertools;

use super::{Framing, Input, delimited::Delimited, flatten, workbook::Workbook};
use crate::{
    Kind, Options,
    row::{Row, Stream},
};

/// The container that a file's first bytes show.
pub enum Container {
    Workbook,
    Json(Framing),
    Delimited,
}

impl Container {
    pub fn of(input: &Input, options: &Options) -> Result<Self> {
        const ZIP: &[u8] = b"PK\x03\x04";
        const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";
        let head = input.head(None)?;
        if head.starts_with(ZIP) || head.starts_with(COMPOUND_FILE) {
            return Ok(Self::Workbook);
        }
        let head = input.head(options.encoding)?;
        ensure!(!head.trim_ascii().is_empty(), "it is empty");
        Ok(Framing::of(&String::from_utf8_lossy(&head)).map_or(Self::Delimited, Self::Json))
    }
}

/// All that it takes to read a file's rows, as often as needed.
pub enum Format {
    Workbook(Workbook),
    Json(Framing, &'static Encoding),
    Delimited(Delimited),
}

impl Format {
    pub fn of(input: &Input, container: Container, options: &Options) -> Result<Self> {
        let encoding = || options.encoding.map_or_else(|| input.encoding(), Ok);
        Ok(match container {
            Container::Workbook => Self::Workbook(Workbook::open(input, options)?),
            Container::Json(framing) => Self::Json(framing, encoding()?),
            Container::Delimited => Self::Delimited(Delimited::open(input, encoding()?, options)?),
        })
    }

    pub fn rows(&self, input: &Input, kind: Kind, progress: &ProgressBar) -> Result<Stream<Row>> {
        match self {
            Self::Workbook(workbook) => workbook.rows(input, progress),
            Self::Delimited(delimited) => delimited.rows(input, progress),
            Self::Json(framing, encoding) => {
                let items = framing.items(input.text(Some(encoding), progress)?);
                Ok(Box::new(items.map_ok(move |item| flatten::rows(item, kind)).flatten_ok()))
            }
        }
    }

    /// A table's column names, which it has even without rows.
    pub fn header(&self) -> &[String] {
        match self {
            Self::Workbook(workbook) => &workbook.header,
            Self::Delimited(delimited) => &delimited.header,
            Self::Json(..) => &[],
        }
    }
}

impl std::fmt::Display for Format {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Workbook(workbook) => workbook.fmt(f),
            Self::Delimited(delimited) => delimited.fmt(f),
            Self::Json(framing, encoding) => write!(f, "{framing} in {}", encoding.name()),
        }
    }
}
