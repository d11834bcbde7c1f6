//! A server's queue of edits. Requests that arrive during one commit share the next, and so its disk flush.

use std::sync::Arc;

use tokio::sync::{mpsc, oneshot};

use super::{Edit, Outcome, reviews};
use crate::store::{Error, STEP_TIMEOUT, Store, with_timeout};

/// Requests that can wait in the queue; more wait to join it.
const QUEUE: usize = 256;
/// A transaction stops taking on further requests at this many edits.
const GROUP_EDITS: usize = 2000;

type Committed = Result<Vec<Outcome>, Arc<Error>>;
type Job = (Vec<Edit>, Box<dyn Send>, oneshot::Sender<Committed>);

pub struct Writer(mpsc::Sender<Job>);

impl Writer {
    pub fn start(store: Store) -> Self {
        let (sender, jobs) = mpsc::channel(QUEUE);
        tokio::spawn(work(store, jobs));
        Self(sender)
    }

    /// All of `edits` commit or none do, even if the caller hangs up. `held` is kept until then.
    pub async fn commit(&self, edits: Vec<Edit>, held: impl Send + 'static) -> Committed {
        let (reply, committed) = oneshot::channel();
        self.0.send((edits, Box::new(held), reply)).await.map_err(|_| Error::Unreachable)?;
        committed.await.map_err(|_| Error::Unreachable)?
    }
}

async fn work(mut store: Store, mut jobs: mpsc::Receiver<Job>) {
    while let Some(first) = jobs.recv().await {
        let (mut edits, mut replies) = (Vec::new(), Vec::new());
        let mut next = Some(first);
        while let Some((more, held, reply)) = next {
            // A caller that has given up will retry, so there is no need to do its work twice.
            if !reply.is_closed() {
                replies.push((more.len(), held, reply));
                edits.extend(more);
            }
            next = (edits.len() < GROUP_EDITS).then(|| jobs.try_recv().ok()).flatten();
        }
        // A task of its own, so that a panic costs one group and not the queue.
        let group = store.clone();
        let task = tokio::spawn(async move { with_timeout(STEP_TIMEOUT, reviews::commit(&group, edits)).await });
        let committed = task.await.unwrap_or(Err(Error::Unreachable));
        if committed.is_err() {
            store = store.dedicated(1);
        }
        let mut outcomes = committed.map(Vec::into_iter).map_err(Arc::new);
        for (count, held, reply) in replies {
            drop(held);
            let share = outcomes.as_mut().map(|outcomes| outcomes.take(count).collect());
            _ = reply.send(share.map_err(|error| error.clone()));
        }
    }
}
