//! `liked` and `disliked` are evidence.

use super::{HOTELS, ReviewText, check_with};

#[test]
fn what_is_disliked_is_a_complaint() {
    check_with(
        &HOTELS,
        |words| ReviewText { disliked: words.into(), ..ReviewText::default() },
        "breakfast => -breakfast
        The pool and the wifi => -pool -wifi
        Parking, noise => -parking -noise
        The bed was soft => -bed
        Size of the bathroom => -bathroom
        The price => -value
        Cleanliness => -cleanliness
        Nothing except the shower => -bathroom
        nothing =>
        N/A =>
        No Negative =>
        Nothing to dislike about the room => +room
        Nothing at all, the staff were great => +staff
        The staff were lovely but the room was dark => +staff -room",
    );
}

#[test]
fn what_is_liked_is_praise() {
    check_with(
        &HOTELS,
        |words| ReviewText { liked: words.into(), ..ReviewText::default() },
        "Breakfast => +breakfast
        location staff bed => +location +staff +bed
        The view from the room => +view
        Only the location => +location
        Nothing =>
        No noise => +noise
        Nothing, the room was dirty => -cleanliness",
    );
}
