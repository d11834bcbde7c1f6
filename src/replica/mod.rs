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
use cache::ByteCache;
use guests::CachedGuest;
use parking_lot::Mutex;
use quotes::QuoteCache;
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
    /// The fit to serve, whatever newer ones there are.
    pub frozen_model: Option<i64>,
    state: ArcSwap<State>,
    /// Keyed by fingerprint, so it holds no guest's id.
    guests: ByteCache<i64, CachedGuest>,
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

/// Runs a task that must never end. If it panics the process exits, to be restarted, instead of going quietly stale.
pub fn spawn_vital(task: impl Future<Output = ()> + Send + 'static) {
    let task = tokio::spawn(task);
    tokio::spawn(async {
        if task.await.is_err_and(|ended| ended.is_panic()) {
            tracing::error!("a background task failed, so this server is stopping");
            std::process::exit(1);
        }
    });
}

impl Replica {
    /// Loads the profiles, and then follows the feed and warms the caches in the background.
    pub async fn start(store: Store, cache_bytes: u64, frozen_model: Option<i64>) -> Result<Arc<Self>> {
        let feed = store.dedicated(1);
        let progress = Progress { poll: 0, as_of: Instant::now(), model_age: None };
        let (state, cursor) = follower::load(&feed, frozen_model).await?;
        let replica = Arc::new(Self {
            store,
            frozen_model,
            state: ArcSwap::from_pointee(state),
            guests: cache::with_budget(cache_bytes / 4),
            quotes: cache::with_budget(cache_bytes - cache_bytes / 4),
            warm: AtomicBool::new(false),
            polls_started: AtomicU64::new(0),
            poll_wanted: Notify::new(),
            progress: watch::Sender::new(progress),
            reachable: watch::Sender::new(true),
            write_refused_at: Mutex::default(),
        });
        spawn_vital(follower::follow(replica.clone(), feed, cursor));
        spawn_vital(write_health::watch(replica.clone()));
        Ok(replica)
    }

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

    /// Runs `work`, but gives up as soon as the database is known to be away, instead of waiting out its timeouts.
    pub async fn while_reachable<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        let mut reachable = self.reachable.subscribe();
        tokio::select! {
            biased;
            () = async { _ = reachable.wait_for(|reachable| !reachable).await } => Err(Error::Unreachable),
            done = work => Ok(done),
        }
    }
}
