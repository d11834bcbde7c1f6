//! Which sentences may be quoted, and which are preferred.

use super::{HOTELS, ReviewText, text};

/// The first mention's clarity and its sentence's readability.
fn marks(review: &ReviewText) -> (u8, u8) {
    let analysis = HOTELS.analyze(review);
    let mention = &analysis.mentions[0];
    (mention.clarity, analysis.sentences[mention.sentence as usize].readability)
}

#[test]
fn contact_details_and_markup_are_never_quoted() {
    for tail in [
        "ann@example.org",
        "www.example.org",
        "https://example.org/a",
        "example.de/rooms",
        "+44 20 7946 0958",
        "(212) 555-0147",
        "212.555.0147",
        "&quot;Ann&quot;",
    ] {
        assert_eq!(marks(&text(&format!("The staff were great, try {tail} today."))).1, 0, "{tail}");
    }
    assert_ne!(marks(&text("The staff were great on 2026-05-04, in room 1204, for $1,250.00.")).1, 0);
}

#[test]
fn short_typed_remarks_can_be_quoted() {
    for review in [text("Filthy room."), ReviewText { liked: "Breakfast".into(), ..ReviewText::default() }] {
        let (clarity, readability) = marks(&review);
        assert!(clarity > 0 && readability > 0);
    }
}

#[test]
fn a_plain_whole_sentence_is_preferred() {
    let (clarity, readability) = marks(&text("The breakfast was fresh and delicious every morning."));
    assert!(clarity > marks(&text("The breakfast was good but the coffee was awful and the room was tiny.")).0);
    assert!(readability > marks(&text("and the breakfast was fresh and delicious every morning")).1);
    assert!(readability > marks(&text("THE BREAKFAST WAS FRESH AND DELICIOUS EVERY MORNING!!!")).1);
}
