//! Reading, editing and deleting stored reviews.

use axum::{Json, extract::State, http::StatusCode};
use betterstay_core::record::{
    Fields, FormerValues, GuestId, HotelId, Invalid, RatingScale, Review, ReviewId, ReviewInput, ScaledReview,
};
use jiff::SignedDuration;
use serde::Deserialize;
use serde_json::{Map, Value};
use tokio::task::block_in_place;
use utoipa::IntoParams;

use super::{
    App, Problem, Reply,
    body::JsonBody,
    param_values,
    params::{Ids, Listing, PageQuery, Params},
    write_schemas::ReviewPatch,
};
use crate::{
    ingest::{Edit, Mined, Outcome},
    store::{ReviewFilter, StoredReview},
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct ReviewSearch {
    /// Only this hotel's reviews.
    #[serde(default, deserialize_with = "param_values::id")]
    hotel: Option<HotelId>,
    /// Only this guest's reviews.
    #[serde(default, deserialize_with = "param_values::id")]
    user: Option<GuestId>,
    /// Only hidden reviews, or only visible ones. Both by default.
    #[serde(default, deserialize_with = "param_values::flag")]
    hidden: Option<bool>,
}

/// List reviews, newest first
#[utoipa::path(get, path = "/reviews", tag = "look", params(ReviewSearch, PageQuery), responses((status = 200, description = "A page", body = Listing<ScaledReview>)))]
pub(super) async fn list_reviews(
    State(app): State<App>,
    Params(search, page): Params<ReviewSearch, PageQuery>,
) -> Reply<Json<Listing<ScaledReview>>> {
    let (limit, offset) = page.limit_and_offset();
    let filter = ReviewFilter { hotel: search.hotel, guest: search.user, hidden: search.hidden };
    if filter.hotel.as_ref().is_some_and(|hotel| app.replica.state().catalog.hotel(hotel.as_str()).is_none()) {
        return Err(Problem::not_found("no hotel has the id given in `hotel`"));
    }
    let (reviews, total) = app.database(app.store().reviews(&filter, limit, offset)).await?;
    Ok(Json(Listing { items: reviews.into_iter().map(Into::into).collect(), total: total as usize }))
}

/// Read a review
#[utoipa::path(get, path = "/reviews/{id}", tag = "look", params(("id" = String, Path)), responses((status = 200, description = "The review", body = ScaledReview)))]
pub(super) async fn get_review(
    State(app): State<App>,
    Ids([id]): Ids<ReviewId, 1>,
    _: Params,
) -> Reply<Json<ScaledReview>> {
    Ok(Json(find(&app, &id).await?.review.into()))
}

/// Change some of a review's fields
///
/// Null clears a field, and an unknown one is refused. `{"hidden": true}` takes the review out of every profile and quote until it is unhidden.
#[utoipa::path(patch, path = "/reviews/{id}", tag = "write", params(("id" = String, Path)), request_body = ReviewPatch, responses((status = 200, description = "The review as it now is", body = ScaledReview)))]
pub(super) async fn patch_review(
    State(app): State<App>,
    Ids([id]): Ids<ReviewId, 1>,
    _: Params,
    JsonBody(patch, _permit): JsonBody,
) -> Reply<Json<ScaledReview>> {
    // The text is mined outside any lock, so the patch starts again if another write gets in between.
    loop {
        let stored = find(&app, &id).await?;
        let review = patched(&stored.review, &patch, app.settings.rating_scale).map_err(Problem::unprocessable)?;
        let mined = block_in_place(|| Mined::new(&app.replica.state().miner, review, FormerValues::default()));
        match app.write(app.writer.commit(vec![Edit::Patch { mined, version: stored.version }], ())).await?.pop() {
            Some(outcome) if outcome == Outcome::conflict() => {}
            Some(Outcome::Rejected(invalid)) => return Err(Problem::unprocessable(invalid)),
            _ => return Ok(Json(find(&app, &id).await?.review.into())),
        }
    }
}

/// Delete a review
///
/// Posting its id again is then rejected, unless with an `updated_at` later than the deletion.
#[utoipa::path(delete, path = "/reviews/{id}", tag = "write", params(("id" = String, Path)), responses((status = 204, description = "It is gone, or never was")))]
pub(super) async fn delete_review(State(app): State<App>, Ids([id]): Ids<ReviewId, 1>, _: Params) -> Reply<StatusCode> {
    app.write(app.writer.commit(vec![Edit::Delete(id)], ())).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn find(app: &App, id: &ReviewId) -> Reply<StoredReview> {
    app.database(app.store().review(id)).await?.ok_or_else(|| Problem::not_found("no review has this `id`"))
}

fn patched(stored: &Review, patch: &Map<String, Value>, scale: RatingScale) -> Result<Review, Invalid> {
    let scaled = serde_json::to_value(ScaledReview::from(stored.clone()));
    let Ok(Value::Object(mut fields)) = scaled else { unreachable!("a review is an object") };
    let given = Fields(patch);
    if let Some(name) = given.unknown(&ReviewInput::FIELDS).next() {
        return Err(Invalid(format!(
            "`{name}` is not a field of a review, which has {}",
            ReviewInput::FIELDS.join(", ")
        )));
    }
    if given.id::<ReviewId>("id")?.is_some_and(|id| id != stored.id) {
        return Err(Invalid::field("id", "the one in the path, or left out"));
    }
    if given.get("scale").is_some() && given.get("rating").is_none() {
        return Err(Invalid::field("scale", "given with `rating`, since a stored rating is already out of 5"));
    }
    let changes = patch.iter().filter(|(name, _)| !["id", "scale"].contains(&name.as_str()));
    fields.extend(changes.map(|(name, value)| (name.clone(), value.clone())));
    if given.states("rating") {
        fields["scale"] = given.get("scale").cloned().unwrap_or_default();
    }
    let mut review = Review { hidden: stored.hidden, ..ReviewInput::parse(Fields(&fields), scale)?.into_post().review };
    if review != *stored {
        // A stored review is empty if all that it had was a placeholder.
        if stored.is_empty() { review.check_dates() } else { review.check() }?;
        if given.get("updated_at").is_some() && review.updated_at < stored.updated_at {
            return Err(Invalid::field("updated_at", "no earlier than the stored one, or left out"));
        }
        // An edit must be newer than what it edits, or a retry of the first post would undo it.
        if given.get("updated_at").is_none() {
            review.updated_at =
                stored.updated_at.and_then(|time| time.checked_add(SignedDuration::from_micros(1)).ok());
        }
    }
    Ok(Review { hidden: given.flag("hidden")?.unwrap_or(stored.hidden), ..review })
}
