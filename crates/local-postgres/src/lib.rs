//! A real Postgres under the data directory, which runs for as long as any command is using it.
//!
//! Each process that uses it (a "user") holds a shared lock on one file. The first also starts a supervisor process,
//! which keeps Postgres up until it can lock that file exclusively. The kernel releases a lock however its holder dies.

mod account;
mod cluster;
mod embedded;
mod folder;
mod installation;
mod passwd;
mod pid_file;
mod supervisor;
mod temporary;

use std::{
    env,
    fs::{self, File},
    io::read_to_string,
    os::unix::process::CommandExt,
    path::Path,
    process::{Child, Command, Stdio},
    thread,
};

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use cluster::POLL_INTERVAL;
use folder::{Folder, LockFile};
use supervisor::Lifetime;
pub use supervisor::{SuperviseArgs, supervise};

/// The hidden subcommand under which the program must call [`supervise`].
pub const SUPERVISE_COMMAND: &str = "supervise-database";

/// A handle on the running database. Dropping the last one stops Postgres, and waits until it has stopped.
pub struct LocalPostgres {
    url: String,
    folder: Folder,
    users_lock: File,
}

impl LocalPostgres {
    /// Starts the database under `data_dir`, or joins it if it is running. `program` is the betterstay binary.
    pub fn start(data_dir: &Path, program: &Path) -> Result<Self> {
        Self::join(&data_dir.join("postgres"), program, Lifetime::Kept)
            .with_context(|| format!("cannot start the local Postgres under {}", data_dir.display()))
    }

    /// Starts an empty database that is deleted when this process lets go of it or dies.
    pub fn throwaway(program: &Path) -> Result<Self> {
        let folder = temporary::create(&env::temp_dir(), "throwaway")?;
        let postgres = Self::join(folder.path(), program, Lifetime::Throwaway).context("cannot start Postgres")?;
        let _removed_by_the_supervisor = folder.keep();
        Ok(postgres)
    }

    /// A superuser's URL on the private socket. It ends with the database's name, `postgres`.
    pub fn url(&self) -> String {
        self.url.clone()
    }

    fn join(path: &Path, program: &Path, lifetime: Lifetime) -> Result<Self> {
        let folder = Folder::create(path)?;
        let _turn = folder.wait_for(LockFile::Turn)?;
        let users_lock = folder.open(LockFile::Users)?;
        users_lock.lock_shared()?;
        let url = wait_until_ready(&folder, program, lifetime)?;
        Ok(Self { url, folder, users_lock })
    }

    fn leave(&self) -> Result<()> {
        let _turn = self.folder.wait_for(LockFile::Turn)?;
        let supervisor = self.folder.open(LockFile::Supervisor)?;
        self.users_lock.unlock()?;
        // If only a shared lock can be had, other users remain. A stopping supervisor holds the lock exclusively.
        let others_remain = self.users_lock.try_lock().is_err() && self.users_lock.try_lock_shared().is_ok();
        self.users_lock.unlock()?;
        if !others_remain {
            supervisor.lock()?;
        }
        Ok(())
    }
}

impl Drop for LocalPostgres {
    fn drop(&mut self) {
        if let Err(error) = self.leave() {
            tracing::warn!("did not wait for the local Postgres to stop: {error:#}");
        }
    }
}

/// Waits for a supervisor to publish its URL, and starts one if there is none.
fn wait_until_ready(folder: &Folder, program: &Path, lifetime: Lifetime) -> Result<String> {
    let mut started: Option<Child> = None;
    loop {
        let supervisor_lock = folder.open(LockFile::Supervisor)?;
        if supervisor_lock.try_lock().is_ok() {
            if let Some(mut failed) = started {
                let complaint = failed.stdout.take().map(read_to_string).transpose()?.unwrap_or_default();
                let status = failed.wait()?;
                bail!(if complaint.is_empty() { format!("its supervisor ended with {status}") } else { complaint });
            }
            folder.remove_url();
            started = Some(spawn_supervisor(folder, program, lifetime, supervisor_lock)?);
        } else if let Ok(url) = fs::read_to_string(folder.url_file()) {
            // Reaped in the background, since the supervisor may outlive this handle.
            started.map(|mut supervisor| thread::spawn(move || supervisor.wait()));
            return Ok(url);
        }
        thread::sleep(POLL_INTERVAL);
    }
}

/// The supervisor inherits `supervisor_lock` as its standard input, so it holds the lock for as long as it runs.
fn spawn_supervisor(folder: &Folder, program: &Path, lifetime: Lifetime, supervisor_lock: File) -> Result<Child> {
    Command::new(program)
        .arg(SUPERVISE_COMMAND)
        .arg(folder.path())
        .arg(lifetime.to_possible_value().expect("no variant is skipped").get_name())
        .stdin(supervisor_lock)
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        // Its own process group keeps Ctrl-C from it, so that a server can finish its requests before Postgres stops.
        .process_group(0)
        .spawn()
        .with_context(|| format!("cannot run {}", program.display()))
}
