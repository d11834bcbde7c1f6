//! Each review is stored once, despite repeated rows, newer exports and corrected rejects.

use betterstay_core::record::{Fields, ReviewPost};
use itertools::Itertools;

use super::*;

#[test]
fn identical_rows_stay_apart_and_keep_their_ids_in_a_newer_export() {
    let old = read("rating,text\n5,\n5,\n4,Good", "--hotel h").ids;
    let new = read("rating,text\n3,Fair\n5,\n5,\n5,\n4,Good", "--hotel h").ids;
    assert!(old.iter().all_unique() && new.iter().all_unique());
    assert!(old.iter().all(|id| new.contains(id)));
}

#[test]
fn correcting_the_scale_or_the_user_keeps_the_ids() {
    let table = "author,rating,text\nann,4,Good";
    assert_eq!(read(table, "--hotel h").ids, read(table, "--hotel h --scale 10 --map user=author").ids);
}

#[test]
fn a_line_without_an_id_gets_the_id_of_its_post() {
    let line = json!({"hotel": "h", "rating": 4, "text": "Good"});
    let posted = ReviewPost::parse(Fields::of(&line).unwrap(), RatingScale::FIVE).unwrap().review.id;
    assert_eq!(read(format!("{line}\n{line}"), "").ids, [posted.to_string(), format!("{posted}-2")]);
}

#[test]
fn row_numbers_are_not_ids() {
    let table = "id,text\n1,Good\n2,Bad";
    assert!([read(table, "--hotel a").ids, read(table, "--hotel b").ids].concat().iter().all_unique());
    assert_eq!(read("id,text\nr1,Good\nr2,Bad", "--hotel a").ids, ["r1", "r2"]);
}

#[test]
fn ids_that_a_spreadsheet_rounded_merge_no_rows() {
    assert!(read("review_id,text\n1.07E+09,Good\n1.07E+09,Bad", "--hotel h").ids.iter().all_unique());
}

#[test]
fn mended_rejects_are_read_as_their_file_was_and_do_not_collide() {
    let table = "Punkte;Datum;Worte\n4;03/04/2026;=Good\n9;13/04/2026;Fine\nfour?!;03/04/2026;=Good";
    let json = r#"{"Punkte": 4, "Datum": "03/04/2026", "Worte": "=Good"}
{"Punkte": 9, "Datum": "13/04/2026", "Worte": "Fine"}
{"Punkte": "four?!", "Datum": "03/04/2026", "Worte": "=Good"}"#;
    for file in [table, json] {
        let first = read(file, "--hotel h --map text=Worte");
        let mended = read(first.rejects.replace("four?!", "4"), "");
        assert_eq!(mended.reviews, first.reviews[..1], "{}", first.rejects);
        assert!(!first.ids.contains(&mended.ids[0]));
        assert_eq!(read(&first.rejects, "").rejects.lines().count(), first.rejects.lines().count());
    }
}

#[test]
fn rejected_text_is_not_a_formula() {
    let rejects = read("rating,text,lon\n5,Good,\nbad,=1+1,-8.6\nbad,@me,\nbad,- small,", "--hotel h").rejects;
    for cell in [r#""'=1+1",-8.6"#, r#""'@me""#, r#""'- small""#] {
        assert_says(&rejects, cell);
    }
}

#[test]
fn rejects_of_our_own_shape_keep_the_scale() {
    let first = read("{\"id\": 1, \"hotel\": \"h\", \"rating\": 8}\n{\"id\": 2, \"rating\": 4}", "--scale 10");
    let mended = read(first.rejects.replacen('{', "{\"hotel\": \"h\",", 1), "");
    assert_eq!((mended.each("rating"), mended.ids), (json!([2.0]), vec!["2".to_owned()]));
}
