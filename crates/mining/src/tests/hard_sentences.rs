//! The kinds of sentence that a lexicon alone gets wrong.

use super::check;

#[test]
fn negation() {
    check(
        "I have no complaints about the shower. => +bathroom
        We never had a bad dinner there. => +food
        The room was not the cleanest. => -cleanliness
        The pillows were not very comfortable. => -bed
        The staff were never rude. => +staff
        The wifi wasn't too bad. => +wifi
        We didn't have any problems with the parking. => +parking
        I wouldn't call the breakfast good. => -breakfast
        The pool was hardly inviting. => -pool
        The receptionist was far from helpful. => -staff
        The room wasn't noisy at all. => +noise
        It isn't cheap. => -value
        There was no hairdryer. => -bathroom
        The breakfast was not only fresh but generous. => +breakfast
        I've never had a worse breakfast. => -breakfast
        I have never stayed in a cleaner room. => +cleanliness
        The room was neither clean nor quiet. => -cleanliness -noise
        Not once did the staff smile or seem friendly. => -staff
        Can't say I liked the food. => -food
        They didn't replace the dirty towels. => -cleanliness
        It's not far from the station. => +location
        Nothing bad to report about the bathroom. => +bathroom",
    );
}

#[test]
fn contrast() {
    check(
        "The pool was great but the breakfast was awful. => +pool -breakfast
        The bed was hard, but the staff were wonderful. => -bed +staff
        Although the wifi was useless, the view was superb. => -wifi +view
        The room was clean but noisy. => +cleanliness -noise
        Lovely staff, terrible food. => +staff -food
        Despite the great location, the room was a disappointment. => +location -room
        Everything was wonderful apart from the parking. => -parking
        Everything was awful except the location. => +location
        The breakfast was tasty though overpriced. => +breakfast -value
        Great location, but the hotel needs an update. => +location
        The only letdown was the pool. => -pool",
    );
}

#[test]
fn wishes_and_conditionals() {
    check(
        "We would have liked a microwave. => -amenities
        Could be quieter. => -noise
        The shower could be stronger. => -bathroom
        The staff could have been more attentive. => -staff
        A bigger pool would have been nice. => -pool
        I wish the bed had been more comfortable. => -bed
        The bathroom could do with a refresh. => -bathroom
        It would have been nice if the wifi had worked. => -wifi
        If only the breakfast were better. => -breakfast
        I expected better service. => -staff
        The pool should be cleaner. => -cleanliness
        Parking should be cheaper. => -value
        If you need a quiet room, ask for the top floor. =>
        We were hoping for a nice view. =>
        I would gladly recommend the restaurant. => +food",
    );
}

#[test]
fn idioms() {
    check(
        "The view couldn't be better. => +view
        The staff couldn't have been friendlier. => +staff
        The receptionist could not be more helpful. => +staff
        The breakfast couldn't have been worse. => -breakfast
        You can't beat the view. => +view
        I can't fault the breakfast. => +breakfast
        We couldn't have asked for a better location. => +location
        The wifi left a lot to be desired. => -wifi
        The food was nothing to write home about. => -food
        The service is second to none. => +staff
        It cost an arm and a leg. => -value
        They went out of their way to help. => +staff
        The carpet has seen better days. => -room
        Nothing was too much trouble. => +staff",
    );
}

#[test]
fn polarity_that_depends_on_the_target() {
    check(
        "The price was low. => +value
        The room had a low ceiling. => -room
        The rates are very high. => -value
        The shower was hot. => +bathroom
        Our room was very hot. => -temperature
        We had cold showers all week. => -bathroom
        They serve cold beer. => +bar
        The food was cold. => -food
        The walls were thin. => -noise
        The pillows were thin. => -bed
        The bathroom was huge. => +bathroom
        The bed was too soft. => -bed
        The rooms are small. => -room",
    );
}

#[test]
fn other_hotels_and_other_reviews() {
    check(
        "Other reviewers said the staff were rude. =>
        Reviews mention dirty rooms, but ours was spotless. => +cleanliness
        I had read that the breakfast was poor, but we found the breakfast excellent. => +breakfast
        Our previous hotel had a filthy bathroom. =>
        The pool at our last hotel was fantastic. =>
        We moved to another hotel with friendly staff and a great pool. =>
        Unlike the Ritz, where the food was awful, the food here is delicious. => +food
        Unlike other hotels the staff are friendly. => +staff
        The beds are more comfortable than at other hotels. => +bed
        I agree with previous reviews that the walls are thin. => -noise
        Despite the negative reviews, our room was lovely. => +room
        After reading about the noise I was worried, but it was very quiet. => +noise",
    );
}

#[test]
fn no_opinion() {
    check(
        "We took the lift up to the room. =>
        We had breakfast at eight and left. =>
        Our room was on the second floor. =>
        I asked the receptionist for a taxi. =>
        We didn't use the gym. =>
        We went to the pool after lunch. =>
        The hotel has a bar and a restaurant. =>
        The price is about what you would expect. =>
        I left my bag in the room. =>
        We had a wonderful time at the wedding. =>",
    );
}

#[test]
fn loose_typing() {
    check(
        "the staff were lovely the bathroom was tiny the breakfast was great => +staff -bathroom +breakfast
        great pool rude staff comfy bed => +pool -staff +bed
        Nice pool.Awful breakfast.Friendly staff => +pool -breakfast +staff
        The bed wasn’t comfortable. => -bed
        The bed wasn t comfortable => -bed
        the wifi didnt work => -wifi
        THE STAFF WERE RUDE AND THE POOL WAS GREAT => -staff +pool
        Pool 😍 => +pool
        Breakfast 👎 => -breakfast
        Not good<br>Great pool<br/>Terrible wifi => +pool -wifi
        The staff weren&#39;t helpful. => -staff",
    );
}

#[test]
fn another_hotel_covers_its_clause_on_both_sides() {
    check(
        "The staff were rude at our last hotel. =>
        The staff were rude and unhelpful at the hotel next door. =>
        The breakfast was much better at our previous hotel. =>
        The beds were awful in the other hotel, but the beds here are great. => +bed
        The breakfast was much better than our last hotel. => +breakfast
        The breakfast was much better than the one at our last hotel. => +breakfast
        The staff were excellent in finding us a bed at another hotel. => +staff
        We loved the pool after a week at another hotel. => +pool",
    );
}

#[test]
fn a_denied_fault_is_no_complaint() {
    check(
        "We never heard any noise. => +noise
        We didn't hear any traffic noise. => +noise
        We had no problems with noise. => +noise
        We were not bothered by the noise. => +noise
        Low noise. => +noise
        The noise was minimal. => +noise
        The noise level was low. => +noise
        The noise level was high. => -noise
        There was no smell. => +cleanliness",
    );
}

#[test]
fn a_wish_may_follow_its_object() {
    check(
        "A clean bathroom would have been nice. => -cleanliness -bathroom
        A quiet room would have been nice. => -noise -room
        Friendly staff would have been appreciated. => -staff
        A comfortable bed would be nice. => -bed
        Great pool, but a quiet room would have been nice. => +pool -noise -room",
    );
}
