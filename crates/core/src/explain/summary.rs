//! Summaries: a sentence in English that says what the reasons say, and no more.

use itertools::Itertools;
use smallvec::SmallVec;

use super::{
    finding::{Against, Finding},
    reason::Verdict,
};
use crate::{
    catalog::{Hotel, Tone},
    profile::labels::Label,
};

const USUAL_BYTES: usize = 160;

/// What is said of a topic, in the order that the sentence says it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Well,
    Above(Against),
    Below(Against),
    Poorly,
    Divided,
    Reported(i32),
}

fn claim(finding: &Finding) -> Claim {
    match (finding.verdict, finding.opinion.tone()) {
        _ if finding.grave => Claim::Reported(finding.opinion.negative),
        (Verdict::Worse, _) => Claim::Below(finding.against),
        // Even when it beats the baseline: less bad is still bad.
        (_, Tone::Faulted) => Claim::Poorly,
        (_, Tone::Divided) => Claim::Divided,
        (Verdict::Better, _) => Claim::Above(finding.against),
        (Verdict::Same | Verdict::Unknown, Tone::Praised) => Claim::Well,
    }
}

pub(super) fn summary(hotel: &Hotel, query: Option<&Hotel>, findings: &[Finding]) -> String {
    if findings.is_empty() {
        return without_findings(hotel);
    }
    let label = |finding: &Finding| {
        let key = finding.opinion.subject.as_str();
        hotel.domain.topic(key).map_or(key, |topic| topic.label.as_str())
    };
    let mut claims: SmallVec<[_; 4]> = findings.iter().map(|it| (claim(it), label(it))).collect();
    claims.sort_by_key(|claim| claim.0);
    let groups = || claims.chunk_by(|a, b| a.0 == b.0);
    let ratings = groups().filter(|group| group[0].0 < Claim::Divided).count();
    let (mut sentence, mut previous) = (String::with_capacity(USUAL_BYTES), None);
    if ratings > 0 {
        let lone = findings.iter().all(|it| it.opinion.count() == 1) && hotel.profile.all_ratings().mined() == 1;
        sentence.push_str(if lone { "one guest rates " } else { "guests rate " });
    }
    for (index, group) in groups().enumerate() {
        let claim = group[0].0;
        sentence.push_str(if index == 0 || index < ratings { separator(index, ratings, ", and ") } else { "; " });
        match claim {
            Claim::Divided => sentence.push_str("opinion is divided on its "),
            Claim::Reported(1) => sentence.push_str("one guest reports "),
            Claim::Reported(guests) => sentence.extend([itoa::Buffer::new().format(guests), " guests report "]),
            _ => sentence.push_str("its "),
        }
        // "Its beds and its gym and spa", so that it is clear where one topic ends.
        let compound = group.iter().any(|(_, label)| label.contains(" and ")) && !matches!(claim, Claim::Reported(_));
        for (index, (_, label)) in group.iter().enumerate() {
            sentence.extend([
                separator(index, group.len(), " and "),
                if compound && index > 0 { "its " } else { "" },
                label,
            ]);
        }
        let beside = |side, against| match query.filter(|_| against == Against::Hotel) {
            Some(query) => [side, query.info.name(), possessive_ending(query.info.name())],
            None => [side, "average", ""],
        };
        match claim {
            Claim::Well => sentence.push_str(" well"),
            Claim::Above(against) => sentence.extend(beside(" above ", against)),
            Claim::Below(against) if previous == Some(Claim::Above(against)) => sentence.push_str(" below"),
            Claim::Below(against) => sentence.extend(beside(" below ", against)),
            Claim::Poorly => sentence.push_str(" poorly"),
            Claim::Divided | Claim::Reported(_) => {}
        }
        previous = Some(claim);
    }
    sentence[..1].make_ascii_uppercase();
    sentence + "."
}

fn without_findings(hotel: &Hotel) -> String {
    match hotel.rating {
        Some(rating) => format!("It is rated {rating:.1} out of 5, and its reviews single nothing out."),
        None if hotel.profile.reviews == 0 => "It has no reviews yet.".into(),
        None => "Its reviews single nothing out.".into(),
    }
}

/// RUS quotes the closest sentences however unrelated they are, so this says which labels were really mentioned.
pub(super) fn summary_of_labels(hotel: &Hotel, mentioned: &[&Label], missing: &[&Label]) -> String {
    let names = |labels: &[&Label], last| list(&labels.iter().map(|label| label.text()).collect_vec(), last);
    match (&*names(mentioned, " and "), &*names(missing, " or ")) {
        _ if hotel.profile.mined == 0 => "It has no written reviews in English yet.".into(),
        ("", "") => "Its reviews name nothing in particular yet.".into(),
        ("", missing) => format!("Its reviews do not mention {missing}."),
        (mentioned, "") => format!("What its reviews say, good or bad, about {mentioned}."),
        (mentioned, missing) => {
            format!("What its reviews say, good or bad, about {mentioned}. They do not mention {missing}.")
        }
    }
}

/// Joins with commas, and with `last` before the last.
fn list(items: &[&str], last: &str) -> String {
    items.iter().enumerate().flat_map(|(index, &item)| [separator(index, items.len(), last), item]).collect()
}

/// What comes before the item at `index` in a list of `count`.
fn separator(index: usize, count: usize, last: &str) -> &str {
    match index {
        0 => "",
        _ if index + 1 == count => last,
        _ => ", ",
    }
}

fn possessive_ending(name: &str) -> &'static str {
    match name {
        _ if name.ends_with("'s") || name.ends_with("’s") => "",
        _ if name.ends_with('s') => "'",
        _ => "'s",
    }
}
