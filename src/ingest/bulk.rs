//! Loading a stream of records: reading, mining and writing each run at once, on bounded batches.

use std::{sync::mpsc::sync_channel, thread};

use foldhash::HashSet;
use itertools::Itertools;
use rayon::prelude::*;
use tokio::{runtime::Handle, task::block_in_place};

use super::{Edit, Mined, Outcome, Record, put_hotels, read_ahead::ReadAhead, reviews};
use crate::{
    fit::Weights,
    mining::Miner,
    priority,
    record::{HotelId, HotelPatch, Invalid},
    store::{DomainSource, Result, Store, Subject, Tombstone},
};

const BATCH_RECORDS: usize = 4000;
const BATCH_TEXT_BYTES: usize = 8 << 20;

/// Stores `records` and tells `report` what became of each, by its tag. A batch commits whole, so an interrupted load
/// can simply be run again. Follow it with `upkeep::settle`.
pub async fn load<T: Send>(
    store: &Store,
    records: impl Iterator<Item = (T, Record)> + Send,
    mut report: impl FnMut(T, Outcome),
) -> Result<()> {
    let mut miner = miner(store).await?;
    let runtime = Handle::current();
    let mut read_ahead = ReadAhead::new(store);
    // The writer sets the pace. In one pool with mining, its own parallel steps would queue behind a whole batch.
    let miners = priority::background_threads().build().expect("threads can be started");
    let (read, to_mine) = sync_channel(1);
    let (mined, to_write) = sync_channel(1);
    let mut new_domain = false;
    block_in_place(|| {
        thread::scope(|scope| {
            scope.spawn(move || records.batching(next_batch).try_for_each(|batch| read.send(batch).ok()));
            scope.spawn(move || {
                to_mine.iter().try_for_each(|batch| {
                    read_ahead.start(&batch);
                    mined.send(miners.install(|| Batch::mine(batch, &mut miner))).ok()
                })
            });
            to_write.into_iter().try_for_each(|batch: Batch<T>| {
                new_domain |= !batch.domains.1.is_empty();
                runtime.block_on(batch.write(store, &mut report))
            })
        })
    })?;
    if new_domain {
        remine(store, |_| ()).await?;
    }
    Ok(())
}

/// Mines again every review that another version of the miner, or another domain, mined. `progress` hears how many
/// each batch held. Follow it with `upkeep::settle`.
pub async fn remine(store: &Store, mut progress: impl FnMut(usize)) -> Result<()> {
    let miner = miner(store).await?;
    let mut after = String::new();
    loop {
        let stale = store.reviews_not_mined_by(miner.version(), &after).await?;
        let Some(last) = stale.last() else { return Ok(()) };
        after = last.review.id.to_string();
        let revisions = stale
            .into_par_iter()
            .map(|stored| Edit::Revise { mined: Mined::new(&miner, stored.review), version: stored.version });
        let revisions = block_in_place(|| revisions.collect());
        progress(reviews::commit(store, revisions).await?.len());
    }
}

async fn miner(store: &Store) -> Result<Miner> {
    Ok(Miner::new(store.snapshot().await?.domain().await?.into()))
}

fn next_batch<T>(records: &mut impl Iterator<Item = (T, Record)>) -> Option<Vec<(T, Record)>> {
    let (mut batch, mut text_bytes) = (Vec::new(), 0);
    while batch.len() < BATCH_RECORDS && text_bytes < BATCH_TEXT_BYTES {
        let Some((tag, record)) = records.next() else { break };
        if let Record::Review(post) = &record {
            text_bytes += post.review.text.bytes();
        }
        batch.push((tag, record));
    }
    (!batch.is_empty()).then_some(batch)
}

/// Records, and beside them their tags.
type Tagged<T, R> = (Vec<T>, Vec<R>);

struct Batch<T> {
    domains: Tagged<T, DomainSource>,
    weights: Tagged<T, Weights>,
    hotels: Tagged<T, HotelPatch>,
    reviews: Tagged<T, Edit>,
    tombstones: Tagged<T, Tombstone>,
}

