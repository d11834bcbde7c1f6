//! A small grammar of phrases, and its random expansion.
//!
//! A rule is a name and one phrase per line. In a phrase, `[a|b]` is a choice, `{rule}` expands another rule, and
//! `{@rule}` expands it the same way in all of a hotel's reviews. `{city}`, `{name}` and `{word}` are built in. The
//! last two are made-up words, which give the vocabulary a long tail.

use std::{collections::BTreeMap, sync::LazyLock};

use rand::{RngExt, SeedableRng, seq::IndexedRandom};

use super::spec::SynthRng;

/// The text of each rule, by name.
pub static SOURCE: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
    let files = [
        include_str!("phrases/praise.toml"),
        include_str!("phrases/complaints.toml"),
        include_str!("phrases/framing.toml"),
        include_str!("phrases/details.toml"),
    ];
    toml::from_str(&files.concat()).expect("the phrases are valid TOML")
});

pub static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::parse(&SOURCE));

/// The rule named `family-member`, with hyphens for spaces: `praise-bed`, `grave-bed-bugs`.
pub fn rule(family: &str, member: &str) -> Rule {
    GRAMMAR.rule(&[family, "-", member].concat().replace(' ', "-"))
}

type Phrase = Vec<Piece>;

enum Piece {
    Text(&'static str),
    Choice(Vec<Phrase>),
    Rule(Rule),
    FixedPerHotel(Rule),
    City,
    Name,
    Word,
}

#[derive(Clone, Copy)]
pub struct Rule(usize);

/// The hotel that a phrase is about.
#[derive(Clone, Copy, Default)]
pub struct PhraseContext<'a> {
    pub city: &'a str,
    pub details_seed: u64,
}

pub struct Grammar {
    names: Vec<&'static str>,
    rules: Vec<Vec<Phrase>>,
}

impl Grammar {
    /// Panics on a malformed phrase or an unknown rule: the source is compiled in, and any test finds it.
    fn parse(source: &'static BTreeMap<String, String>) -> Self {
        let mut grammar = Self { names: source.keys().map(String::as_str).collect(), rules: Vec::new() };
        let phrases = |lines: &'static String| lines.lines().map(|mut line| grammar.phrase(&mut line)).collect();
        grammar.rules = source.values().map(phrases).collect();
        grammar
    }

    pub fn rule(&self, name: &str) -> Rule {
        Rule(self.names.binary_search(&name).unwrap_or_else(|_| panic!("no rule is named `{name}`")))
    }

    /// Reads up to the end of `rest`, or of the option that it starts.
    fn phrase(&self, rest: &mut &'static str) -> Phrase {
        let mut pieces = Vec::new();
        loop {
            let text;
            (text, *rest) = rest.split_at(rest.find(['[', '|', ']', '{']).unwrap_or(rest.len()));
            pieces.push(Piece::Text(text));
            if rest.starts_with('[') {
                pieces.push(self.choice(rest));
            } else if let Some(reference) = rest.strip_prefix('{') {
                let name;
                (name, *rest) = reference.split_once('}').expect("a reference is closed");
                pieces.push(self.reference(name));
            } else {
                return pieces;
            }
        }
    }

    fn choice(&self, rest: &mut &'static str) -> Piece {
        let mut options = Vec::new();
        while let Some(option) = rest.strip_prefix(['[', '|']) {
            *rest = option;
            options.push(self.phrase(rest));
        }
        *rest = rest.strip_prefix(']').expect("a choice is closed");
        Piece::Choice(options)
    }

    fn reference(&self, name: &str) -> Piece {
        match name {
            "city" => Piece::City,
            "name" => Piece::Name,
            "word" => Piece::Word,
            _ if let Some(name) = name.strip_prefix('@') => Piece::FixedPerHotel(self.rule(name)),
            _ => Piece::Rule(self.rule(name)),
        }
    }

    pub fn expand(&self, rule: Rule, context: PhraseContext<'_>, rng: &mut SynthRng, out: &mut String) {
        self.expand_one_of(&self.rules[rule.0], context, rng, out);
    }

    fn expand_one_of(&self, phrases: &[Phrase], context: PhraseContext<'_>, rng: &mut SynthRng, out: &mut String) {
        for piece in phrases.choose(rng).into_iter().flatten() {
            match piece {
                Piece::Text(text) => out.push_str(text),
                Piece::Choice(options) => self.expand_one_of(options, context, rng, out),
                Piece::Rule(rule) => self.expand(*rule, context, rng, out),
                Piece::FixedPerHotel(rule) => {
                    let hotel_rng = &mut SynthRng::seed_from_u64(context.details_seed ^ rule.0 as u64);
                    self.expand(*rule, context, hotel_rng, out);
                }
                Piece::City => out.push_str(context.city),
                Piece::Name => out.push_str(&coined_name(zipf_rank(rng))),
                Piece::Word => out.push_str(&coined_word(zipf_rank(rng))),
            }
        }
    }
}

/// A word's rank, drawn by Zipf's law: its probability is proportional to one over the rank.
fn zipf_rank(rng: &mut SynthRng) -> u64 {
    2_f64.powf(rng.random_range(5.0..15.6)) as u64
}

/// A pronounceable word, different for each number.
fn coined_word(number: u64) -> String {
    const STARTS: [&str; 19] = [
        "bel", "cor", "dal", "fen", "gar", "hal", "jor", "kes", "lor", "mar", "nor", "pel", "ros", "sal", "tor", "val",
        "wen", "bran", "cas",
    ];
    const MIDDLES: [&str; 12] = ["a", "e", "i", "o", "ave", "eli", "ima", "ono", "ara", "ete", "isa", "ove"];
    const ENDS: [&str; 11] = ["na", "ro", "lla", "tti", "n", "sk", "ra", "nde", "mo", "ssa", "th"];
    let pick = |parts: &[&'static str], digit: u64| parts[digit as usize % parts.len()];
    // The three lengths share no factor, so neighbouring numbers differ in every syllable.
    let mut word = [pick(&STARTS, number), pick(&MIDDLES, number), pick(&ENDS, number)].concat();
    let mut rest = number / (STARTS.len() * MIDDLES.len() * ENDS.len()) as u64;
    while rest > 0 {
        word.insert_str(0, pick(&STARTS, rest - 1));
        rest = (rest - 1) / STARTS.len() as u64;
    }
    word
}

pub fn coined_name(number: u64) -> String {
    let mut name = coined_word(number);
    name[..1].make_ascii_uppercase();
    name
}
