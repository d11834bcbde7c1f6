//! Ratings, prices and coordinates.

use std::sync::LazyLock;

use regex::Regex;

use super::fold;

const NUMBER_WORDS: [&str; 5] = ["one", "two", "three", "four", "five"];
const OUT_OF: &str = r"(?:/|out of|of|von|sur|sobre|de|su|van|из)";

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    pub given: f64,
    /// The scale, where the cell states it.
    pub out_of: Option<f64>,
}

/// A number with a decimal point or a decimal comma, and no thousands separator.
pub fn decimal(cell: &str) -> Option<f64> {
    let number = cell.parse().or_else(|_| fold(cell).replace(',', ".").replace('−', "-").parse::<f64>());
    number.ok().filter(|number| number.is_finite())
}

/// Reads `8,5`, `8/10`, `4.0 of 5 bubbles`, `Scored 9`, `80%`, `★★★★☆` and `FOUR`.
pub fn rating(cell: &str) -> Option<Rating> {
    static WORDED: LazyLock<Regex> = LazyLock::new(|| {
        let number = "[0-9]+(?:[.,][0-9]+)?";
        let pattern =
            format!(r"^[\pL_: ]{{0,25}}({number}) ?(?:(%)|(?:\pL+ )??{OUT_OF} ?({number}))?[\pL★⭐*() -]{{0,25}}\.?$");
        Regex::new(&pattern).expect("valid")
    });
    if let Some(given) = decimal(cell) {
        return Some(Rating { given, out_of: None });
    }
    let cell = fold(cell);
    let first_word = cell.split([' ', '_']).next().filter(|_| cell.len() < 12);
    if let Some(index) = NUMBER_WORDS.iter().position(|&word| first_word == Some(word)) {
        return Some(Rating { given: index as f64 + 1.0, out_of: None });
    }
    if cell.starts_with(['★', '⭐']) && cell.chars().all(|mark| "★⭐☆\u{FE0F} ".contains(mark)) {
        return Some(Rating { given: cell.matches(['★', '⭐']).count() as f64, out_of: None });
    }
    let parts = WORDED.captures(&cell)?;
    let out_of = parts.get(2).map(|_| 100.0).or_else(|| decimal(parts.get(3)?.as_str()));
    Some(Rating { given: decimal(&parts[1])?, out_of })
}

/// The scale in a name such as `Score (1-10)` or `rating_out_of_10`.
pub fn scale_in_name(name: &str) -> Option<f64> {
    static SCALE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!(r"(?:\b[01] ?(?:-|–|to| ) ?|{OUT_OF} ?)([0-9]{{1,3}})\b")).expect("valid")
    });
    decimal(&SCALE.captures(&fold(name).replace('_', " "))?[1]).filter(|&best| best >= 3.0)
}

/// A price such as `$1,250`, `1.250,50 €` or `EUR 99`. A separator before three digits marks thousands.
pub fn amount(cell: &str) -> Option<f64> {
    static AMOUNT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^[^0-9-]*([0-9]{1,3}(?:[., '’][0-9]{3})+|[0-9]+)(?:[.,]([0-9]+))?[^0-9]*$").expect("valid")
    });
    let cell = fold(cell);
    let Some(parts) = AMOUNT.captures(&cell) else { return decimal(&cell) };
    let whole = parts[1].replace(|digit: char| !digit.is_ascii_digit(), "");
    decimal(&format!("{whole}.{}", parts.get(2).map_or("0", |cents| cents.as_str())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ratings_are_read_as_sites_write_them() {
        for (cell, given, out_of) in [
            ("8,5", 8.5, None),
            ("８", 8.0, None),
            ("8/10 Very good", 8.0, Some(10.0)),
            ("4.0 of 5 bubbles", 4.0, Some(5.0)),
            ("4 stars out of 5", 4.0, Some(5.0)),
            ("4,0 von 5 Sternen", 4.0, Some(5.0)),
            ("Scored 9.2", 9.2, None),
            ("80%", 80.0, Some(100.0)),
            ("★★★★☆", 4.0, None),
            ("FOUR", 4.0, None),
        ] {
            assert_eq!(rating(cell), Some(Rating { given, out_of }), "{cell}");
        }
        for cell in ["great", "inf", "4-5", "2026-05-04", "4 or 5"] {
            assert_eq!(rating(cell), None, "{cell}");
        }
    }

    #[test]
    fn a_name_can_state_the_scale() {
        let scales = ["Score (1-10)", "rating_out_of_10", "Note /20", "rating", "Q10 rating"].map(scale_in_name);
        assert_eq!(scales, [Some(10.0), Some(10.0), Some(20.0), None, None]);
    }

    #[test]
    fn prices_are_read_in_either_convention() {
        let prices = ["$1,250", "1.250,50 €", "1\u{A0}250,5", "EUR 99", "99.95", "$117 - $189*", "$$"].map(amount);
        assert_eq!(prices, [Some(1250.0), Some(1250.5), Some(1250.5), Some(99.0), Some(99.95), None, None]);
    }
}
