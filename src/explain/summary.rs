//! One plain sentence that says what the findings say, and no more.

use itertools::Itertools;

use super::{
    Finding, Verdict,
    finding::{Against, Tone},
};
use crate::catalog::Hotel;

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
    match (finding.verdict, finding.tone()) {
        _ if finding.grave => Claim::Reported(finding.opinion.negative),
        (Verdict::Worse, _) => Claim::Below(finding.against),
        // Even when it beats the baseline: less bad is still bad.
        (_, Tone::Faulted) => Claim::Poorly,
        (_, Tone::Divided) => Claim::Divided,
        (Verdict::Better, _) => Claim::Above(finding.against),
        (Verdict::Same | Verdict::Unknown, Tone::Praised) => Claim::Well,
    }
}

pub fn summary(hotel: &Hotel, query: Option<&Hotel>, findings: &[Finding]) -> String {
    let label = |finding: &Finding| {
        let key = finding.opinion.subject.as_str();
        hotel.domain.topic(key).map_or(key, |topic| topic.label.as_str())
    };
    let claims = findings.iter().map(|it| (claim(it), label(it))).sorted_by_key(|claim| claim.0).collect_vec();
    let (mut ratings, mut clauses, mut previous) = (Vec::new(), Vec::new(), None);
    for group in claims.chunk_by(|a, b| a.0 == b.0) {
        let (claim, labels) = (group[0].0, group.iter().map(|claim| claim.1).collect_vec());
        // "Its beds and its gym and spa", so that it is clear where one topic ends.
        let compound = labels.iter().any(|label| label.contains(" and ")) && !matches!(claim, Claim::Reported(_));
        let topics = if compound {
            list(&labels.iter().map(|label| format!("its {label}")).collect_vec(), " and ").split_off("its ".len())
        } else {
            list(&labels, " and ")
        };
        let baseline = |against| match query.filter(|_| against == Against::Hotel) {
            Some(query) => possessive(query.info.name()),
            None => "average".into(),
        };
        match claim {
            Claim::Well => ratings.push(format!("its {topics} well")),
            Claim::Above(against) => ratings.push(format!("its {topics} above {}", baseline(against))),
            Claim::Below(against) if previous == Some(Claim::Above(against)) => {
                ratings.push(format!("its {topics} below"))
            }
            Claim::Below(against) => ratings.push(format!("its {topics} below {}", baseline(against))),
            Claim::Poorly => ratings.push(format!("its {topics} poorly")),
            Claim::Divided => clauses.push(format!("opinion is divided on its {topics}")),
            Claim::Reported(1) => clauses.push(format!("one guest reports {topics}")),
            Claim::Reported(guests) => clauses.push(format!("{guests} guests report {topics}")),
        }
        previous = Some(claim);
    }
    if !ratings.is_empty() {
        let lone = findings.iter().all(|it| it.opinion.voices() == 1) && hotel.profile.all_ratings().mined() == 1;
        clauses.insert(
            0,
            format!("{} {}", if lone { "one guest rates" } else { "guests rate" }, list(&ratings, ", and ")),
        );
    }
    if clauses.is_empty() {
        return without_findings(hotel);
    }
    let mut sentence = clauses.join("; ") + ".";
    sentence[..1].make_ascii_uppercase();
    sentence
}

fn without_findings(hotel: &Hotel) -> String {
    match hotel.rating {
        Some(rating) => format!("It is rated {rating:.1} out of 5, and its reviews single nothing out."),
        None if hotel.profile.reviews == 0 => "It has no reviews yet.".into(),
        None => "Its reviews single nothing out.".into(),
    }
}

/// Joins with commas, and with `last` before the last.
pub fn list(items: &[impl AsRef<str>], last: &str) -> String {
    let mut joined = String::new();
    for (place, item) in items.iter().enumerate() {
        let joint = if place == 0 {
            ""
        } else if place + 1 == items.len() {
            last
        } else {
            ", "
        };
        joined.extend([joint, item.as_ref()]);
    }
    joined
}

fn possessive(name: &str) -> String {
    let ending = match name {
        _ if name.ends_with("'s") || name.ends_with("’s") => "",
        _ if name.ends_with('s') => "'",
        _ => "'s",
    };
    format!("{name}{ending}")
}
