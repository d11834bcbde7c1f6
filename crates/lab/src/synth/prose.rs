//! Puts a stay into words, from the phrases in `phrases/`.

use std::mem::take;

use betterstay_mining::ReviewText;
use rand::{RngExt, seq::SliceRandom};

use super::{
    grammar::{GRAMMAR, PhraseContext, Rule, rule},
    spec::SynthRng,
    stay::PlantedStay,
};

/// The share of reviews that come from a form with "liked" and "disliked" boxes.
const TWO_BOX_SHARE: f64 = 0.12;

pub fn write(stay: &PlantedStay<'_>, rng: &mut SynthRng) -> ReviewText {
    let mut praise: Vec<Rule> = stay.praised.iter().map(|topic| rule("praise", topic.key())).collect();
    let mut complaints: Vec<Rule> = stay.faulted.iter().map(|topic| rule("complaint", topic.key())).collect();
    praise.shuffle(rng);
    complaints.shuffle(rng);
    complaints.splice(..0, stay.ruined_by.map(|flaw| rule("grave", flaw.name())));

    let context = PhraseContext {
        city: stay.hotel.info.city.as_deref().unwrap_or_default(),
        details_seed: stay.hotel.details_seed,
    };
    let mut builder = TextBuilder { context, rng, text: String::new() };
    let stars = stay.rating.to_string();
    let mut text = ReviewText::default();
    builder.phrase(&[rule("title", &stars)]);
    text.title = take(&mut builder.text);
    if builder.rng.random_bool(TWO_BOX_SHARE) {
        builder.sentences(&praise);
        text.liked = take(&mut builder.text);
        builder.sentences(&complaints);
        text.disliked = take(&mut builder.text);
        return text;
    }

    builder.maybe(0.7, rule("opening", stay.guest.traveller.name()));
    let (main_points, turn, other_points) = match stay.rating {
        3.. => (praise, rule("turn", "worse"), complaints),
        _ => (complaints, rule("turn", "better"), praise),
    };
    builder.sentences(&main_points);
    builder.maybe(if stay.rating > 2 { 0.55 } else { 0.0 }, rule("colour", stay.hotel.kind.tag()));
    if let Some((&first, rest)) = other_points.split_first() {
        builder.sentence(&[turn, first][usize::from(main_points.is_empty())..]);
        builder.sentences(rest);
    }
    builder.maybe((0.4 * stay.guest.wordiness).min(1.0), GRAMMAR.rule("aside"));
    builder.maybe(0.75, rule("closing", &stars));
    text.text = take(&mut builder.text);
    text
}

struct TextBuilder<'a> {
    context: PhraseContext<'a>,
    rng: &'a mut SynthRng,
    text: String,
}

impl TextBuilder<'_> {
    /// Writes the rules end to end, starting with a capital.
    fn phrase(&mut self, rules: &[Rule]) {
        let start = self.text.len();
        for &rule in rules {
            GRAMMAR.expand(rule, self.context, self.rng, &mut self.text);
        }
        if let Some(initial) = self.text.get_mut(start..=start) {
            initial.make_ascii_uppercase();
        }
    }

    fn sentence(&mut self, rules: &[Rule]) {
        if !self.text.is_empty() {
            self.text.push(' ');
        }
        self.phrase(rules);
        if !self.text.ends_with(['!', '?']) {
            self.text.push('.');
        }
    }

    fn sentences(&mut self, rules: &[Rule]) {
        rules.iter().for_each(|&rule| self.sentence(&[rule]));
    }

    fn maybe(&mut self, chance: f64, rule: Rule) {
        if self.rng.random_bool(chance) {
            self.sentence(&[rule]);
        }
    }
}
