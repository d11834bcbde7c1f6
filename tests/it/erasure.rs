//! After an erasure nothing of the guest remains, and nothing old can bring it back.

use serde_json::{Value, json};

use crate::support::{Database, TestApp, chorus, eventually, just_now, review};

const TRACE: &str = "zebulon";

fn theirs(id: &str, hotel: &str) -> Value {
    let text = "The zebulon suite was lovely. The zebulons by the pool were great.";
    json!({"id": format!("zebulon-{id}"), "hotel": hotel, "user": "zebulon", "rating": 5, "date": "2026-03-01", "text": text, "lang": "en"})
}

/// The tables, the planner's statistics among them, that hold the trace as text or as bytes.
fn tables_with_the_trace(database: &Database) -> Vec<String> {
    let hex: String = TRACE.bytes().map(|byte| format!("{byte:02x}")).collect();
    let mut tables =
        database.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'betterstay' UNION SELECT 'pg_stats'");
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
    later["date"] = json!(just_now());
    assert_eq!(app.post("/reviews", later)["created"], 1, "they can come back as a new guest");
}

#[test]
fn other_writes_go_on_during_a_large_deletion() {
    for (path, rest) in [("/users/zebulon", "hotel LIKE 'h%'"), ("/hotels/h", "hotel = 'h'")] {
        let app = TestApp::new();
        let hotel = |n| if path == "/hotels/h" { "h".to_owned() } else { format!("h{}", n % 700) };
        app.post("/reviews", (0..5500).map(|n| theirs(&n.to_string(), &hotel(n))).collect::<Vec<_>>());
        std::thread::scope(|scope| {
            let deletion = scope.spawn(|| app.delete(path));
            for n in (0..).take_while(|_| !deletion.is_finished()) {
                app.post("/reviews", review(&format!("meanwhile-{n}"), "other", 4, "Fine."));
            }
        });
        let between = "SELECT count(*) > 0 FROM reviews WHERE xmin::text::bigint BETWEEN
                           (SELECT min(xmin::text::bigint) FROM tombstones) AND (SELECT max(xmin::text::bigint) FROM tombstones)";
        assert_eq!(app.database.sql(between), ["t"], "{path}");
        assert_eq!(app.database.sql(&format!("SELECT count(*) FROM reviews WHERE {rest}")), ["0"]);
        assert_eq!(tables_with_the_trace(&app.database), [""; 0]);
        let stored = app.get("/reviews?limit=0")["total"].as_f64();
        assert_eq!(app.metric("betterstay_reviews"), stored, "the server's counts are exact");
    }
}

#[test]
fn an_erasure_that_was_cut_short_is_finished_by_the_next() {
    let app = TestApp::new();
    app.post("/reviews", (0..2500).map(|n| theirs(&n.to_string(), &format!("h{}", n / 100))).collect::<Vec<_>>());
    app.database.sql(
        "CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE SQLSTATE ''57P01''; END';
         CREATE TRIGGER fail BEFORE DELETE ON guest_profiles FOR EACH ROW EXECUTE FUNCTION fail()",
    );
    app.send("DELETE", "/users/zebulon", "").refused(503, "database");
    app.database.sql("DROP TRIGGER fail ON guest_profiles");
    app.delete("/users/zebulon");
    assert_eq!(tables_with_the_trace(&app.database), [""; 0]);
}
