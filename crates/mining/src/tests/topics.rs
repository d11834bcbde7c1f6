//! Topics, features and nouns, for hotels and for other domains.

use std::sync::Arc;

use super::{Domain, HOTELS, Miner, check, check_with, text};

#[test]
fn term_and_opinion_decide_together() {
    check(
        "The room was filthy. => -cleanliness
        Very thin walls. => -noise
        A rather pricey breakfast. => -value
        The bathroom was spotless. => +cleanliness
        The room was spacious and quiet. => +room +noise
        The hotel is close to the metro. => +location
        The coffee at breakfast was excellent. => +breakfast
        The breakfast staff were charming. => +staff
        The state of the carpet was shocking. => -room
        Our room was at the back. It was tiny. => -room
        The breakfast was delicious. => +breakfast
        The wifi in the room was hopeless. => -wifi
        The hot tub was broken. => -pool
        The air conditioning didn't work. => -temperature",
    );
}

#[test]
fn an_opinion_needs_no_stated_target() {
    check(
        "Spotless! => +cleanliness
        Couldn't sleep for the traffic. => -noise
        Way overpriced. => -value
        Friendly and helpful. => +staff
        Within walking distance of everything. => +location
        We could hear every word next door. => -noise",
    );
}

#[test]
fn a_term_has_one_feature_however_many_opinions() {
    let analysis = HOTELS.analyze(&text("The Rooms were dirty and noisy."));
    let found: Vec<_> =
        analysis.mentions.iter().map(|m| (m.start..m.end, m.feature.as_deref(), m.topic.as_deref())).collect();
    assert_eq!(found, [(4..9, Some("room"), Some("cleanliness")), (4..9, None, Some("noise"))]);
}

#[test]
fn nouns_are_common_nouns_as_lemmas() {
    let analysis = HOTELS.analyze(&text("The children loved the beaches in Spain, and we booked two rooms."));
    assert_eq!(analysis.nouns.iter().map(|noun| noun.lemma.as_str()).collect::<Vec<_>>(), ["child", "beach", "room"]);
}

#[test]
fn features_stand_in_for_topics_in_the_general_domain() {
    check_with(
        &Miner::new(Arc::new(Domain::general())),
        text,
        "The strings are great but the tuner is flimsy. => +string -tuner
        Great product. =>",
    );
}

#[test]
fn an_operator_can_bring_a_domain() {
    let source = r#"
        [[topics]]
        key = "pitch"
        terms = ["pitch|plot", "tent space"]
        complaints = ["waterlogged", "sloping: pitch|plot"]

        [[topics]]
        key = "washrooms"
        terms = ["shower|toilet block?"]
    "#;
    let miner = Miner::new(Arc::new(Domain::parse(source).unwrap()));
    check_with(
        &miner,
        text,
        "The pitches were lovely but the toilet block was awful. => +pitch -washrooms
        Completely waterlogged. => -pitch
        We got a sloping plot. => -pitch",
    );
    assert_ne!(miner.version(), HOTELS.version());
}
