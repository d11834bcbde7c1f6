//! An import neither overwrites a different review nor doubles one.

use std::fmt::Write;

use serde_json::json;

use crate::support::{Desk, TestApp, assert_ends, eventually, items, review};

/// A table whose ids run from 1, with `row` giving the rest of each line.
fn table(columns: &str, row: impl Fn(usize) -> String) -> String {
    (1..=20).fold(format!("review_id,{columns}\n"), |mut table, n| {
        writeln!(table, "{n},{}", row(n)).unwrap();
        table
    })
}

#[test]
fn files_that_each_count_from_one_stop_until_a_prefix_keeps_both() {
    type Row = fn(usize, usize) -> String;
    let layouts: [(&str, Row); 7] = [
        ("hotel_id,date,text", |month, n| format!("h,2026-01-20,{month} nights in room {n} of month {month}")),
        ("hotel_id,updated_at,text", |month, n| format!("h,2026-0{month}-01T10:00:00Z,{month} nights in room {n}")),
        ("hotel_id,rating", |month, n| format!("h,{}", (n * month) % 5 + 1)),
        ("hotel_id,text", |month, n| format!("h{},Stay {n} was good.", (month + n) % 3)),
        ("hotel_id,user_id,text", |month, n| format!("h,u{month}-{n},Stay {n} was good.")),
        ("hotel_id,date,text", |month, n| format!("h,2026-0{month}-{n:02},Stay {n} in month {month}.")),
        ("hotel_id,text", |month, n| format!("h,Stay {n} in month {month}.")),
    ];
    for (columns, row) in layouts {
        let desk = Desk::with("jan.csv", &table(columns, |n| row(1, n)));
        desk.write("feb.csv", &table(columns, |n| row(2, n)));
        desk.import("jan.csv feb.csv", 1, "cannot import feb.csv");
        assert_eq!(desk.reviews().len(), 0, "{columns}");

        desk.import("jan.csv", 0, "reviews: 20 created");
        let january = desk.database.run(&["export"]);
        desk.import("feb.csv", 1, "--id-prefix");
        assert_eq!(desk.database.run(&["export"]), january);

        desk.import("--id-prefix feb- feb.csv", 0, "reviews: 20 created");
        desk.import("--id-prefix feb- feb.csv", 0, "reviews: 20 unchanged");
        desk.import("jan.csv", 0, "reviews: 20 unchanged");
        desk.import("--replace feb.csv", 0, " updated");
    }
}

#[test]
fn a_second_hotels_file_does_not_take_the_first_ones_reviews() {
    let desk = Desk::with("extranet.csv", "review_id,rating,text\nr1,5,Good\nr2,bad,Fine\n");
    desk.import("--hotel a extranet.csv", 3, "reviews: 1 created");
    desk.import("--hotel b extranet.csv", 1, "line 2 belongs to a review of another hotel or guest");
    desk.import("--hotel b --id-prefix b- --rejects b.csv extranet.csv", 3, "reviews: 1 created");
    assert_ends(desk.pipe("", desk.read("b.csv").replace("bad", "4").as_bytes()), 0, "reviews: 1 created");

    let own = "{\"id\": \"r1\", \"hotel\": \"c\", \"rating\": 4}\n{\"id\": 7, \"hotel\": \"c\", \"rating\": \"bad\"}\n";
    assert_ends(desk.pipe("", own.as_bytes()), 1, "--id-prefix");
    assert_ends(desk.pipe("--id-prefix c- --rejects c.jsonl", own.as_bytes()), 3, "reviews: 1 created");
    assert_ends(desk.pipe("", desk.read("c.jsonl").replace("\"bad\"", "4").as_bytes()), 0, "reviews: 1 created");
    let stored = desk.database.sql("SELECT id, hotel FROM reviews ORDER BY id");
    assert_eq!(stored, ["b-r1|b", "b-r2|b", "c-7|c", "c-r1|c", "r1|a"]);
}

