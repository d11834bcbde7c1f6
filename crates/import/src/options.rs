//! The flags that say how to read a file, and override what is detected.

use betterstay_core::record::RatingScale;
use clap::ValueEnum;
use encoding_rs::Encoding;

use crate::{
    cells::DateOrder,
    columns::{FileKind, ImportField},
};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "How to read the files")]
pub struct Options {
    #[arg(skip)]
    pub kind: FileKind,
    /// The id of the hotel that the reviews are of, for a file that does not say
    #[arg(long, value_name = "ID", value_parser = parse_label)]
    pub hotel: Option<String>,
    /// The city of those of the file's hotels that have none
    #[arg(long, value_parser = parse_label)]
    pub city: Option<String>,
    /// Put this before each review's id, for a file whose ids other files also use
    #[arg(long, value_name = "PREFIX", value_parser = parse_label)]
    pub id_prefix: Option<String>,
    /// Read a field from this column; `FIELD=` leaves the field out. Repeat it for several fields
    #[arg(long, value_name = "FIELD=COLUMN", value_parser = parse_pair)]
    pub map: Vec<(ImportField, String)>,
    /// The best rating on the file's scale, such as 5 or 10 [default: decided from the ratings]
    #[arg(long, value_name = "BEST")]
    pub scale: Option<RatingScale>,
    /// How to read a date such as 03/04/2026 [default: decided from the dates]
    #[arg(long, value_name = "ORDER")]
    pub date_order: Option<DateOrder>,
    /// The character between cells, or `tab` [default: detected]
    #[arg(long, value_name = "CHARACTER", value_parser = parse_separator)]
    pub separator: Option<u8>,
    /// The text encoding, such as utf-8 or windows-1252 [default: detected]
    #[arg(long, value_parser = parse_encoding)]
    pub encoding: Option<&'static Encoding>,
    /// The sheet of a workbook to read [default: the one with the table, and any with the same columns]
    #[arg(long, value_name = "NAME")]
    pub sheet: Option<String>,
}

impl Options {
    /// The options that also apply to a list of hotels imported together with reviews.
    pub fn for_hotel_list(&self) -> Self {
        Self { city: self.city.clone(), encoding: self.encoding, ..Self::default() }
    }
}

fn parse_label(label: &str) -> Result<String, &'static str> {
    if label.trim().is_empty() { Err("it cannot be empty") } else { Ok(label.to_owned()) }
}

fn parse_pair(pair: &str) -> Result<(ImportField, String), String> {
    let (name, column) = pair.split_once('=').ok_or("write it as FIELD=COLUMN, such as rating=Score")?;
    let field = ImportField::from_str(name.trim(), true).map_err(|_| {
        format!("`{name}` is not a field; the fields are {}", itertools::join(ImportField::value_variants(), ", "))
    })?;
    Ok((field, column.trim().to_owned()))
}

fn parse_separator(separator: &str) -> Result<u8, &'static str> {
    match separator.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        &[byte] if !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => Err("give one ASCII character, or `tab`"),
    }
}

fn parse_encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or("give a name such as utf-8, utf-16le or windows-1252")
}
