//! `/recommend/rus`, from posted reviews to labels and sentences.

use serde_json::{Value, json};

use crate::support::{Database, TestApp, items, ranking, review};

fn three_hotels() -> TestApp {
    let database = Database::new();
    let mut reviews = vec![
        review("d1", "diner", 4, "The breakfast was delicious and very fresh."),
        review("d2", "diner", 4, "The breakfast was cold and really disgusting."),
        review("d3", "diner", 4, "We ate our breakfast on the terrace."),
        review("d4", "diner", 4, "The dinner was served rather slowly."),
        review("b1", "bay", 4, "The beach was very clean. We walked along the beach with our dog."),
        review("g1", "grand", 5, "The music was a little loud. They play music in the lobby."),
    ];
    reviews.extend((0..8).map(|n| review(&format!("x{n}"), "dire", 1, "The breakfast was a disgrace.")));
    reviews.extend((0..20).map(|n| json!({"id": format!("h{n}"), "hotel": "home", "rating": 4})));
    database.import(&reviews);
    TestApp::on(&database)
}

fn ask(app: &TestApp, query: &str) -> Value {
    app.get(&format!("/recommend/rus?candidates=diner&candidates=bay&candidates=grand&candidates=dire&{query}"))
}

fn write(app: &TestApp, rating: u8, text: &str) {
    app.post("/reviews", json!({"id": "mine", "hotel": "home", "user": "ann", "rating": rating, "text": text}));
}

fn quotes(reason: &Value) -> Vec<&str> {
    items(&reason["quotes"]).iter().map(|quote| quote["text"].as_str().unwrap()).collect()
}

#[test]
fn a_guests_first_review_changes_their_very_next_answer() {
    let app = three_hotels();
    let stranger = ask(&app, "user=ann");
    assert_eq!((ranking(&stranger)[0], &stranger["basis"]["personalised"]), ("grand", &json!(false)));
    assert_eq!(stranger["items"][0]["reasons"][0]["topic"], "music", "a stranger is told of the hotel's own labels");

    write(&app, 5, "We loved the breakfast here.");
    let known = ask(&app, "user=ann");
    assert_eq!((ranking(&known)[0], &known["items"][0]["score"]), ("diner", &json!(1.0)));
    assert_eq!(known["basis"]["personalised"], true);

    write(&app, 5, "We loved the beach here.");
    assert_eq!(ranking(&ask(&app, "user=ann"))[0], "bay");

    app.delete("/reviews/mine");
    assert_eq!(ranking(&ask(&app, "user=ann")), ranking(&stranger));
}

#[test]
fn sentences_are_chosen_by_their_nouns_and_not_their_sentiment() {
    let app = three_hotels();
    write(&app, 5, "We loved the breakfast here.");
    let reason = |query| ask(&app, query)["items"][0]["reasons"][0].take();

    let three = reason("user=ann");
    let mut sentences = quotes(&three);
    sentences.sort();
    let expected = [
        "The breakfast was cold and really disgusting.",
        "The breakfast was delicious and very fresh.",
        "We ate our breakfast on the terrace.",
    ];
    assert_eq!(sentences, expected);
    assert!(three.get("sentiment").is_none() && three.get("verdict").is_none());
    assert!(items(&three["quotes"]).iter().all(|quote| quote.get("polarity").is_none()));
    assert_eq!(
        quotes(&reason("user=ann&quotes=4"))[3],
        "The dinner was served rather slowly.",
        "the next closest noun"
    );
}

#[test]
fn a_label_that_no_review_mentions_is_explained_by_related_nouns_and_says_so() {
    let app = three_hotels();
    write(&app, 5, "The lunch was good and the lunch was cheap. We ate it on the terrace.");
    let item = &app.get("/recommend/rus?user=ann&candidates=diner&quotes=1")["items"][0];
    assert_eq!(item["summary"], "What its reviews say, good or bad, about terrace. They do not mention lunch.");
    assert_eq!(quotes(&item["reasons"][0])[0], "We ate our breakfast on the terrace.", "lunch does not take it");
    let relevance = items(&item["reasons"]).iter().map(|reason| reason["quotes"][0]["relevance"].clone());
    assert_eq!(Value::from_iter(relevance), json!([1.0, 0.875]));
}

#[test]
fn a_hotel_predicted_three_stars_or_fewer_is_no_candidate_however_well_it_matches() {
    let app = three_hotels();
    write(&app, 5, "We loved the breakfast here.");
    assert_eq!(ask(&app, "user=ann")["skipped"], json!([{"id": "dire", "reason": "predicted_low"}]));

    let nothing_left = app.get("/recommend/rus?user=ann&candidates=dire");
    assert!(nothing_left["note"].as_str().unwrap().contains("3 stars or fewer"));
}

#[test]
fn k_sets_how_many_labels_are_compared() {
    let app = three_hotels();
    write(&app, 5, "The beach was lovely and the beach was close. The dog was welcome.");
    let labels =
        |k| items(&ask(&app, k)["items"][0]["reasons"]).iter().map(|it| it["topic"].clone()).collect::<Vec<_>>();
    assert_eq!(labels("user=ann&k=1"), ["beach"]);
    assert_eq!(labels("user=ann"), ["beach", "dog"]);
    app.send("GET", "/recommend/rus?k=11", "").refused(400, "`k`");
}

#[test]
fn a_guest_who_only_rates_is_ranked_by_their_own_predicted_rating() {
    let app = three_hotels();
    let top = |answer: Value| answer["items"][0].clone();
    let stranger = top(ask(&app, "user=ann"));
    write(&app, 5, "");
    let generous = top(ask(&app, "user=ann&explain=true"));
    assert!(generous["score"].as_f64() > stranger["score"].as_f64());
    assert_eq!(generous["signals"], json!({"predicted_rating": generous["score"]}));
}
