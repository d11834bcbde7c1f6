//! Placeholders count as absent by post and by file, and the future is refused.

use serde_json::{Value, json};

use crate::support::{Database, Desk, TestApp, review};

/// The same rows posted, imported in our own shape, and imported as a table. Gives what `sql` finds after each.
fn by_every_way(route: &str, columns: &[&str], rows: &[Value], sql: &str) -> Vec<String> {
    let objects = rows.iter().map(|row| columns.iter().zip(0..).map(|(&name, at)| (name, row[at].clone())).collect());
    let objects: Vec<Value> = objects.collect();
    let app = TestApp::new();
    assert_eq!(app.post(route, objects.clone())["rejected"], json!([]));
    let posted = app.database.sql(sql);

    let cell = |value: &Value| value.as_str().map_or(value.to_string(), Into::into);
    let line = |row: &Value| row.as_array().unwrap().iter().map(cell).collect::<Vec<_>>().join(",") + "\n";
    let table = columns.join(",") + "\n" + &rows.iter().map(line).collect::<String>();
    for file in [json!(objects).to_string(), table] {
        let desk = Desk::with("file", &file);
        desk.import(if route == "/hotels" { "--hotels file" } else { "--map user=user file" }, 0, "created");
        assert_eq!(desk.database.sql(sql), posted, "{file}");
    }
    posted
}

#[test]
fn guests_with_a_placeholder_id_are_each_counted() {
    let users = json!([0, -1, "0", "-1", "null", "N/A", "anonymous", "00000000-0000-0000-0000-000000000000"]);
    let rows = (0..48).map(|n| json!([format!("r{n}"), "h", users[n % 8], 1, "2026-01-01"]));
    let rows: Vec<_> =
        rows.chain([json!(["last", "h", 0, 5, "2026-02-01"]), json!(["real", "h", 1, 5, "2026-02-01"])]).collect();
    let sql = "SELECT sum(one_star), sum(five_stars), (SELECT string_agg(guest, ',') FROM guest_profiles)
               FROM profile_ratings WHERE owner = 'hotel'";
    assert_eq!(by_every_way("/reviews", &["id", "hotel", "user", "rating", "date"], &rows, sql), ["48|2|1"]);
}

#[test]
fn zero_stars_and_unset_dates_are_absent() {
    let rows = [
        json!(["a", "h", "u1", 0, 5, "0000-00-00", "Fine."]),
        json!(["b", "h", "u2", 0, 10, "1970-01-01", "Awful."]),
        json!(["c", "h", "u3", 4, 5, "0001-01-01T00:00:00Z", "Good."]),
    ];
    let columns = ["id", "hotel", "user", "rating", "scale", "date", "text"];
    assert_eq!(
        by_every_way("/reviews", &columns, &rows, "SELECT rating, date FROM reviews ORDER BY id"),
        ["|", "0|", "4|"]
    );
}

#[test]
fn a_real_zero_survives_being_read_patched_and_exported() {
    let app = TestApp::new();
    app.send("POST", "/reviews", r#"{"id": "r", "hotel": "h", "rating": 0}"#).refused(422, "0 stars is no rating");
    app.post("/reviews", json!({"id": "r", "hotel": "h", "rating": 0, "scale": 10}));
    assert_eq!(app.post("/reviews", app.patch("/reviews/r", json!({"title": "Awful"})))["unchanged"], 1);
    let export = app.database.run(&["export"]);
    for file in [&export, export.split_once('\n').unwrap().1] {
        let copy = Database::new();
        copy.import_text(file);
        assert_eq!(copy.sql("SELECT rating FROM reviews"), ["0"]);
    }
}

#[test]
fn a_hotel_has_no_price_of_zero_and_no_position_at_zero() {
    let rows = [json!(["tokyo", "N/A", 0, 0, 0]), json!(["london", "London", 90, 51.5, 0])];
    let sql = "SELECT city, price, lat, lon FROM hotels ORDER BY id";
    assert_eq!(
        by_every_way("/hotels", &["id", "city", "price", "lat", "lon"], &rows, sql),
        ["London|90|51.5|0", "|||"]
    );

    let app = TestApp::new();
    app.post(
        "/hotels",
        json!([{"id": "h", "city": "Nan", "price": 90, "lat": 18.8, "lon": 100.8}, {"id": "free", "price": 0}]),
    );
    assert_eq!(app.post("/hotels", json!({"id": "h", "city": "null", "price": 0, "lat": 0, "lon": 0}))["unchanged"], 1);
    assert_eq!(app.get("/recommend?max_price=50")["total"], 0);
    assert_eq!(app.get("/recommend?city=Nan")["total"], 1);
}

#[test]
fn a_review_from_the_future_is_refused_every_way_in() {
    let desk = Desk::with("table.csv", "hotel,date,text\nh,25/03/2162,Good\nh,25/03/2026,Fine\n");
    desk.import("table.csv", 3, "line 2: `date` must be today or earlier");
    desk.write("own.jsonl", r#"{"type": "review", "hotel": "h", "date": "2162-03-25", "text": "Good"}"#);
    desk.import("own.jsonl", 1, "`date` must be today or earlier");

    let app = TestApp::on(&desk.database);
    app.post("/reviews", review("r", "h", 4, "Fine."));
    app.delete("/users/erased");
    for (field, value) in [("date", "2162-03-25"), ("updated_at", "2162-03-25T10:00:00Z")] {
        let post = json!({"hotel": "h", "user": "erased", "text": "Good", field: value});
        app.send("POST", "/reviews", post.to_string()).refused(422, "future");
        app.send("PATCH", "/reviews/r", json!({field: value}).to_string()).refused(422, "future");
    }
    let in_kiribati = jiff::tz::offset(14).to_datetime(jiff::Timestamp::now()).date();
    assert_eq!(app.patch("/reviews/r", json!({"date": in_kiribati}))["date"], json!(in_kiribati));
}
