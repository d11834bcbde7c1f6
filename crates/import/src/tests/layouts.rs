//! Which column is taken for what.

use super::*;

#[test]
fn the_usual_layouts_give_the_same_review() {
    let review = json!({"hotel": "h", "rating": 4.0, "date": "2026-05-24", "text": "Quiet room"});
    for table in [
        "listing_id,id,date,reviewer_name,comments,stars\nh,77,2026-05-24,Ann,Quiet room,4",
        "business_id,stars,useful,text,date\nh,4,1,Quiet room,2026-05-24 10:00:00",
        "asin,reviewText,overall,unixReviewTime,reviewTime\nh,Quiet room,4.0,1779580800,\"05 24, 2026\"",
        "HOTELID,REVIEWTEXT,REVIEWSCORE,REVIEWDATE\nh,Quiet room,8,24/05/2026",
        "tbl_hotel_id,tbl_comment,tbl_rating,tbl_date\nh,Quiet room,4,2026-05-24",
        "Hôtel;Date de l'avis;Note;Commentaire;Réponse\nh;24 mai 2026;4;Quiet room;Merci",
        "Unterkunft;Bewertungsdatum;Gesamtbewertung;Sauberkeit;Bewertung\nh;24.05.2026;8;2;Quiet room",
        "Alojamiento,Fecha de la reseña,Puntuación,Comentario del huésped\nh,24/05/2026,8,Quiet room",
        "Struttura,Data,Voto,Recensione\nh,24/05/2026,4,Quiet room",
        "酒店,评论日期,评分,评论内容\nh,2026年5月24日,4,Quiet room",
        "Property,Check-out,Submitted at,Staff rating,Overall rating (1-10),Guest comments,Manager comments\n\
         h,2026-05-20,2026-05-24,2,8,Quiet room,Thank you for staying with us",
        "hotel_id,avg_rating,hotel_rating,rating,review_count,owner_response_text,review_type,review,scraped_date,date\n\
         h,4.6,3,4,120,Thank you,Family,Quiet room,2026-07-01,2026-05-24",
        "place_id,reviews_per_score_1,review_rating,review_text,review_timestamp\nh,3,4,Quiet room,1779580800",
        "hotel,rating,date,review,hotel_comment\nh,4,2026-05-24,Quiet room,Thank you for staying with us",
        "hotel,rating,date,review_text,raw_review_text\nh,4,2026-05-24,Quiet room,<div class=c>Quiet room</div>",
        "hotel,scoreWithDescription.value,submissionTime.longDateFormat,text\nh,8/10 Good,24 May 2026,Quiet room",
    ] {
        let read = read(table, "");
        assert_eq!(read.reviews, std::slice::from_ref(&review), "{}", read.report);
    }
}

#[test]
fn liked_and_disliked_are_found_by_any_name() {
    for names in [
        "Positive_Review,Negative_Review",
        "pros,cons",
        "What did you like?,What didn't you like?",
        "likedText,dislikedText",
    ] {
        let read = read(
            format!(
                "{names},Remarks,Hotel comment,Positive_Word_Counts\nPool,No Negative,checked,Thanks,1\nN/A,Noise,,,0"
            ),
            "--hotel h",
        );
        assert_eq!(
            json!(read.reviews),
            json!([{"hotel": "h", "liked": "Pool"}, {"hotel": "h", "disliked": "Noise"}]),
            "{names}"
        );
    }
}

#[test]
fn beside_a_list_of_reviews_the_plain_columns_are_the_hotels() {
    let table = "id,name,city,latitude,longitude,dateAdded,rating,reviews.rating,reviews.text,reviews.userCity,reviews.username\n\
        x1,Seaview,Porto,41.1,-8.6,2020-01-01,3.9,5,Superb,Leeds,Ann";
    let nested = r#"{"HotelInfo": {"HotelID": "x1", "Name": "Seaview", "address": {"city": "Porto"}, "lat": 41.1, "lng": -8.6},
        "Reviews": [{"Ratings": {"Value": 2, "Overall": "5.0"}, "Content": "Superb", "Author": "Ann",
                     "AuthorLocation": "Leeds", "replies": [{"text": "Thanks"}]}]}"#;
    for file in [table, nested] {
        let read = read(file, "");
        assert_eq!(read.reviews, [json!({"hotel": "x1", "rating": 5.0, "text": "Superb"})], "{}", read.report);
        assert_eq!(read.hotels, [json!({"id": "x1", "name": "Seaview", "city": "Porto", "lat": 41.1, "lon": -8.6})]);
    }
}

