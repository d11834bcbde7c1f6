//! What requests read: the catalog in memory, kept current from the change feed, and the caches of guests and quotes.

mod cache;
mod follower;
mod guests;
mod quotes;
mod warming;
mod write_health;

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

use arc_swap::ArcSwap;
use betterstay_core::{catalog::Catalog, record::HashKey};
use betterstay_mining::Miner;
use cache::{GuestCache, QuoteCache};
use parking_lot::Mutex;
use tokio::sync::{Notify, watch};

use crate::store::{Error, Result, Store};

/// One moment of the database, swapped whole.
pub struct State {
    pub catalog: Catalog,
    pub miner: Arc<Miner>,
    hash_key: HashKey,
}

/// The last poll of the feed that was applied.
#[derive(Clone, Copy)]
pub struct Progress {
    poll: u64,
    /// Everything committed before this is in memory.
    pub as_of: Instant,
    pub model_age: Option<Duration>,
}

pub struct Replica {
    pub store: Store,
    /// The model to serve even when newer ones are fitted.
    pub frozen_model: Option<i64>,
    state: ArcSwap<State>,
    guests: GuestCache,
    quotes: QuoteCache,
    warm: AtomicBool,
    polls_started: AtomicU64,
    poll_wanted: Notify,
    progress: watch::Sender<Progress>,
    reachable: watch::Sender<bool>,
    write_refused_at: Mutex<Option<Instant>>,
}

/// How long a request waits for a guest or for quotes before it does without.
const READ_TIMEOUT: Duration = Duration::from_secs(10);

impl Replica {
    pub fn state(&self) -> Arc<State> {
        self.state.load_full()
    }

    pub fn progress(&self) -> Progress {
        *self.progress.borrow()
    }

    /// Whether the last poll of the feed got an answer.
    pub fn is_reachable(&self) -> bool {
        *self.reachable.borrow()
    }

    pub fn is_warm(&self) -> bool {
        self.warm.load(Ordering::Relaxed)
    }

    pub fn cached_bytes(&self) -> u64 {
        self.guests.weight() + self.quotes.weight()
    }

    /// Waits until all that is committed now is in memory. Callers that wait together share one poll.
    pub async fn catch_up(&self) -> Result<()> {
        let next = self.polls_started.load(Ordering::SeqCst) + 1;
        self.poll_wanted.notify_one();
        let mut progress = self.progress.subscribe();
        self.while_reachable(async { _ = progress.wait_for(|progress| progress.poll >= next).await }).await
    }

    /// Runs `work`, but gives up as soon as the database is known to be unreachable, without waiting for a timeout.
    pub async fn while_reachable<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        let mut reachable = self.reachable.subscribe();
        tokio::select! {
            biased;
            () = async { _ = reachable.wait_for(|reachable| !reachable).await } => Err(Error::Unreachable),
            done = work => Ok(done),
        }
    }
}
