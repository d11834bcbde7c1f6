//! The same rows, however they were saved.

use std::io::Write;

use super::*;

const CLEAN: &str = "hotel,rating,date,text\n\
    h1,8.5,2026-05-04,\"Café très agréable, près de la gare\nand quiet\"\n\
    h1,4,2026-05-25,Thin walls; noisy\n\
    h2,10,2026-06-01,\"A \"\"perfect\"\" stay\"\n";

#[test]
fn any_way_of_saving_a_table_gives_the_same_reviews_and_ids() {
    let clean = read(CLEAN, "");
    assert_eq!(clean.each("rating"), json!([4.25, 2.0, 5.0]));
    assert_eq!(clean.reviews[0]["text"], "Café très agréable, près de la gare\nand quiet");

    let european = "Gästebericht, Mai, 2026\n\nHotel;Bewertung;Datum;Kommentar\n\
        h1;8,5;04.05.2026;\"Café très agréable, près de la gare\nand quiet\"\n;;;\n\
        h1;4;25.05.2026;\"Thin walls; noisy\"\n\
        h2;10;01.06.2026;\"A \"\"perfect\"\" stay\"\n";
    let json = r#"{"data": [
        {"hotelId": "h1", "score": 8.5, "createdAt": 1777852800, "body": "Café très agréable, près de la gare\nand quiet"},
        {"hotelId": "h1", "score": 4, "createdAt": 1779667200, "body": "Thin walls; noisy"},
        {"hotelId": "h2", "score": 10, "createdAt": 1780272000, "body": "A \"perfect\" stay"}
    ]}"#;
    let mut gzipped = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzipped.write_all(CLEAN.as_bytes()).unwrap();
    let tabbed = european.replace(';', "\t").replace("walls\t", "walls;");
    let saved: [(&str, Vec<u8>); 10] = [
        ("marked", format!("\u{FEFF}{CLEAN}").into()),
        ("crlf", CLEAN.replace('\n', "\r\n").into()),
        ("cr", CLEAN.replace('\n', "\r").into()),
        ("spaced", CLEAN.replace(",\"", ", \"").into()),
        ("european", european.into()),
        ("hinted", format!("sep=;\n{european}").into()),
        ("1252", encoding_rs::WINDOWS_1252.encode(european).0.into()),
        ("utf-16", format!("\u{FEFF}{tabbed}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("gzip", gzipped.finish().unwrap()),
        ("json", json.into()),
    ];
    for (way, content) in saved {
        let other = read(content, "");
        assert_eq!((&other.reviews, &other.ids), (&clean.reviews, &clean.ids), "{way}: {}", other.report);
    }
}

#[test]
fn a_workbook_is_read_from_its_sheets_of_reviews() {
    let book = read(include_bytes!("two-sheets.xlsx"), "--map hotel=sheet");
    assert_eq!(
        json!(book.reviews),
        json!([
            {"hotel": "Harbour", "rating": 4.5, "date": "2026-05-04", "text": "Lovely view"},
            {"hotel": "Station", "rating": 2.0, "date": "2026-06-01", "text": "Noisy trains"},
        ])
    );
    assert_says(&book.report, "and not \"Notes\"");
    assert_eq!(
        read(include_bytes!("two-sheets.xlsx"), "--sheet Station --hotel h").each("text"),
        json!(["Noisy trains"])
    );
}

#[test]
fn an_accent_far_down_a_legacy_file_is_still_decoded() {
    let table = format!("hotel,text\n{}h,Café déjà fermé\n", format!("h,{}\n", "plain ".repeat(1000)).repeat(200));
    let read = read(encoding_rs::WINDOWS_1252.encode(&table).0, "");
    assert_eq!(read.reviews[200]["text"], "Café déjà fermé");
}

#[test]
fn a_table_of_one_column_is_read() {
    let read = read("Review\nGreat stay at the top\n\"Small, but very clean\"\nBad bed and no view\n", "--hotel h");
    assert_eq!(read.each("text"), json!(["Great stay at the top", "Small, but very clean", "Bad bed and no view"]));
}

#[test]
fn damaged_rows_are_rejected_by_line() {
    let table = "text,rating\r\n\r\n\"Two\r\nlines\",5\r\n\r\nGood, clean,4\r\nFine,3\r\nTotal,12\r\n\"Never closed,2\r\nOk,1\r\n";
    let read = read(table, "--hotel h");
    assert_eq!(read.each("rating"), json!([5.0, 3.0]));
    assert_says(&read.report, "line 6: it has 3 cells for 2 columns");
    assert_says(&read.report, "line 8: it is a row of totals");
    assert_says(&read.report, "line 9: a quote is never closed");
}

#[test]
fn our_own_shape_means_what_it_means_in_a_post() {
    let lines = r#"{"id": "broken",
{"id": 1, "hotel": "h", "user": "John", "rating": 8, "scale": 10, "text": " N/A ", "hidden": true, "likes": 2}
{"id": 2, "hotel": "h", "rating": 3, "date": "2026-05-04", "subratings": {"rooms": 1}, "type": "business"}
{"id": 3, "hotel": "h", "rating": 9}
{"id": 4, "hotel": "h", "rating": 1, "date": "soon"}
"#;
    let read = read(lines, "");
    assert_eq!(
        json!(read.reviews),
        json!([
            {"hotel": "h", "user": "John", "rating": 4.0, "text": " N/A ", "hidden": true},
            {"hotel": "h", "rating": 3.0, "date": "2026-05-04"},
        ])
    );
    for problem in ["line 1: it is not JSON", "line 4: `rating` must be", "line 5: `date` must be"] {
        assert_says(&read.report, problem);
    }
}

#[test]
fn our_keys_with_ten_point_ratings_are_not_read_as_five_point() {
    let lines =
        [9, 4, 8].map(|rating| json!({"hotel": "h", "user": format!("u{rating}"), "rating": rating}).to_string());
    let read = read(lines.join("\n"), "");
    assert_eq!((read.each("rating"), read.each("user")), (json!([4.5, 2.0, 4.0]), json!(["u9", "u4", "u8"])));
}

#[test]
fn what_cannot_be_read_says_why() {
    assert_says(&refusal("", ""), "it is empty");
    assert_says(&refusal("PK\x03\x04 not a workbook", ""), "unpack it");
    assert_says(&refusal(r#"[{"hotel": "h", "rating": 5}, {"hotel": "#, ""), "item 2");
    assert_says(
        &refusal("// Exported\n[\n {\n  \"text\": \"Good\",\n  \"id\": 1\n }\n]", "--hotel h"),
        "not valid JSON",
    );
    assert_says(&refusal("a,b\n1,2\n", ""), "--map text=COLUMN");
    assert_says(&refusal("rating,text\n5,Good\n", ""), "--hotel ID");
    assert_says(&refusal(CLEAN, "--map text=Words"), r#"its columns are "hotel", "rating""#);
}

#[test]
fn a_tsv_that_does_not_quote_keeps_its_quotes() {
    let read = read("text\trating\n\"Best ever\t5\nFine\t3\n\"Sea\" view\t1\n", "--hotel h");
    assert_eq!(read.each("text"), json!(["\"Best ever", "Fine", "\"Sea\" view"]));
}

#[test]
fn a_stray_quote_does_not_swallow_rows_unseen() {
    let read = read("text,rating\n\"Best ever,5\nFine,3\nA \"sea\" view,1\n\"Two\nlines\" ,4\n", "--hotel h");
    assert_eq!(read.each("text"), json!(["Two\nlines"]));
    assert_says(&read.report, "line 2: a quote is not closed where its cell ends");
    assert_says(&read.rejects, "Fine,3");
}
