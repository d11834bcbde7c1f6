//! Reasons are true, specific and fair.

use itertools::{Itertools, iproduct};
use serde_json::{Value, json};

use crate::support::{Database, TestApp, chorus, items, review, synthetic};

/// Two hotels of one city, with whatever is said of them.
fn pair(reviews: &[Vec<Value>]) -> TestApp {
    let app = TestApp::new();
    app.post("/hotels", json!([{"id": "old", "name": "Pioneer Inn", "city": "Oslo"}, {"id": "new", "city": "Oslo"}]));
    app.post("/reviews", reviews.concat());
    app
}

fn verdicts(reasons: &Value) -> Vec<String> {
    items(reasons)
        .iter()
        .map(|it| format!("{} {}", it["topic"].as_str().unwrap(), it["verdict"].as_str().unwrap()))
        .collect()
}

fn on<'a>(reasons: &'a Value, topic: &str) -> &'a Value {
    items(reasons).iter().find(|reason| reason["topic"] == topic).unwrap_or_else(|| panic!("no {topic} in {reasons}"))
}

#[test]
fn a_verdict_needs_the_counts_to_support_it() {
    let app = pair(&[
        chorus("b", "old", 12, 3, "The breakfast was awful."),
        chorus("b", "new", 12, 5, "The breakfast was delicious."),
        chorus("p", "old", 12, 4, "The parking was great."),
        chorus("p", "new", 12, 3, "The parking was terrible."),
        chorus("s", "old", 12, 4, "The staff were friendly."),
        chorus("s", "new", 12, 4, "The staff were friendly."),
        chorus("w", "old", 2, 4, "The wifi was terrible."),
        chorus("w", "new", 2, 4, "The wifi was excellent."),
    ]);
    let item = &app.get("/recommend?hotel=old")["items"][0];
    assert_eq!(verdicts(&item["reasons"]), ["breakfast better", "staff same", "parking worse"]);
    assert_eq!(
        item["summary"],
        "Guests rate its staff well, its breakfast above Pioneer Inn's, and its parking below."
    );
    assert!(items(&on(&item["reasons"], "parking")["quotes"]).iter().all(|quote| quote["polarity"] == "negative"));

    let (there, back) = (app.get("/hotels/old/compare/new"), app.get("/hotels/new/compare/old"));
    assert_eq!(there["advantage"].as_f64().unwrap(), -back["advantage"].as_f64().unwrap());
    assert_eq!(on(&back["reasons"], "breakfast")["verdict"], "worse");
    assert_eq!(on(&there["reasons"], "wifi")["verdict"], "unknown");
    let unspoken = on(&there["reasons"], "pool");
    assert_eq!((&unspoken["verdict"], &unspoken["sentiment"]), (&json!("unknown"), &Value::Null));
}

#[test]
fn a_rare_grave_complaint_is_not_averaged_away() {
    let app = pair(&[
        chorus(
            "good",
            "new",
            300,
            5,
            "The room was spotless, the staff were friendly and the breakfast was delicious.",
        ),
        chorus("park", "new", 30, 4, "The parking was terrible."),
        chorus("bugs", "new", 3, 1, "We were bitten by bed bugs."),
    ]);
    for path in
        ["/recommend?hotel=old", "/recommend?hotel=old&reasons=1", "/recommend?hotel=old&topics=staff,room,breakfast"]
    {
        let item = &app.get(path)["items"][0];
        let bugs = on(&item["reasons"], "bed_bugs");
        assert_eq!(
            (&bugs["negative"], &bugs["grave"], &bugs["quotes"][0]["polarity"]),
            (&json!(3), &json!(true), &json!("negative"))
        );
        assert!(item["summary"].as_str().unwrap().ends_with("3 guests report bed bugs."), "{item}");
    }
    assert_eq!(app.get("/hotels/new")["cons"][0]["topic"], "bed_bugs");
}

