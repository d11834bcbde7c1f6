//! Detects a file's format, and reads its rows in that format.

use anyhow::{Result, ensure};
use encoding_rs::Encoding;
use indicatif::ProgressBar;
use itertools::Itertools;

use super::{Input, JsonFormat, delimited::Delimited, flatten, workbook::Workbook};
use crate::{
    FileKind, Options,
    row::{Row, Stream},
};

/// The type of a file, judged from its first bytes.
pub enum FileType {
    Workbook,
    Json(JsonFormat),
    Delimited,
}

impl FileType {
    pub fn of(input: &Input, options: &Options) -> Result<Self> {
        const ZIP: &[u8] = b"PK\x03\x04";
        const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";
        let head = input.head(None)?;
        if head.starts_with(ZIP) || head.starts_with(COMPOUND_FILE) {
            return Ok(Self::Workbook);
        }
        let head = input.head(options.encoding)?;
        ensure!(!head.trim_ascii().is_empty(), "it is empty");
        Ok(JsonFormat::of(&String::from_utf8_lossy(&head)).map_or(Self::Delimited, Self::Json))
    }
}

/// A file's type with its detected encoding, separator or sheets.
pub enum FileFormat {
    Workbook(Workbook),
    Json(JsonFormat, &'static Encoding),
    Delimited(Delimited),
}

impl FileFormat {
    pub fn of(input: &Input, file_type: FileType, options: &Options) -> Result<Self> {
        let encoding = || options.encoding.map_or_else(|| input.encoding(), Ok);
        Ok(match file_type {
            FileType::Workbook => Self::Workbook(Workbook::open(input, options)?),
            FileType::Json(json_format) => Self::Json(json_format, encoding()?),
            FileType::Delimited => Self::Delimited(Delimited::open(input, encoding()?, options)?),
        })
    }

    pub fn rows(&self, input: &Input, kind: FileKind, progress: &ProgressBar) -> Result<Stream<Row>> {
        match self {
            Self::Workbook(workbook) => workbook.rows(input, progress),
            Self::Delimited(delimited) => delimited.rows(input, progress),
            Self::Json(json_format, encoding) => {
                let items = json_format.items(input.text(Some(encoding), progress)?);
                Ok(Box::new(items.map_ok(move |item| flatten::rows(item, kind)).flatten_ok()))
            }
        }
    }

    /// The column names of a table, even one without rows. Empty for JSON.
    pub fn header(&self) -> &[String] {
        match self {
            Self::Workbook(workbook) => &workbook.header,
            Self::Delimited(delimited) => &delimited.header,
            Self::Json(..) => &[],
        }
    }
}

impl std::fmt::Display for FileFormat {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Workbook(workbook) => workbook.fmt(f),
            Self::Delimited(delimited) => delimited.fmt(f),
            Self::Json(json_format, encoding) => write!(f, "{json_format} in {}", encoding.name()),
        }
    }
}
