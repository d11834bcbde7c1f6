//! Keys, web pages, logs and metrics.

use serde_json::Value;

use crate::support::{Database, TestApp, eventually, review};

const KEYS: [&str; 4] = ["--read-key", "read-secret", "--admin-key", "admin-secret"];

#[test]
fn the_read_key_cannot_write_erase_or_read_a_guest() {
    let app = TestApp::with(&Database::new(), &KEYS);
    let with = |key: &str| app.header("authorization", &format!("Bearer {key}"));
    let (reader, admin) = (with("read-secret"), with("admin-secret"));
    admin.post("/reviews", review("r", "h", 5, "Lovely pool."));

    // From the spec, so that a new route cannot be left unguarded.
    let spec = app.get("/openapi.json");
    let mut readable = Vec::new();
    for (pattern, operations) in
        spec["paths"].as_object().unwrap().iter().filter(|(path, _)| !path.starts_with("/health"))
    {
        for method in operations.as_object().unwrap().keys().map(|method| method.to_uppercase()) {
            let path = pattern.replace("{id}", "h").replace("{other}", "h");
            app.send(&method, &path, "{}").refused(401, "Bearer");
            with("read-secre").send(&method, &path, "{}").refused(401, "Bearer");
            if reader.send(&method, &path, "{}").status != 403 && !path.starts_with("/recommend") {
                readable.push(format!("{method} {pattern}"));
            }
        }
    }
    let expected = [
        "POST /analyze",
        "GET /cities",
        "GET /hotels",
        "GET /hotels/{id}",
        "GET /hotels/{id}/compare/{other}",
        "GET /topics",
    ];
    assert_eq!(readable, expected);
    assert_eq!(reader.get("/recommend?user=author-r&candidates=h")["total"], 1);
    assert_eq!(admin.get("/users/author-r")["reviews"][0]["id"], "r");
    assert_eq!(app.get("/health/ready")["status"], "ok");
}

#[test]
fn a_read_key_alone_does_not_leave_writes_open() {
    let app = TestApp::with(&Database::new(), &KEYS[..2]);
    app.send("POST", "/reviews", "{}").refused(401, "Bearer");
}

#[test]
fn a_server_will_not_start_open_to_the_network() {
    let database = Database::new();
    for flags in [["--listen", "0.0.0.0:0", "--admin-key", ""], ["--read-key", "same", "--admin-key", "same"]] {
        let refusal = database.try_run(&[&["serve"], &flags[..]].concat());
        assert!(!refusal.status.success() && String::from_utf8_lossy(&refusal.stderr).contains("BETTERSTAY_ADMIN_KEY"));
    }
}

#[test]
fn a_web_page_cannot_drive_a_server_without_keys() {
    let app = TestApp::new();
    for host in ["site.example", "localhost.site.example:8080", "127.0.0.1.site.example"] {
        app.header("host", host).send("GET", "/reviews", "").refused(403, "Host");
    }
    for host in ["localhost:8080", "[::1]:8080"] {
        app.header("host", host).get("/reviews");
    }
    for simple in ["text/plain", "application/x-www-form-urlencoded", "multipart/form-data", "text/plain; x=+json"] {
        let post = review("r", "h", 5, "Lovely.").to_string();
        app.header("content-type", simple).send("POST", "/reviews", post).refused(415, "Content-Type");
    }
    let preflight = app.header("origin", "https://site.example").header("access-control-request-method", "DELETE");
    assert!(!preflight.send("OPTIONS", "/reviews/r", "").headers.contains_key("access-control-allow-origin"));
}

#[test]
fn only_listed_origins_get_cors() {
    let app = TestApp::with(&Database::new(), &["--cors-origins", "https://ours.example/"]);
    let allowed = |origin| {
        app.header("origin", origin).send("GET", "/cities", "").headers.contains_key("access-control-allow-origin")
    };
    assert!(allowed("https://ours.example") && !allowed("https://theirs.example"));
}

#[test]
fn logs_are_json_with_request_ids_and_nothing_private() {
    let app = TestApp::with(&Database::new(), &[&KEYS[..], &["--log", "debug"]].concat());
    let admin = app.header("authorization", "Bearer admin-secret");
    admin.post("/reviews", review("private", "h", 5, "A confidential pool."));
    admin.send("POST", "/reviews", r#"{"hotel": "h", "user": "author-private", "date": "confidential"}"#);
    admin.get("/recommend?user=author-private");
    admin.get("/users/author-private");
    admin.delete("/users/author-private");
    app.header("authorization", "Bearer wrong-secret").send("GET", "/users/author-private", "");
    let reply = admin.header("x-request-id", "trace-42").send("GET", "/users/author-private/typo", "");
    assert_eq!(reply.headers["x-request-id"], "trace-42");
    assert_eq!(admin.send("GET", "/cities", "").headers["x-request-id"].len(), 16);

    eventually("the request is logged", || app.log().contains("trace-42"));
    let log = app.log();
    assert!(log.lines().all(|line| serde_json::from_str::<Value>(line).is_ok()));
    assert!(!["author-private", "confidential", "secret"].iter().any(|private| log.contains(private)), "{log}");
}

#[test]
fn metrics_count_requests_ingest_and_rejects() {
    let app = TestApp::new();
    app.post("/reviews", vec![review("a", "h", 5, "Lovely."), review("b", "h", 9, "Lovely.")]);
    app.get("/hotels/h");
    for name in [
        r#"betterstay_ingested_total{kind="review",outcome="created"}"#,
        r#"betterstay_ingested_total{kind="review",outcome="rejected"}"#,
        r#"betterstay_request_seconds_count{route="/hotels/{id}",method="GET",status="200"}"#,
        "betterstay_database_up",
        "betterstay_reviews",
    ] {
        assert_eq!(app.metric(name), Some(1.0), "{name}");
    }
    app.database.settle();
    eventually("the model has an age", || app.metric("betterstay_model_age_seconds") > Some(0.0));
    assert!(app.metric("betterstay_feed_lag_seconds").is_some());
}
