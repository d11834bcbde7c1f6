//! What a release stored must open, whole, in every later one. These rows are schema version 1's, and never change.

use serde_json::{Value, json};

use crate::support::{Database, Desk, TestApp, assert_ends, review};

#[test]
fn data_stored_at_schema_version_one_opens_and_can_be_subtracted() {
    let database = Database::new();
    database.migrate_to(1);
    database.sql(include_str!("formats/version_1.sql"));
    let app = TestApp::on(&database);

    let page = app.get("/hotels/h?user=u");
    assert_eq!(
        (&page["name"], &page["rating"], &page["degraded"]),
        (&json!("Harbour Inn"), &json!(4.4), &json!(false))
    );
    let quote = &page["pros"][0]["quotes"][0];
    assert_eq!(
        (&quote["text"], &quote["start"], &quote["date"]),
        (&json!("The pool was lovely."), &json!(4), &json!("2026-05-04"))
    );
    assert_eq!(app.get("/users/u")["profile"]["topics"][0]["topic"], "pool");

    let replays = json!([
        {"hotel": "h", "user": "u", "rating": 4.4, "date": "2026-05-04", "text": "The pool was lovely."},
        {"id": "deleted", "hotel": "h", "rating": 1},
        {"id": "new", "hotel": "h", "user": "erased", "rating": 1},
    ]);
    let receipt = app.post("/reviews", replays);
    assert_eq!((&receipt["unchanged"], receipt["rejected"].as_array().unwrap().len()), (&json!(1), 2));

    app.delete(&format!("/reviews/{}", quote["review"].as_str().unwrap()));
    assert_eq!(database.profiles(), [""; 0]);
    assert_eq!(database.sql("SELECT count(*) FROM guest_profiles"), ["0"]);
}

const EXPORT: &str = include_str!("formats/version_1.jsonl");

pub fn lived_in_at_version_one(database: &Database) {
    database.migrate_to(1);
    database.sql(include_str!("formats/version_1_lived_in.sql"));
}

/// Without what only a later version writes.
fn records(export: &str) -> Vec<Value> {
    let lines = export.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let mut records: Vec<_> = lines.filter(|line| line["type"] != "export" && line["type"] != "end").collect();
    records.iter_mut().for_each(|line| _ = line.as_object_mut().unwrap().remove("former_values"));
    records
}

#[test]
fn a_database_and_an_export_of_version_one_open_whole_but_for_their_placeholders() {
    let mut expected = records(EXPORT);
    for record in &mut expected {
        let absent: &[&str] = match (record["id"].as_str(), record["user"].as_str()) {
            (Some("inn"), _) => &["price", "lat", "lon"],
            (Some("future"), _) => &["date", "updated_at"],
            (Some("unrated"), _) => &["rating"],
            (_, Some("0" | "-1")) => &["user"],
            _ => &[],
        };
        absent.iter().for_each(|field| _ = record.as_object_mut().unwrap().remove(*field).unwrap());
    }
    let (upgraded, restored) = (Database::new(), Database::new());
    lived_in_at_version_one(&upgraded);
    let app = TestApp::on(&upgraded);
    assert!(restored.import_text(EXPORT).contains("left undated, as the date is in the future: 1"));
    assert_eq!(records(&upgraded.run(&["export"])), expected);
    assert_eq!(records(&restored.run(&["export"])), expected);
    assert_eq!(upgraded.profiles(), restored.profiles());

    // 4, 5, 1 and 5. Before, they counted as one "guest", and 0 was a rating.
    assert_eq!(app.get("/hotels/inn")["rating"], 3.75);
    assert_eq!(app.get("/cities")["items"][0], json!({"city": "Zürich", "hotels": 2, "reviews": 5}));
    assert_eq!(app.patch("/reviews/unrated", json!({"user": "ann"}))["user"], "ann", "though it is now empty");

    let earlier = EXPORT.replace("\"hidden\":true", "\"hidden\":false").replace("\"active\":false", "\"active\":true");
    for database in [upgraded, restored] {
        database.import_text(&earlier);
        let flags = "SELECT hidden, active FROM reviews r, hotels h WHERE (r.id, h.id) = ('hidden', 'shut')";
        assert_eq!(database.sql(flags), ["t|f"]);
    }
}

