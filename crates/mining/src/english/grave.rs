//! Checks grave complaints, such as bed bugs. A false one harms a hotel, so any doubt in the sentence rules it out.

use super::parse::{Mood, OpinionSpan, Parse, Shift};
use crate::{
    Domain, Polarity,
    text::{Tag, Tagged, WordSet},
};

const DENIALS: WordSet = WordSet::of("no not never nothing none non nobody noone without nor zero neither");
/// "Couldn't sleep for the roaches" denies only the sleep.
const DENIAL_ENDS: WordSet = WordSet::of("for and due because after");
/// Words that show the complaint to be hearsay or a fear: "reviews about roaches", "the bed bug scare".
const HEARSAY: WordSet = WordSet::of(
    "review reviews reviewer reviewers poster posters read reading rumour rumours rumor rumors heard stories scare epidemic news \
     prevent prevention worry worries worried fear fears afraid case",
);
/// Words that make only their own clause hypothetical: "would not return because of the roaches" is still a report.
const SUPPOSITIONS: WordSet = WordSet::of("would expect");
const EXPECTATIONS: WordSet = WordSet::of("expect expected expecting");
const WRITERS: WordSet = WordSet::of("i we");
const SUBJECTS: WordSet = WordSet::of("i we it they there");
const REPORTS: WordSet = WordSet::of("is are was were has have had got found saw");
const JOINERS: WordSet = WordSet::of("and as so");
const SEARCHES: WordSet =
    WordSet::of("check checked checking inspect inspected searched looked examined tested sprayed");
const LATER_DENIALS: WordSet = WordSet::of("not never none nowhere no");

/// Whether the writer says that this happened.
pub fn is_reported(domain: &Domain, sentence: &Tagged<'_>, parse: &Parse<'_>, opinion: &OpinionSpan) -> bool {
    let (states, state) = (&parse.states, &parse.states[opinion.tokens.start]);
    let before = || (0..opinion.tokens.start).rev().take_while(|&at| states[at].part == state.part);
    let is_in_list = (0..states.len()).any(|at| sentence.is(at, "or") || sentence.is(at, "nor"));
    let is_denied = before()
        .take_while(|&at| states[at].clause == state.clause || is_in_list)
        .take_while(|&at| !ends_denial(sentence, at))
        .any(|at| sentence.is_in(at, &DENIALS) && states[at].is_cue);
    let is_denied_later = (opinion.tokens.end..states.len().min(opinion.tokens.end + 3))
        .take_while(|&at| states[at].clause == state.clause && !sentence.is(at, "and"))
        .any(|at| sentence.is_in(at, &LATER_DENIALS));
    // Hearsay ends at the writer's own statement: "I should have read the reviews, we got bed bugs".
    let ends_hearsay = |at: usize| {
        sentence.is_in(at + 1, &WRITERS)
            && (sentence.tags[at] == Tag::Punctuation || sentence.is_in(at, &JOINERS) || sentence.is(at, "because"))
    };
    let is_hearsay = (before().take(8).take_while(|&at| !ends_hearsay(at)).chain([opinion.tokens.end]))
        .any(|at| sentence.is_in(at, &HEARSAY));
    let is_supposed = (before().take(8))
        .take_while(|&at| {
            !ends_hearsay(at) && (sentence.is(at, "for") || sentence.is(at, "and") || !ends_denial(sentence, at))
        })
        .chain([opinion.tokens.end])
        .any(|at| sentence.is_in(at, &SUPPOSITIONS) && !is_surprise(sentence, at));
    // "We didn't expect to find roaches, and we didn't."
    let is_taken_back = before().any(|at| sentence.is_in(at, &EXPECTATIONS))
        && (opinion.tokens.end..states.len())
            .any(|at| sentence.is_in(at, &LATER_DENIALS) && sentence.tag(at + 1) == Tag::Punctuation);
    let is_sought =
        sentence.is(opinion.tokens.start.wrapping_sub(1), "for") && before().any(|at| sentence.is_in(at, &SEARCHES));
    let last = sentence.tokens.len() - 1;
    let is_question = sentence.is(last, "?") && !sentence.is(last.wrapping_sub(1), "!");
    let unless = opinion.topic.map(|topic| &domain.rules[usize::from(topic)].unless);
    let is_excepted =
        unless.is_some_and(|unless| (0..=last).any(|at| unless.longest(&sentence.tokens[at..]).is_some()));
    opinion.sign == Polarity::Negative
        && opinion.shift != Shift::Lacking
        && state.mood == Mood::Asserted
        && !(is_denied || is_denied_later || is_taken_back)
        && !(is_hearsay || is_supposed || is_sought || is_question || is_excepted)
}

/// Whether the word at `at` must be ignored because of a grave complaint that did not happen. Either it is part of the
/// complaint, as "bed" is in "no bed bugs", or that complaint is the only opinion of it.
pub fn is_in_unreported(domain: &Domain, sentence: &Tagged<'_>, parse: &Parse<'_>, at: usize) -> bool {
    parse.opinions.iter().filter(|opinion| is_grave(domain, opinion)).any(|opinion| {
        let is_sole_fault =
            opinion.target == Some(at) && opinion.sign == Polarity::Negative && parse.opinions_of(at).count() == 1;
        (opinion.tokens.contains(&at) || is_sole_fault) && !is_reported(domain, sentence, parse, opinion)
    })
}

pub fn is_grave(domain: &Domain, opinion: &OpinionSpan) -> bool {
    opinion.topic.is_some_and(|topic| domain.topics()[usize::from(topic)].grave)
}

fn ends_denial(sentence: &Tagged<'_>, at: usize) -> bool {
    let gives_reason = sentence.is(at, "as") && sentence.is_in(at + 1, &SUBJECTS) && sentence.is_in(at + 2, &REPORTS);
    gives_reason || sentence.is_in(at, &DENIAL_ENDS)
}

/// "Did not expect to find" says that it was found.
fn is_surprise(sentence: &Tagged<'_>, at: usize) -> bool {
    sentence.is(at.wrapping_sub(2), "did") && sentence.is(at.wrapping_sub(1), "not")
}
