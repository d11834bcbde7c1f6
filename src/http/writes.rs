//! Posting hotels and reviews.

use axum::{Json, extract::State};
use compact_str::CompactString;
use itertools::Itertools;
use serde::Serialize;
use tokio::task::block_in_place;
use utoipa::ToSchema;

use super::{
    App, Problem, Reply,
    body::{Parsed, Rows},
    openapi::{HotelFields, ReviewFields},
    params::{Nothing, Params},
};
use crate::{
    ingest::{Edit, Outcome, put_hotels},
    record::{Fields, HotelPatch, Invalid, ReviewPost},
};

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

/// The rows of one request, followed from parsing to their outcomes.
struct Batch {
    /// Where each row that parsed came in the request.
    places: Vec<usize>,
    rejected: Vec<Rejection>,
    single: bool,
}

impl Batch {
    fn split<T>(parsed: Parsed<T>) -> (Self, Vec<T>) {
        let (single, rows) = match parsed {
            Parsed::One(row) => (true, vec![Ok(row)]),
            Parsed::Many(rows) => (false, rows),
        };
        let placed = rows.into_iter().enumerate().map(|(index, row)| match row {
            Ok(row) => Ok((index, row)),
            Err(Invalid(detail)) => Err(Rejection { index, detail }),
        });
        let (good, rejected): (Vec<_>, _) = placed.partition_result();
        let (places, rows) = good.into_iter().unzip();
        (Self { places, rejected, single }, rows)
    }

    /// Each row comes with its id, and its language if that kept it from being mined.
    fn receipt(
        self,
        kind: &'static str,
        rows: Vec<(String, Option<CompactString>)>,
        outcomes: Vec<Outcome>,
    ) -> Reply<Json<Receipt>> {
        let mut receipt = Receipt { rejected: self.rejected, ..Receipt::default() };
        for ((index, (id, lang)), outcome) in self.places.into_iter().zip(rows).zip(outcomes) {
            match outcome {
                Outcome::Created => receipt.created += 1,
                Outcome::Updated => receipt.updated += 1,
                Outcome::Unchanged => receipt.unchanged += 1,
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
            count(kind, outcome, rows);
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
pub(super) async fn post_hotels(State(app): State<App>, _: Params<Nothing>, rows: Rows) -> Reply<Json<Receipt>> {
    let parsed = block_in_place(|| rows.parse(|row| HotelPatch::parse(Fields(row))));
    let (batch, patches) = Batch::split(parsed.inspect_err(|_| count("hotel", "rejected", 1))?);
    let outcomes = app.write(put_hotels(&app.other_writes, &patches)).await?;
    batch.receipt("hotel", patches.iter().map(|patch| (patch.id.to_string(), None)).collect(), outcomes)
}

/// Create or replace reviews
///
/// Takes one object, an array, or an object on each line. Sending the same review again changes nothing.
#[utoipa::path(post, path = "/reviews", tag = "write", request_body = ReviewFields, responses((status = 200, description = "Committed", body = Receipt)))]
pub(super) async fn post_reviews(State(app): State<App>, _: Params<Nothing>, rows: Rows) -> Reply<Json<Receipt>> {
    let (batch, edits) = block_in_place(|| {
        let parsed = rows.parse(|row| ReviewPost::parse(Fields(row), app.settings.rating_scale));
        let (batch, posts) = Batch::split(parsed.inspect_err(|_| count("review", "rejected", 1))?);
        let miner = app.replica.state().miner.clone();
        Reply::Ok((batch, Edit::posts(&miner, posts)))
    })?;
    let rows = edits.iter().filter_map(Edit::row).map(|row| {
        let foreign = !row.analysis.mined && !row.review.text.is_blank();
        (row.review.id.to_string(), foreign.then(|| row.analysis.lang.clone()))
    });
    let rows = rows.collect();
    batch.receipt("review", rows, app.write(app.writer.commit(edits)).await?)
}
