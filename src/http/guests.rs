//! Guests: finding them, exporting all that is held on one, and erasing it.

use axum::{Json, extract::State, http::StatusCode};
use itertools::Itertools;
use serde::Serialize;
use utoipa::ToSchema;

use super::{
    App, Listing, Problem, Reply,
    params::{Ids, Nothing, Page, Params},
};
use crate::{
    ingest,
    profile::Profile,
    recommend::{Feature, features},
    record::{GuestId, ScaledReview},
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
#[utoipa::path(get, path = "/users", tag = "look", params(Page), responses((status = 200, description = "A page", body = Listing<GuestCard>)))]
pub(super) async fn list_guests(State(app): State<App>, params: Params<Page>) -> Reply<Json<Listing<GuestCard>>> {
    let (limit, offset) = params.page()?;
    let (guests, total) = app
        .database(async { tokio::try_join!(app.store().regular_guests(limit, offset), app.store().guest_count()) })
        .await?;
    let card = |(id, review_count): (String, i32)| GuestCard { id: id.as_str().into(), review_count };
    Ok(Json(Listing { items: guests.into_iter().map(card).collect(), total: total as usize }))
}

/// Export a guest's profile and reviews
#[utoipa::path(get, path = "/users/{id}", tag = "look", params(("id" = String, Path)), responses((status = 200, description = "All that is held on the guest", body = GuestExport)))]
pub(super) async fn get_guest(
    State(app): State<App>,
    Ids([id]): Ids<GuestId, 1>,
    _: Params<Nothing>,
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
    let topics = profile.by_topic().map(|(topic, quarters)| {
        let total = |column: usize| quarters.clone().map(|(_, counts)| counts[column]).sum();
        TopicCount { topic: topic.as_str(), positive: total(0), negative: total(1), neutral: total(2) }
    });
    topics.sorted_by_key(|it| (-(it.positive + it.negative + it.neutral), it.topic)).collect()
}

/// Erase a guest
///
/// Deletes their reviews and profile. Only keyed hashes remain, which keep an old file from bringing the reviews back.
#[utoipa::path(delete, path = "/users/{id}", tag = "write", params(("id" = String, Path)), responses((status = 204, description = "They are gone, or never were")))]
pub(super) async fn erase_guest(
    State(app): State<App>,
    Ids([id]): Ids<GuestId, 1>,
    _: Params<Nothing>,
) -> Reply<StatusCode> {
    let store = app.other_writes.clone();
    app.delete(async move { ingest::erase_guest(&store, &id).await }).await
}
