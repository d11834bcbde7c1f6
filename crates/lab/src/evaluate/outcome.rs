//! Where a method put the hotel that a guest went on to love, and what that is worth by each measure.

use std::cmp::Ordering;

use betterstay_core::catalog::Hotel;
use itertools::Itertools;

use crate::history::Case;

/// Coverage counts the hotels that reach this many places at the top of any list.
const SHOP_WINDOW: usize = 3;

pub(super) struct Outcome<'a> {
    /// From 1, or None if the method left the target out.
    place: Option<usize>,
    pub shown: Vec<&'a Hotel>,
}

impl<'a> Outcome<'a> {
    /// `score` is called on the pool in order, and leaves a hotel out with None. Equal scores keep the pool's order,
    /// which is by id, as the server's is.
    pub fn of<S: PartialOrd>(case: &Case<'a>, mut score: impl FnMut(&'a Hotel) -> Option<S>) -> Self {
        let scored = case.pool.iter().enumerate().filter_map(|(i, &hotel)| Some((score(hotel)?, i))).collect_vec();
        let order =
            |a: &&(S, usize), b: &&(S, usize)| b.0.partial_cmp(&a.0).unwrap_or(Ordering::Equal).then(a.1.cmp(&b.1));
        let target = scored.iter().find(|(_, i)| std::ptr::eq(case.pool[*i], case.target));
        Self {
            place: target.map(|target| scored.iter().filter(|other| order(other, &target).is_le()).count()),
            shown: scored.iter().k_smallest_by(SHOP_WINDOW, order).map(|&(_, i)| case.pool[i]).collect(),
        }
    }

    pub fn hit(&self, depth: usize) -> f64 {
        self.place.is_some_and(|place| place <= depth).into()
    }

    /// With one relevant hotel, the ideal list gains 1.
    pub fn ndcg(&self, depth: usize) -> f64 {
        self.place.map_or(0.0, |place| self.hit(depth) / (place as f64 + 1.0).log2())
    }

    pub fn reciprocal_rank(&self) -> f64 {
        self.place.map_or(0.0, |place| 1.0 / place as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn measures_follow_the_place() {
        let measures = |place| {
            let outcome = Outcome { place, shown: Vec::new() };
            [outcome.hit(10), outcome.ndcg(10), outcome.ndcg(usize::MAX), outcome.reciprocal_rank()]
        };
        assert_eq!(measures(Some(1)), [1.0; 4]);
        assert_eq!(measures(Some(3)), [1.0, 0.5, 0.5, 1.0 / 3.0]);
        assert_eq!(measures(Some(15)), [0.0, 0.0, 0.25, 1.0 / 15.0]);
        assert_eq!(measures(None), [0.0; 4]);
    }
}