#[test]
fn reasons_follow_what_the_visitor_cares_about() {
    let mut swims = chorus("mine", "elsewhere", 3, 4, "The pool was lovely.");
    swims.iter_mut().for_each(|review| review["user"] = json!("swimmer"));
    let app = pair(&[
        chorus("s", "new", 10, 5, "The staff were friendly."),
        chorus("p", "new", 9, 5, "The pool was lovely."),
        chorus("w", "new", 4, 5, "The wifi was excellent."),
        swims,
    ]);
    let first =
        |query| app.get(&format!("/recommend?candidates=new&{query}"))["items"][0]["reasons"][0]["topic"].clone();
    assert_eq!([first(""), first("user=swimmer"), first("topics=wifi")], ["staff", "pool", "wifi"]);
}

#[test]
fn a_few_reasons_are_the_first_of_all_of_them() {
    let database = Database::new();
    database.import_text(&synthetic(1500));
    let app = TestApp::on(&database);
    let (hotels, guests, mut cut_short) = (app.get("/hotels"), app.get("/users?limit=5"), 0);
    for (hotel, guest) in iproduct!(items(&hotels["items"]), items(&guests["items"])) {
        let [hotel, guest] = [hotel, guest].map(|it| it["id"].as_str().unwrap());
        let both = |path: String| [3, 30].map(|count| app.get(&format!("{path}user={guest}&quotes=0&reasons={count}")));
        let [few, all] = both(format!("/hotels/{hotel}?"));
        for side in ["pros", "cons"] {
            let (few, all) = (verdicts(&few[side]), verdicts(&all[side]));
            assert_eq!(few, all[..all.len().min(3)], "{side} of {hotel} for {guest}");
            cut_short += usize::from(all.len() > few.len());
        }
        let candidates = items(&hotels["items"]).iter().map(|it| it["id"].as_str().unwrap()).join("&candidates=");
        for route in ["/recommend", "/recommend/better-than-this"] {
            let [few, all] = both(format!("{route}?hotel={hotel}&candidates={candidates}&"));
            for (few, all) in items(&few["items"]).iter().zip(items(&all["items"])) {
                let (few, all) = (verdicts(&few["reasons"]), verdicts(&all["reasons"]));
                // The last may be the worst drawback instead.
                let Some((last, first)) = few.split_last() else { continue };
                assert!(few.len() == all.len().min(3) && all.starts_with(first), "{few:?} of {all:?}");
                assert!(all.contains(last), "{few:?} of {all:?}");
            }
        }
    }
    assert!(cut_short > 20, "only {cut_short} lists were longer than was asked for");
}

#[test]
fn a_feature_is_no_less_a_reason_for_sharing_its_name_with_a_topic() {
    let app = pair(&[
        chorus("s", "old", 10, 5, "The staff were friendly."),
        chorus("s", "new", 10, 5, "The staff were friendly."),
        chorus("b", "new", 5, 5, "The bartender was friendly."),
    ]);
    let answer = app.get("/recommend/better-than-this?hotel=old");
    assert_eq!(verdicts(&answer["items"][0]["reasons"]), ["staff same", "bartender unknown"]);
}

#[test]
fn a_strength_stops_standing_out_once_the_neighbours_have_it_too() {
    let app = pair(&[
        chorus("s", "new", 10, 5, "The staff were friendly."),
        chorus("p", "new", 8, 5, "The pool was lovely."),
    ]);
    let first = || app.get("/recommend?candidates=new")["items"][0]["reasons"][0]["topic"].clone();
    assert_eq!(first(), "staff");
    app.post("/reviews", chorus("s", "old", 10, 5, "The staff were friendly."));
    assert_eq!(first(), "pool");
}

#[test]
fn one_guest_is_counted_once_however_much_they_write() {
    let mut flood = chorus("flood", "new", 50, 5, "The staff were friendly. Such lovely staff.");
    flood.iter_mut().for_each(|review| review["user"] = json!("owner"));
    let page = pair(&[flood, chorus("real", "new", 3, 1, "The staff were rude.")]).get("/hotels/new");
    let staff = on(&page["cons"], "staff");
    assert_eq!((&staff["positive"], &staff["negative"], &page["rating"]), (&json!(1), &json!(3), &json!(2.0)));
}

