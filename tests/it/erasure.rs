//! After an erasure nothing of the guest remains, and nothing old can bring it back.

use serde_json::{Value, json};

use crate::support::{Database, TestApp, chorus, eventually};

const TRACE: &str = "zebulon";

fn theirs(id: &str, hotel: &str) -> Value {
    let text = "The zebulon suite was lovely. The zebulons by the pool were great.";
    json!({"id": format!("zebulon-{id}"), "hotel": hotel, "user": "zebulon", "rating": 5, "date": "2026-03-01", "text": text, "lang": "en"})
}

/// The tables, the planner's statistics among them, that hold the trace as text or as bytes.
fn tables_with_the_trace(database: &Database) -> Vec<String> {
    let hex: String = TRACE.bytes().map(|byte| format!("{byte:02x}")).collect();
    let mut tables =
        database.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public' UNION SELECT 'pg_stats'");
    tables.retain(|table| !database.sql(&format!("SELECT FROM {table} t WHERE t::text ~* '{TRACE}|{hex}'")).is_empty());
    tables
}

#[test]
fn no_table_and_no_replica_keeps_anything_of_an_erased_guest() {
    let (app, other) = TestApp::pair();
    let old_file = [chorus("r", "a", 3, 4, "The pool was nice."), vec![theirs("folded", "a")]].concat();
    app.database.import(&old_file);
    app.post("/reviews", vec![theirs("fresh", "b"), theirs("hidden", "b"), theirs("deleted", "c")]);
    app.patch("/reviews/zebulon-hidden", json!({"hidden": true}));
    app.delete("/reviews/zebulon-deleted");
    app.database.sql("ANALYZE");
    let shows = |app: &TestApp| app.answers_now(&["author-a-r-0", "stranger"]).to_string().contains(TRACE);
    let knows = |app: &TestApp| app.get("/recommend?user=zebulon")["basis"]["personalised"] == true;
    eventually("both replicas have cached the guest", || [&app, &other].iter().all(|app| shows(app) && knows(app)));
    assert_eq!(app.get("/users/zebulon")["reviews"].as_array().unwrap().len(), 3);

    app.delete("/users/zebulon");
    assert_eq!(tables_with_the_trace(&app.database), [""; 0]);
    assert!(!shows(&app) && !knows(&app));
    eventually("the other replica forgets", || !shows(&other) && !knows(&other));
    app.send("GET", "/users/zebulon", "").refused(404, "`id`");

    let mut undated = theirs("undated", "a");
    undated["date"].take();
    let receipt = other.post("/reviews", [old_file, vec![theirs("never-sent", "a"), undated]].concat());
    assert_eq!((&receipt["unchanged"], receipt["rejected"].as_array().unwrap().len()), (&json!(3), 3));
    assert_eq!(tables_with_the_trace(&app.database), [""; 0]);

    let mut later = theirs("later", "a");
    later["date"] = json!("2200-01-01");
    assert_eq!(app.post("/reviews", later)["created"], 1, "they can come back as a new guest");
}
