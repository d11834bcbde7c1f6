//! `postmaster.pid`, in which a server gives its process id and its status.

use std::{fs, io::ErrorKind, os::unix::fs::MetadataExt, path::Path};

use anyhow::{Context, Result};

const NAME: &str = "postmaster.pid";

/// Reads the status as `pg_ctl` does.
pub fn says_ready(cluster: &Path, server: u32) -> bool {
    let content = fs::read_to_string(cluster.join(NAME)).unwrap_or_default();
    pid_in(&content) == Some(server) && content.lines().any(|line| line.trim() == "ready")
}

/// Removes the file that a killed server left. Postgres would refuse to start if another process or thread has that id
/// by now, as is usual in a restarted container, or if the file is empty.
///
/// The caller holds the cluster's lock, so any running server was started without it, by hand or by an older release.
/// That server's file is kept. If only its children are left, Postgres detects them by their shared memory.
pub fn remove_if_stale(cluster: &Path) -> Result<()> {
    let file = cluster.join(NAME);
    let Ok(content) = fs::read(&file) else { return Ok(()) };
    if pid_in(&String::from_utf8_lossy(&content)).is_some_and(|pid| may_be_serving(pid, cluster)) {
        return Ok(());
    }
    match fs::remove_file(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.context("cannot remove the stale postmaster.pid"),
    }
}

/// A server in single-user mode writes its id negated.
fn pid_in(content: &str) -> Option<u32> {
    content.lines().next()?.parse().ok().map(i32::unsigned_abs)
}

/// A server's working directory is its cluster. Without /proc, as on macOS, no process can be ruled out.
fn may_be_serving(pid: u32, cluster: &Path) -> bool {
    let identity = |folder: &Path| fs::metadata(folder).map(|folder| (folder.dev(), folder.ino()));
    match identity(format!("/proc/{pid}/cwd").as_ref()) {
        Ok(working) => identity(cluster).ok().is_none_or(|cluster| cluster == working),
        Err(error) if error.kind() == ErrorKind::NotFound => !Path::new("/proc/self/cwd").exists(),
        // The name can be read even where the working directory cannot.
        Err(_) => fs::read_to_string(format!("/proc/{pid}/comm"))
            .ok()
            .is_none_or(|name| ["postgres", "postmaster"].contains(&name.trim())),
    }
}
