//! `betterstay import`, from a file on disk to what the server answers.

use std::io::Write;

use serde_json::{Value, json};

use crate::support::{Desk, TestApp, assert_ends, gzipped, items};

const SURVEY: &str = "Guest name;Score;Date;Liked;Disliked\n\
    Ann;9,0;13/04/2026;The breakfast was delicious.;No Negative\n\
    ;4;03/04/2026;;\n\
    ;4;03/04/2026;;\n\
    ;four?!;03/04/2026;;\n";

#[test]
fn a_file_and_its_mended_rejects_go_in_once() {
    let desk = Desk::with("survey.csv", SURVEY);
    desk.import("--hotel h survey.csv", 3, "line 5: the rating in \"Score\" must be a number from 0 to 10");
    desk.import("--hotel h survey.csv", 3, "reviews: 3 unchanged");

    desk.write("survey.rejects.csv", &desk.read("survey.rejects.csv").replace("four?!", "4"));
    desk.import("survey.rejects.csv", 0, "reviews: 1 created");
    desk.import("survey.rejects.csv", 0, "reviews: 1 unchanged");
    let reviews = desk.reviews();
    assert_eq!(reviews.iter().filter(|review| review["rating"] == 2.0 && review["date"] == "2026-04-03").count(), 3);
    assert_eq!(reviews.len(), 4);
}

#[test]
fn a_running_server_answers_with_what_was_imported() {
    let table = "Hotel Name,City,Rating,Review\nSeaview,Porto,5,The breakfast was delicious.\n";
    let desk = Desk::with("reviews.csv", table);
    let app = TestApp::on(&desk.database);
    desk.import("reviews.csv", 0, "hotel_name <- \"Hotel Name\"");
    crate::support::eventually("the review arrives", || app.get("/hotels?city=porto")["items"][0]["review_count"] == 1);
    let id = app.get("/hotels?city=porto")["items"][0]["id"].clone();
    let hotel = app.get(&format!("/hotels/{}", id.as_str().unwrap()));
    assert_eq!((&hotel["name"], &hotel["pros"][0]["topic"]), (&json!("Seaview"), &json!("breakfast")));
}

#[test]
fn one_ambiguous_file_stops_all_before_anything_is_written() {
    let desk = Desk::with("clear.csv", "hotel,rating\nh,5\n");
    desk.write("unclear.csv", "hotel,rating,date\nh,5,03/04/2026\n");
    desk.import("clear.csv unclear.csv", 1, "--date-order");
    desk.import("--dry-run --date-order day-first clear.csv unclear.csv", 0, "\"date\":\"2026-04-03\"");
    desk.import("clear.csv missing.csv", 1, "missing.csv");
    assert_eq!(desk.reviews(), [] as [Value; 0]);
}

#[test]
fn standard_input_may_be_any_format_and_gzipped() {
    let desk = Desk::with("hotels.csv", "id,name,city\nh,Seaview,Porto\n");
    let gzipped = gzipped(r#"{"id": "r", "hotel": "h", "rating": 8}"#);
    assert_ends(desk.pipe("--hotels hotels.csv --rating-scale 10 -", &gzipped), 0, "hotels: 1 created");
    assert_ends(desk.pipe("--hotel h", b"id,score\ns,8\n"), 0, "reviews: 1 created");
    assert_eq!(desk.reviews().iter().map(|review| review["rating"].clone()).collect::<Value>(), json!([4.0, 4.0]));
}

#[test]
fn neither_a_file_nor_its_rejects_undo_a_deletion() {
    let desk = Desk::with("reviews.csv", "hotel,text\nh,Rude staff\n");
    desk.import("reviews.csv", 0, "reviews: 1 created");
    let app = TestApp::on(&desk.database);
    app.delete(&format!("/reviews/{}", items(&app.get("/reviews")["items"])[0]["id"].as_str().unwrap()));
    desk.import("reviews.csv", 3, "deleted");
    desk.import("reviews.rejects.csv", 3, "deleted");
    assert_eq!(desk.reviews(), [] as [Value; 0]);
}

#[test]
fn a_cut_off_archive_is_a_failure() {
    let lines: String = (0..500).map(|id| format!("{}\n", json!({"id": id, "hotel": "h", "rating": 4}))).collect();
    let mut gzipped = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    gzipped.write_all(lines.as_bytes()).unwrap();
    let gzipped = gzipped.finish().unwrap();
    let desk = Desk::with("whole.jsonl", &lines);
    assert_ends(desk.pipe("-", &gzipped[..gzipped.len() / 2]), 1, "cut short");
    assert_eq!(desk.reviews().len(), 0);
    desk.import("whole.jsonl", 0, "created");
    assert_eq!(desk.reviews().len(), 500);
}
