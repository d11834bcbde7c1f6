//! Dong and Smyth's equations, worked by hand.

use serde_json::json;

use crate::support::{TestApp, review};

#[test]
fn equation_nine_matches_a_worked_example() {
    let app = TestApp::new();
    let mut guests = review("g", "elsewhere", 4, "The pool was great. The bed was great.");
    guests["user"] = json!("swimmer");
    app.post(
        "/reviews",
        vec![
            review("q1", "query", 3, "The pool was dirty. The breakfast was great."),
            review("q2", "query", 3, "The breakfast was awful."),
            review("c1", "candidate", 5, "The pool was great. The breakfast was great."),
            review("c2", "candidate", 5, "The pool was great. The bed was awful."),
            json!({"id": "unmined", "hotel": "candidate", "rating": 5}),
            guests,
        ],
    );
    // Importance and sentiment. Query: pool (0.5, -1), breakfast (1, 0).
    // Candidate: pool (1, 1), breakfast (0.5, 1), bed (0.5, -1). Guest: pool 1, bed 1.
    let like_hotel = (0.5 * 1.0 + 1.0 * 0.5) / (1.25f64.sqrt() * 1.5f64.sqrt());
    let like_guest = (1.0 * 1.0 + 1.0 * 0.5) / (2f64.sqrt() * 1.5f64.sqrt());
    let better = ((1.0 - -1.0) * 1.0 + (1.0 - 0.0) * 0.5) / 2.0;

    for (user, w, similarity) in [("", 0.0, like_hotel), ("stranger", 0.5, like_hotel), ("swimmer", 0.25, like_guest)] {
        let answer =
            app.get(&format!("/recommend/better-than-this?hotel=query&candidates=candidate&user={user}&w={w}"));
        let item = &answer["items"][0];
        let close = |value: &serde_json::Value, expected: f64| (value.as_f64().unwrap() - expected).abs() < 1e-8;
        assert!(close(&item["parts"]["similarity"], (1.0 - w) * similarity), "{item}");
        assert!(close(&item["score"], (1.0 - w) * similarity + w * better), "{item}");
        assert_eq!(answer["basis"]["personalised"], user == "swimmer");
    }
    let pool =
        json!({"feature": "pool", "mentions": 2, "positive": 2, "negative": 0, "importance": 1.0, "sentiment": 1.0});
    assert_eq!(app.get("/hotels/candidate?features=1")["features"], json!([pool]));
}
