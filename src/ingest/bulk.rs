//! Loading a stream of records, as a pipeline: one batch is read while another is mined and a third is written.

use std::{sync::mpsc::sync_channel, thread};

use betterstay_core::record::{GuestId, HotelId, HotelPatch, Invalid, Origin, RecordId, Tombstone};
use betterstay_import::export::Record;
use foldhash::HashSet;
use itertools::Itertools;
use rayon::ThreadPool;
use tokio::{
    runtime::Handle,
    task::{JoinHandle, block_in_place},
};

use super::{Edit, Outcome, put_hotels, put_settings, reviews};
use crate::{
    store::{Result, STEP_TIMEOUT, Store, with_timeout},
    tasks,
};

const BATCH_RECORDS: usize = 4000;
const BATCH_TEXT_BYTES: usize = 8 << 20;

/// Stores `records` and tells `report` what became of each, by its tag. A batch commits whole, so an interrupted load
/// can simply be run again. Follow it with `remine::all` and `maintenance::fold_and_refit`.
pub async fn load<T: Send>(
    store: &Store,
    records: impl Iterator<Item = (T, Record)> + Send,
    mut report: impl FnMut(T, Outcome),
) -> Result<()> {
    let runtime = Handle::current();
    let mut reading: Option<JoinHandle<_>> = None;
    // Mining has its own threads. In a shared pool, the writer's parallel steps would queue behind a whole batch.
    let miners = tasks::background_threads().build().expect("threads can be started");
    let (read, to_mine) = sync_channel(1);
    let (mined, to_write) = sync_channel(1);
    block_in_place(|| {
        thread::scope(|scope| {
            scope.spawn(move || records.batching(next_batch).try_for_each(|batch| read.send(batch).ok()));
            let (runtime, miners) = (&runtime, &miners);
            scope.spawn(move || {
                to_mine.iter().try_for_each(|batch| {
                    let guests = guests_of(&batch);
                    if !guests.is_empty() && reading.as_ref().is_none_or(JoinHandle::is_finished) {
                        reading = Some(runtime.spawn(read_guests_ahead(store.clone(), guests)));
                    }
                    mined.send(runtime.block_on(Batch::mine(batch, store, miners))).ok()
                })
            });
            to_write.into_iter().try_for_each(|batch| runtime.block_on(batch?.write(store, &mut report)))
        })
    })
}

fn guests_of<T>(batch: &[(T, Record)]) -> Vec<GuestId> {
    let guest = |record: &Record| if let Record::Review(post) = record { post.review.guest.clone() } else { None };
    batch.iter().filter_map(|(_, record)| guest(record)).collect()
}

/// A batch's guests are scattered over their table. Once that outgrows memory, a writer that read them from the disk
/// itself would spend a third of its time waiting. Nothing waits for this read, and a failure is harmless.
async fn read_guests_ahead(store: Store, guests: Vec<GuestId>) {
    _ = with_timeout(STEP_TIMEOUT, store.read_guests_ahead(&guests)).await;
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

/// The caller's tags, and the records that they belong to.
type WithTags<T, R> = (Vec<T>, Vec<R>);

struct Batch<T> {
    settings: WithTags<T, Outcome>,
    hotels: WithTags<T, HotelPatch>,
    reviews: WithTags<T, Edit>,
    tombstones: WithTags<T, Tombstone>,
}

impl<T> Batch<T> {
    /// Settings are stored at once, since the domain decides how the reviews are mined.
    async fn mine(records: Vec<(T, Record)>, store: &Store, miners: &ThreadPool) -> Result<Self> {
        let (mut settings, mut hotels): (WithTags<_, _>, WithTags<_, _>) = Default::default();
        let (mut posts, mut tombstones): (WithTags<_, _>, WithTags<_, _>) = Default::default();
        for (tag, record) in records {
            match record {
                Record::Settings(patch) => settings.extend([(tag, put_settings(store, &patch, Origin::File).await?)]),
                Record::Hotel(patch) => hotels.extend([(tag, patch)]),
                Record::Review(post) => posts.extend([(tag, post)]),
                Record::Tombstone(tombstone) => tombstones.extend([(tag, tombstone)]),
            }
        }
        let miner = store.indexed_snapshot().await?.miner().await?;
        let edits = miners.install(|| Edit::posts(&miner, posts.1, Origin::File));
        Ok(Self { settings, hotels, reviews: (posts.0, edits), tombstones })
    }

    /// Tombstones go last, so that they do not bar the reviews that were exported with them.
    async fn write(self, store: &Store, report: &mut impl FnMut(T, Outcome)) -> Result<()> {
        let mut report = |tags: Vec<T>, outcomes: Vec<Outcome>| {
            tags.into_iter().zip(outcomes).for_each(|(tag, outcome)| report(tag, outcome));
        };
        report(self.settings.0, self.settings.1);
        let named = self.hotels.1.iter().map(|patch| &patch.id);
        let named = named.chain(self.reviews.1.iter().filter_map(Edit::row).map(|row| &row.review.hotel));
        let deleted = deleted_hotels(store, &named.unique().collect_vec()).await?;
        let (tags, hotels) = without(self.hotels, |patch| deleted.contains(&patch.id), &mut report);
        report(tags, put_hotels(store, &hotels, Origin::File).await?);
        let of_deleted = |edit: &Edit| edit.row().is_some_and(|row| deleted.contains(&row.review.hotel));
        let (tags, edits) = without(self.reviews, of_deleted, &mut report);
        report(tags, reviews::commit(store, edits).await?);
        report(self.tombstones.0, insert_tombstones(store, &self.tombstones.1).await?);
        Ok(())
    }
}

/// A post may create a deleted hotel again. A file may not, since it may be older than the deletion.
async fn deleted_hotels(store: &Store, ids: &[&HotelId]) -> Result<HashSet<HotelId>> {
    let mut write = store.write().await?;
    let deleted = write.ever_deleted(ids, RecordId::Hotel).await?.into_iter().map(HotelId::as_str).collect_vec();
    let back = write.lock_hotels(&deleted).await?;
    Ok(deleted.into_iter().map(HotelId::from).filter(|id| back.iter().all(|hotel| hotel.info.id != *id)).collect())
}

/// Rejects the records that are of a deleted hotel.
fn without<T, R>(
    (tags, records): WithTags<T, R>,
    is_deleted: impl Fn(&R) -> bool,
    report: &mut impl FnMut(Vec<T>, Vec<Outcome>),
) -> WithTags<T, R> {
    let (rejected, kept): (Vec<_>, Vec<_>) = tags.into_iter().zip(records).partition(|(_, record)| is_deleted(record));
    let detail = "this hotel was deleted; to bring it back, POST it to /hotels";
    rejected.into_iter().for_each(|(tag, _)| report(vec![tag], vec![Outcome::Rejected(Invalid(detail.into()))]));
    kept.into_iter().unzip()
}

async fn insert_tombstones(store: &Store, tombstones: &[Tombstone]) -> Result<Vec<Outcome>> {
    if tombstones.is_empty() {
        return Ok(Vec::new());
    }
    let mut write = store.write_exclusive().await?;
    let new: HashSet<_> = write.insert_tombstones(tombstones).await?.into_iter().collect();
    write.commit().await?;
    let outcome =
        |tombstone: &Tombstone| if new.contains(&tombstone.hash) { Outcome::Created } else { Outcome::Unchanged };
    Ok(tombstones.iter().map(outcome).collect())
}