#[test]
fn a_summary_says_when_it_rests_on_one_guest() {
    let mut flood =
        chorus("flood", "new", 5, 5, "The staff were friendly. The gym was excellent. The pool was lovely.");
    flood.iter_mut().for_each(|review| review["user"] = json!("owner"));
    let summary = pair(&[flood]).get("/recommend?hotel=old")["items"][0]["summary"].take();
    assert_eq!(summary, "One guest rates its gym and spa, its pool and its staff well.");
}

#[test]
fn location_is_not_compared_across_cities() {
    let app = pair(&[
        chorus("l", "old", 12, 4, "The location was great."),
        chorus("l", "new", 12, 4, "The location was great."),
        chorus("l", "abroad", 12, 4, "The location was terrible."),
    ]);
    for route in ["/recommend", "/recommend/better-than-this"] {
        let answer = app.get(&format!("{route}?hotel=abroad&city=Oslo"));
        assert_eq!(verdicts(&answer["items"][0]["reasons"]), ["location same"], "{route}");
    }
}

#[test]
fn quotes_are_recent_and_hold_no_contact_details() {
    let dated = |id, date: &str, text| {
        let mut review = review(id, "new", 5, text);
        review["date"] = date.into();
        review
    };
    let app = pair(&[vec![
        dated("stale", "2015-01-01", "The staff were very friendly to us."),
        dated("fresh", "2026-01-01", "The staff were very friendly to me."),
        dated("mail", "2026-02-01", "The staff were very friendly, write to ann@example.com for more."),
        dated("phone", "2026-02-01", "The staff were very friendly, call 020 7946 0958 for more."),
        dated("link", "2026-02-01", "The staff were very friendly, see https://example.com/deal for more."),
    ]]);
    let page = app.get("/hotels/new?quotes=5");
    let quoted: Vec<_> = items(&on(&page["pros"], "staff")["quotes"]).iter().map(|quote| &quote["review"]).collect();
    assert_eq!(quoted, ["fresh", "stale"]);
    assert!(!page.to_string().contains("author-"), "a quote never names its reviewer");
}

#[test]
fn a_sentence_that_two_guests_wrote_is_quoted_once() {
    let both = "The staff were friendly and the breakfast was delicious.";
    let app = pair(&[vec![review("ann", "new", 5, both), review("bob", "new", 5, both)]]);
    let pros = &app.get("/hotels/new?quotes=5")["pros"];
    let quoted: Vec<_> = items(pros).iter().flat_map(|pro| items(&pro["quotes"])).map(|it| &it["text"]).collect();
    assert_eq!((items(pros).len(), quoted), (2, vec![&json!(both)]));
}

#[test]
fn quotes_ids_and_names_come_back_letter_for_letter() {
    let (odd, text) = ("a\"b\\c\u{1}\u{2028}é😀", "At the café \"Zoë\" 😀 the staff were very friendly to us.");
    let app = pair(&[vec![review(odd, "new", 5, text)]]);
    app.post("/hotels", json!([{"id": "new", "name": odd}]));
    let item = &app.get("/recommend?hotel=old")["items"][0];
    let quote = &on(&item["reasons"], "staff")["quotes"][0];
    assert_eq!([&item["hotel"]["name"], &quote["review"], &quote["text"]], [odd, odd, text]);
    assert_eq!([&quote["start"], &quote["end"]], [24, 29]);
}

#[test]
fn one_review_dated_today_does_not_age_an_old_corpus() {
    let mut old = [
        chorus("b", "old", 40, 3, "The breakfast was awful."),
        chorus("b", "new", 40, 5, "The breakfast was delicious."),
    ];
    old.iter_mut().flatten().for_each(|review| review["date"] = json!("2008-01-01"));
    let app = pair(&[old.concat(), vec![review("today", "old", 3, "The pool was nice.")]]);
    app.database.settle();
    app.answers(&[]);
    assert_eq!(on(&app.get("/hotels/old/compare/new")["reasons"], "breakfast")["verdict"], "better");
}
