//! The OpenAPI file changes only on purpose. Accept a change with `INSTA_UPDATE=always cargo test openapi`.

use crate::support::TestApp;

#[test]
fn the_spec_is_pinned_and_its_page_is_served() {
    let app = TestApp::new();
    let mut spec = app.get("/openapi.json");
    assert_eq!(spec["info"]["version"].take(), env!("CARGO_PKG_VERSION"));
    insta::assert_snapshot!("spec", format!("{spec:#}"));
    assert!(app.get("/docs").as_str().unwrap().contains("swagger-ui"));
}
