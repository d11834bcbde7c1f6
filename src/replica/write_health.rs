//! Detecting a database that answers but refuses writes, as it does with a full disk or in read-only mode.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use super::Replica;
use crate::store::{Error, STEP_TIMEOUT, with_timeout};

/// The server reports a refused write for this long.
const REMEMBERED_FOR: Duration = Duration::from_secs(10);
/// Shorter than `REMEMBERED_FOR`, so that a fault is reported for as long as it lasts.
const PROBE_EVERY: Duration = Duration::from_secs(5);
/// While writes work, only one turn in this many probes.
const QUIET_TURNS: u64 = 6;

/// Finds a fault before a caller's write does, and keeps it in view while nobody writes.
pub(super) async fn watch(replica: Arc<Replica>) {
    for turn in 0_u64.. {
        if (turn.is_multiple_of(QUIET_TURNS) || !replica.takes_writes())
            && let Err(error) =
                replica.while_reachable(with_timeout(STEP_TIMEOUT, replica.store.probe_writing())).await.flatten()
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

    /// Call it with the error of any failed write.
    pub fn note_failure(&self, error: &Error) {
        if error.bars_writes() {
            if self.takes_writes() {
                tracing::error!(%error, "the database takes no writes");
            }
            *self.write_refused_at.lock() = Some(Instant::now());
        }
    }
}
