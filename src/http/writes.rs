//! Posting hotels and reviews.

use axum::{Json, extract::State};
use betterstay_core::{
    limits,
    record::{Fields, HotelPatch, Invalid, Origin, ReviewInput, ReviewPost},
};
use compact_str::CompactString;
use itertools::Itertools;
use serde::Serialize;
use tokio::task::block_in_place;
use utoipa::ToSchema;

use super::{
    App, Problem, Reply,
    body::{ParsedRows, Rows, Upload},
    params::Params,
    write_schemas::{HotelFields, ReviewFields},
};
use crate::ingest::{Edit, Outcome, put_hotels};

/// What became of each row. The rows are on disk, and this server's answers already include them.
#[derive(Default, Serialize, ToSchema)]
pub(super) struct Receipt {
    created: usize,
    updated: usize,
    unchanged: usize,
    /// Of the rows that were not rejected, in order.
    ids: Vec<String>,
    rejected: Vec<Rejection>,
    /// Reviews that count for their rating alone, because their text is not in English.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unmined: Vec<Unmined>,
    /// Rows that would have undone a `PATCH`. Their other fields went in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    kept: Vec<Kept>,
    /// The names of unknown fields, up to 20. Nothing in them was stored.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    ignored: Vec<String>,
}

#[derive(Serialize, ToSchema)]
struct Kept {
    index: usize,
    /// The fields that keep their stored values.
    fields: Vec<&'static str>,
}

#[derive(Serialize, ToSchema)]
struct Rejection {
    /// The row's place in the batch, from 0.
    index: usize,
    detail: String,
}

#[derive(Serialize, ToSchema)]
struct Unmined {
    index: usize,
    #[schema(value_type = String)]
    lang: CompactString,
}

/// What is kept of a request's rows between parsing them and writing the receipt.
struct PostedRows {
    kind: &'static str,
    /// The index in the request of each row that parsed.
    indexes: Vec<usize>,
    rejected: Vec<Rejection>,
    ignored: Vec<String>,
    single: bool,
}

impl PostedRows {
    /// `kind` is what a row is, and `known` names its fields.
    fn parse<T>(
        rows: Rows,
        kind: &'static str,
        known: &[&str],
        parse: impl Fn(Fields<'_>) -> Result<T, Invalid>,
    ) -> Reply<(Self, Vec<T>)> {
        let mut ignored = Vec::new();
        let parsed = rows.parse(|row| {
            // A line of an export says what it is.
            let is_own_type = |name: &String| name == "type" && row[name] == kind;
            for name in Fields(row).unknown(known).filter(|name| !is_own_type(name)) {
                if ignored.len() < limits::IGNORED_NAMES && !ignored.contains(&name) {
                    ignored.push(name);
                }
            }
            parse(Fields(row))
        });
        let (single, rows) = match parsed.inspect_err(|_| count(kind, "rejected", 1))? {
            ParsedRows::One(row) => (true, vec![Ok(row)]),
            ParsedRows::Many(rows) => (false, rows),
        };
        let indexed = rows.into_iter().enumerate().map(|(index, row)| match row {
            Ok(row) => Ok((index, row)),
            Err(Invalid(detail)) => Err(Rejection { index, detail }),
        });
        let (good, rejected): (Vec<_>, _) = indexed.partition_result();
        let (indexes, rows) = good.into_iter().unzip();
        Ok((Self { kind, indexes, rejected, ignored, single }, rows))
    }

    /// Each row comes with its id, and its language if that kept it from being mined.
    fn receipt(self, rows: Vec<(String, Option<CompactString>)>, outcomes: Vec<Outcome>) -> Reply<Json<Receipt>> {
        let mut receipt = Receipt { rejected: self.rejected, ignored: self.ignored, ..Receipt::default() };
        for ((index, (id, lang)), outcome) in self.indexes.into_iter().zip(rows).zip(outcomes) {
            match outcome {
                Outcome::Created => receipt.created += 1,
                Outcome::Updated => receipt.updated += 1,
                Outcome::Unchanged => receipt.unchanged += 1,
                Outcome::Replayed { kept, changed } => {
                    *if changed { &mut receipt.updated } else { &mut receipt.unchanged } += 1;
                    receipt.kept.push(Kept { index, fields: kept });
                }
                Outcome::Rejected(Invalid(detail)) => {
                    receipt.rejected.push(Rejection { index, detail });
                    continue;
                }
            }
            receipt.ids.push(id);
            receipt.unmined.extend(lang.map(|lang| Unmined { index, lang }));
        }
        receipt.rejected.sort_by_key(|rejection| rejection.index);
        let Receipt { created, updated, unchanged, .. } = receipt;
        let counts = [created, updated, unchanged, receipt.rejected.len()];
        for (outcome, rows) in ["created", "updated", "unchanged", "rejected"].into_iter().zip(counts) {
            count(self.kind, outcome, rows);
        }
        match receipt.rejected.pop_if(|_| self.single) {
            Some(rejection) => Err(Problem::unprocessable(Invalid(rejection.detail))),
            None => Ok(Json(receipt)),
        }
    }
}

fn count(kind: &'static str, outcome: &'static str, rows: usize) {
    metrics::counter!("betterstay_ingested_total", "kind" => kind, "outcome" => outcome).increment(rows as u64);
}

/// Create or update hotels
///
/// Takes one object, an array, or an object on each line. A field left out keeps its value, and null clears it.
#[utoipa::path(post, path = "/hotels", tag = "write", request_body = HotelFields, responses((status = 200, description = "Committed", body = Receipt)))]
pub(super) async fn post_hotels(
    State(app): State<App>,
    _: Params,
    Upload(rows, permit): Upload,
) -> Reply<Json<Receipt>> {
    let (batch, patches) = block_in_place(|| PostedRows::parse(rows, "hotel", &HotelPatch::FIELDS, HotelPatch::parse))?;
    let outcomes = app.write(put_hotels(&app.other_writes, &patches, Origin::Post)).await?;
    drop(permit);
    batch.receipt(patches.iter().map(|patch| (patch.id.to_string(), None)).collect(), outcomes)
}

/// Create or replace reviews
///
/// Takes one object, an array, or an object on each line. Sending the same review again changes nothing.
#[utoipa::path(post, path = "/reviews", tag = "write", request_body = ReviewFields, responses((status = 200, description = "Committed", body = Receipt)))]
pub(super) async fn post_reviews(
    State(app): State<App>,
    _: Params,
    Upload(rows, permit): Upload,
) -> Reply<Json<Receipt>> {
    let (batch, edits) = block_in_place(|| {
        let parse = |fields: Fields<'_>| ReviewPost::parse(fields, app.settings.rating_scale);
        let (batch, posts) = PostedRows::parse(rows, "review", &ReviewInput::FIELDS, parse)?;
        let miner = app.replica.state().miner.clone();
        Reply::Ok((batch, Edit::posts(&miner, posts, Origin::Post)))
    })?;
    let rows = edits.iter().filter_map(Edit::row).map(|row| {
        let foreign = !row.analysis.mined && !row.review.text.is_blank();
        (row.review.id.to_string(), foreign.then(|| row.analysis.lang.clone()))
    });
    let rows = rows.collect();
    batch.receipt(rows, app.write(app.writer.commit(edits, permit)).await?)
}
