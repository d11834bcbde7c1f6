//! Moving the data to another database, and sharing one with a newer release.

use std::process::Command;

use betterstay_local_postgres::LocalPostgres;
use serde_json::{Value, json};

use crate::support::{
    BINARY, Database, Desk, TestApp, assert_ends, assert_same_answers, eventually, gzipped, review, synthetic,
};

/// A service with edits, a hidden review and tombstones, and two of its guests.
fn lived_in() -> (TestApp, [String; 2]) {
    let database = Database::new();
    database.import_text(&synthetic(400));
    let app = TestApp::on(&database);
    let hotel = app.get("/hotels")["items"][0]["id"].as_str().unwrap().to_owned();
    app.post(
        "/reviews",
        ["hidden", "deleted", "erased"].map(|id| review(id, &hotel, 1, "The bed was awful.")).to_vec(),
    );
    app.post(
        "/reviews",
        json!({"id": "thirds", "hotel": hotel, "rating": 2, "scale": 3, "liked": " Pool\r\n", "lang": "en"}),
    );
    app.patch("/reviews/hidden", json!({"hidden": true}));
    app.delete("/reviews/deleted");
    app.delete("/users/author-erased");
    app.database.settle();
    let guests = [0, 1].map(|place| app.get("/users")["items"][place]["id"].as_str().unwrap().into());
    (app, guests)
}

fn assert_moved(from: &TestApp, to: &TestApp, guests: &[String; 2]) {
    let guests = guests.each_ref().map(String::as_str);
    assert_same_answers(&to.answers(&guests), &from.answers(&guests), "after moving");
    assert_eq!(to.get("/reviews?limit=5000"), from.get("/reviews?limit=5000"));
    let mut by_erased = review("another", "h", 1, "Awful.");
    by_erased["user"] = json!("author-erased");
    let replay = to.post("/reviews", vec![review("deleted", "h", 1, "Awful."), by_erased]);
    assert_eq!(replay["ids"], json!([]), "the tombstones came too");
}

#[test]
fn export_then_import_gives_the_same_answers() {
    let (app, guests) = lived_in();
    let (export, copy) = (app.database.run(&["export"]), Database::new());
    assert!(!export.contains("erased") && export.lines().all(|line| serde_json::from_str::<Value>(line).is_ok()));
    copy.import_text(&export);
    assert_eq!(copy.run(&["export"]), export);
    assert_moved(&app, &TestApp::on(&copy), &guests);
}

#[test]
fn an_export_that_was_cut_short_is_refused_before_anything_is_written() {
    let export = lived_in().0.database.run(&["export"]);
    let lines: Vec<&str> = export.split_inclusive('\n').collect();
    let (all, desk) = (lines.len(), Desk::with("whole.jsonl", &export));
    for cut in [&lines[..1], &lines[..all / 2], &lines[..all - 3], &lines[..all - 1]].map(<[&str]>::concat) {
        // As `export | gzip` leaves it: a sound archive of too little.
        assert_ends(desk.pipe("--domain general -", &gzipped(&cut)), 1, "cut short");
        assert_ends(desk.pipe("--dry-run -", cut.as_bytes()), 1, "cut short");
        assert_ends(desk.pipe("-", (cut + &export).as_bytes()), 1, "cut short");
    }
    assert_ends(desk.pipe("-", &export.as_bytes()[..export.len() - 5]), 1, "cut short");
    assert_ends(desk.pipe("-", [&lines[..9], &lines[10..]].concat().concat().as_bytes()), 1, "but holds");
    assert_ends(desk.pipe("-", export.replacen("\"format\":2", "\"format\":3", 1).as_bytes()), 1, "a newer betterstay");
    assert_eq!(desk.database.sql("SELECT domain, (SELECT count(*) FROM hotels) FROM settings"), ["hotels|0"]);

    assert_ends(desk.pipe("-", lines[1..all / 2].concat().as_bytes()), 0, "created");
    desk.import("whole.jsonl", 0, "created");
    assert_eq!(desk.database.run(&["export"]), export);
}

#[test]
fn an_export_that_loses_its_database_fails_and_cannot_be_restored() {
    let database = lived_in().0.database.clone();
    database.sql(&format!("ALTER DATABASE {} SET statement_timeout = '2s'", database.name()));
    let _held = database.hold("LOCK tombstones");
    let export = database.try_run(&["export"]);
    assert!(export.stdout.len() > 10_000);
    assert_ends(Desk::with("unused", "").pipe("-", &export.stdout), 1, "cut short");
    assert_ends(export, 1, "the export is incomplete");
}

#[test]
fn a_dump_restored_into_a_new_cluster_gives_the_same_answers() {
    let (app, guests) = lived_in();
    let [Some(pg_dump), Some(psql)] = ["pg_dump", "psql"].map(|name| app.database.program(name)) else {
        return eprintln!("skipped: the Postgres inside the binary has no pg_dump");
    };
    let cluster = LocalPostgres::throwaway(BINARY.as_ref()).unwrap();
    let (copy, dump) = (Database { url: cluster.url() }, tempfile::NamedTempFile::new().unwrap());
    let succeeds =
        |command: &mut Command| assert!(command.arg("-f").arg(dump.path()).output().unwrap().status.success());
    succeeds(Command::new(pg_dump).args(["-d", &app.database.url]));
    succeeds(Command::new(psql).args(["-d", &copy.url, "-v", "ON_ERROR_STOP=1"]));

    // The dumped changes carry transaction ids that the new cluster is about to use again.
    copy.sql("UPDATE changes SET xid = (pg_current_xact_id()::text::bigint + 20)::text::xid8");
    let moved = TestApp::on(&copy);
    for n in 0..25 {
        moved.post("/reviews", review(&format!("passing-{n}"), "passing", 3, "Fine."));
    }
    moved.delete("/hotels/passing");
    copy.settle();
    assert_moved(&app, &moved, &guests);
}

#[test]
fn an_older_binary_runs_only_while_the_database_says_it_can() {
    let running = TestApp::new();
    let database = &running.database;
    database.sql(
        "ALTER TABLE reviews ADD novelty text; ALTER TABLE hotels ADD novelty text NOT NULL DEFAULT '';
         INSERT INTO _sqlx_migrations VALUES (9999, 'from a newer release', now(), true, '', 0)",
    );
    let started = TestApp::on(database);
    started.post("/hotels", json!({"id": "h", "city": "Oslo"}));
    assert_eq!(started.post("/reviews", review("r", "h", 5, "Lovely."))["created"], 1);

    database.sql("UPDATE settings SET oldest_reader = 9999");
    let refusal = database.try_run(&["serve"]);
    assert!(!refusal.status.success() && String::from_utf8_lossy(&refusal.stderr).contains("a newer betterstay"));
    eventually("a running one stops writing", || running.send("POST", "/reviews", "[]").status == 503);
}

#[test]
fn a_running_server_carries_on_when_a_newer_release_adds_columns() {
    let app = TestApp::new();
    let exercise = |round: u8| {
        app.post("/hotels", json!({"id": "h", "price": round}));
        app.post("/reviews", review("r", "h", round, "Lovely pool."));
        app.delete("/users/somebody");
        assert_eq!(app.get("/hotels/h?user=author-r")["degraded"], false);
        assert_eq!(app.get("/users/author-r")["reviews"][0]["rating"], f64::from(round));
    };
    exercise(1);
    for table in ["reviews", "hotels", "guest_profiles", "hotel_profiles", "changes", "unfolded", "tombstones"] {
        app.database.sql(&format!("ALTER TABLE {table} ADD novelty text NOT NULL DEFAULT ''"));
    }
    exercise(2);
}
