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

#[test]
fn what_a_field_excludes_leans_the_other_way() {
    check_with(
        &HOTELS,
        |words| ReviewText { liked: words.into(), ..ReviewText::default() },
        "Everything except the bed => -bed
        Everything but the breakfast => -breakfast
        Everything apart from the wifi and the parking => -wifi -parking
        Not the staff => -staff
        Certainly not the breakfast => -breakfast
        The pool, but not the staff => +pool -staff
        Nothing except the bed => +bed
        Everything, but especially the breakfast => +breakfast",
    );
    check_with(
        &HOTELS,
        |words| ReviewText { disliked: words.into(), ..ReviewText::default() },
        "Everything except the bed => +bed
        Not the staff => +staff
        Nothing except the bed => -bed
        Nothing but the bed => -bed
        All good except the bed => -bed
        Not the room we booked => -room",
    );
}
