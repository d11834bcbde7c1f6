//! However a change of miner is interrupted or raced, every review ends up mined by the current one.

use std::thread;

use serde_json::json;

use crate::support::{Database, Desk, TestApp, eventually, review, synthetic};

/// As a change of domain leaves it, if that is interrupted before any review is mined again.
fn interrupted(data: &str) -> Database {
    let database = Database::new();
    database.import_text(data);
    database.sql("UPDATE settings SET domain = 'general', domain_revision = 1");
    database
}

fn mined_as_goods(data: &str) -> Vec<String> {
    let desk = Desk::with("data.jsonl", data);
    desk.import("--domain general data.jsonl", 0, "created");
    desk.database.profiles()
}

#[test]
fn running_an_interrupted_import_again_finishes_the_mining() {
    let (data, mut desk) = (synthetic(1200), Desk::with("hotel.jsonl", r#"{"type": "hotel", "id": "another"}"#));
    desk.database = interrupted(&data);
    desk.import("--domain general hotel.jsonl", 0, "created");
    assert_eq!(desk.database.profiles(), mined_as_goods(&data));
}

#[test]
fn servers_finish_it_by_themselves_and_report_what_is_left() {
    let data = synthetic(2500);
    let database = interrupted(&data);
    let held = database.hold("SELECT pg_advisory_xact_lock(25210, 0)");
    let apps = [TestApp::on(&database), TestApp::on(&database)];
    let all_report = |left| apps.iter().all(|app| app.metric("betterstay_reviews_outdated") == Some(left));
    eventually("they report what another process has yet to mine", || all_report(2500.0));
    drop(held);
    eventually("none is left", || all_report(0.0));
    assert_eq!(database.profiles(), mined_as_goods(&data));
}

#[test]
fn an_older_release_leaves_a_newer_ones_mining_alone() {
    let database = Database::new();
    database.import(&[review("r", "h", 5, "Lovely pool.")]);
    database.sql("UPDATE settings SET miner_revision = 9999; UPDATE reviews SET miner = 1");
    let app = TestApp::on(&database);
    eventually("it is reported", || app.log().contains("\"by_this_release\":false"));
    database.import(&[json!({"type": "hotel", "id": "another"})]);
    assert_eq!(database.sql("SELECT miner FROM reviews"), ["1"]);
    assert!(database.run(&["remine"]).contains("every review now has"), "until the operator says otherwise");
    assert_ne!(database.sql("SELECT miner FROM reviews"), ["1"]);
}

#[test]
fn nothing_is_stored_under_the_old_domain_once_it_has_changed() {
    let data = synthetic(300);
    let desk = Desk::with("data.jsonl", &data);
    desk.database.settle();
    // Each write records its miner, since the import would mend them all at its end.
    desk.database.sql(
        "CREATE TABLE miners (miner bigint);
         CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO miners VALUES (NEW.miner); RETURN NEW; END';
         CREATE TRIGGER note AFTER INSERT ON reviews FOR EACH ROW EXECUTE FUNCTION note()",
    );
    let held = desk.database.hold("SELECT pg_advisory_xact_lock(25204, 0)");
    thread::scope(|scope| {
        scope.spawn(|| desk.import("data.jsonl", 0, "300 created"));
        eventually("the import has mined, and waits to write", || desk.database.has_a_waiting_writer());
        desk.database.sql("UPDATE settings SET domain = 'general', domain_revision = 1");
        drop(held);
    });
    assert_eq!(desk.database.sql("SELECT count(*) FROM miners"), ["300"]);
    assert_eq!(desk.database.profiles(), mined_as_goods(&data));
}
