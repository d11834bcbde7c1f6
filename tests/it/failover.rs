//! A Postgres that answers, but is a standby, has crashed or takes no writes.

use std::{fs, process::Command};

use betterstay_local_postgres::LocalPostgres;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;
use tempfile::tempdir;

use crate::support::{BINARY, Database, Link, Proxy, TestApp, eventually, review};

fn status(app: &TestApp) -> String {
    app.get("/health/ready")["status"].as_str().unwrap().into()
}

/// Each takes its connection from a different pool.
fn every_kind_of_write_works(app: &TestApp) {
    for _ in 0..3 {
        app.post("/hotels", json!({"id": "after"}));
        app.post("/reviews", review("after", "after", 5, "Lovely bed."));
        app.delete("/users/nobody");
    }
}

#[test]
fn a_visit_to_a_standby_loses_no_change_and_leaves_no_bad_connection() {
    let [first, second] = [(); 2].map(|()| tempdir().unwrap());
    let start = |folder| LocalPostgres::start(folder, BINARY.as_ref()).unwrap();
    drop(start(first.path()));
    assert!(
        Command::new("cp").arg("-a").arg(first.path().join("postgres")).arg(second.path()).status().unwrap().success()
    );
    let primary_postgres = start(first.path());
    let primary = Database { url: primary_postgres.url() };
    let (cluster, socket) =
        (second.path().join("postgres/cluster"), primary.sql("SHOW unix_socket_directories").remove(0));
    fs::write(cluster.join("standby.signal"), "").unwrap();
    fs::write(cluster.join("postgresql.auto.conf"), format!("primary_conninfo = 'host={socket} user=postgres'"))
        .unwrap();
    if primary.program("postgres").is_none() {
        return eprintln!("skipped: the Postgres inside the binary cannot replicate");
    }
    let standby_postgres = start(second.path());
    let standby = Database { url: standby_postgres.url() };

    let proxy = Proxy::to(&primary);
    let (app, direct) = (TestApp::on(&proxy.database), TestApp::on(&primary));
    direct.post("/reviews", review("before", "h", 5, "Lovely pool."));
    eventually("the standby can be exported", || {
        standby.try_run(&["export"]).stdout == primary.run(&["export"]).as_bytes()
    });
    assert!(standby.refusal(&["evaluate"]).contains("too little data"));
    assert!(standby.refusal(&["remine"]).contains("it is a standby"));

    proxy.set(Link::Cut);
    proxy.point_at(&standby);
    proxy.set(Link::Open);
    primary.sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'betterstay'");
    for _ in 0..20 {
        for (path, body) in [("/hotels", json!({"id": "h"})), ("/reviews", review("refused", "h", 1, "Bad."))] {
            app.send("POST", path, body.to_string()).refused(503, "database");
        }
    }
    eventually("it says so", || status(&app) == "degraded");
    let meanwhile = review("meanwhile", "h", 5, "Lovely staff.").to_string();
    eventually("the primary takes a write", || direct.send("POST", "/reviews", &meanwhile).status == 200);
    eventually("the standby has it", || standby.sql("SELECT count(*) FROM reviews") == ["2"]);
    assert_eq!(status(&app), "degraded");

    proxy.point_at(&primary);
    eventually("it is back", || status(&app) == "ok");
    every_kind_of_write_works(&app);
    assert_eq!(app.get("/hotels/h")["review_count"], 2);
}

#[test]
fn a_crash_loses_nothing_acknowledged_and_is_seen_as_a_restart() {
    let postgres = LocalPostgres::throwaway(BINARY.as_ref()).unwrap();
    let database = Database { url: postgres.url() };
    for setting in ["synchronous_commit = off", "wal_writer_delay = '10s'"] {
        database.sql(&format!("ALTER SYSTEM SET {setting}"));
    }
    database.sql("SELECT pg_reload_conf()");
    let app = TestApp::on(&database);
    let pid =
        |name| database.sql(&format!("SELECT pid FROM pg_stat_activity WHERE backend_type = '{name}'"))[0].parse();
    let [wal_writer, writer] =
        ["walwriter", "background writer"].map(|name| Pid::from_raw(pid(name).unwrap()).unwrap());
    let started = database.sql("SELECT pg_postmaster_start_time()");

    // With these stopped, only a commit that waits for the disk reaches it.
    [wal_writer, writer].into_iter().for_each(|pid| kill_process(pid, Signal::STOP).unwrap());
    app.post("/reviews", review("acknowledged", "h", 5, "Lovely pool."));
    app.post("/hotels", json!({"id": "h", "city": "Oslo"}));
    [wal_writer, writer].into_iter().for_each(|pid| _ = kill_process(pid, Signal::KILL));

    eventually("the server reloads", || app.log().contains("loading every profile again"));
    assert_eq!(database.sql("SELECT pg_postmaster_start_time()"), started, "the postmaster lived");
    assert_eq!(database.sql("SELECT r.id, city FROM reviews r, hotels"), ["acknowledged|Oslo"]);
}

#[test]
fn readiness_says_so_while_the_disk_is_full() {
    let app = TestApp::new();
    app.database.sql(
        "CREATE FUNCTION full_disk() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
         CREATE TRIGGER full_disk BEFORE INSERT ON changes EXECUTE FUNCTION full_disk()",
    );
    app.send("POST", "/reviews", review("r", "h", 5, "Lovely pool.").to_string()).refused(503, "database");
    assert_eq!((status(&app), app.metric("betterstay_database_writable")), ("degraded".into(), Some(0.0)));
    app.database.sql("DROP TRIGGER full_disk ON changes");
    eventually("it heals without a write", || status(&app) == "ok");
}

#[test]
fn a_database_that_is_made_read_only_is_noticed_without_a_write() {
    let database = Database::new();
    database.import(&[review("r", "h", 5, "Lovely pool.")]);
    let app = TestApp::on(&database);
    let (name, cluster) = (database.name(), Database::new());
    cluster.sql(&format!("ALTER DATABASE {name} SET default_transaction_read_only = on"));
    cluster.sql(&format!("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'"));
    eventually("it is noticed", || {
        app.get("/health/ready")["cause"].as_str().is_some_and(|it| it.contains("no writes"))
    });
    assert_eq!(app.get("/reviews")["total"], 1);
    app.send("POST", "/hotels", r#"{"id": "new"}"#).refused(503, "database");

    cluster.sql(&format!("ALTER DATABASE {name} RESET default_transaction_read_only"));
    every_kind_of_write_works(&app);
}