impl<T> Batch<T> {
    fn mine(records: Vec<(T, Record)>, miner: &mut Miner) -> Self {
        let (mut domains, mut weights, mut hotels): (Tagged<_, _>, Tagged<_, _>, Tagged<_, _>) = Default::default();
        let (mut posts, mut tombstones): (Tagged<_, _>, Tagged<_, _>) = Default::default();
        for (tag, record) in records {
            match record {
                Record::Domain(source) => domains.extend([(tag, source)]),
                Record::Weights(new) => weights.extend([(tag, *new)]),
                Record::Hotel(patch) => hotels.extend([(tag, patch)]),
                Record::Review(post) => posts.extend([(tag, post)]),
                Record::Tombstone(tombstone) => tombstones.extend([(tag, tombstone)]),
            }
        }
        if let Some(Ok(domain)) = domains.1.last().map(DomainSource::parse) {
            *miner = Miner::new(domain.into());
        }
        Self { domains, weights, hotels, reviews: (posts.0, Edit::posts(miner, posts.1)), tombstones }
    }

    /// Tombstones go last, so that they do not bar the reviews that were exported with them.
    async fn write(self, store: &Store, report: &mut impl FnMut(T, Outcome)) -> Result<()> {
        let mut report = |tags: Vec<T>, outcomes: Vec<Outcome>| {
            tags.into_iter().zip(outcomes).for_each(|(tag, outcome)| report(tag, outcome));
        };
        for (tag, source) in self.domains.0.into_iter().zip(&self.domains.1) {
            report(vec![tag], vec![Outcome::of_change(store.set_domain(source).await?)]);
        }
        for (tag, weights) in self.weights.0.into_iter().zip(&self.weights.1) {
            report(vec![tag], vec![Outcome::of_change(store.set_weights(weights).await?)]);
        }
        let named = self.hotels.1.iter().map(|patch| &patch.id);
        let named = named.chain(self.reviews.1.iter().filter_map(Edit::row).map(|row| &row.review.hotel));
        let deleted = deleted_hotels(store, &named.unique().collect_vec()).await?;
        let (tags, hotels) = without(self.hotels, |patch| deleted.contains(&patch.id), &mut report);
        report(tags, put_hotels(store, &hotels).await?);
        let of_deleted = |edit: &Edit| edit.row().is_some_and(|row| deleted.contains(&row.review.hotel));
        let (tags, edits) = without(self.reviews, of_deleted, &mut report);
        report(tags, reviews::commit(store, edits).await?);
        report(self.tombstones.0, bury(store, &self.tombstones.1).await?);
        Ok(())
    }
}

/// A post may create a deleted hotel again. A file may not, since it may be older than the deletion.
async fn deleted_hotels(store: &Store, ids: &[&HotelId]) -> Result<HashSet<HotelId>> {
    let mut write = store.write().await?;
    let keys = write.hash_keys().await?;
    let buried = write.deletions(&keys, &ids.iter().map(|id| Subject::Hotel(id)).collect_vec()).await?;
    let buried = ids.iter().filter(|id| buried.contains_key(&Subject::Hotel(id))).map(|id| id.as_str()).collect_vec();
    let back = write.lock_hotels(&buried).await?;
    Ok(buried.into_iter().map(HotelId::from).filter(|id| back.iter().all(|hotel| hotel.id != *id)).collect())
}

/// Rejects the records that are of a deleted hotel.
fn without<T, R>(
    (tags, records): Tagged<T, R>,
    is_deleted: impl Fn(&R) -> bool,
    report: &mut impl FnMut(Vec<T>, Vec<Outcome>),
) -> Tagged<T, R> {
    let (rejected, kept): (Vec<_>, Vec<_>) = tags.into_iter().zip(records).partition(|(_, record)| is_deleted(record));
    let detail = "this hotel was deleted; to bring it back, POST it to /hotels";
    rejected.into_iter().for_each(|(tag, _)| report(vec![tag], vec![Outcome::Rejected(Invalid(detail.into()))]));
    kept.into_iter().unzip()
}

async fn bury(store: &Store, tombstones: &[Tombstone]) -> Result<Vec<Outcome>> {
    if tombstones.is_empty() {
        return Ok(Vec::new());
    }
    let mut write = store.write_alone().await?;
    let new: HashSet<_> = write.bury(tombstones).await?.into_iter().collect();
    write.commit().await?;
    let outcome =
        |tombstone: &Tombstone| if new.contains(&tombstone.hash) { Outcome::Created } else { Outcome::Unchanged };
    Ok(tombstones.iter().map(outcome).collect())
}
