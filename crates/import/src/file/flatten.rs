//! Nested JSON as rows: a column per dotted path, and a row per review with the fields around it repeated.

use std::sync::Arc;

use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::Item;
use crate::{
    Kind,
    columns::{self, Field},
    row::{Place, Row},
};

type Cells = Vec<(Arc<str>, String)>;

pub fn rows(item: Item, kind: Kind) -> Vec<Row> {
    let Item { place, line, value } = item;
    let rejected = |json, fault| vec![Row { fault: Some(fault), ..Row::of_json(place.clone(), json) }];
    let value = match value {
        Ok(value @ (Value::Object(_) | Value::Array(_))) => unkeyed(value, kind),
        Ok(other) => return rejected(other.to_string().into(), "expected a JSON object".into()),
        Err(fault) => return rejected(line, fault),
    };
    let mut found = Vec::new();
    spread(&value, "", &Cells::new(), kind, &mut found);
    let several = found.len() > 1;
    let mut object = match value {
        Value::Object(object) if !several => Some(object),
        _ => None,
    };
    let place = |number| if several { Place::Within(Box::new(place.clone()), number) } else { place.clone() };
    let row = |(number, cells)| Row { object: object.take(), ..Row::of_cells(place(number), cells) };
    (1..).zip(found).map(row).collect()
}

/// Adds the rows that `value` holds to `rows`, each starting with the cells `around` it.
fn spread(value: &Value, path: &str, around: &Cells, kind: Kind, rows: &mut Vec<Cells>) {
    if let Value::Array(items) = value {
        return items.iter().for_each(|item| spread(item, path, around, kind, rows));
    }
    let (mut cells, mut lists) = (around.clone(), Vec::new());
    gather(value, path, kind, &mut cells, &mut lists);
    if lists.is_empty() {
        return rows.push(cells);
    }
    for (path, list) in lists {
        spread(list, &path, &cells, kind, rows);
    }
}

/// Sorts what is under `value` into cells, and lists that hold rows of their own.
fn gather<'a>(value: &'a Value, path: &str, kind: Kind, cells: &mut Cells, lists: &mut Vec<(String, &'a Value)>) {
    let Value::Object(object) = value else {
        return cells.push((path.into(), text(value)));
    };
    for (key, inner) in object {
        let path = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
        if holds_rows(object, key, inner, kind) {
            lists.push((path, inner));
        } else {
            gather(inner, &path, kind, cells, lists);
        }
    }
}

/// A list holds rows if it is called so, or if its entries look like rows and the object around it does not. That
/// leaves a review's replies, photos and subratings as they are.
fn holds_rows(parent: &Map<String, Value>, key: &str, value: &Value, kind: Kind) -> bool {
    let Value::Array(items) = value else { return false };
    let is_rated = |item: &Value| item.as_object().is_some_and(|item| has(item, kind, &[Field::Rating]));
    let are_reviews = || {
        columns::names_review_list(key) || (columns::may_be(key, kind, &[Field::Text]) && items.iter().any(is_rated))
    };
    (kind == Kind::Reviews && are_reviews())
        || (items.iter().take(3).any(|item| leads_to_rows(item, kind))
            && !columns::is_beside_the_point(key)
            && !is_row(parent, kind))
}

fn is_row(object: &Map<String, Value>, kind: Kind) -> bool {
    let marks: &[Field] = match kind {
        Kind::Reviews => &[Field::Text, Field::Liked, Field::Disliked, Field::Rating],
        Kind::Hotels => &[Field::Hotel, Field::HotelName],
    };
    // As in `{"hotelId": 7, "comment": {"text": "…"}}`.
    let wraps_review = |(key, value): (&String, &Value)| {
        value
            .as_object()
            .is_some_and(|inner| columns::may_be(key, kind, &[Field::Text]) && has(inner, kind, &Field::WORDS))
    };
    has(object, kind, marks) || (kind == Kind::Reviews && object.iter().any(wraps_review))
}

fn has(object: &Map<String, Value>, kind: Kind, fields: &[Field]) -> bool {
    object.iter().any(|(key, value)| !value.is_array() && !value.is_object() && columns::may_be(key, kind, fields))
}

fn leads_to_rows(value: &Value, kind: Kind) -> bool {
    match value {
        Value::Array(items) => items.first().is_some_and(|first| leads_to_rows(first, kind)),
        Value::Object(object) => {
            is_row(object, kind)
                || object.iter().any(|(key, inner)| {
                    holds_rows(object, key, inner, kind) || (inner.is_object() && leads_to_rows(inner, kind))
                })
        }
        _ => false,
    }
}

/// Makes a list of an object whose keys are data: records or lists of them by id, or columns by row as pandas writes.
fn unkeyed(value: Value, kind: Kind) -> Value {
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
        (inner.as_array().is_some_and(Vec::is_empty) || leads_to_rows(inner, kind)) && columns::is_unknown(key)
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
