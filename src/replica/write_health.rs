//! Whether a database that answers also takes writes, which one with a full disk or in read-only mode does not.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use super::Replica;
use crate::store::{Error, STEP_TIMEOUT, within};

/// A refusal counts for this long, unless there is another.
const REMEMBERED_FOR: Duration = Duration::from_secs(10);
/// During a fault, often enough that it is not forgotten while it lasts.
const PROBE_EVERY: Duration = Duration::from_secs(5);
/// Otherwise, one turn in this many.
const QUIET_TURNS: u64 = 6;

/// Finds a fault before a caller's write does, and keeps it in view while nobody writes.
pub(super) async fn watch(replica: Arc<Replica>) {
    for turn in 0_u64.. {
        if (turn.is_multiple_of(QUIET_TURNS) || !replica.takes_writes())
            && let Err(error) =
                replica.while_reachable(within(STEP_TIMEOUT, replica.store.probe_writing())).await.flatten()
        {
            replica.note_failure(&error);
        }
        tokio::time::sleep(PROBE_EVERY).await;
    }
}

impl Replica {
    pub fn takes_writes(&self) -> bool {
        self.write_refused_at.lock().is_none_or(|at| at.elapsed() > REMEMBERED_FOR)
    }

    /// Takes the error of any write.
    pub fn note_failure(&self, error: &Error) {
        if error.bars_writes() {
            if self.takes_writes() {
                tracing::error!(%error, "the database takes no writes");
            }
            *self.write_refused_at.lock() = Some(Instant::now());
        }
    }
}
