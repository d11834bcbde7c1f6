//! Deserialisers for single parameters. Each accepts a query's text or a body's JSON, and takes an empty value as none.

use betterstay_core::record::value;
use serde::{Deserialize, Deserializer, de::Error};
use serde_json::Value;

pub type Parsed<'de, T, D> = Result<Option<T>, <D as Deserializer<'de>>::Error>;

/// `parse` fails with what it expected, which the reply gives after the parameter's name and "must be".
pub fn with<'de, D: Deserializer<'de>, T>(from: D, parse: impl Fn(Value) -> Result<T, String>) -> Parsed<'de, T, D> {
    Some(Value::deserialize(from)?).filter(|it| !value::is_absent(it)).map(parse).transpose().map_err(D::Error::custom)
}

pub fn once<'de, D: Deserializer<'de>, T>(from: D, parse: impl Fn(&Value) -> Result<T, String>) -> Parsed<'de, T, D> {
    with(from, |value| if value.is_array() { Err("given once".into()) } else { parse(&value) })
}

pub fn id<'de, D: Deserializer<'de>, T: for<'s> From<&'s str>>(from: D) -> Parsed<'de, T, D> {
    once(from, value::id)
}

pub fn label<'de, D: Deserializer<'de>>(from: D) -> Parsed<'de, String, D> {
    Ok(once(from, value::label)?.flatten())
}

pub fn flag<'de, D: Deserializer<'de>>(from: D) -> Parsed<'de, bool, D> {
    once(from, value::flag)
}

pub fn count<'de, D: Deserializer<'de>, const MAX: usize>(from: D) -> Parsed<'de, usize, D> {
    once(from, |count| value::count(count, 0..=MAX))
}

pub fn number<'de, D: Deserializer<'de>, const MIN: i64, const MAX: i64>(from: D) -> Parsed<'de, f64, D> {
    once(from, |number| value::number(number, MIN as f64..=MAX as f64))
}

pub fn list<'de, D: Deserializer<'de>, T: for<'s> From<&'s str>, const MAX: usize>(from: D) -> Parsed<'de, Vec<T>, D> {
    with(from, |list| value::list(&items(list).into(), MAX))
}

/// A single value stands for a list of one.
pub fn items(value: Value) -> Vec<Value> {
    if let Value::Array(items) = value { items } else { vec![value] }
}
