//! Mining again the reviews that another release of the miner, or another domain, mined.

use std::time::Duration;

use tokio::task::block_in_place;

use super::{Edit, Outcome, reviews::apply};
use crate::store::{Result, Store};

/// Reviews in one transaction.
const CHUNK: usize = 1000;
/// How long to wait while another process is mining.
const PAUSE: Duration = Duration::from_millis(50);

pub enum Step {
    Mined(usize),
    /// Another process is doing the same.
    Busy,
    Done,
}

/// Mines the next chunk.
pub async fn step(store: &Store) -> Result<Step> {
    let mut write = store.write().await?;
    if !write.try_lock_remining().await? {
        return Ok(Step::Busy);
    }
    let (_, miner) = write.keys_and_miner().await?;
    let outdated = write.outdated_reviews(miner.version(), CHUNK).await?;
    if outdated.is_empty() {
        return Ok(Step::Done);
    }
    let outcomes = apply(&mut write, block_in_place(|| Edit::rewrites(&miner, outdated))).await?;
    write.commit().await?;
    Ok(Step::Mined(outcomes.iter().filter(|outcome| **outcome == Outcome::Updated).count()))
}

/// Mines until none is left. `progress` gets the count of each step. Follow it with `maintenance::fold_and_refit`.
pub async fn all(store: &Store, mut progress: impl FnMut(usize)) -> Result<()> {
    loop {
        match step(store).await? {
            Step::Mined(reviews) => progress(reviews),
            Step::Busy => tokio::time::sleep(PAUSE).await,
            Step::Done => return Ok(()),
        }
    }
}
