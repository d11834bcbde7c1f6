//! Guests: finding them, exporting all that is held on one, and erasing it.

use axum::{Json, extract::State, http::StatusCode};
use betterstay_core::{
    profile::{Profile, total},
    record::{GuestId, ScaledReview},
};
use itertools::Itertools;
use serde::Serialize;
use utoipa::ToSchema;

use super::{
    App, Problem, Reply,
    params::{Ids, Listing, PageQuery, Params},
};
use crate::{
    ingest,
    recommend::{Feature, features},
    store::ReviewFilter,
};

#[derive(Serialize, ToSchema)]
pub(super) struct GuestCard {
    id: GuestId,
    /// Visible reviews.
    review_count: i32,
}

#[derive(Serialize, ToSchema)]
pub(super) struct GuestExport {
    #[serde(flatten)]
    card: GuestCard,
    profile: GuestProfile,
    /// Hidden ones too, newest first.
    reviews: Vec<ScaledReview>,
}

#[derive(Serialize, ToSchema)]
struct GuestProfile {
    features: Vec<Feature>,
    topics: Vec<TopicCount>,
}

/// The stays at which the guest praised a topic, complained of it or only named it.
#[derive(Serialize, ToSchema)]
struct TopicCount {
    topic: &'static str,
    positive: i32,
    negative: i32,
    neutral: i32,
}

/// List guests, those with the most reviews first
#[utoipa::path(get, path = "/users", tag = "look", params(PageQuery), responses((status = 200, description = "A page", body = Listing<GuestCard>)))]
pub(super) async fn list_guests(
    State(app): State<App>,
    Params(page, _): Params<PageQuery>,
) -> Reply<Json<Listing<GuestCard>>> {
    let (limit, offset) = page.limit_and_offset();
    let (guests, count) = app
        .database(async { tokio::try_join!(app.store().regular_guests(limit, offset), app.store().guest_count()) })
        .await?;
    let card = |(id, review_count): (String, i32)| GuestCard { id: id.as_str().into(), review_count };
    Ok(Json(Listing { items: guests.into_iter().map(card).collect(), total: count as usize }))
}

/// Export a guest's profile and reviews
#[utoipa::path(get, path = "/users/{id}", tag = "look", params(("id" = String, Path)), responses((status = 200, description = "All that is held on the guest", body = GuestExport)))]
pub(super) async fn get_guest(
    State(app): State<App>,
    Ids([id]): Ids<GuestId, 1>,
    _: Params,
) -> Reply<Json<GuestExport>> {
    let filter = ReviewFilter { guest: Some(id.clone()), ..ReviewFilter::default() };
    let (reviews, _) = app.database(app.store().reviews(&filter, i32::MAX as usize, 0)).await?;
    if reviews.is_empty() {
        return Err(Problem::not_found("no guest has this `id`"));
    }
    let profile = app.database(app.store().guests(&[id.as_str()])).await?.remove(&id).unwrap_or_default().profile;
    Ok(Json(GuestExport {
        card: GuestCard { id, review_count: profile.reviews },
        profile: GuestProfile {
            features: features(&profile, profile.features.entries().len()),
            topics: topics(&profile),
        },
        reviews: reviews.into_iter().map(Into::into).collect(),
    }))
}

fn topics(profile: &Profile) -> Vec<TopicCount> {
    let topics = profile.topic_totals().sorted_by_key(|&(topic, said)| (-total(said), topic.as_str()));
    topics
        .map(|(topic, [positive, negative, neutral])| TopicCount { topic: topic.as_str(), positive, negative, neutral })
        .collect()
}

/// Erase a guest
///
/// Deletes their reviews and profile. Only keyed hashes remain, which keep an old file from bringing the reviews back.
#[utoipa::path(delete, path = "/users/{id}", tag = "write", params(("id" = String, Path)), responses((status = 204, description = "They are gone, or never were")))]
pub(super) async fn erase_guest(State(app): State<App>, Ids([id]): Ids<GuestId, 1>, _: Params) -> Reply<StatusCode> {
    let store = app.other_writes.clone();
    app.delete(async move { ingest::erase_guest(&store, &id).await }).await
}
