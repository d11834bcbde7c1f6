//! The one task that changes a replica's memory: it loads a snapshot, then polls the feed.

use std::{
    sync::{Arc, atomic::Ordering},
    time::{Duration, Instant},
};

use arc_swap::ArcSwap;
use betterstay_core::{
    catalog::Catalog,
    model::Model,
    profile::HotelWithProfile,
    record::{HotelId, HotelInfo},
};
use itertools::Itertools;
use rayon::prelude::*;
use tokio::{
    sync::watch,
    task::{JoinHandle, block_in_place},
    time::timeout,
};

use super::{Progress, Replica, State, cache, warming, write_health};
use crate::{
    store::{Change, ChangeKind, Cursor, Error, Result, STEP_TIMEOUT, Snapshot, Status, Store, with_timeout},
    tasks::spawn_critical,
};

/// Polling this often needs no `NOTIFY`, which poolers drop. A local write asks for a poll at once.
const POLL_EVERY: Duration = Duration::from_millis(100);
/// A database that takes longer than this to say anything counts as unreachable.
const POLL_TIMEOUT: Duration = Duration::from_secs(2);

impl Replica {
    /// Loads the profiles, and then follows the feed and warms the caches in the background.
    pub async fn start(store: Store, cache_bytes: u64, frozen_model: Option<i64>) -> Result<Arc<Self>> {
        let feed = store.dedicated(1);
        let progress = Progress { poll: 0, as_of: Instant::now(), model_age: None };
        let (state, cursor) = load(&feed, frozen_model).await?;
        let (guests, quotes) = cache::with_budget(cache_bytes);
        let replica = Arc::new(Self {
            store,
            frozen_model,
            state: ArcSwap::from_pointee(state),
            guests,
            quotes,
            warm: false.into(),
            polls_started: 0.into(),
            poll_wanted: Default::default(),
            progress: watch::Sender::new(progress),
            reachable: watch::Sender::new(true),
            write_refused_at: Default::default(),
        });
        spawn_critical(follow(replica.clone(), feed, cursor));
        spawn_critical(write_health::watch(replica.clone()));
        Ok(replica)
    }
}

async fn load(feed: &Store, frozen_model: Option<i64>) -> Result<(State, Cursor)> {
    let mut snapshot = with_timeout(STEP_TIMEOUT, feed.snapshot()).await?;
    let head = async {
        let cursor = snapshot.cursor().await?;
        let model = match wanted_model(&cursor.status, frozen_model) {
            Some(id) => snapshot.model(id).await?,
            None => Model::default(),
        };
        Result::<_>::Ok((cursor, snapshot.miner().await?, model))
    };
    let (cursor, miner, model) = with_timeout(STEP_TIMEOUT, head).await?;
    let hotel_profiles = snapshot.hotel_profiles(None).await?;
    let state = block_in_place(|| {
        let catalog = Catalog::new(Arc::new(model), miner.domain().clone(), hotel_profiles);
        catalog.warm();
        State { catalog, miner, hash_key: cursor.status.hash_key }
    });
    Ok((state, cursor))
}

fn wanted_model(status: &Status, frozen_model: Option<i64>) -> Option<i64> {
    frozen_model.or(status.model.map(|(id, _)| id))
}

async fn follow(replica: Arc<Replica>, feed: Store, cursor: Cursor) {
    let warming = tokio::spawn(warming::warm(replica.clone()));
    let mut follower = Follower { replica: replica.clone(), feed, cursor, warming };
    loop {
        let (poll, as_of) = (replica.polls_started.fetch_add(1, Ordering::SeqCst) + 1, Instant::now());
        match follower.poll().await {
            Ok(()) => {
                let model_age = follower.cursor.status.model.and_then(|(_, age)| Duration::try_from_secs_f64(age).ok());
                replica.progress.send_replace(Progress { poll, as_of, model_age });
                if follower.set_reachable(true) {
                    tracing::info!("the database is back");
                }
            }
            Err(error) => {
                if follower.set_reachable(false) {
                    tracing::error!(%error, "cannot follow the database; answering from memory until it is back");
                }
                follower.feed = follower.feed.dedicated(1);
            }
        }
        _ = timeout(POLL_EVERY, replica.poll_wanted.notified()).await;
    }
}

struct Follower {
    replica: Arc<Replica>,
    feed: Store,
    cursor: Cursor,
    warming: JoinHandle<()>,
}

impl Follower {
    /// Returns whether the value changed.
    fn set_reachable(&self, reachable: bool) -> bool {
        self.replica.reachable.send_if_modified(|was| std::mem::replace(was, reachable) != reachable)
    }

