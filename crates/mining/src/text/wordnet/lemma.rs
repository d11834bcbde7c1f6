//! A noun's dictionary form, by WordNet's exceptions and detachment rules.

use std::borrow::Cow;

use super::database::DATABASE;

const PLURAL_ENDINGS: [(&str, &str); 9] = [
    ("s", ""),
    ("ses", "s"),
    ("ves", "f"),
    ("xes", "x"),
    ("zes", "z"),
    ("ches", "ch"),
    ("shes", "sh"),
    ("men", "man"),
    ("ies", "y"),
];

/// With fewer uses than this in WordNet's tagged texts, a word's count is too small to trust.
const MIN_RELIABLE_USES: u32 = 5;

/// The singular of a lowercase noun, or the word itself.
///
/// Many plurals are also entries of their own ("rooms", "stairs"), and many singulars look like the plural of a rare
/// word ("cola" of "colon"), so where both forms exist the one in more use wins.
pub fn noun_lemma(word: &str) -> Cow<'_, str> {
    if let Some(&singular) = DATABASE.irregular_plurals.get(word) {
        let outweighed = |own| uses(singular) > Some(MIN_RELIABLE_USES.max(own));
        return Cow::Borrowed(if uses(word).is_none_or(outweighed) { singular } else { word });
    }
    if !(word.ends_with('s') || word.ends_with("men")) || word.ends_with("ss") {
        return Cow::Borrowed(word);
    }
    match (regular_singular(word), uses(word)) {
        (Some((_, singular_uses)), Some(own)) if own > MIN_RELIABLE_USES.max(singular_uses) => Cow::Borrowed(word),
        (Some((singular, _)), _) => singular,
        (None, Some(_)) => Cow::Borrowed(word),
        (None, None) => Cow::Borrowed(unlisted_singular(word)),
    }
}

fn uses(noun: &str) -> Option<u32> {
    DATABASE.nouns.get(noun).map(|noun| noun.uses)
}

/// The most used noun that a rule leads to, and its uses.
fn regular_singular(word: &str) -> Option<(Cow<'_, str>, u32)> {
    let by_rule = PLURAL_ENDINGS.iter().rev().filter_map(|(plural, singular)| {
        let stem = word.strip_suffix(plural)?;
        Some(if singular.is_empty() { Cow::Borrowed(stem) } else { Cow::Owned([stem, singular].concat()) })
    });
    // WordNet lists "wa" and "ha" as abbreviations, but "was" and "has" are not their plurals, as "tvs" is of "tv".
    let plausible = by_rule.filter(|singular| singular.len() > 2 || (singular.len() == 2 && !ends_in_vowel(singular)));
    plausible.filter_map(|singular| uses(&singular).map(|uses| (singular, uses))).max_by_key(|&(_, uses)| uses)
}

/// For words newer than WordNet ("humbuckers"). After a vowel an "s" is too often part of a name to be taken off.
fn unlisted_singular(word: &str) -> &str {
    word.strip_suffix('s').filter(|stem| stem.len() > 2 && !ends_in_vowel(stem)).unwrap_or(word)
}

fn ends_in_vowel(word: &str) -> bool {
    word.ends_with(['a', 'e', 'i', 'o', 'u', 'y'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plurals_become_singular() {
        let plurals = "rooms glasses buses amenities beaches doormen children shelves feet men tvs cookies mics";
        let lemmas = "room glass bus amenity beach doorman child shelf foot man tv cookie mic";
        assert_eq!(plurals.split(' ').map(noun_lemma).collect::<Vec<_>>().join(" "), lemmas);
    }

    #[test]
    fn other_words_are_left_alone() {
        for word in "bus staff was has is this gas boss news stairs species data cola dive wifi café s ".split(' ') {
            assert_eq!(noun_lemma(word), word);
        }
    }
}
