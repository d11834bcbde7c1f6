//! One small example, worked through every step.

use crate::fixtures::{fitted, review};

use betterstay_core::{
    catalog::Catalog,
    profile::labels::Label,
    ranking::{
        Ranker,
        rus::{Rus, average_linkage},
    },
};
use betterstay_lab::history::HistorySnapshot;
use itertools::Itertools;

fn example() -> (HistorySnapshot, Catalog) {
    let damning = (0..9).map(|critic| review(&critic.to_string(), "dire", 1.0, "breakfast dog"));
    let others = [
        review("ann", "home", 4.0, "room room room night night breakfast breakfast lunch dog dog wifi"),
        review("bob", "diner", 4.0, "dinner dinner dinner music music hotel cat"),
        review("bob", "kennel", 4.0, "dog music"),
        review("cy", "grand kennel", 5.0, "dog music"),
        review("dee", "silent", 5.0, ""),
    ];
    let content = (0..20).map(|guest| review(&format!("g{guest}"), "home", 4.0, ""));
    fitted(damning.chain(others).chain(content))
}

fn texts(labels: &[Label]) -> Vec<&str> {
    labels.iter().map(Label::text).collect()
}

#[test]
fn labels_are_the_top_clusters_without_general_nouns() {
    let (snapshot, catalog) = example();
    let labels = |k| {
        texts(Rus::new(&catalog, snapshot.guests.get("ann"), k).labels_for(catalog.hotel("silent").unwrap())).join(" ")
    };
    assert_eq!([labels(1), labels(2), labels(10)], ["breakfast", "breakfast dog", "breakfast dog wifi"]);
}

#[test]
fn the_rank_is_the_closest_pair_of_labels_and_ties_go_to_the_predicted_rating() {
    let (snapshot, catalog) = example();
    let rus = Rus::new(&catalog, snapshot.guests.get("ann"), 2);
    let judge = |id| rus.score(catalog.hotel(id).unwrap()).map(|score| (score.parts.total(), score.predicted));
    // Breakfast and dinner are each one step below "meal", which is seven deep.
    assert_eq!(judge("diner").unwrap().0, 14.0 / 16.0);
    assert_eq!([judge("kennel"), judge("grand kennel"), judge("silent")].map(|it| it.unwrap().0), [1.0, 1.0, 0.0]);
    assert!(judge("grand kennel") > judge("kennel") && judge("kennel") > judge("diner"));
    assert_eq!(judge("dire"), None);
}

#[test]
fn average_linkage_is_the_mean_over_every_pair() {
    let (_, catalog) = example();
    let labels = catalog.hotel("home").unwrap().labels();
    let pairs = labels.iter().map(|label| label.similarity(&labels[2])).collect_vec();
    assert_eq!(average_linkage(labels, &labels[2..]), (pairs[0] + pairs[1] + 1.0) / 3.0);
    assert_eq!(average_linkage(labels, &[]), 0.0);
}

#[test]
fn a_stranger_gets_predicted_ratings_and_each_hotels_own_labels() {
    let (_, catalog) = example();
    let (rus, diner) = (Rus::new(&catalog, None, 2), catalog.hotel("diner").unwrap());
    assert!(!rus.personalised());
    assert_eq!(rus.score(diner).unwrap().parts.total(), rus.predict(diner));
    assert_eq!(texts(rus.labels_for(diner)), ["dinner", "music"]);
}

fn closest_nouns(label: &str, nouns: &str) -> Vec<String> {
    let (snapshot, catalog) = fitted([review("ann", "a", 4.0, label), review("bob", "b", 4.0, nouns)]);
    let groups = betterstay_core::ranking::rus::closest_nouns(
        &snapshot.guests["ann"].labels(&catalog.domain)[0],
        catalog.hotel("b").unwrap(),
    );
    groups.map(|(_, tied)| tied.iter().map(|noun| noun.as_str()).sorted().join(" ")).collect()
}

#[test]
fn the_closest_nouns_explain_a_label() {
    assert_eq!(closest_nouns("breakfast", "music cat dinner hotel"), ["", "dinner", "cat", "music"]);
    // A machine is first of all a device, though WordNet lists it among the words for a car.
    assert_eq!(closest_nouns("car", "machine auto truck car"), ["auto car", "truck", "machine"]);
    assert_eq!(closest_nouns("humbucker", "guitar humbucker tolex"), ["humbucker"]);
}

#[test]
fn nouns_that_tie_are_all_kept() {
    let meals = "brunch collation dinner lunch luncheon snack supper teatime tiffin";
    assert_eq!(closest_nouns("breakfast", &format!("music {meals}")), ["", meals]);
}