#[test]
fn other_codes_and_names_are_not_the_hotels() {
    let table = "postalCode,storeId,hotel_region_name,name,reviews.text\n4000,9,North,Seaview,Superb";
    assert_eq!(read(table, "").hotels, [json!({"id": "Seaview", "name": "Seaview"})]);
}

#[test]
fn records_are_found_however_json_holds_them() {
    for json in [
        r#"{"data": {"reviews": {"edges": [{"node": {"text": "Good"}}, {"node": {"text": "Bad"}}]}}}"#,
        r#"{"r1": {"text": "Good"}, "r2": {"text": "Bad"}}"#,
        r#"{"Hotel Alpha": [{"text": "Good"}], "Hotel Beta": [{"text": "Bad"}]}"#,
        r#"{"rating": {"0": 5, "1": 1}, "text": {"0": "Good", "1": "Bad"}}"#,
        r#"{"reviews": ["Good", "Bad"], "count": 2}"#,
        r#"{"data": [[{"name": "Alpha", "reviews_data": [{"text": "Good"}, {"text": "Bad"}]}]]}"#,
        r#"{"rating": 4.5, "comments": [{"text": "Good", "score": 5}, {"text": "Bad", "score": 1}]}"#,
        r#"[{"comment": {"text": "Good"}, "bySite": [{"score": 7}, {"score": 8}]}, {"comment": {"text": "Bad"}}]"#,
    ] {
        assert_eq!(read(json, "--hotel h").each("text"), json!(["Good", "Bad"]), "{json}");
    }
}

#[test]
fn a_title_that_stays_with_the_place_is_its_name() {
    let table = "placeId,address,title,totalScore,name,stars,text\n\
        p,Rua 1,Seaview,4.3,Ann,5,Superb\np,Rua 1,Seaview,4.3,Bo,2,Damp\np,Rua 1,Seaview,4.3,Cy,4,Good";
    let read = read(table, "");
    assert_eq!(read.hotels, [json!({"id": "p", "name": "Seaview"})]);
    assert_eq!(read.reviews[1], json!({"hotel": "p", "rating": 2.0, "text": "Damp"}));
}

#[test]
fn guests_who_agree_are_not_taken_for_the_hotel() {
    let read = read("hotel,title,rating,value_rating\nh,Great,5,2\nh,Great,5,3\nh,Great,5,4", "");
    assert_eq!(read.reviews[0], json!({"hotel": "h", "rating": 5.0, "title": "Great"}));
}

#[test]
fn a_guests_name_and_home_town_are_not_the_hotels() {
    let table = "name,city,rating\nAnn,Leeds,5\nBo,Oslo,4\nAnn,Rome,3";
    let read = read(table, "--hotel h --city Porto");
    assert_eq!(read.hotels, [json!({"id": "h", "city": "Porto"})]);
    assert_eq!(read.each("user"), json!([null, null, null]));
    assert_says(&refusal(table, ""), "no column names the hotel");
}

#[test]
fn only_an_id_or_a_mapped_name_is_the_user() {
    let table = "user,rating\nJohn,5\nA TripAdvisor Member,4\nMary S.,3";
    assert_eq!(read(table, "--hotel h").each("user"), json!([null, null, null]));
    assert_eq!(read(table, "--hotel h --map user=USER").each("user"), json!(["John", null, "Mary S."]));
    assert_eq!(read("user,rating\nu1,5\nAnonymous,4", "--hotel h").each("user"), json!(["u1", null]));
    assert_eq!(read("user.memberId,user.userId,rating\n0,17.0,5", "--hotel h").each("user"), json!(["17"]));
}

#[test]
fn hotels_that_share_a_name_stay_apart() {
    for name in ["Hotel_Name", "hotel"] {
        let read =
            read(format!("{name},city,rating\nHotel Regina,Paris,5\nHotel Regina,Wien,4\nHotel Regina,Paris,3"), "");
        let hotels = read.each("hotel");
        assert!(hotels[0] == hotels[2] && hotels[0] != hotels[1], "{hotels}");
        assert_eq!((&read.hotels[1]["name"], &read.hotels[1]["city"]), (&json!("Hotel Regina"), &json!("Wien")));
    }
}

