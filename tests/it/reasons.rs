//! Reasons are true, specific and fair.

use serde_json::{Value, json};

use crate::support::{TestApp, chorus, items, review};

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
fn one_guest_is_one_voice_however_much_they_write() {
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
    assert_eq!(verdicts(&app.get("/recommend?hotel=abroad&city=Oslo")["items"][0]["reasons"]), ["location same"]);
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