    async fn poll(&mut self) -> Result<()> {
        // A connection that was cut in mid-poll says nothing about the database, so it gets a second try.
        let (mut snapshot, status) = match with_timeout(POLL_TIMEOUT, self.open()).await {
            Err(Error::Sql(_)) => with_timeout(POLL_TIMEOUT, self.open()).await?,
            opened => opened?,
        };
        let changes = with_timeout(STEP_TIMEOUT, snapshot.changes_since(&self.cursor, &status)).await?;
        match changes.filter(|_| status.domain_revision == self.cursor.status.domain_revision) {
            Some(changes) => {
                with_timeout(STEP_TIMEOUT, self.apply(&mut snapshot, &status, changes)).await?;
                self.cursor.status = status;
                Ok(())
            }
            None => {
                drop(snapshot);
                self.reload().await
            }
        }
    }

    async fn open(&self) -> Result<(Snapshot, Status)> {
        let mut snapshot = self.feed.indexed_snapshot().await?;
        let status = snapshot.status().await?;
        Ok((snapshot, status))
    }

    async fn reload(&mut self) -> Result<()> {
        tracing::info!("loading every profile again");
        let (state, cursor) = load(&self.feed, self.replica.frozen_model).await?;
        self.warming.abort();
        self.replica.state.store(Arc::new(state));
        self.replica.guests.clear();
        self.replica.quotes.clear();
        self.cursor = cursor;
        self.set_reachable(true);
        self.warming = tokio::spawn(warming::warm(self.replica.clone()));
        Ok(())
    }

    /// Reads all that it needs before it changes anything, so that a failure leaves memory at the cursor.
    async fn apply(&self, snapshot: &mut Snapshot, status: &Status, changes: Vec<Change>) -> Result<()> {
        let state = self.replica.state();
        let new_model = wanted_model(status, self.replica.frozen_model).filter(|&id| id != state.catalog.model.id);
        if changes.is_empty() && new_model.is_none() {
            return Ok(());
        }
        let changes = block_in_place(|| by_hotel(changes));
        let of_kind = |kind| changes.iter().filter(move |c| c.kind == kind).map(|c| c.hotel.as_str()).collect_vec();
        let (edited, stale) = (of_kind(ChangeKind::Fields), of_kind(ChangeKind::Reload));
        let fields = if edited.is_empty() { Vec::new() } else { snapshot.hotels_named(&edited).await? };
        let reloaded = if stale.is_empty() { Vec::new() } else { snapshot.hotel_profiles(Some(&stale)).await? };
        let model = match new_model {
            Some(id) => Some(Arc::new(snapshot.model(id).await?)),
            None => None,
        };

        block_in_place(|| {
            let hotel_profiles = with_changes_applied(&state.catalog, &changes, fields).into_iter().chain(reloaded);
            let mut catalog = state.catalog.changed(hotel_profiles, stale.into_iter().map(HotelId::from));
            if let Some(model) = model {
                catalog = catalog.refitted(model);
                catalog.warm();
            }
            for change in &changes {
                change.guests.iter().for_each(|fingerprint| _ = self.replica.guests.remove(fingerprint));
                self.replica.note_for_quotes(change);
            }
            self.replica.state.store(Arc::new(State { catalog, miner: state.miner.clone(), hash_key: state.hash_key }));
        });
        Ok(())
    }
}

/// One change for each hotel, of the most sweeping kind that it had.
fn by_hotel(changes: Vec<Change>) -> Vec<Change> {
    let join = |mut a: Change, b: Change| {
        a.kind = a.kind.max(b.kind);
        a.counts = a.counts.plus(&b.counts);
        a.added.extend(b.added);
        a.removed.extend(b.removed);
        a.guests.extend(b.guests);
        a
    };
    let groups = changes.into_iter().into_group_map_by(|change| change.hotel.clone());
    groups.into_values().filter_map(|group| group.into_iter().tree_reduce(join)).collect()
}

/// The hotels that need not be reloaded, with their counts added and any new `fields`.
fn with_changes_applied(catalog: &Catalog, changes: &[Change], fields: Vec<HotelInfo>) -> Vec<HotelWithProfile> {
    let fields: foldhash::HashMap<_, _> = fields.into_iter().map(|info| (info.id.clone(), info)).collect();
    let hotel_profile = |change: &Change| {
        let known = catalog.hotel(change.hotel.as_str());
        let info = fields.get(&change.hotel).or(known.map(|hotel| &hotel.info));
        let profile = known.map_or_else(|| change.counts.clone(), |hotel| hotel.profile.plus(&change.counts));
        (info.cloned().unwrap_or_else(|| HotelInfo::bare(change.hotel.clone())), Arc::new(profile))
    };
    changes.par_iter().with_min_len(256).filter(|change| change.kind != ChangeKind::Reload).map(hotel_profile).collect()
}
