//! Keeping long work from holding up short work.

use rayon::ThreadPoolBuilder;
use tokio::task::block_in_place;

const NICENESS: i32 = 5;

/// A thread for each core, which gives way to threads of ordinary priority.
pub fn background_threads() -> ThreadPoolBuilder {
    ThreadPoolBuilder::new().start_handler(|_| {
        // Only Linux sets this for one thread; elsewhere it would slow the whole process.
        if cfg!(target_os = "linux") {
            _ = rustix::process::nice(NICENESS);
        }
    })
}

/// Runs `work` here, and if it is long, first hands this thread's other tasks to another. Doing that for all work would
/// keep a dozen more threads alive, each with a heap of its own.
pub fn step_aside_if<T>(is_long: bool, work: impl FnOnce() -> T) -> T {
    if is_long { block_in_place(work) } else { work() }
}
