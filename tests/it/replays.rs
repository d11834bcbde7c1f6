//! A replay never undoes what an operator did, and a newer version still goes in.

use serde_json::{Value, json};

use crate::support::{Database, Desk, TestApp, just_now, review};

const NAMED: &str = "Maria Lopez at the desk was rude.";
const REDACTED: &str = "The person at the desk was rude.";

fn with(mut object: Value, fields: Value) -> Value {
    object.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    object
}

#[test]
fn neither_an_old_file_nor_an_earlier_export_undoes_an_operator() {
    for time in [Value::Null, json!("2026-03-02T10:00:00Z")] {
        let line = |id, text| with(review(id, "h", 2, text), json!({"hidden": false, "updated_at": time}));
        let hotel = json!({"type": "hotel", "id": "h", "name": "Harbor In", "price": 90, "active": true});
        let file = [hotel, line("named", NAMED), line("hidden", "A lie."), line("moved", "Of the hotel next door.")];
        let app = TestApp::new();
        app.database.import(&file);
        let earliest = app.database.run(&["export"]);
        app.post("/reviews", line("named", "Maria Lopez at the desk was very rude."));
        let earlier = app.database.run(&["export"]);

        app.patch("/reviews/named", json!({"text": REDACTED}));
        app.patch("/reviews/hidden", json!({"hidden": true}));
        app.patch("/reviews/moved", json!({"hotel": "next-door", "user": null, "title": "Moved"}));
        app.post("/hotels", json!({"id": "h", "name": "Harbour Inn", "active": false}));
        app.database.run(&["remine", "--domain", "general"]);
        let acted = app.database.run(&["export"]);
        assert!(!acted.contains("Maria"));

        // What protects them travels with an export.
        let copy = Database::new();
        copy.import_text(&acted);
        for database in [&app.database, &copy] {
            assert!(database.import(&file).contains("kept the stored `active`"));
            assert!(database.import_text(&earliest).contains("kept the stored `domain`"));
            database.import_text(&earlier);
            assert_eq!(database.run(&["export"]), acted, "updated_at: {time}");
        }
        app.post("/reviews", &file[1..]);
        assert_eq!(app.database.run(&["export"]), acted, "posted again, with updated_at: {time}");
    }
}

#[test]
fn the_same_text_saved_another_way_is_still_a_replay() {
    let desk = Desk::with("old.csv", "id,hotel,rating,text\nr,h,4,\"Rene\u{301}e was\r\nrude.\"\n");
    let app = TestApp::on(&desk.database);
    app.post("/reviews", json!({"id": "r", "hotel": "h", "rating": 4, "text": "Renée was<br><b>rude</b>. "}));
    app.patch("/reviews/r", json!({"text": REDACTED}));
    desk.import("--scale 10 old.csv", 0, "kept the stored `text`");
    let stored = app.get("/reviews/r");
    assert_eq!((&stored["text"], &stored["rating"]), (&json!(REDACTED), &json!(2.0)), "the rest of it goes in");

    let fresh = Database::new();
    fresh.import(&[stored]);
    assert_eq!(desk.database.profiles(), fresh.profiles());
}

#[test]
fn a_newer_version_of_a_review_goes_in() {
    let app = TestApp::new();
    let version = |fields| with(json!({"id": "r", "hotel": "h", "rating": 1, "text": NAMED}), fields);
    let stored = || ["title", "text", "rating", "hidden"].map(|field| app.get("/reviews/r")[field].clone());
    app.database.import(&[version(json!({}))]);
    app.patch("/reviews/r", json!({"text": REDACTED, "rating": 3, "hidden": true}));

    let replay = app.post("/reviews", version(json!({"hidden": false})));
    assert_eq!(
        (&replay["unchanged"], &replay["kept"]),
        (&json!(1), &json!([{"index": 0, "fields": ["text", "rating", "hidden"]}]))
    );

    app.database.import(&[version(json!({"title": "Never again", "hidden": false}))]);
    assert_eq!(stored(), [json!("Never again"), json!(REDACTED), json!(1.0), json!(true)], "the name stays out");

    app.database.import(&[version(json!({"text": "They have apologised.", "rating": 4}))]);
    assert_eq!(stored(), [Value::Null, json!("They have apologised."), json!(4.0), json!(true)]);

    app.database.import(&[version(json!({"text": "All is well.", "hidden": false, "updated_at": just_now()}))]);
    assert_eq!(stored(), [Value::Null, json!("All is well."), json!(1.0), json!(false)]);

    app.patch("/reviews/r", json!({"text": NAMED}));
    assert_eq!(stored()[1], NAMED, "an operator can go back");
}

#[test]
fn a_newer_version_of_a_hotel_goes_in() {
    let desk = Desk::with("hotels.csv", "id,name,price,active\nh,Inn,120,true\n");
    let app = TestApp::on(&desk.database);
    let stored = || desk.database.sql("SELECT price, active FROM hotels");
    app.post("/hotels", json!({"id": "h", "price": 100, "active": false}));
    desk.import("--hotels hotels.csv", 0, "hotels: 1 updated");
    assert_eq!(stored(), ["120|f"]);

    desk.write(
        "hotels.csv",
        &format!("id,name,active,updated_at\nh,Inn,true,{}\n", just_now().replace('T', " ").replace('Z', "")),
    );
    desk.import("--hotels hotels.csv", 0, "hotels: 1 updated");
    assert_eq!(stored(), ["120|t"]);
    for active in ["false", "true"] {
        desk.write("hotels.csv", &format!("id,name,active\nh,Inn,{active}\n"));
        desk.import("--hotels hotels.csv", 0, "hotels: 1 updated");
    }
}

#[test]
fn a_later_export_brings_a_copy_up_to_date() {
    let (app, copy) = (TestApp::new(), Database::new());
    app.post("/reviews", review("r", "h", 2, NAMED));
    let mut exports = Vec::new();
    for round in 0..4 {
        let is_on = round % 2 == 0;
        app.patch("/reviews/r", json!({"hidden": is_on, "hotel": if is_on { "other" } else { "h" }}));
        app.post("/hotels", json!({"id": "h", "active": !is_on}));
        exports.push(app.database.run(&["export"]));
        exports.iter().rev().for_each(|export| _ = copy.import_text(export));
        let state = "SELECT hidden, hotel, (SELECT active FROM hotels WHERE id = 'h') FROM reviews";
        assert_eq!(copy.sql(state), app.database.sql(state), "round {round}");
    }
}

#[test]
fn a_site_that_moderates_by_posts_still_can() {
    let app = TestApp::new();
    let post = |hidden| with(review("r", "h", 2, "Bad."), json!({"hidden": hidden}));
    app.post("/reviews", post(true));
    app.database.import(&[post(false)]);
    assert_eq!(app.get("/reviews/r")["hidden"], true, "though not by files");
    assert_eq!(app.post("/reviews", post(false))["updated"], 1);
    for hidden in [true, false] {
        app.patch("/reviews/r", json!({"hidden": hidden}));
    }
    assert_eq!(app.post("/reviews", post(true))["updated"], 1);
}
