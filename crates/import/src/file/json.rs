//! JSON Lines and JSON documents, as a stream of values.

use std::{fmt, io::BufRead};

use anyhow::{Context, Result};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Deserializer, Value};

use super::input::TextReader;
use crate::row::{Location, Stream};

/// JSON Lines must have a valid object within this many lines of the start.
const TOP_LINES: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JsonFormat {
    /// One value per line. A broken line rejects only that line.
    Lines,
    /// An array, or values that span lines.
    Document,
}

pub struct JsonItem {
    pub location: Location,
    /// The line as written. It is empty for a part of a document.
    pub line: Vec<u8>,
    /// The value, or why the line could not be parsed.
    pub value: Result<Value, String>,
}

impl JsonFormat {
    /// None if the text that starts with `head` is not JSON.
    pub fn of(head: &str) -> Option<Self> {
        let head = head.trim_start();
        if head.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['{', '[', ']', '"'])) {
            return Some(Self::Document);
        }
        let is_object = |line: &str| line.starts_with('{') && serde_json::from_str::<IgnoredAny>(line).is_ok();
        let opens_object = head.starts_with('{');
        let is_valid_so_far = || match IgnoredAny::deserialize(&mut Deserializer::from_str(head)) {
            Ok(_) => true,
            Err(error) => error.is_eof(),
        };
        match head.lines().take(TOP_LINES).position(is_object) {
            Some(1..) if opens_object && is_valid_so_far() && head.lines().count() > 2 => Some(Self::Document),
            Some(_) => Some(Self::Lines),
            // JSON after a comment or a code fence must fail as JSON, rather than be read as a table.
            None => {
                (opens_object || head.lines().take(3).any(|line| ["[", "{"].contains(&line))).then_some(Self::Document)
            }
        }
    }

    pub fn items(self, text: TextReader) -> Stream<JsonItem> {
        match self {
            Self::Lines => Box::new(lines(text)),
            Self::Document => Box::new(document(text)),
        }
    }
}

impl fmt::Display for JsonFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Lines => "JSON Lines",
            Self::Document => "JSON",
        })
    }
}

fn lines(text: TextReader) -> impl Iterator<Item = Result<JsonItem>> {
    (1..).zip(text.split(b'\n')).filter_map(|(number, line)| match line {
        Err(error) => Some(Err(error).with_context(|| format!("it is damaged or cut short at line {number}"))),
        Ok(line) if line.trim_ascii().is_empty() => None,
        Ok(line) => Some(Ok(JsonItem { location: Location::Line(number), value: parse_line(&line), line })),
    })
}

fn parse_line(line: &[u8]) -> Result<Value, String> {
    let text = str::from_utf8(line).map_err(|_| "it is not UTF-8: pass --encoding, such as windows-1252")?;
    serde_json::from_str(text).map_err(|error| format!("it is not JSON: {}", error.to_string().replace("line 1 ", "")))
}

/// Reads a top-level array an element at a time, so that its size does not matter.
fn document(mut text: TextReader) -> impl Iterator<Item = Result<JsonItem>> {
    let mut in_array = false;
    (1..).map(Location::Item).map_while(move |location| {
        let value = next_value(&mut text, &mut in_array)
            .with_context(|| format!("it is not valid JSON; counting from the start of {location}"));
        Some(value.transpose()?.map(|value| JsonItem { location, line: Vec::new(), value: Ok(value) }))
    })
}

fn next_value(text: &mut TextReader, in_array: &mut bool) -> Result<Option<Value>> {
    loop {
        match (text.fill_buf()?.first(), *in_array) {
            (None, false) => return Ok(None),
            (Some(b'['), false) | (Some(b']'), true) => *in_array = !*in_array,
            (Some(b' ' | b'\t' | b'\r' | b'\n' | b','), _) => {}
            _ => return Ok(Some(Value::deserialize(&mut Deserializer::from_reader(text))?)),
        }
        text.consume(1);
    }
}
