//! Reading the rest of a body that was refused.
//!
//! Many clients send all of a body before they read the reply. Closing on them would show as a broken connection, and
//! not as the error that says what was wrong.

use std::{
    mem,
    pin::Pin,
    task::{Context, Poll},
    time::Duration,
};

use axum::body::{Body, Bytes, HttpBody};
use http_body::{Frame, SizeHint};
use http_body_util::BodyExt;

const DRAIN_FOR: Duration = Duration::from_secs(5);

/// A body that, if dropped unfinished, is read and thrown away for a short while.
struct DrainOnDrop(Body);

pub(super) fn drain_body(body: Body) -> Body {
    if body.is_end_stream() { body } else { Body::new(DrainOnDrop(body)) }
}

impl HttpBody for DrainOnDrop {
    type Data = Bytes;
    type Error = axum::Error;

    fn poll_frame(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Result<Frame<Bytes>, axum::Error>>> {
        Pin::new(&mut self.0).poll_frame(cx)
    }

    fn size_hint(&self) -> SizeHint {
        self.0.size_hint()
    }
}

impl Drop for DrainOnDrop {
    fn drop(&mut self) {
        let mut rest = mem::take(&mut self.0);
        if !rest.is_end_stream() {
            tokio::spawn(tokio::time::timeout(DRAIN_FOR, async move { while let Some(Ok(_)) = rest.frame().await {} }));
        }
    }
}
