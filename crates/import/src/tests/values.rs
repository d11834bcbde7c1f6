//! The rating scale and the order of day and month.

use super::*;

fn ratings(ratings: &str) -> String {
    format!("rating,text\n{}", ratings.split(' ').map(|rating| format!("{rating},Fine\n")).collect::<String>())
}

fn dates(dates: &str) -> String {
    format!("date,text\n{}", dates.split(' ').map(|date| format!("{date},Fine\n")).collect::<String>())
}

#[test]
fn the_scale_comes_from_the_whole_column() {
    assert_eq!(read(ratings("2 4 9"), "--hotel h").each("rating"), json!([1.0, 2.0, 4.5]));
    assert_eq!(read(ratings("40 80 100"), "--hotel h").each("rating"), json!([2.0, 4.0, 5.0]));
    assert_eq!(read(ratings("4/10 4/5"), "--hotel h").each("rating"), json!([2.0, 4.0]));
    let low = read(ratings("2 4"), "--hotel h");
    assert_eq!(low.each("rating"), json!([2.0, 4.0]));
    assert_says(&low.report, "out of 5, because none is above 5");
    assert_eq!(read(ratings("2 4"), "--hotel h --scale 10").each("rating"), json!([1.0, 2.0]));
}

#[test]
fn a_slip_does_not_set_the_scale() {
    let slip = read(ratings("2 4 45 -1 great"), "--hotel h");
    assert_eq!(slip.each("rating"), json!([2.0, 4.0]));
    assert_says(&slip.report, "line 4: the rating in \"rating\" must be a number from 0 to 5");
    assert_says(&refusal(ratings(&("4 ".repeat(30) + "7")), "--hotel h"), "(line 32 has 7.0): pass --scale 10");
    assert_says(&refusal(ratings("30 40 50"), "--hotel h"), "--scale 50");
}

#[test]
fn each_site_in_a_mixed_file_keeps_its_scale() {
    let read = read("source,rating\nBooking.com,8\nGoogle,4\nBooking.com,4\nTripadvisor,5", "--hotel h");
    assert_eq!(read.each("rating"), json!([4.0, 4.0, 2.0, 5.0]));
}

#[test]
fn one_telling_date_orders_the_rest() {
    assert_eq!(read(dates("03/04/2026 13/04/2026"), "--hotel h").each("date"), json!(["2026-04-03", "2026-04-13"]));
    assert_eq!(read(dates("03/04/2026 4/13/2026"), "--hotel h").each("date"), json!(["2026-03-04", "2026-04-13"]));
}

#[test]
fn dates_that_could_be_either_need_a_flag() {
    let either = dates("03/04/2026 05/06/2026");
    assert_says(&refusal(&either, "--hotel h"), "(line 2 has \"03/04/2026\"): pass --date-order");
    assert_eq!(read(&either, "--hotel h --date-order month-first").each("date"), json!(["2026-03-04", "2026-05-06"]));
    assert_says(&refusal(dates("03/04/2026 13/04/2026 04/14/2026"), "--hotel h"), "both orders");
}

#[test]
fn an_unreadable_date_is_counted_and_costs_nothing() {
    let read = read(dates("2026-05-04 yesterday N/A"), "--hotel h");
    assert_eq!(read.each("date"), json!(["2026-05-04", null, null]));
    assert_says(&read.report, "the date cannot be read: 1 (the first is line 3)");
}

#[test]
fn the_day_that_a_hotel_was_updated_does_not_date_its_reviews() {
    assert_eq!(read("hotel_id,hotel_updated,text\nh,2026-05-04,Fine", "").each("date"), json!([null]));
}
