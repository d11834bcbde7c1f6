//! Recognises an export, and checks from its first and last lines that it is complete.

use anyhow::{Result, ensure};
use betterstay_core::record::{Fields, placeholder::shows_zero_is_a_rating};
use serde_json::Value;

use crate::{export::EXPORT_FORMAT, file::JsonItem, row::Stream};

const CUT_SHORT: &str = "it is an export that was cut short, and so lacks reviews or the record of what was deleted";
const ADVICE: &str =
    "Export again. To import just what it holds, remove its first line, and its last if that is broken";

/// Whether `export` wrote the file that starts with this value. Version 1 starts with its domain.
pub fn starts_export(first: &Value) -> bool {
    matches!(line_type(first), Some("export" | "domain"))
}

/// Facts about a whole export. Its records were stored before, so empty or future-dated ones are accepted.
#[derive(Clone, Copy)]
pub struct ExportInfo {
    pub is_version_one: bool,
    pub zero_is_unrated: bool,
}

impl ExportInfo {
    /// `first` is the first of `items`. A version 1 export is scanned to tell whether a rating of 0 means unrated.
    pub fn of(first: &Value, items: Stream<JsonItem>) -> Self {
        let format = number(first, "format");
        let shows_real_zero = |review: Value| {
            // Version 1 only wrote a scale of 5, so any other shows a newer export that lost its first line.
            let is_later = format.is_none() && number(&review, "scale").is_some_and(|scale| scale != 5);
            is_later || review["rating"].as_f64().is_some_and(shows_zero_is_a_rating)
        };
        let mut values = items.map_while(Result::ok).filter_map(|item| item.value.ok());
        let is_version_one = format.unwrap_or(1) == 1;
        Self { is_version_one, zero_is_unrated: is_version_one && !values.any(shows_real_zero) }
    }
}

/// Reads an integer leniently, as another tool may have rewritten it as a float or a string.
fn number(line: &Value, name: &str) -> Option<u64> {
    Some(Fields::of(line).ok()?.number(name, 0.0..=f64::MAX).ok()?? as u64)
}

/// None for a review, where `type` may be a field of the site's own.
fn line_type(value: &Value) -> Option<&str> {
    value["type"].as_str().filter(|_| value.get("hotel").is_none())
}

/// Drops an export's first and last lines from `items`, and ends with an error if the export is incomplete.
pub fn checked_items(items: Stream<JsonItem>) -> Stream<JsonItem> {
    let mut checker = ExportChecker::default();
    let items = items.map(Some).chain([None]);
    Box::new(items.filter_map(move |item| match item {
        Some(item) => item.and_then(|item| checker.read(item)).transpose(),
        None => checker.finish().err().map(Err),
    }))
}

#[derive(Default)]
struct ExportChecker {
    /// The number of records since an `export` line. None outside an `export` … `end` pair.
    records_read: Option<u64>,
    /// None until the first item is read.
    is_export: Option<bool>,
    last_is_broken: bool,
}

impl ExportChecker {
    fn read(&mut self, item: JsonItem) -> Result<Option<JsonItem>> {
        let value = item.value.as_ref().unwrap_or(&Value::Null);
        self.is_export.get_or_insert_with(|| starts_export(value));
        self.last_is_broken = item.value.is_err();
        match line_type(value) {
            Some("export") => {
                ensure!(self.records_read.replace(0).is_none(), "{CUT_SHORT}. {ADVICE}");
                let is_known = number(value, "format").is_some_and(|format| format <= EXPORT_FORMAT);
                ensure!(is_known, "a newer betterstay exported it: import it with that release");
            }
            Some("end") => {
                if let Some((read, written)) = self.records_read.take().zip(number(value, "records")) {
                    ensure!(read >= written, "it is an export of {written} records, but holds {read}. {ADVICE}");
                }
            }
            _ => {
                self.records_read = self.records_read.map(|records| records + 1);
                return Ok(Some(item));
            }
        }
        Ok(None)
    }

    fn finish(&self) -> Result<()> {
        ensure!(self.records_read.is_none(), "{CUT_SHORT}. {ADVICE}");
        ensure!(!(self.is_export == Some(true) && self.last_is_broken), "{CUT_SHORT}: its last line is broken");
        Ok(())
    }
}
