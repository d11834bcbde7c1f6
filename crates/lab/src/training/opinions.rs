//! Trains the term tagger and the polarity classifier.

use betterstay_mining::{
    Domain, Polarity,
    english::{Models, parse::Parse, passage::Passage, polarity, terms},
    text::{EndsTerms, KeyMap, Linear, Tagged, Vocabulary, pos::TAG_COUNT, tokenise},
};

use super::{
    data::{Labelled, LabelledTerm},
    regression::{FitParams, TrainingSet, one_hot},
};

const ENDS_PARAMS: FitParams = FitParams { bits: 18, epochs: 4, rate: 0.08, damping: 1.0 };
const JOINS_PARAMS: FitParams = FitParams { bits: 15, epochs: 4, rate: 0.15, damping: 1.0 };
const POLARITY_PARAMS: FitParams = FitParams { bits: 16, epochs: 4, rate: 0.08, damping: 1.0 };

/// The share of a soft label that comes from the dense labelling rules. ROAST's rules miss some terms.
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
    pub weights: DatasetWeights,
}

#[derive(Clone, Copy)]
pub struct DatasetWeights {
    pub terms: f32,
    pub polarity: f32,
}

impl LabelledTerm {
    fn term_chance(&self) -> f32 {
        self.term_chances.map_or(1.0, |[roast, dense]| roast + DENSE_SHARE * (dense - roast))
    }
}

/// Notes in the vocabulary the words that seldom end terms, and those that often do.
pub fn note_term_endings(datasets: &[Dataset], vocabulary: &mut Vocabulary) {
    let mut counts = KeyMap::<(f32, f32)>::default();
    for row in datasets.iter().filter(|dataset| dataset.weights.terms > 0.0).flat_map(|dataset| &dataset.rows) {
        for token in tokenise(&row.text) {
            let (seen, ending) = counts.entry(token.key).or_default();
            *seen += 1.0;
            *ending += row.term_ending_at(&token).map_or(0.0, LabelledTerm::term_chance);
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

pub fn fit(datasets: &[Dataset], domain: &Domain, vocabulary: Vocabulary, tags: Linear<TAG_COUNT>) -> Models {
    let mut trainer = Trainer {
        ends: TrainingSet::new(ENDS_PARAMS),
        joins: TrainingSet::new(JOINS_PARAMS),
        polarity: TrainingSet::new(POLARITY_PARAMS),
    };
    for dataset in datasets {
        for row in &dataset.rows {
            Passage::new(&row.text, &vocabulary).parse_sentences(&tags, domain, |sentence, parse| {
                trainer.add_sentence(sentence, parse, row, dataset.weights)
            });
        }
    }
    let Trainer { ends, joins, polarity } = trainer;
    Models { vocabulary, tags, ends: ends.fit(), joins: joins.fit(), polarity: polarity.fit() }
}

impl Trainer {
    fn add_sentence(&mut self, sentence: &Tagged<'_>, parse: &Parse<'_>, row: &Labelled, weights: DatasetWeights) {
        for (head, token) in sentence.tokens.iter().enumerate() {
            let label = row.term_ending_at(token);
            let chance = label.map_or(0.0, LabelledTerm::term_chance);
            if weights.terms > 0.0 && terms::could_end_term(sentence, parse, head) {
                self.ends.push([chance], weights.terms, |set| terms::describe_end(sentence, parse, head, set));
            }
            // The sets label only opinion targets, so terms that are merely named serve as the neutral examples.
            let state = &parse.states[head];
            let is_named = chance < NAMED_CHANCE && state.term.is_some() && state.list.is_some();
            if is_named && weights.terms > 0.0 && parse.opinions_of(head).next().is_none() {
                let (neutral, weight) = (one_hot(Polarity::Neutral as usize), weights.terms * NAMED_WEIGHT);
                self.polarity.push(neutral, weight, |set| polarity::describe(sentence, parse, head, set));
                continue;
            }
            let Some(label) = label else { continue };
            for at in (0..head).rev().filter(|_| weights.terms > 0.0 && chance > 0.3) {
                let joins = sentence.tokens[at].start as usize >= label.start;
                let weight = weights.terms * chance;
                self.joins.push([joins.into()], weight, |set| terms::describe_join(sentence, parse, at, head, set));
                if !joins {
                    break;
                }
            }
            let labelled = label.polarity.map(|polarity| one_hot(polarity as usize));
            if let Some(chances) = label.polarity_chances.or(labelled) {
                let weight = weights.polarity * chance.sqrt();
                self.polarity.push(chances, weight, |set| polarity::describe(sentence, parse, head, set));
            }
        }
    }
}
