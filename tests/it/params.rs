//! The rules that every route's parameters follow, in a query and in a body.

use serde_json::json;

use crate::support::{TestApp, ranking, review};

fn app() -> TestApp {
    let app = TestApp::new();
    app.post("/reviews", [("1", 5), ("2", 4), ("3", 3)].map(|(id, stars)| review(id, id, stars, "Fine.")).to_vec());
    app
}

#[test]
fn a_query_and_a_body_mean_the_same_and_can_be_combined() {
    let app = app();
    let answer = app.get("/recommend?candidates=2&candidates=3&candidates=&hotel=1&w=1&limit=5&explain=true&user=&k=");
    assert_eq!(ranking(&answer), ["2", "3"]);
    let body = json!({"candidates": [2, "3"], "hotel": 1, "w": "1", "limit": 5, "explain": true, "k": null});
    assert_eq!(app.post("/recommend", body), answer);
    assert_eq!(
        app.post("/recommend?candidates=2&hotel=1&w=", json!({"candidates": 3, "w": 1, "explain": true})),
        answer
    );
    assert_eq!(app.get("/recommend?candidates=&candidates=&hotel=&hotel=1")["total"], 2);
    assert_eq!(app.post("/recommend", json!({"candidates": []}))["total"], 0);
}

#[test]
fn a_bad_parameter_is_refused_with_its_name_and_what_it_takes() {
    let app = app();
    for (path, detail) in [
        ("/recommend?w=2", "`w` must be a number from 0 to 1"),
        ("/recommend?user=a&user=b", "`user` must be given once"),
        ("/recommend?limit=101", "`limit` must be a whole number from 0 to 100, or to 5000 with `reasons=0`"),
        ("/recommend?near=91,0", "`near` must be a latitude and a longitude"),
        ("/recommend?radius_km=1", "`radius_km` must be given with `near`"),
        ("/recommend?min_advantage=0", "`min_advantage` must be given with `hotel`"),
        ("/recommend?usr=", "`usr` is not a parameter of this route, which takes user, hotel, candidates,"),
        ("/recommend/rus?w=1", "`w` is not a parameter"),
        ("/recommend/rus?k=0", "`k` must be a whole number from 1 to 10"),
        ("/hotels?limit=-1", "`limit` must be a whole number from 0 to 5000"),
        ("/hotels/1?quotes=6", "`quotes` must be a whole number from 0 to 5"),
        ("/reviews?hidden=no", "`hidden` must be true or false"),
        ("/reviews/1?a.b=1", "`a.b` is not a parameter of this route, which takes none"),
        ("/recommend?w=1.5", "`w`"),
        ("/recommend?w=NaN", "`w`"),
        ("/recommend?w=0&w=1", "`w`"),
        ("/recommend?limit=101", "`reasons=0`"),
        ("/recommend?topics=noise,nois", "breakfast"),
        ("/recommend?near=59.9", "`near`"),
        ("/recommend?radius_km=3", "`near`"),
        ("/recommend?min_advantage=1", "`hotel`"),
        ("/recommend?k=2", "`k`"),
        ("/recommend/rus?w=0.5", "`w`"),
        ("/recommend/better-than-this", "`hotel`"),
        ("/recommend/better-than-this?hotel=1&topics=noise", "`topics`"),
        ("/hotels?cty=Oslo", "`cty`"),
        ("/hotels/1?features=many", "`features`"),
    ] {
        app.send("GET", path, "").refused(400, detail);
    }
    app.send("POST", "/recommend?user=a", r#"{"user": "b"}"#).refused(400, "`user` must be given once");
    app.send("POST", "/recommend", r#"{"hotel": 1.5}"#).refused(400, "`hotel` must be a 64-bit integer");
    app.send("POST", "/recommend", r#"{"filters": {"city": "Oslo"}}"#).refused(400, "`filters` is not a parameter");
    app.send("POST", "/recommend", r#"{"candidate": ["2"]}"#).refused(400, "`candidate`");
    app.send("GET", "/hotels/1/compare/nowhere", "").refused(404, "`other`");
    app.send("GET", "/nowhere", "").refused(404, "/docs");
    app.send("PUT", "/reviews", "").refused(405, "method");
}
