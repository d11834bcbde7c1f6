//! `kill -9` the server, the importer and Postgres in turn: nothing acknowledged is lost, or counted twice.

use std::{
    process::Stdio,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

use betterstay_local_postgres::LocalPostgres;
use itertools::Itertools;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::support::{BINARY, Client, Database, TestApp, assert_same_answers, eventually, synthetic};

/// Stops the writers even if the test fails, which would otherwise wait for them for ever.
struct Stopper<'a>(&'a AtomicBool);

impl Drop for Stopper<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Posts one batch after another to the same few hotels and guests, sending each again until it is acknowledged.
fn write_until(stop: &AtomicBool, server: &Mutex<Client>, writer: usize, hotels: &[String]) -> Vec<Value> {
    let mut acknowledged = Vec::new();
    while !stop.load(Ordering::Relaxed) {
        let post = |n: usize| {
            let text = ["The pool was lovely.", "The bed was awful.", "Friendly staff, noisy room."][n % 3];
            // Every other post edits the one before.
            let id = format!("w{writer}-{}", n / 2);
            json!({"id": id, "hotel": hotels[n % 3], "user": format!("g{}", n % 7), "rating": n % 5 + 1, "text": text})
        };
        let batch: Vec<_> = (acknowledged.len()..).take(3).map(post).collect();
        eventually("a batch is acknowledged", || {
            let client = server.lock().unwrap().clone();
            let status = client.try_send("POST", "/reviews", json!(batch).to_string()).map(|reply| reply.status);
            assert!(matches!(status, Ok(200 | 503) | Err(_)), "{status:?}");
            status.is_ok_and(|status| status == 200)
        });
        acknowledged.extend(batch);
        thread::sleep(Duration::from_millis(20));
    }
    acknowledged
}

fn survives(kills: usize) {
    let postgres = LocalPostgres::throwaway(BINARY.as_ref()).unwrap();
    let database = Database { url: postgres.url() };
    let data = synthetic(500);
    let rows: Vec<Value> = data.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let hotels: Vec<_> =
        rows.iter().filter(|row| row["type"] == "hotel").map(|row| row["id"].as_str().unwrap().to_owned()).collect();
    let file = tempfile::Builder::new().suffix(".jsonl").tempfile().unwrap();

    let mut app = TestApp::on(&database);
    let (stop, server) = (AtomicBool::new(false), Mutex::new(Client::clone(&app)));
    let acknowledged = thread::scope(|scope| {
        let (stop, server, hotels) = (&stop, &server, &hotels);
        let writers = [0, 1, 2].map(|writer| scope.spawn(move || write_until(stop, server, writer, hotels)));
        let stopper = Stopper(stop);
        for kill in 0..kills {
            // Each import rewrites every review, so that it has work to be killed in.
            std::fs::write(file.path(), data.replace("\"text\":\"", &format!("\"text\":\"Take {kill}. "))).unwrap();
            let mut import = database.command(&["import", file.path().to_str().unwrap()]);
            let mut importer = import.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            thread::sleep(Duration::from_millis(100 + (kill as u64 * 137) % 500));
            match kill % 3 {
                0 => {
                    app.signal(Signal::KILL);
                    app = TestApp::on(&database);
                    *server.lock().unwrap() = Client::clone(&app);
                }
                1 => importer.kill().unwrap(),
                _ => {
                    let pid = database.sql("SELECT split_part(pg_read_file('postmaster.pid'), E'\\n', 1)")[0]
                        .parse()
                        .unwrap();
                    kill_process(Pid::from_raw(pid).unwrap(), Signal::KILL).unwrap();
                    eventually("Postgres is back", || database.try_run(&["export"]).status.success());
                }
            }
            importer.wait().unwrap();
        }
        drop(stopper);
        writers.map(|writer| writer.join().unwrap()).concat()
    });
    database.import_text(&data);

    let fresh = Database::new();
    let latest = acknowledged.into_iter().rev().unique_by(|post| post["id"].to_string());
    fresh.import(&rows.into_iter().chain(latest).collect::<Vec<_>>());
    assert_eq!(database.profiles(), fresh.profiles());
    assert_same_answers(&app.answers(&["g0", "g1"]), &TestApp::on(&fresh).answers(&["g0", "g1"]), "after the kills");
}

#[test]
fn profiles_equal_a_fresh_import_after_six_kills() {
    survives(6);
}

#[test]
#[ignore = "a soak that takes minutes"]
fn profiles_equal_a_fresh_import_after_a_hundred_kills() {
    survives(100);
}
