//! Puts a stay into words, from the phrases in `phrases/`.

use std::{collections::BTreeMap, sync::LazyLock};

use betterstay_mining::ReviewText;
use rand::{RngExt, seq::SliceRandom};

use super::{
    Dice, GraveFlaw, Kind, Topic, Traveller,
    grammar::{Grammar, Rule, Setting, coined_name},
    stay::Stay,
};

/// The share of reviews that come from a form with "liked" and "disliked" boxes.
const TWO_BOX_SHARE: f64 = 0.12;

static SOURCE: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
    let files = [
        include_str!("phrases/praise.toml"),
        include_str!("phrases/complaints.toml"),
        include_str!("phrases/framing.toml"),
        include_str!("phrases/details.toml"),
    ];
    toml::from_str(&files.concat()).expect("the phrases are valid TOML")
});

static PHRASES: LazyLock<Phrases> = LazyLock::new(Phrases::new);

/// The grammar, with its entry points looked up once. Each array is in the order of its enum.
struct Phrases {
    grammar: Grammar,
    praise: [Rule; Topic::ALL.len()],
    complaint: [Rule; Topic::ALL.len()],
    grave: [Rule; GraveFlaw::ALL.len()],
    opening: [Rule; Traveller::ALL.len()],
    colour: [Rule; Kind::ALL.len()],
    signboard: [Rule; Kind::ALL.len()],
    title: [Rule; 5],
    closing: [Rule; 5],
    aside: Rule,
    turn_for_worse: Rule,
    turn_for_better: Rule,
}

impl Phrases {
    fn new() -> Self {
        let grammar = Grammar::parse(&SOURCE);
        let rule = |family: &str, member: &str| grammar.rule(&format!("{family}-{}", member.replace(' ', "-")));
        let stars = ["1", "2", "3", "4", "5"];
        Self {
            praise: Topic::ALL.map(|topic| rule("praise", topic.key())),
            complaint: Topic::ALL.map(|topic| rule("complaint", topic.key())),
            grave: GraveFlaw::ALL.map(|flaw| rule("grave", flaw.name())),
            opening: Traveller::ALL.map(|traveller| rule("opening", traveller.name())),
            colour: Kind::ALL.map(|kind| rule("colour", kind.tag())),
            signboard: Kind::ALL.map(|kind| rule("signboard", kind.tag())),
            title: stars.map(|stars| rule("title", stars)),
            closing: stars.map(|stars| rule("closing", stars)),
            aside: grammar.rule("aside"),
            turn_for_worse: rule("turn", "worse"),
            turn_for_better: rule("turn", "better"),
            grammar,
        }
    }
}

/// A name that no other index gets.
pub fn hotel_name(kind: Kind, index: usize, dice: &mut Dice) -> String {
    let namesake = SOURCE["namesakes"].split_whitespace().nth(index);
    let mut signboard = String::new();
    PHRASES.grammar.expand(PHRASES.signboard[kind as usize], Setting::default(), dice, &mut signboard);
    signboard.replace('*', &namesake.map_or_else(|| coined_name(index as u64), String::from))
}

pub fn write(stay: &Stay<'_>, dice: &mut Dice) -> ReviewText {
    let phrases = &*PHRASES;
    let mut praise: Vec<Rule> = stay.praised.iter().map(|&topic| phrases.praise[topic as usize]).collect();
    let mut complaints: Vec<Rule> = stay.faulted.iter().map(|&topic| phrases.complaint[topic as usize]).collect();
    praise.shuffle(dice);
    complaints.shuffle(dice);
    complaints.splice(..0, stay.ruined_by.map(|flaw| phrases.grave[flaw as usize]));

    let setting = Setting { city: stay.hotel.info.city.as_deref().unwrap_or_default(), details: stay.hotel.details };
    let mut pen = Pen { setting, dice, page: String::new() };
    let stars = usize::from(stay.rating - 1);
    let mut text = ReviewText::default();
    pen.phrase(&[phrases.title[stars]]);
    text.title = pen.tear_off();
    if pen.dice.random_bool(TWO_BOX_SHARE) {
        pen.sentences(&praise);
        text.liked = pen.tear_off();
        pen.sentences(&complaints);
        text.disliked = pen.tear_off();
        return text;
    }

    pen.perhaps(0.7, phrases.opening[stay.guest.traveller as usize]);
    let (main_points, turn, other_points) = match stay.rating {
        3.. => (praise, phrases.turn_for_worse, complaints),
        _ => (complaints, phrases.turn_for_better, praise),
    };
    pen.sentences(&main_points);
    pen.perhaps(if stay.rating > 2 { 0.55 } else { 0.0 }, phrases.colour[stay.hotel.kind as usize]);
    if let Some((&first, rest)) = other_points.split_first() {
        pen.sentence(&[turn, first][usize::from(main_points.is_empty())..]);
        pen.sentences(rest);
    }
    pen.perhaps((0.4 * stay.guest.wordiness).min(1.0), phrases.aside);
    pen.perhaps(0.75, phrases.closing[stars]);
    text.text = pen.tear_off();
    text
}

struct Pen<'a> {
    setting: Setting<'a>,
    dice: &'a mut Dice,
    page: String,
}

impl Pen<'_> {
    /// Writes the rules end to end, starting with a capital.
    fn phrase(&mut self, rules: &[Rule]) {
        let start = self.page.len();
        for &rule in rules {
            PHRASES.grammar.expand(rule, self.setting, self.dice, &mut self.page);
        }
        if let Some(initial) = self.page.get_mut(start..=start) {
            initial.make_ascii_uppercase();
        }
    }

    fn sentence(&mut self, rules: &[Rule]) {
        if !self.page.is_empty() {
            self.page.push(' ');
        }
        self.phrase(rules);
        if !self.page.ends_with(['!', '?']) {
            self.page.push('.');
        }
    }

    fn sentences(&mut self, rules: &[Rule]) {
        rules.iter().for_each(|&rule| self.sentence(&[rule]));
    }

    fn perhaps(&mut self, chance: f64, rule: Rule) {
        if self.dice.random_bool(chance) {
            self.sentence(&[rule]);
        }
    }

    fn tear_off(&mut self) -> String {
        let written = self.page.clone();
        self.page.clear();
        written
    }
}
