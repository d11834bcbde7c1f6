//! Servers on one database agree, and nothing that is committed passes one by.

use std::thread;

use rustix::process::Signal;
use serde_json::json;

use crate::support::{Database, TestApp, assert_same_answers, chorus, eventually, review, synthetic};

const GUESTS: [&str; 2] = ["author-h-a-0", "author-late"];

fn agree(apps: &[&TestApp], when: &str) {
    apps[0].database.settle();
    let expected = TestApp::on(&apps[0].database).answers(&GUESTS);
    apps.iter().for_each(|app| assert_same_answers(&app.answers(&GUESTS), &expected, when));
}

#[test]
fn several_start_at_once_and_take_writes_to_the_same_reviews() {
    let database = Database::new();
    let apps =
        thread::scope(|scope| [(); 3].map(|()| scope.spawn(|| TestApp::on(&database))).map(|it| it.join().unwrap()));
    thread::scope(|scope| {
        for (app, opinion) in apps.iter().zip(["lovely", "dirty", "noisy"]) {
            scope.spawn(move || {
                for mut post in chorus("a", "h", 60, 4, &format!("The room was {opinion}.")) {
                    post["user"] = json!(format!("author-h-a-{}", post["id"].as_str().unwrap().len() % 2));
                    app.post("/reviews", post);
                    app.get("/hotels/h?user=author-h-a-0");
                }
            });
        }
    });
    agree(&apps.each_ref(), "after racing writes");
    let fresh = Database::new();
    fresh.import_text(&database.run(&["export"]));
    assert_eq!(database.profiles(), fresh.profiles());
}

#[test]
fn a_change_that_commits_out_of_order_is_read_once() {
    let (app, other) = TestApp::pair();
    app.post("/reviews", review("first", "h", 4, "Nice pool."));
    // An import whose change has its transaction id but cannot commit, while later ones do.
    app.database.sql(
        "CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NEW; END';
         CREATE TRIGGER stall AFTER INSERT ON changes FOR EACH ROW WHEN (NEW.hotel = 'slow') EXECUTE FUNCTION stall()",
    );
    let held = app.database.hold("SELECT pg_advisory_xact_lock(1), pg_current_xact_id()");
    thread::scope(|scope| {
        scope.spawn(|| app.database.import(&[review("late", "slow", 5, "Lovely staff.")]));
        eventually("the import stalls", || app.database.has_a_waiting_writer());
        app.post("/reviews", review("second", "h", 4, "Nice bed."));
        eventually("the later commit arrives", || other.get("/hotels")["items"][0]["review_count"] == 2);
        drop(held);
    });
    eventually("the earlier one arrives", || other.get("/hotels")["total"] == 2);
    agree(&[&app, &other], "after a long transaction");
}

#[test]
fn a_bulk_import_reaches_a_running_server() {
    let app = TestApp::new();
    let data = synthetic(600);
    app.database.import_text(&data);
    agree(&[&app], "after an import");
    assert_eq!(app.metric("betterstay_reviews"), Some(600.0));

    let state =
        "SELECT (SELECT max(id) FROM models), (SELECT max(id) FROM changes), (SELECT sum(version) FROM reviews)";
    let before = app.database.sql(state);
    app.database.import_text(&data);
    assert_eq!(app.database.sql(state), before, "importing again changes nothing");
}

#[test]
fn one_that_falls_behind_the_pruning_reloads() {
    let (app, sleeper) = TestApp::pair();
    app.post("/reviews", review("first", "h", 4, "Nice pool."));
    sleeper.signal(Signal::STOP);
    app.post("/reviews", review("late", "h", 2, "Dirty pool."));
    app.database.sql("UPDATE settings SET feed_retention = '0'");
    // It may have been stopped while it held a lock.
    app.database.sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()");
    app.database.settle();
    assert_eq!(app.database.sql("SELECT count(*) FROM changes"), ["0"]);
    sleeper.signal(Signal::CONT);
    eventually("it has the pruned change", || sleeper.get("/hotels")["items"][0]["review_count"] == 2);
}

#[test]
fn the_model_is_refitted_in_the_background_unless_it_is_frozen() {
    let database = Database::new();
    database.import(&chorus("a", "h", 5, 4, "Nice pool."));
    let (app, frozen) = (TestApp::on(&database), TestApp::with(&database, &["--freeze-model", "1"]));
    let model = |app: &TestApp| app.get("/recommend")["basis"]["model"].clone();
    app.post("/reviews", chorus("b", "h", 150, 2, "Dirty pool."));
    eventually("a new fit is served", || model(&app) == 2);
    eventually("the frozen server has the reviews", || frozen.metric("betterstay_reviews") == Some(155.0));
    assert_eq!(model(&frozen), 1);
    assert!(
        String::from_utf8_lossy(&database.try_run(&["serve", "--freeze-model", "9"]).stderr).contains("no model 9")
    );
}
