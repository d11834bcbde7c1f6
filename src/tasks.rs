//! Running background and long work without holding up requests.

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

/// Uses `block_in_place` only for long work. Using it for all work would keep a dozen more threads alive, each with a
/// heap of its own.
pub fn block_in_place_if<T>(is_long: bool, work: impl FnOnce() -> T) -> T {
    if is_long { block_in_place(work) } else { work() }
}

/// Runs a task that must never end. If it panics the process exits, to be restarted, instead of going quietly stale.
pub fn spawn_critical(task: impl Future<Output = ()> + Send + 'static) {
    let task = tokio::spawn(task);
    tokio::spawn(async {
        if task.await.is_err_and(|ended| ended.is_panic()) {
            tracing::error!("a background task failed, so this server is stopping");
            std::process::exit(1);
        }
    });
}
