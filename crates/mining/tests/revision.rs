//! Stored analyses outlive the code that made them, so what is mined and how it is stored must not change unnoticed.

use std::sync::Arc;

use betterstay_mining::{
    Analysis, Domain, Field, Mention, Miner, Noun, Polarity, ReviewText, Sentence, Unreadable,
    english::models::TRAINING_SENTENCES,
};

/// `Miner::REVISION`, and the hash of what that revision mines from [`corpus`].
const PINNED: (i32, &str) = (4, "ad07cb5bdee15ef9b6084eaf647d34deef56c2f4692ec968159b27d561c57f2d");

/// Kinds of text that the training sentences lack.
const UNUSUAL_TEXTS: [&str; 22] = [
    "",
    " \n\t",
    "👍👍 10/10 !!!",
    "Das Zimmer war sehr sauber und das Frühstück war ausgezeichnet.",
    "La habitación era pequeña pero el personal fue muy amable.",
    "部屋はとても清潔でした。",
    "Muito bom",
    "The staff were lovely. La chambre était vraiment trop bruyante la nuit. The café was cheap.",
    "Bath not clean Beds too hard Great location We stayed at The Grand",
    "location staff breakfast",
    "- clean<br>- quiet\n* didn&#39;t like the pillows\nwasnt cheap.Comfy bedsGood WiFi",
    "THE ROOM WAS FILTHY AND THE STAFF WERE RUDE (never again",
    "Great pool, see www.example.com for photos. Rude manager, ring 020 7946 0958. Nice room on 12.03.2019.",
    "Everything except the bed. Not the staff. Nothing about the room.",
    "Our room was at the back. It was tiny. Mr. Lee at Embassy Suites was helpful.",
    "We were bitten by bed bugs, and there was black mould in the shower.",
    "Couldn't sleep for the cockroaches. Money was stolen from our room!",
    "No bed bugs, mould or damp. The room was bed bug free.",
    "I read reviews about roaches, so we checked for bed bugs. Are there mice?",
    "I should have read the reviews, we got bed bugs.",
    "We didn't expect to find roaches, and we didn't.",
    "Our last hotel had cockroaches, but this one was spotless.",
];

/// Each training sentence alone, joined with its neighbours, and run together without punctuation. Every text is tried
/// in each field.
fn corpus() -> Vec<ReviewText> {
    let marked = TRAINING_SENTENCES.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let unmark = |line: &str| ["[+", "[-", "[=", "]"].iter().fold(line.to_owned(), |line, mark| line.replace(mark, ""));
    let sentences: Vec<String> = marked.map(unmark).collect();
    let joined: Vec<String> = sentences.chunks(9).map(|chunk| chunk.join(" ")).collect();
    let unpunctuated: Vec<String> = joined.iter().map(|text| text.replace(['.', ',', '!', '?'], "")).collect();
    let run_on = unpunctuated.iter().map(|text| text.to_lowercase()).collect();

    let mut reviews = Vec::new();
    for text in [sentences, joined, unpunctuated, run_on, UNUSUAL_TEXTS.map(String::from).into()].concat() {
        for field in Field::ALL {
            let mut review = ReviewText::default();
            *review.field_mut(field) = text.clone();
            reviews.push(review);
        }
    }
    reviews.extend(["", "en-GB", "pt-BR", "unknown"].map(|lang| ReviewText {
        title: "Good value".into(),
        text: "The room was small but clean.".into(),
        liked: "Breakfast, the pool".into(),
        disliked: "Parking".into(),
        lang: lang.into(),
    }));
    reviews
}

#[test]
fn mining_output_changes_only_with_the_revision() {
    let (corpus, mut hasher) = (corpus(), blake3::Hasher::new());
    for domain in [Domain::hotels(), Domain::general()] {
        let miner = Miner::new(Arc::new(domain));
        for review in &corpus {
            hasher.update(&miner.analyze(review).to_bytes().unwrap());
        }
    }
    assert_eq!(
        (Miner::REVISION, hasher.finalize().to_hex().as_str()),
        PINNED,
        "if mining has changed, raise `Miner::REVISION` so that stored reviews are mined again, and pin the new pair \
         in `PINNED`"
    );
}

/// Databases hold bytes like these, so never edit them: a new layout needs a new `Analysis::FORMAT`.
const FORMAT_1: &[u8] = b"\x02en\x01\
    \x01\x03\x78\x8c\x01\x55\
    \x01\x00\x7c\x80\x01\x01\x03bed\x01\x07comfort\x01\x46\
    \x01\x00\x7c\x80\x01\x03bed\
    \x01\x05lumpy";

#[test]
fn format_1_can_still_be_read() {
    let expected = Analysis {
        lang: "en".into(),
        mined: true,
        sentences: vec![Sentence { field: Field::Disliked, start: 120, end: 140, readability: 85 }],
        mentions: vec![Mention {
            sentence: 0,
            start: 124,
            end: 128,
            feature: Some("bed".into()),
            topic: Some("comfort".into()),
            polarity: Polarity::Negative,
            clarity: 70,
        }],
        nouns: vec![Noun { sentence: 0, start: 124, end: 128, lemma: "bed".into() }],
        descriptors: vec!["lumpy".into()],
    };
    assert_eq!(Analysis::from_bytes(1, FORMAT_1).unwrap(), expected);
}

#[test]
fn an_unknown_format_is_refused() {
    let unknown = Analysis::FORMAT + 1;
    let error = Analysis::from_bytes(unknown, FORMAT_1).unwrap_err();
    assert!(matches!(error, Unreadable::Newer(ref what) if what.ends_with(&format!("format {unknown}"))), "{error}");
}
