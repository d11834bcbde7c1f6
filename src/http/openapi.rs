//! The parts of the OpenAPI file that are not on a handler or a reply type.

use serde_json::{Value, json};
use utoipa::{
    OpenApi, PartialSchema, ToSchema,
    openapi::{
        self, ContentBuilder, Ref, RefOr, ResponseBuilder, Schema,
        path::{Parameter, ParameterBuilder, ParameterIn},
        security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme},
    },
};
use utoipa_axum::router::OpenApiRouter;

use super::{
    App, Problem,
    access::Role,
    params::{Kind, Param, Table, table},
    problem::MEDIA_TYPE,
};

#[derive(OpenApi)]
#[openapi(
    info(title = "betterstay"),
    components(schemas(Problem)),
    tags(
        (name = "recommend", description = "Ranked hotels, each with its reasons"),
        (name = "look", description = "Hotels, reviews and guests, and what is mined from them"),
        (name = "write", description = "Every write is safe to send again"),
        (name = "operate", description = "Health and metrics"),
    )
)]
struct Frame;

pub(super) fn frame() -> openapi::OpenApi {
    let mut spec = Frame::openapi();
    let bearer = || SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    spec.components
        .get_or_insert_default()
        .add_security_schemes_from_iter([("read_key", bearer()), ("admin_key", bearer())]);
    spec
}

/// Documents the keys that open these routes, and the problems that they can answer with.
pub(super) fn secured(mut routes: OpenApiRouter<App>, role: Role) -> OpenApiRouter<App> {
    let keys: &[&str] = if role == Role::Reader { &["read_key", "admin_key"] } else { &["admin_key"] };
    let problem = |description: &str| {
        let content = ContentBuilder::new().schema(Some(Ref::from_schema_name("Problem"))).build();
        ResponseBuilder::new().description(description).content(MEDIA_TYPE, content).build().into()
    };
    for item in routes.get_openapi_mut().paths.paths.values_mut() {
        for operation in [&mut item.get, &mut item.post, &mut item.patch, &mut item.delete].into_iter().flatten() {
            operation.security = Some(keys.iter().map(|&key| SecurityRequirement::new(key, [""; 0])).collect());
            let responses = &mut operation.responses.responses;
            responses.insert("4XX".into(), problem("Refused, and nothing changed. `detail` says why."));
            responses.insert("503".into(), problem("Overloaded, or without its database. See `Retry-After`."));
        }
    }
    routes
}

fn schema(json: Value) -> RefOr<Schema> {
    serde_json::from_value(json).expect("the schemas in this file are well formed")
}

fn kind(kind: Kind) -> Value {
    match kind {
        Kind::Text => json!({"type": "string"}),
        Kind::Number => json!({"type": "number"}),
        Kind::Count => json!({"type": "integer", "minimum": 0}),
        Kind::Flag => json!({"type": "boolean"}),
        Kind::List => json!({"type": "array", "items": {"type": "string"}}),
    }
}

pub(super) fn parameters<T: Table>() -> Vec<Parameter> {
    let parameter = |&Param(name, of_kind, description)| {
        let parameter = ParameterBuilder::new().name(name).parameter_in(ParameterIn::Query);
        parameter
            .required(openapi::Required::False)
            .description(Some(description))
            .schema(Some(schema(kind(of_kind))))
            .build()
    };
    T::all().map(parameter).collect()
}

fn properties<T: Table>() -> Value {
    let property = |&Param(name, of_kind, description)| {
        let mut property = kind(of_kind);
        property["description"] = description.into();
        (name, property)
    };
    T::all().map(property).collect()
}

pub(super) fn object<T: Table>() -> RefOr<Schema> {
    schema(json!({"type": "object", "properties": properties::<T>()}))
}

fn one_or_many<T: Table>(required: &str) -> RefOr<Schema> {
    let one = json!({"type": "object", "properties": properties::<T>(), "required": [required]});
    schema(json!({"oneOf": [one, {"type": "array", "items": one}]}))
}

table!(
    HotelPatch = &[
        Param("id", Kind::Text, "The site's own id. It is shown if there is no name."),
        Param("name", Kind::Text, "What summaries call it."),
        Param("city", Kind::Text, "The site's key for the destination, matched in any case or spacing."),
        Param("price", Kind::Number, "What a night usually costs. Use one currency for all hotels. 0 is no price."),
        Param("lat", Kind::Number, "Degrees north."),
        Param("lon", Kind::Number, "Degrees east."),
        Param("tags", Kind::List, "Anything that the site filters by, such as `pets`."),
        Param("active", Kind::Flag, "False stops it being recommended."),
    ]
);

table!(
    ReviewPatch = &[
        Param("id", Kind::Text, "The site's own id. Left out of a post, it is derived from the content."),
        Param("hotel", Kind::Text, "The hotel's id. An unknown hotel is created."),
        Param("user", Kind::Text, "The guest's id. A placeholder such as 0 or -1 is no guest."),
        Param("rating", Kind::Number, "Up to `scale`. A review needs this or some text. 0 out of 5 is no rating."),
        Param("scale", Kind::Number, "The best possible rating. By default, the server's `--rating-scale`."),
        Param("date", Kind::Text, "Such as 2026-05-04, and not in the future."),
        Param("title", Kind::Text, "The headline."),
        Param("text", Kind::Text, "The review itself."),
        Param("liked", Kind::Text, "The answer to \"What did you like?\""),
        Param("disliked", Kind::Text, "The answer to \"What did you not like?\""),
        Param("lang", Kind::Text, "Such as `en`. Left out, it is detected. Only English is mined."),
        Param("hidden", Kind::Flag, "A hidden review counts for nothing. Left out, it keeps its value."),
        Param("updated_at", Kind::Text, "Such as 2026-05-04T10:00:00Z. With it, writes that arrive late are ignored."),
    ]
);

pub(super) struct HotelFields;

impl PartialSchema for HotelFields {
    fn schema() -> RefOr<Schema> {
        one_or_many::<HotelPatch>("id")
    }
}

impl ToSchema for HotelFields {}

pub(super) struct ReviewFields;

impl PartialSchema for ReviewFields {
    fn schema() -> RefOr<Schema> {
        one_or_many::<ReviewPatch>("hotel")
    }
}

impl ToSchema for ReviewFields {}
