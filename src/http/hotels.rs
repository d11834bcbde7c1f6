//! Finding hotels, looking at one or two, and deleting one.

use std::cmp::Reverse;

use axum::{Json, extract::State, http::StatusCode, response::Response};
use betterstay_core::{
    catalog::{City, Hotel},
    limits,
    record::{GuestId, HotelId, label_key, search_key},
};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{
    App, Reply,
    json::json,
    param_values,
    params::{Ids, Listing, PageQuery, Params},
};
use crate::{
    ingest,
    recommend::{Comparison, Detail, HotelCard, HotelPage, compare, hotel_page},
};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct HotelSearch {
    /// Only this destination, in any case.
    #[serde(default, deserialize_with = "param_values::label")]
    city: Option<String>,
    /// Words that must all be in the hotel's name, city or id. Accents are optional.
    #[serde(default, deserialize_with = "param_values::label")]
    q: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct ViewerQuery {
    /// The guest, whose interests then come first.
    #[serde(default, deserialize_with = "param_values::id")]
    user: Option<GuestId>,
    /// Quotes per reason: 2 by default, and at most 5.
    #[serde(default, deserialize_with = "param_values::count::<_, { limits::QUOTES }>")]
    quotes: Option<usize>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct HotelPageQuery {
    /// The most pros, and the most cons: 5 by default, and at most 30.
    #[serde(default, deserialize_with = "param_values::count::<_, { limits::REASONS }>")]
    reasons: Option<usize>,
    /// Features to list: 20 by default.
    #[serde(default, deserialize_with = "param_values::count::<_, { limits::OFFSET }>")]
    features: Option<usize>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Destination {
    city: String,
    hotels: usize,
    reviews: i64,
}

/// List hotels, the most reviewed first
#[utoipa::path(get, path = "/hotels", tag = "look", params(HotelSearch, PageQuery), responses((status = 200, description = "A page", body = Listing<HotelCard>)))]
pub(super) async fn list_hotels(
    State(app): State<App>,
    Params(search, page): Params<HotelSearch, PageQuery>,
) -> Response {
    let city = search.city.map(|city| label_key(&city));
    let words = search_key(&search.q.unwrap_or_default());
    let matches = |hotel: &&Hotel| {
        city.as_ref().is_none_or(|city| *hotel.city_key == **city)
            && words.split_whitespace().all(|word| hotel.search_key().contains(word))
    };
    let state = app.replica.state();
    let hotels = state.catalog.hotels().filter(matches);
    let hotels = hotels.sorted_unstable_by_key(|hotel| (Reverse(hotel.profile.reviews), &hotel.info.id)).collect();
    json(&page.listing(hotels, HotelCard::of))
}

/// List destinations, those with the most hotels first
#[utoipa::path(get, path = "/cities", tag = "look", params(PageQuery), responses((status = 200, description = "A page", body = Listing<Destination>)))]
pub(super) async fn list_cities(
    State(app): State<App>,
    Params(page, _): Params<PageQuery>,
) -> Json<Listing<Destination>> {
    let state = app.replica.state();
    let cities = state.catalog.cities().sorted_by_key(|city| Reverse(city.hotels().len())).collect();
    let destination = |city: &City| Destination {
        city: city.name().unwrap_or_default().into(),
        hotels: city.hotels().len(),
        reviews: city.hotels().map(|hotel| i64::from(hotel.profile.reviews)).sum(),
    };
    Json(page.listing(cities, destination))
}

/// A hotel's pros, cons and features
#[utoipa::path(get, path = "/hotels/{id}", tag = "look", params(("id" = String, Path), ViewerQuery, HotelPageQuery), responses((status = 200, description = "The hotel", body = HotelPage)))]
pub(super) async fn get_hotel(
    State(app): State<App>,
    Ids([id]): Ids<HotelId, 1>,
    Params(viewer, page): Params<ViewerQuery, HotelPageQuery>,
) -> Reply<Response> {
    let detail = Detail { reasons: page.reasons.unwrap_or(5), quotes: viewer.quotes.unwrap_or(2) };
    Ok(hotel_page(&app.replica, &id, viewer.user.as_ref(), detail, page.features.unwrap_or(20), |page| json(page))
        .await?)
}

/// Compare two hotels, topic by topic
#[utoipa::path(get, path = "/hotels/{id}/compare/{other}", tag = "look", params(("id" = String, Path), ("other" = String, Path), ViewerQuery), responses((status = 200, description = "`other`, measured against `id`", body = Comparison)))]
pub(super) async fn compare_hotels(
    State(app): State<App>,
    Ids(ids): Ids<HotelId, 2>,
    Params(viewer, _): Params<ViewerQuery>,
) -> Reply<Response> {
    Ok(compare(&app.replica, ids.each_ref(), viewer.user.as_ref(), viewer.quotes.unwrap_or(2), |it| json(it)).await?)
}

/// Delete a hotel and its reviews
///
/// To stop recommending it but keep them, post `"active": false` instead.
#[utoipa::path(delete, path = "/hotels/{id}", tag = "write", params(("id" = String, Path)), responses((status = 204, description = "It is gone, or never was")))]
pub(super) async fn delete_hotel(State(app): State<App>, Ids([id]): Ids<HotelId, 1>, _: Params) -> Reply<StatusCode> {
    let store = app.other_writes.clone();
    app.delete(async move { ingest::delete_hotel(&store, &id).await }).await
}
