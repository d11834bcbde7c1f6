//! The three ways to recommend, whose parameters come in a query or in a JSON body.

use axum::{extract::State, response::Response};

use super::{
    App, Reply,
    body::Object,
    json::json,
    params::{Kind, Param, Params, Table, table},
};
use crate::{
    recommend::{Answer, Method, Request, recommend},
    record::{Fields, Invalid},
};

const SHARED: &[Param] = &[
    Param("user", Kind::Text, "The guest. One with no reviews is an anonymous visitor."),
    Param("hotel", Kind::Text, "The hotel to resemble and improve on. It is never itself recommended."),
    Param("candidates", Kind::List, "Rank only these hotels, up to 5,000. `[]` ranks nothing."),
    Param("city", Kind::Text, "Only this destination. By default the pool is the city of `hotel`, or every hotel."),
    Param("near", Kind::Text, "Only hotels within `radius_km` of this `LAT,LON`."),
    Param("radius_km", Kind::Number, "5 by default."),
    Param("min_price", Kind::Number, "Only hotels with a price, of at least this."),
    Param("max_price", Kind::Number, "Only hotels with a price, of at most this."),
    Param("tags", Kind::List, "Only hotels with all of these tags."),
    Param("exclude", Kind::List, "Never these hotels."),
    Param("min_advantage", Kind::Number, "Only hotels expected to get this many more stars than `hotel`."),
    Param("limit", Kind::Count, "Items to return: 10 by default, and at most 100, or 5,000 with `reasons=0`."),
    Param("offset", Kind::Count, "Items to skip."),
    Param("reasons", Kind::Count, "Reasons per item: 3 by default, and at most 30."),
    Param("quotes", Kind::Count, "Quotes per reason: 2 by default (3 for RUS), and at most 5."),
    Param("explain", Kind::Flag, "Adds each signal's share of the score."),
];
const W: &[Param] = &[Param("w", Kind::Number, "From 0, more like this, to 1, better than this. 0.5 by default.")];

table!(DefaultQuery = SHARED, W, &[Param("topics", Kind::List, "What matters to the visitor, from GET /topics.")]);
table!(BetterThanThisQuery = SHARED, W);
table!(RusQuery = SHARED, &[Param("k", Kind::Count, "Labels per guest and hotel: 2 by default, and at most 10.")]);

async fn answer(
    app: &App,
    params: Params<impl Table>,
    method: fn(Fields<'_>) -> Result<Method, Invalid>,
) -> Reply<Response> {
    let request = Request::parse(method(params.fields())?, params.fields())?;
    Ok(recommend(&app.replica, &request, |answer| json(answer)).await?)
}

macro_rules! handlers {
    ($path:tt, $summary:tt, $get:ident, $post:ident, $table:ident, $method:path) => {
        #[utoipa::path(get, path = $path, tag = "recommend", summary = $summary, params($table),
                                    responses((status = 200, description = "Hotels, best first", body = Answer)))]
        pub(super) async fn $get(State(app): State<App>, params: Params<$table>) -> Reply<Response> {
            answer(&app, params, $method).await
        }

        #[utoipa::path(post, path = $path, tag = "recommend", summary = $summary, request_body = $table,
                                    responses((status = 200, description = "Hotels, best first", body = Answer)))]
        pub(super) async fn $post(State(app): State<App>, params: Params<$table>, body: Object) -> Reply<Response> {
            answer(&app, params.with(body.0)?, $method).await
        }
    };
}

handlers!(
    "/recommend",
    "Hotels like this one, but better for this guest",
    get_default,
    post_default,
    DefaultQuery,
    Method::default_ranker
);
handlers!(
    "/recommend/better-than-this",
    "Dong and Smyth's Equation 9, as published",
    get_better_than_this,
    post_better_than_this,
    BetterThanThisQuery,
    Method::better_than_this
);
handlers!("/recommend/rus", "Dragovic and Pera's RUS, as published", get_rus, post_rus, RusQuery, Method::rus);
