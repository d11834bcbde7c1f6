//! Any text gives a well-formed analysis.

use rand::{SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use super::{HOTELS, ReviewText, text};

fn check_shape(review: &ReviewText) {
    let analysis = HOTELS.analyze(review);
    let spans = analysis.mentions.iter().map(|mention| (mention.sentence, mention.start, mention.end));
    for (sentence, start, end) in spans.chain(analysis.nouns.iter().map(|noun| (noun.sentence, noun.start, noun.end))) {
        let sentence = analysis.sentences[sentence as usize];
        assert!(sentence.start <= start && start < end && end <= sentence.end);
        let field = review.field(sentence.field);
        assert!([sentence.start, start, end, sentence.end].iter().all(|&at| field.is_char_boundary(at as usize)));
    }
    let features = analysis.mentions.iter().filter_map(|mention| mention.feature.as_ref());
    for name in features.chain(analysis.nouns.iter().map(|noun| &noun.lemma)) {
        assert!(name.len() <= 64 && *name == name.to_lowercase() && name.contains(char::is_alphabetic), "{name:?}");
        assert!(name.chars().all(|c| !c.is_control() && c != '@' && c != '/'), "{name:?}");
    }
}

#[test]
fn any_jumble_is_analysed() {
    let words =
        "the|room|Staff|great|not|no|but|except|too|wish|bed bugs|could be|was|ca|n|t|nt|s|www|com|of|and|0|25|a/c";
    let oddities = "İ|é|ß|ǅ|e\u{301}|²|中|😍|\u{200d}|\u{a0}|<br>|<|&#39;|-|'|’|.|,|:|/|@|(|?|\"|\n|\t";
    let pieces: Vec<_> = words.split('|').chain(oddities.split('|')).chain([" "; 30]).collect();
    let mut random = ChaCha8Rng::seed_from_u64(0);
    for length in (0..200).cycle().take(3000) {
        let jumble: String = (0..length).filter_map(|_| pieces.choose(&mut random).copied()).collect();
        check_shape(&ReviewText { disliked: jumble.clone(), lang: "en".into(), ..text(&jumble) });
        check_shape(&text(&jumble));
    }
}

/// Quadratic work on any of these would take minutes.
#[test]
fn the_longest_text_is_analysed_whatever_it_repeats() {
    for piece in
        ["a", "é", "room ", "not good, ", "a.", "a@", "a.com/", "x.com,", "1 ", "1.", "<a", "-", "'t", "&", "\n"]
    {
        let endless = piece.repeat((256 << 10) / piece.len());
        check_shape(&ReviewText { lang: "en".into(), ..text(&endless) });
    }
}
