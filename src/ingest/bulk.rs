//! Loading a stream of records: reading, mining and writing each run at once, on bounded batches.

use std::{sync::mpsc::sync_channel, thread};

use itertools::Itertools;
use rayon::prelude::*;
use tokio::{runtime::Handle, task::block_in_place};

use super::{Edit, IfDeleted, Mined, Outcome, Record, put_hotels, reviews};
use crate::{
    fit::Weights,
    mining::Miner,
    record::HotelPatch,
    store::{DomainSource, Result, Store, Tombstone},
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
    let (read, to_mine) = sync_channel(1);
    let (mined, to_write) = sync_channel(1);
    let mut new_domain = false;
    block_in_place(|| {
        thread::scope(|scope| {
            scope.spawn(move || records.batching(next_batch).try_for_each(|batch| read.send(batch).ok()));
            scope.spawn(move || to_mine.iter().try_for_each(|batch| mined.send(Batch::mine(batch, &mut miner)).ok()));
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

/// Each kind of record with its tags.
struct Batch<T> {
    domains: (Vec<T>, Vec<DomainSource>),
    weights: (Vec<T>, Vec<Weights>),
    hotels: (Vec<T>, Vec<HotelPatch>),
    reviews: (Vec<T>, Vec<Edit>),
    tombstones: (Vec<T>, Vec<Tombstone>),
}

impl<T> Batch<T> {
    fn mine(records: Vec<(T, Record)>, miner: &mut Miner) -> Self {
        type Tagged<T, R> = (Vec<T>, Vec<R>);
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
        report(self.hotels.0, put_hotels(store, &self.hotels.1, IfDeleted::Reject).await?);
        report(self.reviews.0, reviews::commit(store, self.reviews.1).await?);
        report(self.tombstones.0, bury(store, &self.tombstones.1).await?);
        Ok(())
    }
}

async fn bury(store: &Store, tombstones: &[Tombstone]) -> Result<Vec<Outcome>> {
    if tombstones.is_empty() {
        return Ok(Vec::new());
    }
    let mut write = store.write_alone().await?;
    let new: foldhash::HashSet<_> = write.bury(tombstones).await?.into_iter().collect();
    write.commit().await?;
    let outcome =
        |tombstone: &Tombstone| if new.contains(&tombstone.hash) { Outcome::Created } else { Outcome::Unchanged };
    Ok(tombstones.iter().map(outcome).collect())
}
