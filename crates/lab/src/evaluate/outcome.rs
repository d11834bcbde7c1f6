//! Where a method ranked the hotel that a guest went on to love, and the metrics that follow from that rank.

use std::cmp::Ordering;

use betterstay_core::catalog::Hotel;
use itertools::Itertools;

use crate::history::Case;

/// Coverage counts the hotels that reach this rank or better in any list.
const COVERAGE_DEPTH: usize = 3;

pub(super) struct CaseOutcome<'a> {
    /// From 1, or None if the method left the target out.
    rank: Option<usize>,
    pub shown: Vec<&'a Hotel>,
}

impl<'a> CaseOutcome<'a> {
    /// `score` is called on the pool in order, and leaves a hotel out with None. Equal scores keep the pool's order,
    /// which is by id, as the server's is.
    pub fn of<S: PartialOrd>(case: &Case<'a>, mut score: impl FnMut(&'a Hotel) -> Option<S>) -> Self {
        let scored = case.pool.iter().enumerate().filter_map(|(i, &hotel)| Some((score(hotel)?, i))).collect_vec();
        let order =
            |a: &&(S, usize), b: &&(S, usize)| b.0.partial_cmp(&a.0).unwrap_or(Ordering::Equal).then(a.1.cmp(&b.1));
        let target = scored.iter().find(|(_, i)| std::ptr::eq(case.pool[*i], case.target));
        Self {
            rank: target.map(|target| scored.iter().filter(|other| order(other, &target).is_le()).count()),
            shown: scored.iter().k_smallest_by(COVERAGE_DEPTH, order).map(|&(_, i)| case.pool[i]).collect(),
        }
    }

    pub fn hit(&self, depth: usize) -> f64 {
        self.rank.is_some_and(|rank| rank <= depth).into()
    }

    /// There is only one relevant hotel, so the ideal DCG is 1.
    pub fn ndcg(&self, depth: usize) -> f64 {
        self.rank.map_or(0.0, |rank| self.hit(depth) / (rank as f64 + 1.0).log2())
    }

    pub fn reciprocal_rank(&self) -> f64 {
        self.rank.map_or(0.0, |rank| 1.0 / rank as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn measures_follow_the_rank() {
        let measures = |rank| {
            let outcome = CaseOutcome { rank, shown: Vec::new() };
            [outcome.hit(10), outcome.ndcg(10), outcome.ndcg(usize::MAX), outcome.reciprocal_rank()]
        };
        assert_eq!(measures(Some(1)), [1.0; 4]);
        assert_eq!(measures(Some(3)), [1.0, 0.5, 0.5, 1.0 / 3.0]);
        assert_eq!(measures(Some(15)), [0.0, 0.0, 0.25, 1.0 / 15.0]);
        assert_eq!(measures(None), [0.0; 4]);
    }
}
