//! The three routes that recommend. Each takes its parameters in a query or in a JSON body.

use axum::{extract::State, http::Uri, response::Response};
use utoipa::ToSchema;

use super::{
    App, Reply,
    body::JsonBody,
    json::json,
    params::Params,
    recommend_query::{
        BetterThanThisOptions, DefaultOptions, RecommendQuery, RusOptions, better_than_this_request, default_request,
        rus_request,
    },
};
use crate::recommend::{Answer, recommend};

/// Declares a route's two handlers, and the schema of the body that its `POST` takes.
macro_rules! handlers {
    ($path:tt, $summary:tt, $get:ident, $post:ident, $body:ident, $options:ident, $request:ident) => {
        #[derive(ToSchema)]
        #[expect(dead_code, reason = "it only describes the body")]
        struct $body {
            #[serde(flatten)]
            query: RecommendQuery,
            #[serde(flatten)]
            options: $options,
        }

        #[utoipa::path(get, path = $path, tag = "recommend", summary = $summary, params(RecommendQuery, $options),
                                    responses((status = 200, description = "Hotels, best first", body = Answer)))]
        pub(super) async fn $get(State(app): State<App>, params: Params<RecommendQuery, $options>) -> Reply<Response> {
            Ok(recommend(&app.replica, &$request(params)?, |answer| json(answer)).await?)
        }

        #[utoipa::path(post, path = $path, tag = "recommend", summary = $summary, request_body = $body,
                                    responses((status = 200, description = "Hotels, best first", body = Answer)))]
        pub(super) async fn $post(app: State<App>, uri: Uri, JsonBody(body, _permit): JsonBody) -> Reply<Response> {
            $get(app, Params::parse(&uri, body)?).await
        }
    };
}

handlers! {
    "/recommend", "Hotels like this one, but better for this guest",
    get_default, post_default, DefaultQuery, DefaultOptions, default_request
}
handlers! {
    "/recommend/better-than-this", "Dong and Smyth's Equation 9, as published",
    get_better_than_this, post_better_than_this, BetterThanThisQuery, BetterThanThisOptions, better_than_this_request
}
handlers! {
    "/recommend/rus", "Dragovic and Pera's RUS, as published",
    get_rus, post_rus, RusQuery, RusOptions, rus_request
}
