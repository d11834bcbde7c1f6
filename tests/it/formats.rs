//! What a release stored must open, whole, in every later one. These rows are schema version 1's, and never change.

use serde_json::json;

use crate::support::{Database, TestApp};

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
