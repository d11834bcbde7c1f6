//! The default ranker through the service, and `betterstay fit`.

use betterstay_core::model::{Signal, Weights};
use serde_json::{Value, json};

use crate::support::{Database, TestApp, eventually, items, ranking, review};

fn synthetic(reviews: &str) -> Database {
    let database = Database::new();
    database.import_text(&database.run(&["synth", "--reviews", reviews, "--hotels", "60", "--guests", "500"]));
    database
}

fn score(answer: &Value) -> f64 {
    answer["items"][0]["score"].as_f64().unwrap()
}

#[test]
fn explain_gives_shares_that_add_up_and_w_moves_them() {
    let app = TestApp::on(&synthetic("600"));
    let page = app.get("/hotels")["items"][0]["id"].as_str().unwrap().to_owned();
    let ask = |w: f64| app.get(&format!("/recommend?user=synth-g0&hotel={page}&explain=true&w={w}"));
    for item in items(&ask(0.5)["items"]) {
        let shares: f64 = item["signals"].as_object().unwrap().values().map(|share| share.as_f64().unwrap()).sum();
        assert!((shares - item["score"].as_f64().unwrap()).abs() < 1e-4, "{item}");
    }
    assert_eq!(ask(0.0)["items"][0]["signals"]["rating"], 0.0);
    assert_eq!(ask(1.0)["items"][0]["signals"]["style"], 0.0);
    assert_ne!(ranking(&ask(0.0)), ranking(&ask(1.0)));
}

#[test]
fn a_new_review_moves_its_hotel_and_its_guest_before_any_refit() {
    let app = TestApp::on(&synthetic("600"));
    let model = app.get("/recommend")["basis"]["model"].clone();
    app.post("/hotels", json!([{"id": "new", "price": 40}, {"id": "grand", "price": 900}]));
    let new = || score(&app.get("/recommend?candidates=new"));
    let unreviewed = new();
    app.post("/reviews", review("r1", "new", 5, "The staff were wonderful."));
    assert!(new() > unreviewed);

    let top_price = |answer: &Value| answer["items"][0]["hotel"]["price"].as_f64().unwrap();
    app.post("/reviews", review("r2", "grand", 5, "A fine suite."));
    let (thrifty, lavish) = (app.get("/recommend?user=author-r1&w=0"), app.get("/recommend?user=author-r2&w=0"));
    assert!(top_price(&lavish) > 2.0 * top_price(&thrifty), "{lavish} {thrifty}");
    assert_eq!((&lavish["basis"]["personalised"], &lavish["basis"]["model"]), (&json!(true), &model));
}

#[test]
fn asking_for_quiet_lifts_the_quiet_hotel_and_says_so() {
    let database = Database::new();
    let reviews =
        |hotel: &'static str, stars, text| (0..12).map(move |n| review(&format!("{hotel}{n}"), hotel, stars, text));
    let lively = reviews("lively", 5, "The staff were lovely. The room was very noisy.");
    database.import(
        &lively.chain(reviews("calm", 4, "The staff were lovely. The room was very quiet.")).collect::<Vec<_>>(),
    );
    let app = TestApp::on(&database);
    assert_eq!(ranking(&app.get("/recommend")), ["lively", "calm"]);
    let answer = app.get("/recommend?topics=noise");
    assert_eq!(ranking(&answer), ["calm", "lively"]);
    assert_eq!(answer["items"][0]["reasons"][0]["topic"], "noise");
}

#[test]
fn fit_adopts_better_weights_once_and_every_server_follows() {
    let database = synthetic("3000");
    let unweighted = Signal::fitted().into_iter().fold(Weights::default(), |weights, signal| weights.with(signal, 0.0));
    database.import(&[json!({"type": "weights", "weights": unweighted.with(Signal::PriceClass, 5.0)})]);
    let stored = || database.sql("SELECT weights FROM settings");
    let poor = stored();
    let servers = [TestApp::on(&database), TestApp::on(&database)];
    let ask = |server: &TestApp| server.get("/recommend?user=synth-g0&reasons=0");
    let before = ask(&servers[0]);

    assert!(database.run(&["fit", "--dry-run"]).contains("without --dry-run"));
    assert_eq!(stored(), poor);
    assert!(database.run(&["fit"]).contains("Adopted the fitted weights"));
    for server in &servers {
        eventually("the new model is in use", || ask(server)["basis"]["model"] != before["basis"]["model"]);
    }
    assert_ne!(score(&ask(&servers[0])), score(&before));
    assert_eq!(ask(&servers[0]), ask(&servers[1]));
    assert!(database.run(&["fit"]).contains("Kept the current weights"));
}

#[test]
fn fit_on_too_little_says_what_it_needs_and_changes_nothing() {
    for database in [Database::new(), synthetic("60")] {
        let output = database.try_run(&["fit"]);
        assert!(!output.status.success());
        assert!(String::from_utf8_lossy(&output.stderr).contains("too few returning guests"));
        assert_eq!(database.sql("SELECT weights IS NULL FROM settings"), ["t"]);
    }
}
