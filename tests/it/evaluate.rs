//! `betterstay evaluate`: what it measures, what it must not see, and what it says when it cannot.

use betterstay_lab::synth::{World, WorldSpec};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::support::{Database, TestApp, items, ranking, review};

const KNOWN: usize = 900;

struct EvaluationData {
    hotels: Vec<Value>,
    known: Vec<Value>,
    later: Vec<Value>,
    cut: String,
}

impl EvaluationData {
    fn new() -> Self {
        let world = World::new(WorldSpec { seed: 1, hotels: 30, guests: 300, reviews: 1200 });
        let hotel =
            |info| json!({"type": "hotel", "id": json!(info)["id"], "city": "Port", "price": json!(info)["price"]});
        let hotels = world.hotels().iter().map(|planted| hotel(&planted.info)).collect();
        let cut = world.review(KNOWN).date.unwrap().to_string();
        let reviews = world.reviews().map(|review| json!(review));
        let (known, later) = reviews.partition(|review| review["date"].as_str().unwrap() < cut.as_str());
        Self { hotels, known, later, cut }
    }

    fn stored(&self, later: &[Value]) -> Database {
        let database = Database::new();
        database.import(&[&self.hotels, &self.known, later].concat());
        database
    }

    fn report(&self, database: &Database) -> Value {
        serde_json::from_str(&database.run(&["evaluate", "--json", "--min-pool", "2", "--cut", &self.cut])).unwrap()
    }

    /// Each case's request, and the hotel that was loved.
    fn cases(&self) -> Vec<(Value, &Value)> {
        let case = |later: &Value| {
            let stays = self.known.iter().filter(|known| known["user"] == later["user"]).collect_vec();
            let last = stays.iter().max_by_key(|stay| (stay["date"].as_str(), stay["id"].as_str()))?;
            let reviewed = self.known.iter().map(|known| &known["hotel"]).unique();
            let pool = reviewed.filter(|&hotel| stays.iter().all(|stay| stay["hotel"] != *hotel)).collect_vec();
            let request =
                json!({"user": later["user"], "hotel": last["hotel"], "candidates": pool, "limit": 99, "reasons": 0});
            (later["rating"] == 5.0 && pool.len() >= 2 && pool.contains(&&later["hotel"])).then_some(request)
        };
        self.later.iter().filter_map(|later| Some((case(later)?, &later["hotel"]))).collect()
    }
}

#[test]
fn it_measures_what_a_server_would_have_answered_at_the_cut() {
    let data = EvaluationData::new();
    let (report, cases) = (data.report(&data.stored(&data.later)), data.cases());
    assert_eq!(report["split"]["cases"], cases.len());

    let app = TestApp::on(&data.stored(&[]));
    for (method, route) in [("default", ""), ("better-than-this", "/better-than-this"), ("RUS", "/rus")] {
        let reciprocal_ranks = cases.iter().filter_map(|(request, loved)| {
            let answer = app.post(&format!("/recommend{route}"), request.clone());
            ranking(&answer).iter().position(|id| id == *loved).map(|index| 1.0 / (index + 1) as f64)
        });
        let served = reciprocal_ranks.sum::<f64>() / cases.len() as f64;
        let scores = items(&report["methods"]).iter().find(|scores| scores["method"] == method).unwrap();
        assert!((scores["mrr"]["value"].as_f64().unwrap() - served).abs() < 1e-9, "{method}: {served} in {scores}");
    }
}

#[test]
fn nothing_after_the_cut_reaches_a_profile_or_a_model() {
    let data = EvaluationData::new();
    let database = data.stored(&data.later);
    let mut honest = data.report(&database);

    // The same loved stays, with every other fact about the future changed, and reviews that could be of any date.
    let rewritten = data.later.iter().map(|later| {
        let rating = if later["rating"] == 5.0 { 5 } else { 1 };
        let (id, hotel, user, date) = (&later["id"], &later["hotel"], &later["user"], &later["date"]);
        json!({"id": id, "hotel": hotel, "user": user, "date": date, "rating": rating, "text": "The casino was superb."})
    });
    let undated = data.later.iter().map(|later| json!({"hotel": later["hotel"], "user": later["user"], "rating": 5}));
    database.import(&rewritten.chain(undated.unique()).collect_vec());
    let mut tampered = data.report(&database);

    assert_ne!(honest["split"]["undated_reviews"].take(), tampered["split"]["undated_reviews"].take());
    // The ratings that RMSE is measured against have changed, though no prediction has.
    assert_ne!(honest["funk_svd_rmse"].take(), tampered["funk_svd_rmse"].take());
    assert_eq!(honest, tampered);
}

#[test]
fn it_prints_tables_writes_a_page_and_stores_nothing() {
    let data = EvaluationData::new();
    let database = data.stored(&data.later);
    let models = || database.sql("SELECT id FROM models");
    let (before, folder) = (models(), tempfile::tempdir().unwrap());
    let path = folder.path().join("report.html");

    let text = database.run(&["evaluate", "--min-pool", "10", "--html", path.to_str().unwrap()]);
    let page = std::fs::read_to_string(path).unwrap();
    for expected in ["sorting by rating", "recent praise", "not personalised", "average linkage", "2 to 4 reviews"] {
        assert!(text.contains(expected) && page.contains(expected), "{expected} is missing from:\n{text}");
    }
    assert!(page.contains("Hit rate at 20 against w") && !page.contains("NaN"));
    assert!(["src=", "href=", "url("].iter().all(|reference| !page.contains(reference)), "it needs no other file");
    assert_eq!(models(), before);

    assert!(refusal(&database, &[]).contains("only 0 are in a city with 40 reviewed hotels"));
    assert!(refusal(&database, &["--min-pool", "10", "--html", "/no/such/folder/x"]).contains("/no/such/folder/x"));
}

#[track_caller]
fn refusal(database: &Database, flags: &[&str]) -> String {
    let output = database.try_run(&[&["evaluate"], flags].concat());
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn too_little_data_gets_a_message_that_says_what_is_missing() {
    let database = Database::new();
    assert!(refusal(&database, &[]).contains("there are no reviews"));
    for (row, missing) in [
        (json!({"hotel": "a", "text": "Fine."}), "has a `date`"),
        (json!({"hotel": "a", "text": "Fine.", "date": "2026-03-01"}), "both a `user` and a `date`"),
        (json!({"hotel": "a", "text": "Fine.", "date": "2026-03-01", "user": "ann"}), "has a `rating`"),
        (review("r", "a", 5, "Fine."), "dated 2026-03-01 to 2026-03-01"),
        (json!({"hotel": "b", "rating": 5, "date": "2026-04-01", "user": "ann"}), "20 cases are needed"),
    ] {
        database.import(&[row]);
        let message = refusal(&database, &[]);
        assert!(message.contains(missing), "{message}");
    }
}
