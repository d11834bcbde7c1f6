//! Postgres goes away, and comes back.

use serde_json::json;

use crate::support::{Database, Link, Proxy, TestApp, chorus, eventually, ranking, review};

fn survives(failure: Link) {
    let database = Database::new();
    database.import(
        &[chorus("a", "good", 5, 5, "The pool was lovely."), chorus("a", "bad", 5, 2, "The pool was dirty.")].concat(),
    );
    let (proxy, direct) = (Proxy::to(&database), TestApp::on(&database));
    let app = TestApp::on(&proxy.database);
    eventually("the caches are warm", || app.metric("betterstay_caches_warm") == Some(1.0));
    let before = app.get("/recommend?user=author-bad-a-0");

    proxy.set(failure);
    eventually("the outage is noticed", || app.get("/health/ready")["status"] == "degraded");
    assert_eq!(app.get("/recommend?user=author-bad-a-0"), before, "all that is cached is still served");
    let uncached = app.get("/recommend?user=unseen");
    assert_eq!((ranking(&uncached), &uncached["basis"]["degraded"]), (vec!["good", "bad"], &json!(true)));
    for (method, path) in [("POST", "/reviews"), ("DELETE", "/users/author-bad-a-0"), ("GET", "/reviews")] {
        let reply = app.send(method, path, review("refused", "good", 5, "Fine.").to_string());
        reply.refused(503, "database");
        assert!(reply.headers.contains_key("retry-after"));
    }
    direct.post("/reviews", review("meanwhile", "good", 5, "The breakfast was delicious."));

    proxy.set(Link::Open);
    eventually("it heals", || {
        let post = review("after", "good", 5, "The staff were friendly.").to_string();
        app.send("POST", "/reviews", post).status == 200
    });
    eventually("it has what it missed", || {
        let page = app.get("/hotels/good?user=unseen");
        page["review_count"] == 7 && page["degraded"] == false && page.to_string().contains("breakfast was delicious")
    });
}

#[test]
fn a_server_outlives_closed_connections() {
    survives(Link::Cut);
}

#[test]
fn a_server_outlives_connections_that_go_silent() {
    survives(Link::Lost);
}

#[test]
fn pooled_connections_that_went_silent_are_replaced() {
    let proxy = Proxy::to(&Database::new());
    let app = TestApp::on(&proxy.database);
    app.post("/hotels", json!({"id": "h"}));
    app.post("/reviews", review("before", "h", 5, "The pool was lovely."));
    proxy.set(Link::Lost);
    eventually("the outage is noticed", || app.get("/health/ready")["status"] == "degraded");
    proxy.set(Link::Open);
    eventually("the feed is back", || app.get("/health/ready")["status"] == "ok");

    // Each of these takes its connection from a different pool.
    let post = review("after", "h", 5, "The bed was lovely.").to_string();
    eventually("reviews are taken", || app.send("POST", "/reviews", &post).status == 200);
    app.delete("/users/author-before");
    assert_eq!(app.get("/hotels/h?user=author-after")["degraded"], false);
}
