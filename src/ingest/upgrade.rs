//! The part of migrating from version 1 that changes profiles: removing the placeholders and future dates that it took.

use std::pin::pin;

use betterstay_core::record::{Review, ReviewId, StoredHotel, placeholder::shows_zero_is_a_rating};
use futures_util::TryStreamExt;
use itertools::Itertools;
use tokio::task::block_in_place;

use super::{Edit, reviews::apply};
use crate::store::{Result, Store, StoredReview};

/// Rows in one transaction.
const CHUNK: usize = 1000;

/// Returns false if it was already done. If it is cut short, the next command finishes it.
pub async fn remove_placeholders(store: &Store) -> Result<bool> {
    if !store.indexed_snapshot().await?.has_placeholders().await? {
        return Ok(false);
    }
    let (hotels, reviews) = (upgrade_hotels(store).await?, upgrade_reviews(store).await?);
    store.mark_placeholders_removed().await?;
    tracing::info!(hotels, reviews, "upgraded; placeholders and future dates now count as absent");
    Ok(true)
}

async fn upgrade_hotels(store: &Store) -> Result<usize> {
    let upgraded = |hotel: StoredHotel| StoredHotel { info: hotel.info.without_placeholders(), ..hotel };
    let mut hotels = store.snapshot().await?.hotels().await?;
    hotels.retain(|hotel| upgraded(hotel.clone()) != *hotel);
    for hotels in hotels.chunks(CHUNK) {
        let mut write = store.write().await?;
        let locked = write.lock_hotels(&hotels.iter().map(|hotel| hotel.info.id.as_str()).collect_vec()).await?;
        write.put_hotels(&locked.into_iter().map(upgraded).collect_vec().iter().collect_vec()).await?;
        write.commit().await?;
    }
    Ok(hotels.len())
}

async fn upgrade_reviews(store: &Store) -> Result<usize> {
    let (ids, zero_is_unrated) = reviews_to_upgrade(store).await?;
    for ids in ids.chunks(CHUNK) {
        let mut write = store.write().await?;
        let (_, miner) = write.keys_and_miner().await?;
        let locked = write.lock_reviews(&ids.iter().map(ReviewId::as_str).collect_vec()).await?;
        let upgrade = |row: StoredReview| StoredReview { review: upgraded(row.review, zero_is_unrated), ..row };
        apply(&mut write, block_in_place(|| Edit::rewrites(&miner, locked.into_iter().map(upgrade).collect()))).await?;
        write.commit().await?;
    }
    Ok(ids.len())
}

/// Also returns whether a rating of 0 means no rating in this database.
async fn reviews_to_upgrade(store: &Store) -> Result<(Vec<ReviewId>, bool)> {
    let mut snapshot = store.snapshot().await?;
    let mut reviews = pin!(snapshot.review_fields());
    let (mut ids, mut zero_is_unrated) = (Vec::new(), true);
    while let Some(review) = reviews.try_next().await? {
        zero_is_unrated &= !review.rating.is_some_and(shows_zero_is_a_rating);
        if upgraded(review.clone(), true) != review {
            ids.push(review.id);
        }
    }
    Ok((ids, zero_is_unrated))
}

fn upgraded(review: Review, zero_is_unrated: bool) -> Review {
    let rating = review.rating.filter(|&rating| rating > 0.0 || !zero_is_unrated);
    Review { rating, ..review.without_placeholders().without_future_dates() }
}