#[test]
fn the_hotel_flag_renames_an_only_hotel_and_otherwise_fills_gaps() {
    let one = read("place_id,place_name,rating\np,Seaview,5\np,Seaview,4", "--hotel mine");
    assert_eq!(one.hotels, [json!({"id": "mine", "name": "Seaview"})]);
    assert_eq!(read("hotel,rating\na,5\nb,4\n,3", "--hotel mine").each("hotel"), json!(["a", "b", "mine"]));
}

#[test]
fn two_equally_likely_ratings_need_a_flag() {
    let table = "spa_score,gym_score\n5,3";
    assert_says(&refusal(table, "--hotel h"), "--map rating=COLUMN");
    assert_eq!(read(table, "--hotel h --map rating=gym_score").each("rating"), json!([3.0]));
}

#[test]
fn a_list_of_hotels_can_be_a_table() {
    let table = "ID;Name;Town;Price per night;Lat;Long;Tags;Active\n7;Seaview;Porto;1.250,50 €;41,1;-8,6;pets|pool;no";
    let hotel = json!({"id": "7", "name": "Seaview", "city": "Porto", "price": 1250.5, "lat": 41.1, "lon": -8.6,
        "tags": ["pets", "pool"], "active": false});
    assert_eq!(try_read(FileKind::Hotels, table, "").unwrap().hotels, [hotel]);
}

#[test]
fn a_title_that_stays_with_a_link_is_the_hotels_name() {
    let read = read("title,url,text\nSeaview,x/1,Superb\nSeaview,x/1,Damp\nSeaview,x/1,Good", "");
    assert_eq!(read.reviews[1], json!({"hotel": "Seaview", "text": "Damp"}));
}

#[test]
fn an_id_that_different_reviews_share_is_not_theirs() {
    for table in [
        "hotel,reviews_id,text\nh,70,Superb\nh,70,Damp\nh,70,Good",
        "hotel,review_id,text\na,1,Superb\na,2,Damp\nb,1,Good",
    ] {
        let ids = read(table, "").ids;
        assert!(ids.len() == 3 && itertools::Itertools::all_unique(&mut ids.iter()), "{ids:?}");
    }
    assert_eq!(read("hotel,review_id,text\nh,70,Good\nh,70,Very good", "").ids, ["70", "70"]);
}

#[test]
fn a_hotel_review_id_is_the_reviews() {
    let read = read("hotelReviewId,text\n70,Superb\n95,Damp", "--hotel h");
    assert_eq!((read.each("hotel"), json!(read.ids)), (json!(["h", "h"]), json!(["70", "95"])));
}

#[test]
fn a_whole_number_that_stays_with_the_hotel_is_not_the_guests_rating() {
    let rows = "a,4,5,Superb\na,4,2,Damp\nb,3,1,Loud\n".repeat(8);
    for name in ["overall_rating", "star_rating"] {
        assert_eq!(read(format!("hotel,{name},score,text\n{rows}"), "").reviews[1]["rating"], 2.0, "{name}");
    }
    assert_says(&read(format!("hotel,stars,nights,text\n{rows}"), "").report, "rating     has no column");
}

#[test]
fn a_rating_that_few_rows_have_gives_way() {
    let read = read("rating,stars,text\n,5,Superb\n,2,Damp\n3/5,,Fair", "--hotel h");
    assert_eq!(read.each("rating"), json!([5.0, 2.0, null]));
}

#[test]
fn home_towns_do_not_split_a_hotel() {
    let read = read("hotel_name,city,rating\nAlpha,Leeds,5\nAlpha,Oslo,4\nBeta,Rome,3\nBeta,Bern,2", "");
    assert_eq!(read.hotels, ["Alpha", "Beta"].map(|name| json!({"id": name, "name": name})));
}

#[test]
fn the_id_of_an_answer_is_not_the_hotels() {
    let answer = r#"{"id": "request-1", "data": [[{"place_id": "p", "reviews_data": [{"text": "Good"}]}]]}"#;
    assert_eq!(read(answer, "").each("hotel"), json!(["p"]));
}
