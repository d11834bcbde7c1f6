//! JSON replies for the busiest routes.

use axum::{
    http::{HeaderValue, header},
    response::{IntoResponse, Response},
};
use serde::Serialize;

use super::Problem;

/// A little over a page of ten recommendations.
const USUAL_BYTES: usize = 24 << 10;

/// Like `axum::Json`, whose buffer starts at 128 bytes and is copied each time that it doubles.
pub(super) struct LargeJson<T>(pub T);

impl<T: Serialize> IntoResponse for LargeJson<T> {
    fn into_response(self) -> Response {
        let mut body = Vec::with_capacity(USUAL_BYTES);
        match serde_json::to_writer(&mut body, &self.0) {
            Ok(()) => ([(header::CONTENT_TYPE, HeaderValue::from_static("application/json"))], body).into_response(),
            Err(_) => Problem::internal().into_response(),
        }
    }
}
