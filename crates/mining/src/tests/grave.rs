//! Grave complaints count only when the writer says that they happened.

use super::{HOTELS, check, signed_topics, text};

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
        let found = signed_topics(&HOTELS.analyze(&text(words)));
        let is_grave = |signed: &String| HOTELS.domain().topic(&signed[1..]).is_some_and(|topic| topic.grave);
        assert!(!found.iter().any(is_grave), "{words} {found:?}");
    }
}

#[test]
fn what_happened_elsewhere_or_not_at_all_is_no_complaint() {
    for words in [
        "We had bed bugs at our last hotel.",
        "We came here after finding cockroaches at another hotel.",
        "We left our previous hotel because we found cockroaches.",
        "Our last hotel was awful as we had bed bugs.",
        "There was mould in the previous hotel.",
        "My camera was stolen at a different resort.",
        "The room was free of mould.",
        "The room was free from mould and bed bugs.",
        "Thankfully bed bug free.",
        "A roach-free room.",
        "I got food poisoning at a street market and the staff looked after me.",
        "I got food poisoning from a local restaurant.",
        "There were no bed bugs.",
        "We had no problems with bed bugs.",
        "No mould, no smell.",
        "We did not expect to find cockroaches, and there were none.",
    ] {
        let found = signed_topics(&HOTELS.analyze(&text(words)));
        assert!(!found.iter().any(|signed| signed.starts_with('-')), "{words} {found:?}");
    }
}

#[test]
fn a_report_counts_whatever_leads_up_to_it() {
    for (words, signed) in [
        ("I would not stay again because of the bed bugs.", "-bed_bugs"),
        ("I would not recommend it due to the mould.", "-mould"),
        ("We would never return after finding cockroaches.", "-pests"),
        ("I would not go back as there were mice.", "-pests"),
        ("I should have read the reviews, we got bed bugs.", "-bed_bugs"),
        ("I should have read the reviews because we got bed bugs.", "-bed_bugs"),
        ("We did not expect to find cockroaches in the bathroom.", "-pests"),
        ("I never expected to see rats in the lobby.", "-pests"),
        ("Bed bugs forced us to stay at another hotel.", "-bed_bugs"),
        ("We found cockroaches and spent the night in another hotel.", "-pests"),
    ] {
        let found = signed_topics(&HOTELS.analyze(&text(words)));
        assert!(found.contains(signed), "{words} {found:?}");
    }
}
