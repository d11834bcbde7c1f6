//! The work that follows writes: folding changes into profiles, pruning the feed and refitting the model.

pub mod outdated;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use betterstay_core::{
    model::{Corpus, Model},
    profile::HotelWithProfile,
};
use betterstay_mining::Domain;
use tokio::task::block_in_place;

use crate::{
    replica::Replica,
    store::{Result, Staleness, Store, with_timeout},
};

const PAUSE: Duration = Duration::from_secs(5);
/// A round that takes longer is stuck. What it had committed is kept.
const ROUND_TIMEOUT: Duration = Duration::from_secs(600);
const PRUNE_EVERY: Duration = Duration::from_secs(60);
/// A refit is due once this share of the reviews has changed, and at least `MIN_EDITS`.
const STALE_SHARE: f64 = 0.05;
const MIN_EDITS: f64 = 100.0;
/// Any change at all is fitted after this many seconds.
const STALE_AGE: f64 = 3600.0;

/// Ends a bulk write: folds it, and refits if anything changed. Gives the number of the new model.
pub async fn fold_and_refit(store: &Store) -> Result<Option<i64>> {
    store.fold().await?;
    store.prune().await?;
    let corpus = async {
        let mut snapshot = store.snapshot().await?;
        Ok((snapshot.miner().await?.domain().clone(), snapshot.hotel_profiles(None).await?))
    };
    refit(store, |stale| stale.edits > 0 || stale.age.is_none(), corpus).await
}

/// Runs in every server. Locks in the database keep servers from doing the same work twice.
pub async fn run(replica: Arc<Replica>) {
    let mut pruned: Option<Instant> = None;
    let mut pause = PAUSE;
    loop {
        tokio::time::sleep(pause).await;
        let started = Instant::now();
        let prune = pruned.is_none_or(|at| at.elapsed() >= PRUNE_EVERY);
        pruned = if prune { Some(started) } else { pruned };
        let round = async {
            replica.store.evict_stalled_writers().await?;
            replica.store.fold().await?;
            if prune {
                if let Some(model) = replica.frozen_model {
                    replica.store.hold_model(model).await?;
                }
                replica.store.prune().await?;
            }
            refit_if_due(&replica).await
        };
        if let Err(error) = replica.while_reachable(with_timeout(ROUND_TIMEOUT, round)).await.flatten() {
            replica.note_failure(&error);
            tracing::warn!(%error, "maintenance will be tried again");
        }
        // Maintenance takes a small share of the machine, however much is being written.
        pause = (4 * started.elapsed()).clamp(PAUSE, 12 * PAUSE);
    }
}

async fn refit_if_due(replica: &Replica) -> Result<()> {
    let reviews = replica.state().catalog.reviews() as f64;
    let due = |stale: &Staleness| {
        let overdue = stale.edits > 0 && stale.age.map_or(reviews >= MIN_EDITS, |age| age > STALE_AGE);
        overdue || stale.edits as f64 >= MIN_EDITS.max(STALE_SHARE * reviews)
    };
    if replica.frozen_model.is_some() || !due(&replica.store.staleness().await?) {
        return Ok(());
    }
    // The replica's profiles are used, since loading a second copy would double the memory.
    let corpus = async {
        replica.catch_up().await?;
        let state = replica.state();
        Ok((state.catalog.domain.clone(), state.catalog.hotel_profiles().collect()))
    };
    if let Some(model) = refit(&replica.store, due, corpus).await? {
        tracing::info!(model, "refitted");
    }
    Ok(())
}

async fn refit(
    store: &Store,
    due: impl Fn(&Staleness) -> bool,
    corpus: impl Future<Output = Result<(Arc<Domain>, Vec<HotelWithProfile>)>>,
) -> Result<Option<i64>> {
    let mut fitting = store.fitting().await?;
    // Checked under the lock, since another process may have just fitted.
    let staleness = fitting.staleness().await?;
    if !due(&staleness) {
        return Ok(None);
    }
    let (domain, hotel_profiles) = corpus.await?;
    let mut corpus = Corpus::new(domain, hotel_profiles);
    fitting.add_guests(&mut corpus).await?;
    let weights = fitting.weights().await?;
    let model = block_in_place(|| Model::fit(&corpus, &weights));
    fitting.publish(&model, &staleness).await.map(Some)
}
