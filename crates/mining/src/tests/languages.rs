//! Only English is mined.

use super::{HOTELS, ReviewText, check, text};

#[test]
fn other_languages_are_named_and_not_mined() {
    for (words, lang) in [
        ("Das Zimmer war sehr sauber und das Personal freundlich.", "de"),
        ("Hôtel très bien situé, service excellent et chambre confortable.", "fr"),
        ("El hotel es muy bueno, el personal amable y la habitación limpia.", "es"),
        ("Ottima posizione, camere pulite.", "it"),
        ("De kamer was schoon en het ontbijt was lekker.", "nl"),
        ("Отличный отель", "ru"),
        ("部屋はとてもきれいでした。", "ja"),
    ] {
        let analysis = HOTELS.analyze(&text(words));
        assert_eq!((analysis.lang.as_str(), analysis.mined, analysis.nouns.len()), (lang, false, 0), "{words}");
    }
    for words in
        ["Pokój był czysty, a obsługa bardzo miła.", "Sehr gut", "Muy bueno", "Hotel maravilloso", "👍", "10/10"]
    {
        assert!(!HOTELS.analyze(&text(words)).mined, "{words}");
    }
}

#[test]
fn short_english_is_english() {
    for words in [
        "Ok",
        "Super",
        "Great hotel",
        "Terrible",
        "Nice pool",
        "Hotel Bellavista",
        "No wifi",
        "Grate brekfast, nice staf",
        "Excellent service",
        "Spotless!",
    ] {
        let analysis = HOTELS.analyze(&text(words));
        assert!(analysis.mined && analysis.lang == "en", "{words}");
    }
}

#[test]
fn a_stated_language_is_believed() {
    let stated = |lang: &str| HOTELS.analyze(&ReviewText { lang: lang.into(), ..text("Great pool.") });
    assert!(stated("en-GB").mined && stated("EN").mined && stated("und").mined);
    assert_eq!((stated("pt-BR").lang.as_str(), stated("pt-BR").mined), ("pt", false));
}

#[test]
fn a_foreign_sentence_in_an_english_review_is_skipped() {
    check(
        "We loved the pool and will be back next year with the children. Le service était vraiment terrible. => +pool",
    );
}

#[test]
fn a_few_foreign_words_are_too_few_to_name() {
    for words in ["Très bon hôtel", "Sehr schönes Zimmer", "Ottima posizione"] {
        let analysis = HOTELS.analyze(&text(words));
        assert_eq!((analysis.lang.as_str(), analysis.mined), ("und", false), "{words}");
    }
}
