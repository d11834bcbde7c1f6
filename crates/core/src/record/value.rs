//! Reading one JSON value, in a body or a query. An error says what was expected, such as "true or false".

use std::ops::RangeInclusive;

use serde_json::Value;

use crate::limits;

pub fn id<T: for<'s> From<&'s str>>(value: &Value) -> Result<T, String> {
    let expected = || format!("a 64-bit integer, or a string of at most {} bytes without NUL", limits::ID_BYTES);
    short_text(value, limits::ID_BYTES).ok_or_else(expected)
}

/// A short piece of text, such as a name, without the space around it. None if that leaves nothing.
pub fn label(value: &Value) -> Result<Option<String>, String> {
    let expected = || format!("a string of at most {} bytes, without NUL", limits::LABEL_BYTES);
    let label: String = short_text(value, limits::LABEL_BYTES).ok_or_else(expected)?;
    Ok(Some(label.trim().to_owned()).filter(|label| !label.is_empty()))
}

/// A list of ids or labels.
pub fn list<T: for<'s> From<&'s str>>(value: &Value, max: usize) -> Result<Vec<T>, String> {
    let items = value.as_array().filter(|items| items.len() <= max);
    let list = items.and_then(|items| items.iter().map(|item| short_text(item, limits::ID_BYTES)).collect());
    list.ok_or_else(|| format!("a list of at most {max} strings, each of at most {} bytes", limits::ID_BYTES))
}

/// A number, which may be written as a string.
pub fn number(value: &Value, range: RangeInclusive<f64>) -> Result<f64, String> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number| range.contains(number));
    number.ok_or_else(|| format!("a number from {} to {}", range.start(), range.end()))
}

/// A whole number, which may be written as a string.
pub fn count(value: &Value, range: RangeInclusive<usize>) -> Result<usize, String> {
    let count = value.as_u64().or_else(|| value.as_str()?.parse().ok()).and_then(|count| count.try_into().ok());
    let expected = || format!("a whole number from {} to {}", range.start(), range.end());
    count.filter(|count| range.contains(count)).ok_or_else(expected)
}

pub fn flag(value: &Value) -> Result<bool, String> {
    value.as_bool().or_else(|| value.as_str()?.parse().ok()).ok_or_else(|| "true or false".into())
}

/// Null and the empty string both count as no value.
pub fn is_absent(value: &Value) -> bool {
    value.is_null() || value.as_str() == Some("")
}

fn short_text<T: for<'s> From<&'s str>>(value: &Value, max_bytes: usize) -> Option<T> {
    match value {
        Value::String(text) => (text.len() <= max_bytes && !text.contains('\0')).then(|| T::from(text)),
        Value::Number(number) if !number.is_f64() => Some(T::from(&number.to_string())),
        _ => None,
    }
}
