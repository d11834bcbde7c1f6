//! Clients that send too much or nothing, and a server that is starting or stopping.

use std::{
    io::{Read, Write},
    net::TcpStream,
    os::unix::process::CommandExt,
    thread,
    time::Duration,
};

use betterstay_core::limits;
use rustix::process::{Resource, Rlimit, Signal, setrlimit};
use serde_json::json;

use crate::{
    limits::{begin, reply},
    support::{Client, Database, TestApp, eventually, gzipped, review},
};

fn connect(app: &TestApp) -> TcpStream {
    let socket = TcpStream::connect(app.url.trim_start_matches("http://")).unwrap();
    socket.set_read_timeout(Some(Duration::from_secs(90))).unwrap();
    socket
}

#[test]
fn bodies_past_the_budget_are_shed_while_small_ones_go_on() {
    let app = TestApp::new();
    let padded = |id| json!([review(id, "h", 4, "Fine.")]).to_string() + &" ".repeat(limits::BODY_BYTES - 200);
    // Its bytes count for as long as its reviews wait to be written.
    let held = app.database.hold("SELECT pg_advisory_xact_lock(25205, stripe) FROM generate_series(0, 255) stripe");
    thread::scope(|scope| {
        let first = scope.spawn(|| app.send("POST", "/reviews", padded("first")));
        eventually("the first waits", || app.database.has_a_waiting_writer());
        for body in [padded("second").into_bytes(), gzipped(padded("second"))] {
            let shed = app.send("POST", "/reviews", body);
            shed.refused(503, "too many bytes");
            assert!(shed.headers.contains_key("retry-after"));
        }
        app.post("/recommend", json!({"limit": 1}));
        drop(held);
        assert_eq!(first.join().unwrap().body["created"], 1);
    });
    assert_eq!(app.send("POST", "/reviews", padded("second")).body["created"], 1);
}

#[test]
#[allow(unsafe_code)]
fn silent_connections_are_closed_even_when_they_take_every_file() {
    let database = Database::new();
    let mut command = TestApp::command(&database);
    // SAFETY: between fork and exec it makes one system call.
    unsafe { command.pre_exec(|| Ok(setrlimit(Resource::Nofile, Rlimit { current: Some(128), maximum: Some(128) })?)) };
    let app = TestApp::starting(&database, &mut command).once_it_logs("ready");
    let mut silent: Vec<_> = (0..120).map(|_| connect(&app)).collect();
    silent[0].write_all(b"GET /health/live HTTP/1.1\r\nHost: loc").unwrap();
    assert_eq!(app.get("/health/ready")["status"], "ok");
    assert_eq!(app.post("/reviews", review("r", "h", 4, "Fine."))["created"], 1);
    silent.into_iter().for_each(|socket| assert_eq!(reply(socket), ""));
}

#[test]
fn a_connection_that_goes_idle_is_closed() {
    let app = TestApp::new();
    let mut socket = connect(&app);
    socket.write_all(b"GET /health/live HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
    let mut said = String::new();
    socket.read_to_string(&mut said).unwrap();
    assert!(said.starts_with("HTTP/1.1 200"));
}

#[test]
fn stalled_bodies_give_up_their_places_however_long_requests_may_take() {
    let app = TestApp::with(&Database::new(), &["--timeout", "3600"]);
    let stalled: Vec<_> = (0..130).map(|_| begin(&app, "/reviews", 100)).collect();
    let timed_out = stalled.into_iter().map(reply).filter(|reply| reply.starts_with("HTTP/1.1 408")).count();
    assert_eq!(timed_out, 128, "and the rest were shed");
    assert_eq!(app.post("/reviews", review("r", "h", 4, "Fine."))["created"], 1);
}

#[test]
fn a_loading_server_is_alive_but_not_ready_and_can_be_stopped() {
    let database = Database::new();
    database.import(&[review("r", "h", 4, "Fine.")]);
    let held = database.hold("LOCK hotel_profiles");
    let [app, mut stopped] =
        [(); 2].map(|()| TestApp::starting(&database, &mut TestApp::command(&database)).once_it_logs("loading"));
    assert_eq!(app.get("/health/live")["status"], "ok");
    let ready = app.send("GET", "/health/ready", "");
    assert_eq!((ready.status, ready.body["status"].as_str()), (503, Some("loading")));
    stopped.signal(Signal::TERM);
    assert!(stopped.process.wait().unwrap().success());

    let mut early = connect(&app);
    early.write_all(b"GET /hotels/h HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n").unwrap();
    drop(held);
    assert!(reply(early).contains("\"review_count\":1"), "an early request waits for its answer");
}

#[test]
fn after_sigterm_it_is_unready_and_goes_on_serving() {
    let mut app = TestApp::with(&Database::new(), &["--drain", "3600"]);
    app.signal(Signal::TERM);
    eventually("it turns unready", || app.send("GET", "/health/ready", "").status == 503);
    let newcomer = Client::new(&app.url);
    assert_eq!(newcomer.get("/health/live")["status"], "ok");
    assert_eq!(newcomer.post("/reviews", review("r", "h", 4, "Fine."))["created"], 1);
    app.signal(Signal::INT);
    assert!(app.process.wait().unwrap().success());
}
