//! Which hotels are ranked, on every route.

use serde_json::{Value, json};

use crate::support::{TestApp, chorus, items, ranking, review};

fn town() -> TestApp {
    let app = TestApp::new();
    app.post(
        "/hotels",
        json!([
            {"id": "query", "city": "Oslo", "price": 100, "lat": 59.91, "lon": 10.75},
            {"id": "cheap", "city": "OSLO", "price": 50, "lat": 59.92, "lon": 10.75, "tags": ["pets", "spa"]},
            {"id": "dear", "city": "Oslo", "price": 300, "lat": 60.2, "lon": 11.1, "tags": ["pets"]},
            {"id": "new", "city": "Oslo"},
            {"id": "shut", "city": "Oslo", "active": false},
            {"id": "away", "city": "Bergen", "price": 100},
        ]),
    );
    let ratings = [("query", 4), ("cheap", 4), ("dear", 5), ("away", 4)];
    app.post("/reviews", ratings.map(|(hotel, stars)| chorus("r", hotel, 5, stars, "The staff were lovely.")).concat());
    app
}

fn sorted(answer: &Value) -> String {
    let mut ids = ranking(answer);
    ids.sort();
    ids.join(" ")
}

#[test]
fn filters_combine_on_every_route() {
    let app = town();
    for route in ["/recommend", "/recommend/better-than-this", "/recommend/rus"] {
        for (query, expected) in [
            ("", "cheap dear new"),
            ("city=bergen", "away"),
            ("near=59.91,10.75&radius_km=2", "cheap"),
            ("min_price=60", "dear"),
            ("max_price=50", "cheap"),
            ("tags=pets&tags=spa", "cheap"),
            ("exclude=cheap&exclude=new", "dear"),
            ("min_advantage=0.2", "dear"),
            ("tags=pets&max_price=100", "cheap"),
            ("user=author-dear-r-0", "cheap new"),
            ("user=author-dear-r-0&candidates=dear&candidates=away", "away dear"),
        ] {
            assert_eq!(sorted(&app.get(&format!("{route}?hotel=query&{query}"))), expected, "{route}?{query}");
        }
    }
    assert_eq!(sorted(&app.get("/recommend")), "away cheap dear new query");
}

#[test]
fn each_named_candidate_is_ranked_or_skipped_with_a_reason() {
    let app = town();
    let candidates = json!(["dear", "dear", 999, "shut", "query", "away"]);
    let answer = app.post("/recommend", json!({"hotel": "query", "city": "Oslo", "candidates": candidates}));
    assert_eq!(ranking(&answer), ["dear"]);
    let skipped: Vec<_> = items(&answer["skipped"])
        .iter()
        .map(|it| (it["id"].as_str().unwrap(), it["reason"].as_str().unwrap()))
        .collect();
    assert_eq!(skipped, [("999", "unknown"), ("query", "query_hotel"), ("shut", "inactive"), ("away", "filtered")]);
}

#[test]
fn an_empty_answer_says_what_emptied_it() {
    let app = town();
    for (request, cause) in [
        (json!({"candidates": []}), "`candidates` is empty"),
        (json!({"city": "Atlantis"}), "`city`"),
        (json!({"city": "Oslo", "max_price": 1}), "`max_price`"),
        (json!({"hotel": "away"}), "`hotel` itself"),
        (json!({"offset": 50}), "`offset`"),
    ] {
        let answer = app.post("/recommend", request);
        assert!(ranking(&answer).is_empty() && answer["note"].as_str().unwrap().contains(cause), "{answer}");
    }
}

#[test]
fn pages_of_equal_scores_neither_repeat_nor_miss_a_hotel() {
    let app = TestApp::new();
    app.post(
        "/reviews",
        (0..25).map(|n| review(&format!("r{n}"), &format!("h{n}"), 4, "Nice pool.")).collect::<Vec<_>>(),
    );
    let pages = [0, 10, 20].map(|offset| app.get(&format!("/recommend?offset={offset}")));
    assert_eq!(
        pages.iter().flat_map(ranking).collect::<Vec<_>>(),
        ranking(&app.get("/recommend?limit=5000&reasons=0"))
    );
    assert_eq!((&pages[0]["total"], ranking(&pages[2]).len()), (&json!(25), 5));
}
