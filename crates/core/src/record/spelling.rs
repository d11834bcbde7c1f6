//! The forms in which two spellings of a name are compared.

use itertools::Itertools;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

const APOSTROPHES: [char; 6] = ['\'', '’', '‘', 'ʼ', '`', '´'];

/// The same for a city or a tag whatever its case, spacing, Unicode form, apostrophes or hyphens. Accents count.
pub fn label_key(label: &str) -> String {
    let plain = label.chars().filter_map(|letter| match letter {
        '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}' | '\u{FEFF}' => None,
        '\u{2010}'..='\u{2015}' => Some('-'),
        'İ' => Some('I'),
        _ if APOSTROPHES.contains(&letter) => Some('\''),
        _ => Some(letter),
    });
    // Upper case first, so that "Gießen" and "GIESSEN" meet.
    let cased = plain.nfkc().collect::<String>().to_uppercase().to_lowercase();
    cased.replace("i\u{307}", "i").split_whitespace().join(" ").nfc().collect()
}

/// A name as someone might type it in a search box: without accents or apostrophes either.
pub fn search_key(text: &str) -> String {
    const LETTERS: [(char, &str); 7] =
        [('\'', ""), ('-', " "), ('ø', "o"), ('đ', "d"), ('æ', "ae"), ('œ', "oe"), ('ς', "σ")];
    let key = fold(&label_key(text));
    LETTERS
        .into_iter()
        .fold(key, |key, (letter, plain)| if key.contains(letter) { key.replace(letter, plain) } else { key })
}

/// Lower case and without accents. Hotels' derived ids depend on it, so it cannot change.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    // Only Latin and Cyrillic marks go: Japanese ones make another word.
    let is_accent = |mark: char| is_combining_mark(mark) && mark < '\u{370}';
    let unmarked = text.nfkd().filter(|&letter| !is_accent(letter) || letter == '\u{306}').nfc();
    unmarked.flat_map(char::to_lowercase).collect::<String>().replace('ß', "ss").replace('ł', "l").replace('ı', "i")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_label_share_a_key() {
        for spellings in [
            &["Zürich", "Zu\u{308}rich", " ZÜRICH\u{A0}", "Zü\u{200B}rich"][..],
            &["New York", "new\u{A0}york", "New  York", "Ｎｅｗ\u{3000}Ｙｏｒｋ"],
            &["İstanbul", "I\u{307}stanbul", "ISTANBUL", "istanbul"],
            &["L’Aquila", "l'aquila"],
            &["Gießen", "GIESSEN"],
        ] {
            assert!(spellings.iter().map(|it| label_key(it)).all_equal(), "{spellings:?}");
        }
        assert_ne!(label_key("León"), label_key("Leon"));
    }

    #[test]
    fn a_search_needs_no_accents() {
        assert_eq!(search_key("Hôtel Élysée O’Malley's Tromsø-Łódź"), "hotel elysee omalleys tromso lodz");
    }
}
