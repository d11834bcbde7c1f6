//! Warming the database for a batch that is still being mined.
//!
//! A batch's guests are scattered over their table. Once that outgrows memory, a writer that read them from the disk
//! itself, one by one, would spend a third of its time waiting.

use betterstay_import::export::Record;
use tokio::{runtime::Handle, task::JoinHandle};

use crate::store::{Result, STEP_TIMEOUT, Store, with_timeout};

pub(super) struct ReadAhead {
    store: Store,
    runtime: Handle,
    reading: Option<JoinHandle<Result<()>>>,
}

impl ReadAhead {
    pub fn new(store: &Store) -> Self {
        Self { store: store.clone(), runtime: Handle::current(), reading: None }
    }

    /// Nothing waits for the read, and a failure is harmless. It is skipped if the last batch's read is still running.
    pub fn start<T>(&mut self, batch: &[(T, Record)]) {
        let guest = |(_, record): &(T, Record)| match record {
            Record::Review(post) => post.review.guest.clone(),
            _ => None,
        };
        let (store, guests) = (self.store.clone(), Vec::from_iter(batch.iter().filter_map(guest)));
        if !guests.is_empty() && self.reading.as_ref().is_none_or(JoinHandle::is_finished) {
            let read = async move { with_timeout(STEP_TIMEOUT, store.read_guests_ahead(&guests)).await };
            self.reading = Some(self.runtime.spawn(read));
        }
    }
}