#[test]
fn one_file_cannot_give_an_id_to_two_reviews() {
    let desk =
        Desk::with("joined.jsonl", &format!("{}\n{}", review("1", "a", 4, "Good."), review("1", "b", 2, "Bad.")));
    desk.import("--dry-run joined.jsonl", 1, "--map id=");
    desk.import("joined.jsonl", 1, "--map id=");
    desk.import("--map id= joined.jsonl", 0, "reviews: 2 created");
}

#[test]
fn edits_and_corrections_are_not_taken_for_other_reviews() {
    let file = |edited: usize| {
        table("hotel_id,rating,text", |n| format!("h,4,Stay {n} was {}.", if n <= edited { "poor" } else { "good" }))
    };
    let desk = Desk::with("old.csv", &file(0));
    desk.write("new.csv", &file(4));
    desk.import("old.csv", 0, "reviews: 20 created");
    desk.import("new.csv", 0, "reviews: 4 updated, 16 unchanged");
    desk.import("--scale 10 new.csv", 0, "reviews: 20 updated");

    for date in ["date", "updated_at"] {
        let day = |edit: &str| if date == "date" || edit.is_empty() { "2026-01-20" } else { "2026-02-20" };
        let file = |edit| {
            table(&format!("hotel_id,{date},text"), |n| {
                format!("h,{},We had room {n} on the top floor.{edit}", day(edit))
            })
        };
        let desk = Desk::with("all.csv", &file(""));
        desk.import("all.csv", 0, "reviews: 20 created");
        assert_ends(desk.pipe("", file(" They have since apologised.").as_bytes()), 0, "reviews: 20 updated");
    }
    let desk = Desk::with("bare.csv", &table("hotel_id,rating", |n| format!("h,{}", n % 5 + 1)));
    desk.import("bare.csv", 0, "reviews: 20 created");
    desk.import("--scale 10 bare.csv", 0, "reviews: 20 updated");
}

#[test]
fn an_import_that_races_another_overwrites_nothing() {
    let desk = Desk::with("b.jsonl", &review("1", "b", 2, "Bad.").to_string());
    desk.database.import(&[review("1", "a", 4, "Good.")]);
    // As if the other import had not yet committed when this one checked, and this one were waiting for its locks.
    desk.database.sql("UPDATE reviews SET id = 'uncommitted'");
    let held = desk.database.hold("SELECT pg_advisory_xact_lock(25204, 0)");
    std::thread::scope(|scope| {
        scope.spawn(|| desk.import("b.jsonl", 1, "belongs to a review of another hotel or guest"));
        eventually("the import has checked", || desk.database.has_a_waiting_writer());
        desk.database.sql("UPDATE reviews SET id = '1'");
        drop(held);
    });
    assert_eq!(desk.database.sql("SELECT hotel FROM reviews"), ["a"]);
}

#[test]
fn lines_without_ids_are_recognised_under_other_flags() {
    let lines = [
        json!({"hotel": "h", "user": "ann", "rating": 8, "text": "Lovely <b>pool</b>. "}),
        json!({"hotel": "h", "user": "bob", "rating": 2, "text": "Rude staff."}),
        json!({"hotel": "h", "rating": 8}),
        json!({"hotel": "h", "rating": 4}),
        json!({"hotel": "h", "rating": 4, "text": "Good"}),
    ];
    for first in ["", "--scale 10", "--scale 20", "--rating-scale 10"] {
        let desk = Desk::with("own.jsonl", &lines.iter().map(|line| format!("{line}\n")).collect::<String>());
        desk.import(&format!("{first} own.jsonl"), 0, "reviews: 5 created");
        let app = TestApp::on(&desk.database);
        app.delete(&format!("/reviews/{}", items(&app.get("/reviews?user=bob")["items"])[0]["id"].as_str().unwrap()));
        for again in ["--scale 100", "--city Porto", "", "--scale 10"] {
            desk.import(&format!("{again} own.jsonl"), 3, "line 2: this `id` was deleted");
            assert_eq!(desk.reviews().len(), 4, "{first}, then {again}");
        }
        assert_eq!(desk.database.sql("SELECT rating FROM reviews ORDER BY 1"), ["2", "2", "4", "4"]);
    }
}

