//! Trains the term tagger and the polarity classifier.

use betterstay_mining::{
    Domain, Polarity,
    english::{Models, passage::Passage, polarity, reading::Reading, terms},
    text::{EndsTerms, KeyMap, Linear, Tagged, Vocabulary, pos::TAG_COUNT, tokenise},
};

use super::{
    data::{Label, Labelled},
    lessons::{Plan, TrainingSet, certainly},
};

const ENDS_PLAN: Plan = Plan { bits: 18, epochs: 4, rate: 0.08, caution: 1.0 };
const JOINS_PLAN: Plan = Plan { bits: 15, epochs: 4, rate: 0.15, caution: 1.0 };
const POLARITY_PLAN: Plan = Plan { bits: 16, epochs: 4, rate: 0.08, caution: 1.0 };

/// How far the teacher's dense conventions count against ROAST's, whose labels have gaps.
const DENSE_SHARE: f32 = 0.2;

/// Below this chance of being a target, one of the domain's terms is merely named. Such examples count for less.
const NAMED_CHANCE: f32 = 0.1;
const NAMED_WEIGHT: f32 = 0.25;

/// Shares of its uses in which a word ends a term.
const NEVER_SHARE: f32 = 0.008;
const OFTEN_SHARE: f32 = 0.06;

/// A labelled set, and how much each of its examples counts.
pub struct Dataset {
    pub rows: Vec<Labelled>,
    pub weights: Weights,
}

#[derive(Clone, Copy)]
pub struct Weights {
    pub terms: f32,
    pub polarity: f32,
}

impl Label {
    fn term_chance(&self) -> f32 {
        self.term_chances.map_or(1.0, |[roast, dense]| roast + DENSE_SHARE * (dense - roast))
    }
}

/// Notes in the vocabulary the words that seldom end terms, and those that often do.
pub fn note_term_endings(courses: &[Dataset], vocabulary: &mut Vocabulary) {
    let mut counts = KeyMap::<(f32, f32)>::default();
    for row in courses.iter().filter(|course| course.weights.terms > 0.0).flat_map(|course| &course.rows) {
        for token in tokenise(&row.text) {
            let (seen, ending) = counts.entry(token.key).or_default();
            *seen += 1.0;
            *ending +=
                row.mentions.iter().find(|label| label.end == token.end as usize).map_or(0.0, Label::term_chance);
        }
    }
    for (key, (seen, ending)) in counts {
        let ends_terms = match ending / seen {
            share if seen >= 60.0 && share < NEVER_SHARE => EndsTerms::Never,
            share if seen >= 15.0 && share < OFTEN_SHARE => EndsTerms::WhenJudged,
            share if ending >= 3.0 && share > OFTEN_SHARE => EndsTerms::Often,
            _ => continue,
        };
        vocabulary.0.entry(key).or_default().ends_terms = ends_terms;
    }
}

struct Trainer {
    ends: TrainingSet<1>,
    joins: TrainingSet<1>,
    polarity: TrainingSet<3>,
}

pub fn fit(courses: &[Dataset], domain: &Domain, vocabulary: Vocabulary, tags: Linear<TAG_COUNT>) -> Models {
    let mut class = Trainer {
        ends: TrainingSet::new(ENDS_PLAN),
        joins: TrainingSet::new(JOINS_PLAN),
        polarity: TrainingSet::new(POLARITY_PLAN),
    };
    for course in courses {
        for row in &course.rows {
            let teach = |sentence: &Tagged<'_>, reading: &Reading<'_>| {
                class.teach(sentence, reading, &row.mentions, course.weights)
            };
            Passage::new(&row.text, &vocabulary).read(&tags, domain, teach);
        }
    }
    Models { vocabulary, tags, ends: class.ends.fit(), joins: class.joins.fit(), polarity: class.polarity.fit() }
}

impl Trainer {
    fn teach(&mut self, sentence: &Tagged<'_>, reading: &Reading<'_>, labels: &[Label], weights: Weights) {
        for (head, token) in sentence.tokens.iter().enumerate() {
            let label = labels.iter().find(|label| label.end == token.end as usize);
            let chance = label.map_or(0.0, Label::term_chance);
            if weights.terms > 0.0 && terms::could_end_term(sentence, reading, head) {
                self.ends
                    .teach([chance], weights.terms, |features| terms::describe_end(sentence, reading, head, features));
            }
            // The sets label only targets, so a term that is merely named is the one example of a neutral.
            let is_named =
                chance < NAMED_CHANCE && reading.places[head].thing.is_some() && reading.places[head].list.is_some();
            if is_named && weights.terms > 0.0 && reading.opinions_of(head).next().is_none() {
                let (neutral, weight) = (certainly(Polarity::Neutral as usize), weights.terms * NAMED_WEIGHT);
                self.polarity.teach(neutral, weight, |features| polarity::describe(sentence, reading, head, features));
                continue;
            }
            let Some(label) = label else { continue };
            for at in (0..head).rev().filter(|_| weights.terms > 0.0 && chance > 0.3) {
                let joins = sentence.tokens[at].start as usize >= label.start;
                let weight = weights.terms * chance;
                self.joins.teach([joins.into()], weight, |features| {
                    terms::describe_join(sentence, reading, at, head, features)
                });
                if !joins {
                    break;
                }
            }
            if let Some(chances) =
                label.polarity_chances.or(label.polarity.map(|polarity| certainly(polarity as usize)))
            {
                let weight = weights.polarity * chance.sqrt();
                self.polarity.teach(chances, weight, |features| polarity::describe(sentence, reading, head, features));
            }
        }
    }
}
