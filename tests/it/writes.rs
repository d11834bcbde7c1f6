//! Posting, editing and deleting hotels and reviews.

use serde_json::{Value, json};

use crate::support::{Database, TestApp, gzipped, items, review};

fn counts(receipt: &Value) -> [u64; 4] {
    let rejected = items(&receipt["rejected"]).len() as u64;
    let count = |name| receipt[name].as_u64().unwrap();
    [count("created"), count("updated"), count("unchanged"), rejected]
}

#[test]
fn a_hotel_keeps_the_fields_that_a_post_leaves_out() {
    let app = TestApp::new();
    assert_eq!(app.post("/hotels", json!({"id": 7}))["ids"], json!(["7"]));
    assert_eq!(app.get("/hotels/7")["name"], "7");
    app.post("/hotels", json!({"id": "7", "name": "Seven", "city": "Gießen", "price": 99.5, "tags": ["pets"]}));
    assert_eq!(
        counts(&app.post("/hotels", json!([{"id": 7, "price": null}, {"id": 7}, {"id": 8, "lat": 91}]))),
        [0, 1, 1, 1]
    );

    let hotel = &app.get("/hotels?city=GIESSEN&q=sev")["items"][0];
    assert_eq!((&hotel["name"], &hotel["price"], &hotel["tags"]), (&json!("Seven"), &Value::Null, &json!(["pets"])));
    assert_eq!(app.get("/cities"), json!({"items": [{"city": "Gießen", "hotels": 1, "reviews": 0}], "total": 1}));
}

#[test]
fn a_bad_row_is_named_and_does_not_fail_its_batch() {
    let app = TestApp::new();
    let faults = [
        (json!({"rating": 4, "id": "x"}), "`hotel`"),
        (json!({"hotel": "h", "rating": 11, "id": "x"}), "`rating`"),
        (json!({"hotel": "h", "text": "Fine.", "date": "04/05/2026"}), "`date`"),
        (json!({"hotel": "h", "text": "Fine.", "updated_at": "2026-05-04"}), "`updated_at`"),
        (json!({"hotel": "h", "text": 5}), "`text`"),
        (json!({"hotel": "h\0", "text": "Fine."}), "`hotel`"),
        (json!({"hotel": "h", "id": "x", "text": "  "}), "`rating`"),
        (json!({"hotel": "h", "rating": 4}), "`id`"),
    ];
    for (row, field) in &faults {
        app.send("POST", "/reviews", row.to_string()).refused(422, field);
    }
    assert_eq!(app.get("/hotels")["total"], 0, "a refusal changes nothing");

    let rows = faults.iter().map(|(row, _)| row.clone()).chain([json!(3), review("good", "h", 4, "Fine.")]);
    let receipt = app.post("/reviews", rows.collect::<Vec<_>>());
    assert_eq!((counts(&receipt), &receipt["ids"]), ([1, 0, 0, 9], &json!(["good"])));
    assert_eq!(receipt["rejected"][8], json!({"index": 8, "detail": "expected a JSON object"}));
}

#[test]
fn json_lines_are_read_as_editors_save_them() {
    let app = TestApp::new();
    let lines =
        format!("\u{feff}{}\r\n\r\n{{broken\r\n{}\r\n", review("a", "h", 4, "Fine."), review("b", "h", 4, "Fine."));
    for (content_type, expected) in [("application/x-ndjson", [2, 0, 0, 1]), ("application/json", [0, 0, 2, 1])] {
        let receipt = app.header("content-type", content_type).send("POST", "/reviews", &lines).body;
        assert_eq!((counts(&receipt), &receipt["rejected"][0]["index"]), (expected, &json!(1)));
    }
    app.send("POST", "/reviews", "{\n\"hotel\": \"h\",\n").refused(400, "not valid JSON");
}

#[test]
fn a_review_without_an_id_is_safe_to_retry() {
    let app = TestApp::new();
    let post = json!({"hotel": "h", "text": "Lovely staff.\0", "rating": 5});
    let (first, second) = (app.post("/reviews", post.clone()), app.post("/reviews", post));
    assert_eq!((counts(&first), counts(&second)), ([1, 0, 0, 0], [0, 0, 1, 0]));
    assert_eq!(first["ids"], second["ids"]);
}