#[test]
fn a_database_of_version_one_is_exported_without_being_changed() {
    let database = Database::new();
    lived_in_at_version_one(&database);
    let export = database.run(&["export"]);
    assert_eq!(database.sql("SELECT max(version) FROM _sqlx_migrations"), ["1"]);
    let ids =
        |export: &str| records(export).iter().map(|it| [it["id"].clone(), it["hash"].clone()]).collect::<Vec<_>>();
    assert_eq!(ids(&export), ids(EXPORT));
    let (from_ours, from_theirs) = (Database::new(), Database::new());
    from_ours.import_text(&export);
    from_theirs.import_text(EXPORT);
    assert_eq!(from_ours.run(&["export"]), from_theirs.run(&["export"]));
}

#[test]
fn an_export_of_version_one_that_stops_in_mid_line_is_refused() {
    let desk = Desk::with("cut.jsonl", &EXPORT[..EXPORT.len() / 2]);
    desk.import("cut.jsonl", 1, "cut short");
    assert_eq!(desk.reviews().len(), 0);
}

/// Version 1 imported that file for three hotels: without flags, with `--scale 10`, and with `--city`.
#[test]
fn ids_that_version_one_derived_match_whatever_the_flags() {
    let desk = Desk::with("export.jsonl", EXPORT);
    desk.import("export.jsonl", 0, "created");
    let ids = || desk.database.sql("SELECT id FROM reviews ORDER BY id");
    let before = ids();
    for hotel in ["plain", "scaled", "placed"] {
        let file = include_str!("formats/without_ids.jsonl").replace("own", hotel);
        for flags in ["", "--scale 10", "--city Oslo", "--scale 100 --city Oslo", "--date-order day-first"] {
            assert_ends(desk.pipe(flags, file.as_bytes()), 3, "line 1: this `id` was deleted");
            assert_eq!(ids(), before, "{hotel} {flags}");
        }
    }
}

#[test]
fn a_zero_of_version_one_stays_where_other_ratings_show_a_scale_that_has_one() {
    let (upgraded, restored) = (Database::new(), Database::new());
    lived_in_at_version_one(&upgraded);
    upgraded.sql("UPDATE reviews SET rating = 0.5 WHERE id = 'hidden'");
    upgraded.settle();
    restored.import_text(&EXPORT.replace(r#""rating":1.0,"text":"The staff"#, r#""rating":0.5,"text":"The staff"#));
    for database in [upgraded, restored] {
        assert_eq!(database.sql("SELECT rating FROM reviews WHERE id = 'unrated'"), ["0"]);
    }
}

#[test]
fn weights_stored_by_a_release_with_other_signals_are_used_and_exported_as_they_are() {
    let database = Database::new();
    lived_in_at_version_one(&database);
    let stored = json!({"rating": 0.0, "retired": 2.0});
    database.sql(&format!("UPDATE settings SET weights = '{stored}'"));
    let signals = &TestApp::on(&database).get("/recommend?explain=true")["items"][0]["signals"];
    assert_eq!(signals["rating"], 0.0);
    assert_ne!(signals["recent_praise"], 0.0);
    assert!(records(&database.run(&["export"])).contains(&json!({"type": "weights", "weights": stored})));
}

#[test]
fn an_analysis_of_a_newer_format_is_refused_by_name_and_nothing_is_changed() {
    let database = Database::new();
    database.import(&[review("r", "h", 5, "The pool was lovely.")]);
    database.sql("UPDATE reviews SET analysis_format = analysis_format + 1, miner = 0");
    let profiles = database.profiles();
    assert!(database.refusal(&["remine"]).contains("which only a newer betterstay can read"));
    assert_eq!(database.profiles(), profiles);
}

#[test]
fn an_import_reports_weights_that_name_no_signal_and_empty_weights_undo_a_fit() {
    let database = Database::new();
    database.import(&[review("r", "h", 5, "The pool was lovely.")]);
    let signals = || TestApp::on(&database).get("/recommend?explain=true")["items"][0]["signals"].clone();
    let built_in = signals();
    let report = database.import(&[json!({"type": "weights", "weights": {"stlye": 2, "rating": 0}})]);
    assert!(report.contains("weights ignored, as no signal has their name: 1"), "{report}");
    assert_ne!(signals(), built_in);
    database.import(&[json!({"type": "weights", "weights": {}})]);
    assert_eq!(signals(), built_in);
}
