//! RUS's labels (sections 3.1 and 3.3 of its paper): the words that stand for what a guest, or a hotel's reviewers,
//! discuss most. `ranking::rus` has the rest of the method.

mod cluster;
mod noun;

use betterstay_mining::{Domain, text::wordnet::Sense};
use cluster::{NounCluster, NounCount, top_clusters};
pub use noun::WordNetNoun;

use super::{Profile, Word, total};

/// The greatest `k` that a request can ask for.
pub const MAX_LABELS: usize = 10;

/// A cluster's name. It has the sense of the cluster's seed, whatever else the word can mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Label(pub(crate) WordNetNoun);

impl Label {
    /// The labels of a profile's top clusters, as many as any `k` can ask for.
    pub fn of_profile(profile: &Profile, domain: &Domain) -> Box<[Self]> {
        let counted = profile.nouns.iter().map(|(word, [frequency])| NounCount {
            noun: WordNetNoun::of(word),
            frequency,
            opinions: total(profile.features.get(word)),
        });
        top_clusters(counted.filter(|it| it.noun.is_specific(domain)), MAX_LABELS).iter().map(Self::of).collect()
    }

    /// The word in every member's list of synonyms, the most frequent if several are, or else the most frequent member.
    fn of(cluster: &NounCluster) -> Self {
        let synonyms = |noun: &WordNetNoun| noun.sense.into_iter().flat_map(Sense::synonyms);
        let shared = |word: &&str| cluster.iter().all(|noun| synonyms(noun).any(|synonym| synonym == *word));
        let seed = cluster[0];
        let name = cluster.iter().map(|noun| noun.text).chain(synonyms(&seed)).find(shared);
        Self(WordNetNoun { sense: seed.sense, ..name.map_or(seed, |name| WordNetNoun::of(Word::new(name))) })
    }

    pub fn text(&self) -> &'static str {
        self.0.text
    }

    /// Equation 2.
    pub fn similarity(&self, other: &Self) -> f64 {
        self.0.similarity(other.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn label(cluster: &str) -> &'static str {
        Label::of(&cluster.split(' ').map(|word| WordNetNoun::of(Word::new(word))).collect()).text()
    }

    #[test]
    fn a_synonym_of_every_member_is_the_label() {
        assert_eq!(label("automobile car"), "automobile");
        // A cab is first of all a driver's compartment, so "taxi" is not among its synonyms.
        assert_eq!(label("taxi cab"), "cab");
    }

    #[test]
    fn without_one_the_most_frequent_member_is() {
        assert_eq!(label("breakfast lunch dinner"), "breakfast");
        assert_eq!(label("humbucker"), "humbucker");
    }
}