#[test]
fn ratings_are_reported_out_of_five() {
    let app = TestApp::with(&Database::new(), &["--rating-scale", "10"]);
    app.post(
        "/reviews",
        json!([{"id": "a", "hotel": "h", "rating": 8.8}, {"id": "b", "hotel": "h", "rating": 60, "scale": 100}]),
    );
    assert_eq!(app.get("/hotels/h")["rating"], 3.7);
    let stored = app.patch("/reviews/a", json!({"title": "Good"}));
    assert_eq!(stored["rating"], 4.4);
    assert_eq!(counts(&app.post("/reviews", stored)), [0, 0, 1, 0], "what is read can be posted back");
    assert_eq!(app.patch("/reviews/a", json!({"rating": 4}))["rating"], 2.0);
}

#[test]
fn a_replay_undoes_neither_an_edit_nor_moderation() {
    let app = TestApp::new();
    let at = |text: &str, time: &str| json!({"id": "r", "hotel": "h", "text": text, "updated_at": time});
    app.post("/reviews", at("Second.", "2026-05-04T12:00:00.123456789+02:00"));
    assert_eq!(counts(&app.post("/reviews", at("First.", "2026-05-04T09:59:59Z"))), [0, 0, 1, 0]);
    assert_eq!(counts(&app.post("/reviews", at("Second.", "2026-05-04T10:00:00.123456789Z"))), [0, 0, 1, 0]);

    app.send("PATCH", "/reviews/r", at("Late.", "2026-05-04T09:00:00Z").to_string()).refused(422, "`updated_at`");
    app.patch("/reviews/r", json!({"text": "Redacted."}));
    assert_eq!(counts(&app.post("/reviews", at("Second.", "2026-05-04T10:00:00.123456789Z"))), [0, 0, 1, 0]);

    app.patch("/reviews/r", json!({"hidden": true}));
    app.post("/reviews", at("Third.", "2026-05-05T00:00:00Z"));
    assert_eq!(app.get("/reviews?hotel=h&hidden=true")["items"][0]["text"], "Third.");
    assert_eq!(
        (&app.get("/reviews?hidden=false")["total"], &app.get("/hotels/h")["review_count"]),
        (&json!(0), &json!(0))
    );
}

#[test]
fn a_deleted_review_comes_back_only_when_that_is_meant() {
    let app = TestApp::new();
    let mut post = review("r", "h", 4, "Fine.");
    app.post("/reviews", post.clone());
    app.delete("/reviews/r");
    app.delete("/reviews/r");
    app.send("GET", "/reviews/r", "").refused(404, "`id`");
    app.send("POST", "/reviews", post.to_string()).refused(422, "deleted");

    post["updated_at"] = json!(jiff::Timestamp::now() + jiff::SignedDuration::from_hours(2));
    assert_eq!(counts(&app.post("/reviews", post.clone())), [1, 0, 0, 0]);
    app.delete("/reviews/r");
    app.send("POST", "/reviews", post.to_string()).refused(422, "deleted");
}

#[test]
fn deleting_a_hotel_deletes_its_reviews() {
    let app = TestApp::new();
    app.post("/reviews", vec![review("a", "gone", 4, "Nice pool."), review("b", "kept", 4, "Nice pool.")]);
    app.delete("/hotels/gone");
    app.delete("/hotels/gone");
    assert_eq!(counts(&app.post("/reviews", vec![review("a", "gone", 4, "Nice pool.")])), [0, 0, 0, 1]);
    for path in ["/hotels/gone", "/reviews/a", "/users/author-a", "/recommend?hotel=gone"] {
        assert_eq!(app.send("GET", path, "").status, 404, "{path}");
    }
    assert_eq!(app.get("/reviews")["total"], 1);

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("old.jsonl"),
        format!("{}\n{}", json!({"type": "hotel", "id": "gone"}), review("c", "gone", 4, "Fine.")),
    )
    .unwrap();
    let import = app.database.command(&["import", "old.jsonl"]).current_dir(&folder).output().unwrap();
    assert!(!import.status.success(), "an old file cannot bring it back");
    assert_eq!(app.post("/hotels", json!({"id": "gone"}))["created"], 1, "a post can");
}

