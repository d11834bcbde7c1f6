//! Flattens nested JSON into rows: one column per dotted path, and one row per review, with its parents' fields.

use std::sync::Arc;

use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::JsonItem;
use crate::{
    FileKind,
    columns::{self, ImportField, ImportField::*},
    row::{Location, Row},
};

type RowCells = Vec<(Arc<str>, String)>;

pub fn rows(item: JsonItem, kind: FileKind) -> Vec<Row> {
    let JsonItem { location, line, value } = item;
    let rejected = |json, fault| vec![Row { fault: Some(fault), ..Row::of_json(location.clone(), json) }];
    let value = match value {
        Ok(value @ (Value::Object(_) | Value::Array(_))) => keyed_object_to_list(value, kind),
        Ok(other) => return rejected(other.to_string().into(), "expected a JSON object".into()),
        Err(fault) => return rejected(line, fault),
    };
    let mut found = Vec::new();
    collect_rows(&value, "", &RowCells::new(), kind, &mut found);
    let several = found.len() > 1;
    let mut object = match value {
        Value::Object(object) if !several => Some(object),
        _ => None,
    };
    let location =
        |number| if several { Location::Within(Box::new(location.clone()), number) } else { location.clone() };
    let row = |(number, cells)| Row { object: object.take(), ..Row::of_cells(location(number), cells) };
    (1..).zip(found).map(row).collect()
}

/// Adds the rows in `value` to `rows`. Each starts with the `inherited` cells of its parents.
fn collect_rows(value: &Value, path: &str, inherited: &RowCells, kind: FileKind, rows: &mut Vec<RowCells>) {
    if let Value::Array(items) = value {
        return items.iter().for_each(|item| collect_rows(item, path, inherited, kind, rows));
    }
    let (mut cells, mut lists) = (inherited.clone(), Vec::new());
    collect_cells(value, path, kind, &mut cells, &mut lists);
    if lists.is_empty() {
        return rows.push(cells);
    }
    for (path, list) in lists {
        collect_rows(list, &path, &cells, kind, rows);
    }
}

/// Adds the scalars under `value` to `cells`, and any lists of rows to `lists`.
fn collect_cells<'a>(
    value: &'a Value,
    path: &str,
    kind: FileKind,
    cells: &mut RowCells,
    lists: &mut Vec<(String, &'a Value)>,
) {
    let Value::Object(object) = value else {
        return cells.push((path.into(), text(value)));
    };
    for (key, inner) in object {
        let path = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
        if is_row_list(object, key, inner, kind) {
            lists.push((path, inner));
        } else {
            collect_cells(inner, &path, kind, cells, lists);
        }
    }
}

/// A list holds rows if its key names reviews, or if its entries look like rows and its parent does not. So a review's
/// replies, photos and subratings do not become rows.
fn is_row_list(parent: &Map<String, Value>, key: &str, value: &Value, kind: FileKind) -> bool {
    let Value::Array(items) = value else { return false };
    let is_rated = |item: &Value| item.as_object().is_some_and(|item| has_field(item, kind, &[Rating]));
    let are_reviews =
        || columns::names_review_list(key) || (columns::may_be(key, kind, &[Text]) && items.iter().any(is_rated));
    (kind == FileKind::Reviews && are_reviews())
        || (items.iter().take(3).any(|item| contains_rows(item, kind))
            && !columns::names_ignored_data(key)
            && !is_row(parent, kind))
}

fn is_row(object: &Map<String, Value>, kind: FileKind) -> bool {
    let fields: &[ImportField] = match kind {
        FileKind::Reviews => &[Text, Liked, Disliked, Rating],
        FileKind::Hotels => &[Hotel, HotelName],
    };
    // As in `{"hotelId": 7, "comment": {"text": "…"}}`.
    let wraps_review = |(key, value): (&String, &Value)| {
        value
            .as_object()
            .is_some_and(|inner| columns::may_be(key, kind, &[Text]) && has_field(inner, kind, &ImportField::TEXTS))
    };
    has_field(object, kind, fields) || (kind == FileKind::Reviews && object.iter().any(wraps_review))
}

fn has_field(object: &Map<String, Value>, kind: FileKind, fields: &[ImportField]) -> bool {
    object.iter().any(|(key, value)| !value.is_array() && !value.is_object() && columns::may_be(key, kind, fields))
}

fn contains_rows(value: &Value, kind: FileKind) -> bool {
    match value {
        Value::Array(items) => items.first().is_some_and(|first| contains_rows(first, kind)),
        Value::Object(object) => {
            is_row(object, kind)
                || object.iter().any(|(key, inner)| {
                    is_row_list(object, key, inner, kind) || (inner.is_object() && contains_rows(inner, kind))
                })
        }
        _ => false,
    }
}

/// Turns `{"r1": {…}, "r2": {…}}`, or pandas' `{"text": {"0": …, "1": …}}`, into a list of records.
fn keyed_object_to_list(value: Value, kind: FileKind) -> Value {
    let Some(object) = value.as_object().filter(|object| object.len() > 1) else { return value };
    let is_by_row = |column: &Value| {
        column.as_object().is_some_and(|cells| !cells.is_empty() && cells.keys().all(|row| row.parse::<u64>().is_ok()))
    };
    if object.values().all(is_by_row) {
        let mut rows = Map::new();
        for (name, column) in object {
            for (row, cell) in column.as_object().into_iter().flatten() {
                rows.entry(row).or_insert(Value::Null)[name] = cell.clone();
            }
        }
        return rows.into_iter().map(|(_, row)| row).collect();
    }
    let holds_records = |(key, inner): (&String, &Value)| {
        (inner.as_array().is_some_and(Vec::is_empty) || contains_rows(inner, kind)) && columns::is_data_key(key)
    };
    if !object.iter().all(holds_records) {
        return value;
    }
    object.iter().map(|(key, inner)| json!({"key": key, "data": inner})).collect()
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.trim().to_owned(),
        Value::Array(items) => items.iter().map(text).join(", "),
        other => other.to_string(),
    }
}
