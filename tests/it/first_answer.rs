//! The first five minutes: an empty database, and a few reviews typed by hand.

use serde_json::json;

use crate::support::{Database, TestApp, items, ranking, review};

#[test]
fn three_typed_reviews_of_two_hotels_give_a_useful_answer() {
    let app = TestApp::new();
    assert!(app.get("/recommend")["note"].as_str().unwrap().contains("no hotels yet"));

    app.post("/reviews", json!({"hotel": "alpha", "rating": 2, "text": "The room was dirty and the staff were rude."}));
    app.post("/reviews", review("b1", "bravo", 5, "The staff were very friendly. Breakfast was delicious."));
    app.post("/reviews", review("b2", "bravo", 4, "Helpful staff. The wifi was terribly slow."));

    assert_eq!(ranking(&app.get("/recommend")), ["bravo", "alpha"]);
    let answer = app.get("/recommend?user=&hotel=alpha&w=");
    assert_eq!(ranking(&answer), ["bravo"]);
    let item = &answer["items"][0];
    assert!(item["advantage"].as_f64().unwrap() > 0.0);
    assert_eq!(item["summary"], "Guests rate its staff and breakfast well, and its wifi poorly.");
    let first_quotes: Vec<_> = items(&item["reasons"]).iter().map(|reason| &reason["quotes"][0]["text"]).collect();
    assert_eq!(first_quotes[1..], ["Breakfast was delicious.", "The wifi was terribly slow."]);
    assert!(
        items(&item["reasons"]).iter().all(|reason| reason["verdict"] == "unknown"),
        "too few reviews for a verdict"
    );
}

#[test]
fn a_site_with_one_hotel_gets_pros_and_cons() {
    let database = Database::new();
    let text = "The location is excellent. The bed was very uncomfortable.";
    database.import(&["a", "b", "c"].map(|id| review(id, "only", 3, text)));
    let page = TestApp::on(&database).get("/hotels/only");
    assert_eq!((&page["pros"][0]["topic"], &page["pros"][0]["positive"]), (&json!("location"), &json!(3)));
    assert_eq!((&page["cons"][0]["topic"], &page["cons"][0]["negative"]), (&json!("bed"), &json!(3)));
    assert_eq!(items(&page["cons"][0]["quotes"]).len(), 1, "the same words are quoted once");
}

#[test]
fn a_mistake_is_named() {
    let app = TestApp::new();
    app.send("GET", "/recommend?hotle=x", "").refused(400, "`hotle`");
    app.header("content-type", "text/plain").send("POST", "/reviews", "{}").refused(415, "Content-Type");
}