#[test]
fn ids_and_offsets_are_unicode() {
    let app = TestApp::new();
    let text = "😀 Café déjà vu: the breakfast was delicious.";
    app.post("/reviews", json!({"id": "ré/1 ?", "hotel": "東京'; --", "user": "ü", "text": text, "lang": "en"}));
    assert_eq!(app.get("/reviews/r%C3%A9%2F1%20%3F")["hotel"], "東京'; --");

    let marked = |text: &str, at: &Value| -> String {
        text.chars().take(at["end"].as_u64().unwrap() as usize).skip(at["start"].as_u64().unwrap() as usize).collect()
    };
    let analysis = app.post("/analyze", json!({"text": text}));
    assert!(items(&analysis["mentions"]).iter().any(|mention| marked(text, mention) == "breakfast"));
    let answer = app.get("/recommend");
    let reason = items(&answer["items"][0]["reasons"]).iter().find(|reason| reason["topic"] == "breakfast").unwrap();
    assert_eq!(marked(reason["quotes"][0]["text"].as_str().unwrap(), &reason["quotes"][0]), "breakfast");
}

#[test]
fn a_review_in_another_language_counts_for_its_rating_alone() {
    let app = TestApp::new();
    let german =
        "Das Zimmer war sehr sauber und das Personal war immer freundlich. Wir kommen gerne wieder, das Bad ist super.";
    let receipt = app.post("/reviews", vec![review("en", "h", 3, "Great pool."), review("de", "h", 5, german)]);
    assert_eq!(receipt["unmined"], json!([{"index": 1, "lang": "de"}]));
    let page = app.get("/hotels/h");
    assert_eq!((&page["rating"], &page["features"][0]["importance"]), (&json!(4.0), &json!(1.0)));
}

#[test]
fn another_domain_mines_the_stored_reviews_again() {
    let app = TestApp::new();
    app.post("/reviews", review("r", "guitar", 5, "The strings are excellent."));
    app.database.run(&["remine", "--domain", "general"]);
    crate::support::eventually("the server changes domain", || app.get("/topics")["total"] == 0);
    crate::support::eventually("features stand in", || app.get("/hotels/guitar")["pros"][0]["topic"] == "string");
    assert!(app.database.run(&["remine"]).starts_with("0 reviews"));
}

#[test]
fn an_unknown_field_is_refused_in_a_patch_and_named_in_a_post() {
    let app = TestApp::new();
    let posts = json!([
        {"id": "r", "hotel": "h", "rating": 4, "titel": "Good", "type": "review"},
        {"id": "s", "hotel": "h", "rating": 4, "titel": "Good", "room": 12},
    ]);
    assert_eq!(app.post("/reviews", posts)["ignored"], json!(["titel", "room"]));
    assert_eq!(app.post("/hotels", json!({"id": "h", "activ": false}))["ignored"], json!(["activ"]));
    assert_eq!(app.post("/analyze", json!({"txet": "Good", "rating": 4}))["ignored"], json!(["txet"]));
    assert_eq!(app.post("/reviews", app.get("/reviews/r")).get("ignored"), None);

    app.send("PATCH", "/reviews/r", r#"{"title": "Changed", "hiden": true}"#).refused(422, "`hiden`");
    assert_eq!(app.get("/reviews/r").get("title"), None);
    assert_eq!(app.patch("/reviews/r", app.get("/reviews/r"))["rating"], 4.0, "what is read can be patched back");
}

#[test]
fn a_gzipped_body_is_decoded_under_the_same_limits() {
    let app = TestApp::new();
    let (plain, stated) = (app.header("content-type", "application/x-ndjson"), app.header("content-encoding", "gzip"));
    let line = |id| format!("{}\n", review(id, "h", 4, "Fine."));
    assert_eq!(counts(&stated.send("POST", "/reviews", gzipped(line("a") + &line("b"))).body), [2, 0, 0, 0]);
    assert_eq!(
        counts(&plain.send("POST", "/reviews", [gzipped(line("c")), gzipped(line("d"))].concat()).body),
        [2, 0, 0, 0]
    );
    assert_eq!(stated.send("PATCH", "/reviews/a", gzipped(r#"{"hidden": true}"#)).body["hidden"], true);

    let whole = gzipped(line("e") + &line("f"));
    stated.send("POST", "/reviews", &whole[..whole.len() - 4]).refused(400, "gzip");
    stated
        .send("POST", "/reviews", gzipped(line("g") + &" ".repeat(betterstay_core::limits::BODY_BYTES)))
        .refused(413, "bytes");
    plain.header("content-encoding", "br").send("POST", "/reviews", line("h")).refused(415, "`Content-Encoding`");
    assert_eq!(app.get("/reviews")["total"], 4);
}