#[test]
fn a_rating_is_not_taken_for_another_on_another_scale() {
    let file = |ratings: &[u8], rest: &str| {
        ratings.iter().map(|rating| format!("{{\"hotel\": \"h\", \"rating\": {rating}{rest}}}\n")).collect::<String>()
    };
    for (first, second, rest, total) in [
        (&[2][..], &[4][..], "", 2),
        (&[5], &[4], r#", "text": "Good""#, 2),
        (&[2, 2, 2, 2, 2], &[4, 4, 4, 3], "", 9),
        (&[5], &[5, 4], r#", "user": "ann""#, 2),
        (&[5], &[4, 5], r#", "user": "ann", "text": "Good""#, 2),
    ] {
        let desk = Desk::with("first.jsonl", &file(first, rest));
        desk.import("first.jsonl", 0, "created");
        assert_ends(desk.pipe("", file(second, rest).as_bytes()), 0, "created");
        assert_eq!(desk.reviews().len(), total, "{first:?}, then {second:?}{rest}");
    }
}

#[test]
fn a_file_of_short_lines_is_recognised_after_it_has_grown() {
    let file = |rows| {
        (0..rows)
            .map(|n| format!("{}\n", json!({"hotel": "h", "rating": 4, "text": format!("Short {n}")})))
            .collect::<String>()
    };
    for (first, second) in [("", "--scale 10"), ("--scale 10", "")] {
        let desk = Desk::with("first.jsonl", &file(4));
        desk.import(&format!("{first} first.jsonl"), 0, "reviews: 4 created");
        assert_ends(desk.pipe(second, file(12).as_bytes()), 0, "reviews: 8 created, 4 updated");
        assert_ends(desk.pipe(second, file(12).as_bytes()), 0, "reviews: 12 unchanged");
    }
}

#[test]
fn a_longer_file_whose_ids_start_again_stops() {
    let line = |month, n| {
        format!(
            "{}\n",
            json!({"id": n, "hotel": "h", "date": format!("2026-0{month}-01"), "text": format!("{month}: {n}")})
        )
    };
    let january: String = (0..40).map(|n| line(1, n)).collect();
    let desk = Desk::with("jan.jsonl", &january);
    desk.import("jan.jsonl", 0, "reviews: 40 created");
    assert_ends(desk.pipe("", (0..8).fold(january, |file, n| file + &line(2, n)).as_bytes()), 1, "with another date");
}

#[test]
fn a_list_of_hotels_does_not_overwrite_another() {
    let desk = Desk::with("paris.csv", "id,name,city\n1,Ritz,Paris\n");
    desk.write("london.csv", "id,name,city\n1,Savoy,London\n");
    desk.write("renamed.csv", "id,name,city\n1,Ritz Vendôme,PARIS\n");
    desk.import("--hotels paris.csv", 0, "hotels: 1 created");
    desk.import("--hotels london.csv", 1, "another name and city");
    desk.import("--hotels london.csv --map hotel=", 0, "hotels: 1 created");
    desk.import("--hotels renamed.csv", 0, "hotels: 1 updated");
    desk.import("--hotels london.csv --replace", 0, "hotels: 1 updated");
}

#[test]
fn the_city_flag_is_only_for_hotels_that_have_none() {
    let files = [
        "hotel_id,rating\nplaced,4\nbare,4\n",
        "{\"hotel\": \"placed\", \"rating\": 4}\n{\"hotel\": \"bare\", \"rating\": 4}\n",
        "{\"type\": \"hotel\", \"id\": \"placed\"}\n{\"type\": \"hotel\", \"id\": \"bare\"}\n",
    ];
    for file in files {
        let desk = Desk::with("file", file);
        desk.database.import(&[json!({"type": "hotel", "id": "placed", "city": "Oslo"})]);
        desk.import("--city Porto file", 0, "hotels: 1 created, 1 unchanged");
        assert_eq!(desk.database.sql("SELECT id, city FROM hotels ORDER BY id"), ["bare|Porto", "placed|Oslo"]);
    }
}
