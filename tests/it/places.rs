//! Spellings of one place, and hotels that have no city.

use serde_json::{Value, json};

use crate::support::{TestApp, assert_same_answers, chorus, items, ranking};

fn sorted(mut ids: Vec<&str>) -> String {
    ids.sort();
    ids.join(" ")
}

#[test]
fn spellings_of_a_city_a_tag_or_a_name_meet() {
    let app = TestApp::new();
    app.post(
        "/hotels",
        json!([
            {"id": "a", "name": "Hôtel Élysée", "city": "Zürich West", "tags": ["Café"]},
            {"id": "b", "name": "O’Malley's", "city": "Zu\u{308}rich\u{A0}West", "tags": ["CAFE\u{301} "]},
            {"id": "c", "name": "Tromsø Lodge", "city": "ZÜRICH  WEST"},
        ]),
    );
    assert_eq!(app.get("/cities")["items"], json!([{"city": "Zürich West", "hotels": 3, "reviews": 0}]));
    assert_eq!(sorted(ranking(&app.get("/recommend?hotel=a"))), "b c");
    assert_eq!(sorted(ranking(&app.post("/recommend", json!({"city": "zürich west", "tags": ["CAFÉ"]})))), "a b");
    for (words, id) in
        [("elysee", "a"), ("H%C3%94TEL", "a"), ("o'malley", "b"), ("omalleys", "b"), ("tromso+zurich", "c")]
    {
        let found = app.get(&format!("/hotels?q={words}"));
        assert_eq!((&found["total"], &found["items"][0]["id"]), (&json!(1), &json!(id)), "{words}");
    }
}

/// Breakfast is usually praised in London and usually faulted in Porto. `london` and `porto` are each half and half.
fn two_areas() -> TestApp {
    let app = TestApp::new();
    app.post(
        "/hotels",
        json!([
            {"id": "london", "lat": 51.50, "lon": -0.12, "price": 100},
            {"id": "london-2", "lat": 51.51, "lon": -0.10, "price": 100},
            {"id": "london-3", "lat": 51.52, "lon": -0.14, "city": "London"},
            {"id": "porto", "lat": 41.15, "lon": -8.61},
            {"id": "porto-2", "lat": 41.16, "lon": -8.62, "price": 100},
            {"id": "porto-3", "lat": 41.14, "lon": -8.60},
            {"id": "bare", "price": 100},
        ]),
    );
    for (hotel, praised) in
        [("london", 30), ("london-2", 60), ("london-3", 60), ("porto", 30), ("porto-2", 0), ("porto-3", 0)]
    {
        app.post("/reviews", chorus("good", hotel, praised, 4, "The breakfast was delicious."));
        app.post("/reviews", chorus("bad", hotel, 60 - praised, 4, "The breakfast was awful."));
    }
    app
}

fn breakfast(page: &Value) -> &Value {
    let mut reasons = items(&page["pros"]).iter().chain(items(&page["cons"]));
    &reasons.find(|reason| reason["topic"] == "breakfast").unwrap()["verdict"]
}

#[test]
fn without_a_city_position_bounds_the_pool_and_the_baseline() {
    let app = two_areas();
    for route in ["/recommend", "/recommend/better-than-this", "/recommend/rus"] {
        assert_eq!(sorted(ranking(&app.get(&format!("{route}?hotel=london")))), "london-2 london-3", "{route}");
    }
    assert_eq!(app.get("/recommend?hotel=bare")["total"], 6, "one that cannot be placed is offered any");
    assert_eq!(breakfast(&app.get("/hotels/london")), "worse");
    assert_eq!(breakfast(&app.get("/hotels/porto")), "better");

    let answer = app.get("/recommend?hotel=london&candidates=bare&candidates=porto-2&candidates=london-2&explain=true");
    for item in items(&answer["items"]) {
        let is_rewarded = ["nearby", "swap_price"].map(|signal| item["signals"][signal].as_f64().unwrap() > 0.0);
        assert_eq!(is_rewarded, [item["hotel"]["id"] == "london-2"; 2], "{item}");
    }
}

#[test]
fn a_write_to_a_neighbour_with_a_city_reaches_a_hotel_without_one() {
    let app = two_areas();
    app.answers_now(&["stranger"]);
    app.post("/reviews", chorus("pool", "london", 20, 4, "The pool was lovely."));
    app.post("/reviews", chorus("bed", "london", 19, 4, "The bed was lovely."));
    let first_pro = || app.get("/hotels/london")["pros"][0]["topic"].clone();
    assert_eq!(first_pro(), "pool");
    app.post("/reviews", chorus("pool", "london-3", 50, 4, "The pool was lovely."));
    assert_eq!(first_pro(), "bed", "a good pool is now usual there");
    app.database.settle();
    assert_same_answers(
        &app.answers(&["stranger"]),
        &TestApp::on(&app.database).answers(&["stranger"]),
        "after a restart",
    );
}
