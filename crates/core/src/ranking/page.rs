//! Scoring a pool, and cutting one page from the result.

use std::cmp::Ordering;

use super::{Parts, Pool, Ranker, Score, pool::SkipReason, rounded};
use crate::catalog::Hotel;

/// Replicas may add the same numbers in another order. Rounding keeps that from ordering their hotels differently.
pub const SCORE_DECIMALS: i32 = 9;
const PREFETCH_DISTANCE: usize = 4;

pub struct ScoredHotel<'a> {
    pub hotel: &'a Hotel,
    pub score: f64,
    pub parts: Parts,
    pub predicted: Option<f64>,
}

impl ScoredHotel<'_> {
    fn best_first(&self, other: &Self) -> Ordering {
        let by_prediction = || other.predicted.unwrap_or(0.0).total_cmp(&self.predicted.unwrap_or(0.0));
        let by_id = || self.hotel.info.id.cmp(&other.hotel.info.id);
        other.score.total_cmp(&self.score).then_with(by_prediction).then_with(by_id)
    }
}

/// Also removes from the pool any hotel that the ranker will not offer.
pub fn score_pool<'a>(ranker: &dyn Ranker, pool: &mut Pool<'a>) -> Vec<ScoredHotel<'a>> {
    let mut scored = Vec::with_capacity(pool.hotels.len());
    let mut ahead = pool.hotels.clone().into_iter().skip(PREFETCH_DISTANCE);
    pool.keep(SkipReason::PredictedLow, "RUS predicts 3 stars or fewer for every hotel in the pool.", |hotel| {
        ahead.next().inspect(|hotel| ranker.prefetch(hotel));
        let Some(Score { parts, predicted }) = ranker.score(hotel) else { return false };
        scored.push(ScoredHotel { hotel, score: rounded(parts.total(), SCORE_DECIMALS), parts, predicted });
        true
    });
    scored
}

/// Best first.
pub fn cut_page(mut scored: Vec<ScoredHotel<'_>>, offset: usize, limit: usize) -> Vec<ScoredHotel<'_>> {
    if offset + limit < scored.len() {
        scored.select_nth_unstable_by(offset + limit, ScoredHotel::best_first);
        scored.truncate(offset + limit);
    }
    scored.sort_unstable_by(ScoredHotel::best_first);
    scored.split_off(offset.min(scored.len()))
}
