//! Mining outdated reviews again in the background, as after an upgrade or a change of domain.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use betterstay_mining::Miner;

use crate::{
    ingest::remine::{self, Step},
    replica::Replica,
    store::{Result, STEP_TIMEOUT, Store, with_timeout},
};

/// How often to count the outdated reviews.
const LOOK_EVERY: Duration = Duration::from_secs(2);
const LOG_EVERY: Duration = Duration::from_secs(60);

pub async fn run(replica: Arc<Replica>) {
    let mut logged: Option<Instant> = None;
    loop {
        let mut is_mining = false;
        let round = async {
            let (left, is_ours) = with_timeout(STEP_TIMEOUT, count(&replica.store)).await?;
            metrics::gauge!("betterstay_reviews_outdated").set(left as f64);
            if left == 0 && logged.take().is_some() {
                tracing::info!("no outdated reviews are left");
            } else if left > 0 && logged.is_none_or(|at| at.elapsed() >= LOG_EVERY) {
                tracing::info!(left, by_this_release = is_ours, "outdated reviews are to be mined again");
                logged = Some(Instant::now());
            }
            is_mining = left > 0 && is_ours && mine_for_a_while(&replica.store).await?;
            Ok(())
        };
        if let Err(error) = replica.while_reachable(round).await.flatten() {
            replica.note_failure(&error);
            tracing::debug!(%error, "outdated reviews will be looked for again");
        }
        if !is_mining {
            tokio::time::sleep(LOOK_EVERY).await;
        }
    }
}

/// Also returns whether this server has the newest miner. Only that one mines, or two releases would undo each other.
async fn count(store: &Store) -> Result<(i64, bool)> {
    let mut snapshot = store.indexed_snapshot().await?;
    let miner = snapshot.miner().await?.version();
    Ok((snapshot.count_outdated(miner).await?, snapshot.miner_revision().await? == Miner::REVISION))
}

/// Returns false if another process is mining them.
async fn mine_for_a_while(store: &Store) -> Result<bool> {
    let began = Instant::now();
    while began.elapsed() < LOOK_EVERY {
        let started = Instant::now();
        match with_timeout(STEP_TIMEOUT, remine::step(store)).await? {
            // Half of the time is left to other writers.
            Step::Mined(_) => tokio::time::sleep(started.elapsed()).await,
            Step::Busy => return Ok(false),
            Step::Done => break,
        }
    }
    Ok(true)
}
