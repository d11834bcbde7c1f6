//! Finding hotels, looking at one or two, and deleting one.

use std::cmp::Reverse;

use axum::{Json, extract::State, http::StatusCode, response::Response};
use itertools::Itertools;
use serde::Serialize;
use utoipa::ToSchema;

use super::{
    App, Listing, Reply,
    json::json,
    params::{Ids, Kind, Nothing, PAGE, Page, Param, Params, table},
};
use crate::{
    catalog::{City, Hotel},
    ingest, limits,
    recommend::{Comparison, Depth, HotelCard, HotelPage, compare, hotel_page},
    record::{HotelId, label_key, search_key},
};

const VIEWER: &[Param] = &[
    Param("user", Kind::Text, "The guest, whose interests then come first."),
    Param("quotes", Kind::Count, "Quotes per reason: 2 by default, and at most 5."),
];

table!(
    HotelSearch = &[
        Param("city", Kind::Text, "Only this destination, in any case."),
        Param("q", Kind::Text, "Words that must all be in the hotel's name, city or id. Accents are optional."),
    ],
    PAGE
);
table!(
    PageView = VIEWER,
    &[
        Param("reasons", Kind::Count, "The most pros, and the most cons: 5 by default, and at most 30."),
        Param("features", Kind::Count, "Features to list: 20 by default."),
    ]
);
table!(CompareView = VIEWER);

#[derive(Serialize, ToSchema)]
pub(super) struct Destination {
    city: String,
    hotels: usize,
    reviews: i64,
}

/// List hotels, the most reviewed first
#[utoipa::path(get, path = "/hotels", tag = "look", params(HotelSearch), responses((status = 200, description = "A page", body = Listing<HotelCard>)))]
pub(super) async fn list_hotels(State(app): State<App>, params: Params<HotelSearch>) -> Reply<Response> {
    let city = params.fields().label("city")?.map(|city| label_key(&city));
    let words = search_key(&params.fields().label("q")?.unwrap_or_default());
    let matches = |hotel: &&Hotel| {
        city.as_ref().is_none_or(|city| *hotel.city_key == **city)
            && words.split_whitespace().all(|word| hotel.search_key().contains(word))
    };
    let state = app.replica.state();
    let hotels = state.catalog.hotels().filter(matches);
    let hotels = hotels.sorted_unstable_by_key(|hotel| (Reverse(hotel.profile.reviews), &hotel.info.id)).collect();
    Ok(json(&params.listing(hotels, HotelCard::of)?))
}

/// List destinations, those with the most hotels first
#[utoipa::path(get, path = "/cities", tag = "look", params(Page), responses((status = 200, description = "A page", body = Listing<Destination>)))]
pub(super) async fn list_cities(State(app): State<App>, params: Params<Page>) -> Reply<Json<Listing<Destination>>> {
    let state = app.replica.state();
    let cities = state.catalog.cities().sorted_by_key(|city| Reverse(city.hotels().len())).collect();
    let destination = |city: &City| Destination {
        city: city.name().unwrap_or_default().into(),
        hotels: city.hotels().len(),
        reviews: city.hotels().map(|hotel| i64::from(hotel.profile.reviews)).sum(),
    };
    params.listing(cities, destination).map(Json)
}

/// A hotel's pros, cons and features
#[utoipa::path(get, path = "/hotels/{id}", tag = "look", params(("id" = String, Path), PageView), responses((status = 200, description = "The hotel", body = HotelPage)))]
pub(super) async fn get_hotel(
    State(app): State<App>,
    Ids([id]): Ids<HotelId, 1>,
    params: Params<PageView>,
) -> Reply<Response> {
    let fields = params.fields();
    let depth = Depth {
        reasons: fields.count("reasons", 0..=limits::REASONS)?.unwrap_or(5),
        quotes: fields.count("quotes", 0..=limits::QUOTES)?.unwrap_or(2),
        features: fields.count("features", 0..=limits::OFFSET)?.unwrap_or(20),
    };
    Ok(hotel_page(&app.replica, &id, fields.id("user")?.as_ref(), depth, |page| json(page)).await?)
}

/// Compare two hotels, topic by topic
#[utoipa::path(get, path = "/hotels/{id}/compare/{other}", tag = "look", params(("id" = String, Path), ("other" = String, Path), CompareView), responses((status = 200, description = "`other`, measured against `id`", body = Comparison)))]
pub(super) async fn compare_hotels(
    State(app): State<App>,
    Ids(ids): Ids<HotelId, 2>,
    params: Params<CompareView>,
) -> Reply<Response> {
    let quotes = params.fields().count("quotes", 0..=limits::QUOTES)?.unwrap_or(2);
    let guest = params.fields().id("user")?;
    Ok(compare(&app.replica, ids.each_ref(), guest.as_ref(), quotes, |comparison| json(comparison)).await?)
}

/// Delete a hotel and its reviews
///
/// To stop recommending it but keep them, post `"active": false` instead.
#[utoipa::path(delete, path = "/hotels/{id}", tag = "write", params(("id" = String, Path)), responses((status = 204, description = "It is gone, or never was")))]
pub(super) async fn delete_hotel(
    State(app): State<App>,
    Ids([id]): Ids<HotelId, 1>,
    _: Params<Nothing>,
) -> Reply<StatusCode> {
    let store = app.other_writes.clone();
    app.delete(async move { ingest::delete_hotel(&store, &id).await }).await
}
