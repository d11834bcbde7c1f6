//! Receiving a request's body: decoded, within its limit, and within the memory that all bodies share.

use std::{io::Read, sync::Arc, time::Duration};

use axum::{
    body::{Body, Bytes, HttpBody},
    extract::Request,
    http::{StatusCode, header},
};
use flate2::bufread::MultiGzDecoder;
use futures_util::StreamExt;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::timeout,
};

use super::{Problem, Reply};

/// A body that sends nothing for this long has stalled.
const MAX_PAUSE: Duration = Duration::from_secs(10);
/// Each body has this much outside the budget, so that large batches do not crowd out ordinary requests.
const FREE_BYTES: usize = 64 << 10;
const GZIP_MAGIC: &[u8] = b"\x1F\x8B";
/// Bytes decoded between checks of the limits.
const GZIP_STEP: u64 = 64 << 10;

/// A body's part of the memory budget. Keep it until everything parsed from the body has been dropped.
pub(super) struct BodyPermit(Option<OwnedSemaphorePermit>);

impl BodyPermit {
    /// It grows as bytes arrive, so a client cannot take the budget just by announcing a length.
    fn grow_to(&mut self, bytes: usize, budget: &Arc<Semaphore>) -> Reply<()> {
        let held = FREE_BYTES + self.0.as_ref().map_or(0, OwnedSemaphorePermit::num_permits);
        let Some(more @ 1..) = bytes.checked_sub(held) else { return Ok(()) };
        let more = budget.clone().try_acquire_many_owned(more as u32).map_err(|_| Problem::shed("bytes"))?;
        match &mut self.0 {
            Some(permit) => permit.merge(more),
            none => *none = Some(more),
        }
        Ok(())
    }
}

/// `limit` applies to the body both before and after it is decompressed.
pub(super) async fn receive(request: Request, limit: usize, budget: &Arc<Semaphore>) -> Reply<(Bytes, BodyPermit)> {
    let encoding = request.headers().get(header::CONTENT_ENCODING).map(|name| name.as_bytes().to_ascii_lowercase());
    if !matches!(encoding.as_deref(), None | Some(b"" | b"identity" | b"gzip" | b"x-gzip")) {
        return Err(Problem::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, "`Content-Encoding` must be gzip, or left out"));
    }
    let mut permit = BodyPermit(None);
    let mut admit = |bytes: usize| within(limit, bytes).and_then(|()| permit.grow_to(bytes, budget));
    within(limit, request.body().size_hint().lower() as usize)?;
    let mut bytes = read(request.into_body(), &mut admit).await?;
    // Gzip is detected from the content, since `curl --data-binary @reviews.jsonl.gz` does not say.
    if bytes.starts_with(GZIP_MAGIC) {
        bytes = tokio::task::block_in_place(|| gunzip(&bytes, &mut admit))?;
    }
    Ok((bytes.into(), permit))
}

fn within(limit: usize, bytes: usize) -> Reply<()> {
    (bytes <= limit)
        .then_some(())
        .ok_or_else(|| Problem::too_large(format_args!("the body must be at most {limit} bytes")))
}

async fn read(body: Body, admit: &mut impl FnMut(usize) -> Reply<()>) -> Reply<Vec<u8>> {
    let stalled = |_| {
        Problem::new(StatusCode::REQUEST_TIMEOUT, format_args!("the body stalled for {} seconds", MAX_PAUSE.as_secs()))
    };
    let (mut chunks, mut bytes) = (body.into_data_stream(), Vec::new());
    while let Some(chunk) = timeout(MAX_PAUSE, chunks.next()).await.map_err(stalled)? {
        let chunk = chunk.map_err(|_| Problem::bad_request("the body was cut off"))?;
        admit(bytes.len() + chunk.len())?;
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}

fn gunzip(compressed: &[u8], admit: &mut impl FnMut(usize) -> Reply<()>) -> Reply<Vec<u8>> {
    let (mut decoder, mut bytes) = (MultiGzDecoder::new(compressed), Vec::new());
    let damaged = |error| Problem::bad_request(format_args!("the body's gzip is damaged or cut off: {error}"));
    while decoder.by_ref().take(GZIP_STEP).read_to_end(&mut bytes).map_err(damaged)? > 0 {
        admit(bytes.len())?;
    }
    Ok(bytes)
}
