//! Request bodies: one JSON object, or a batch of rows.

use std::fmt;

use axum::{
    body::Bytes,
    extract::{FromRequest, Request},
    http::{StatusCode, header},
};
use betterstay_core::{limits, record::Invalid};
use serde::de::{Deserializer, SeqAccess, Visitor};
use serde_json::{Map, Value, value::RawValue};

use super::{
    App, Problem, Reply,
    receive::{BodyPermit, receive},
};

const LINE_TYPES: [&str; 4] =
    ["application/x-ndjson", "application/ndjson", "application/jsonl", "application/x-jsonlines"];

type JsonObject = Map<String, Value>;

async fn read(request: Request, limit: usize, app: &App) -> Reply<(Rows, BodyPermit)> {
    let stated = request.headers().get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok());
    let media_type = stated.unwrap_or_default().split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
    let lines = LINE_TYPES.contains(&media_type.as_str());
    // A web page can send other types to any address without the browser asking permission.
    if !(lines || media_type == "application/json" || media_type.ends_with("+json")) {
        let detail = "`Content-Type` must be application/json, or application/x-ndjson for a row on each line";
        return Err(Problem::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, detail));
    }
    let (bytes, permit) = receive(request, limit, &app.body_budget).await?;
    let bytes = bytes.slice(if bytes.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 }..);
    Ok((Rows { bytes, lines }, permit))
}

fn object(json: &[u8]) -> Result<JsonObject, Invalid> {
    if json.len() > limits::OBJECT_BYTES {
        return Err(Invalid(format!("a row must be at most {} bytes", limits::OBJECT_BYTES)));
    }
    match serde_json::from_slice(json).map_err(malformed)? {
        Value::Object(object) => Ok(object),
        _ => Err(Invalid("expected a JSON object".into())),
    }
}

fn malformed(error: serde_json::Error) -> Invalid {
    Invalid(format!("not valid JSON: {error}"))
}

pub(super) struct JsonBody(pub JsonObject, pub BodyPermit);

impl FromRequest<App> for JsonBody {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &App) -> Reply<Self> {
        let (body, permit) = read(request, limits::OBJECT_BYTES, app).await?;
        Ok(Self(object(&body.bytes)?, permit))
    }
}

/// One object, an array or JSON Lines.
pub(super) struct Rows {
    bytes: Bytes,
    /// Whether its type says that it is JSON Lines.
    lines: bool,
}

pub(super) struct Upload(pub Rows, pub BodyPermit);

impl FromRequest<App> for Upload {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &App) -> Reply<Self> {
        read(request, limits::BODY_BYTES, app).await.map(|(rows, permit)| Self(rows, permit))
    }
}

pub(super) enum ParsedRows<T> {
    One(T),
    /// A bad row does not fail the rest.
    Many(Vec<Result<T, Invalid>>),
}

impl Rows {
    pub fn parse<T>(self, mut row: impl FnMut(&JsonObject) -> Result<T, Invalid>) -> Reply<ParsedRows<T>> {
        let body = self.bytes.trim_ascii();
        let lines = || body.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
        let rows: Vec<&[u8]> = if body.starts_with(b"[") {
            elements(body)?
        } else if self.lines || (lines().nth(1).is_some() && lines().next().is_some_and(|first| object(first).is_ok()))
        {
            lines().take(limits::BATCH_ROWS + 1).collect()
        } else if body.len() > limits::OBJECT_BYTES {
            return Err(Problem::too_large(format_args!("one object must be at most {} bytes", limits::OBJECT_BYTES)));
        } else {
            return row(&object(body)?).map(ParsedRows::One).map_err(Problem::unprocessable);
        };
        if rows.len() > limits::BATCH_ROWS {
            return Err(Problem::too_large(format_args!("a batch must have at most {} rows", limits::BATCH_ROWS)));
        }
        Ok(ParsedRows::Many(rows.into_iter().map(|json| row(&object(json)?)).collect()))
    }
}

/// An array's elements, unparsed. It stops at one more than a batch may hold, however many follow.
fn elements(array: &[u8]) -> Result<Vec<&[u8]>, Invalid> {
    struct Collector<'a, 'rows>(&'rows mut Vec<&'a [u8]>);

    impl<'a> Visitor<'a> for Collector<'a, '_> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an array")
        }

        fn visit_seq<A: SeqAccess<'a>>(self, mut rest: A) -> Result<(), A::Error> {
            while self.0.len() <= limits::BATCH_ROWS
                && let Some(row) = rest.next_element::<&RawValue>()?
            {
                self.0.push(row.get().as_bytes());
            }
            Ok(())
        }
    }

    let (mut rows, mut json) = (Vec::new(), serde_json::Deserializer::from_slice(array));
    match json.deserialize_seq(Collector(&mut rows)).and_then(|()| json.end()) {
        Err(error) if rows.len() <= limits::BATCH_ROWS => Err(malformed(error)),
        _ => Ok(rows),
    }
}
