//! At each limit everything is kept. Past it, the refusal is clear.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use betterstay_core::limits;
use rustix::process::Signal;
use serde_json::json;

use crate::support::{Database, TestApp, eventually, review};

/// Sends a request's head and promises a body, which keeps it in flight.
pub fn begin(app: &TestApp, path: &str, body_bytes: usize) -> TcpStream {
    let mut socket = TcpStream::connect(app.url.trim_start_matches("http://")).unwrap();
    let headers = "Host: localhost\r\nContent-Type: application/json\r\nConnection: close";
    write!(socket, "POST {path} HTTP/1.1\r\n{headers}\r\nContent-Length: {body_bytes}\r\n\r\n").unwrap();
    socket
}

pub fn reply(mut socket: TcpStream) -> String {
    let mut reply = String::new();
    socket.read_to_string(&mut reply).unwrap();
    reply
}

#[test]
fn the_longest_text_and_ids_are_stored_whole() {
    let app = TestApp::new();
    // Hashed, so that Postgres cannot compress its way under its limit on keys.
    let id: String = (0..limits::ID_BYTES / 64).map(|n| blake3::hash(&n.to_le_bytes()).to_string()).collect();
    for text in ["a".repeat(limits::TEXT_BYTES), "nice bed".repeat(limits::TEXT_BYTES / 8)] {
        app.post("/reviews", json!({"id": id, "hotel": id, "user": id, "text": text}));
        assert_eq!(app.get(&format!("/reviews/{id}"))["text"], text);
        app.send("POST", "/reviews", json!({"hotel": "h", "text": text, "title": "!"}).to_string())
            .refused(422, "`text`");
    }
    app.send("POST", "/reviews", json!({"hotel": id + "x", "text": "Fine."}).to_string()).refused(422, "`hotel`");
}

#[test]
fn too_much_is_refused_with_the_limit() {
    let app = TestApp::new();
    let hotels: Vec<_> = (0..=limits::BATCH_ROWS).map(|id| json!({"id": id})).collect();
    app.send("POST", "/hotels", json!(hotels).to_string()).refused(413, "10000 rows");
    assert_eq!(app.post("/hotels", &hotels[1..])["created"], limits::BATCH_ROWS);

    let ids: Vec<_> = (0..=limits::LIST_ITEMS).collect();
    app.send("POST", "/recommend", json!({"candidates": ids}).to_string()).refused(400, "`candidates`");
    assert_eq!(app.post("/recommend", json!({"candidates": ids[1..]}))["total"], limits::LIST_ITEMS);

    let nested = format!(r#"{{"hotel": "h", "text": "Fine.", "extra": {}{}}}"#, "[".repeat(50_000), "]".repeat(50_000));
    app.send("POST", "/reviews", &nested).refused(400, "recursion limit");
    assert_eq!(app.send("POST", "/reviews", format!("[{nested}]")).body["rejected"][0]["index"], 0);
    app.send("POST", "/reviews", vec![b' '; limits::BODY_BYTES + 1]).refused(413, "bytes");
    // Before any of the body is sent.
    assert!(reply(begin(&app, "/reviews", limits::BODY_BYTES + 1)).starts_with("HTTP/1.1 413"));
}

#[test]
fn overload_sheds_writes_and_leaves_reads_alone() {
    let app = TestApp::with(&Database::new(), &["--max-in-flight", "4"]);
    let mut stalled = Vec::new();
    eventually("writes are shed", || {
        stalled.push(begin(&app, "/reviews", 100));
        let reply = app.send("POST", "/reviews", "[]");
        reply.status == 503 && reply.headers.contains_key("retry-after")
    });
    app.get("/recommend");
    drop(stalled);
    eventually("writes are taken again", || app.send("POST", "/reviews", "[]").status == 200);
}

#[test]
fn a_request_that_never_ends_is_cut_off() {
    let app = TestApp::with(&Database::new(), &["--timeout", "1"]);
    let reply = reply(begin(&app, "/reviews", 100));
    assert!(reply.starts_with("HTTP/1.1 503") && reply.contains("took over 1 seconds"), "{reply}");
}

#[test]
fn shutdown_finishes_the_requests_in_flight() {
    let mut app = TestApp::with(&Database::new(), &["--max-in-flight", "1"]);
    let body = review("last", "h", 5, "Lovely pool.").to_string();
    let mut socket = begin(&app, "/reviews", body.len());
    app.get("/health/live");
    eventually("the request is in flight", || app.send("POST", "/reviews", "[]").status == 503);
    app.signal(Signal::TERM);
    eventually("shutdown begins", || app.log().contains("finishing the requests"));
    socket.write_all(body.as_bytes()).unwrap();
    assert!(reply(socket).contains(r#""created":1"#));
    assert!(app.process.wait().unwrap().success());
    assert_eq!(app.database.sql("SELECT id FROM reviews"), ["last"]);
}
