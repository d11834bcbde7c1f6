//! The few opinions that score highest.

use smallvec::SmallVec;

use crate::catalog::Opinion;

/// Highest first, and equals by name, so that replicas agree.
pub(super) struct TopOpinions<'a> {
    count: usize,
    scored: SmallVec<[(f64, &'a Opinion); 6]>,
}

impl<'a> TopOpinions<'a> {
    pub fn new(count: usize) -> Self {
        Self { count, scored: SmallVec::new() }
    }

    /// Whether an opinion with this score could be among them.
    pub fn admits(&self, score: f64) -> bool {
        self.scored.len() < self.count || self.scored.last().is_some_and(|&(lowest, _)| score >= lowest)
    }

    pub fn offer(&mut self, score: f64, opinion: &'a Opinion) {
        if !self.admits(score) {
            return;
        }
        let beaten = |(other_score, other): &&(f64, &Opinion)| {
            other_score.total_cmp(&score).then_with(|| opinion.subject.as_str().cmp(other.subject.as_str())).is_lt()
        };
        let index = self.scored.len() - self.scored.iter().rev().take_while(beaten).count();
        self.scored.insert(index, (score, opinion));
        self.scored.truncate(self.count);
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &'a Opinion> {
        self.scored.iter().map(|&(_, opinion)| opinion)
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::profile::Word;

    #[test]
    fn the_best_are_the_same_in_whatever_order_they_are_offered() {
        let scored = [(3.0, "view"), (2.0, "bar"), (2.0, "pool"), (2.0, "spa"), (0.0, "gym")];
        let opinions = scored.map(|(score, name)| (score, Opinion::none(Word::new(name))));
        for (count, offers) in (0..=6).cartesian_product(opinions.iter().permutations(5).collect_vec()) {
            let mut best = TopOpinions::new(count);
            offers.into_iter().for_each(|(score, opinion)| best.offer(*score, opinion));
            let names = best.iter().map(|opinion| opinion.subject.as_str()).collect_vec();
            assert_eq!(names, scored.iter().map(|(_, name)| *name).take(count).collect_vec());
        }
    }
}
