//! The parts of the OpenAPI file that are not on a handler or a reply type.

use utoipa::{
    OpenApi,
    openapi::{
        self, ContentBuilder, Ref, ResponseBuilder,
        security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme},
    },
};
use utoipa_axum::router::OpenApiRouter;

use super::{App, Problem, keys::Role, problem::MEDIA_TYPE};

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
struct BaseSpec;

pub(super) fn base_spec() -> openapi::OpenApi {
    let mut spec = BaseSpec::openapi();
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
