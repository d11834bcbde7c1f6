//! Grave complaints count only when the writer says that they happened.

use super::{HOTELS, check, text, verdicts};

#[test]
fn a_report_also_counts_against_its_ordinary_topic() {
    check(
        "We found bed bugs in the mattress. => -bed_bugs -cleanliness
        BEDBUGS!!! => -bed_bugs -cleanliness
        I couldn't believe there were cockroaches. => -pests -cleanliness
        Do not stay here, it has roaches. => -pests -cleanliness
        The shower was mouldy. => -mould -cleanliness
        My camera was stolen from our room. => -theft
        We both got food poisoning. => -food_poisoning -food",
    );
}

#[test]
fn denials_fears_hearsay_and_figures_of_speech_do_not() {
    for words in [
        "No bed bugs.",
        "We saw no sign of mould, roaches or bed bugs.",
        "We didn't see a single cockroach.",
        "I was worried about bed bugs.",
        "I checked the mattress for bed bugs.",
        "Other reviews mention cockroaches.",
        "I had read about thefts at this hotel.",
        "Bed bugs were not a problem.",
        "Does it have bed bugs?",
        "Our last hotel had mice.",
        "At that price it was a steal.",
        "What bugs me is the lift.",
        "The view stole the show.",
        "My wallet was stolen on the metro.",
        "Nothing was stolen.",
        "Use the safe so that your things don't get stolen.",
        "None of us got food poisoning.",
        "Luckily non of us got sick with a stomach virus.",
        "I am not a fan of mouldy cheese.",
    ] {
        let found = verdicts(&HOTELS.analyze(&text(words)));
        let is_grave = |verdict: &String| HOTELS.domain().topic(&verdict[1..]).is_some_and(|topic| topic.grave);
        assert!(!found.iter().any(is_grave), "{words} {found:?}");
    }
}
