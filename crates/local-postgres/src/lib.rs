//! A real Postgres under the data directory, which runs for as long as any command is using it.
//!
//! Each user holds a shared lock on one file. The first also runs the program again as a supervisor, which keeps
//! Postgres up until it can take that lock for itself. The kernel drops a lock however its holder dies.

mod account;
mod carried;
mod cluster;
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
    time::Duration,
};

use anyhow::{Context, Result, bail};
use folder::{Folder, Lock};
use supervisor::Lifetime;
pub use supervisor::{SuperviseArgs, supervise};

/// The hidden subcommand under which the program must call [`supervise`].
pub const SUPERVISE_COMMAND: &str = "supervise-database";

const POLL: Duration = Duration::from_millis(20);
/// How long a start waits for the processes of an earlier server, which outlive it for a while after a crash.
const PATIENCE: Duration = Duration::from_secs(60);

/// A claim on the running database. Dropping the last one stops Postgres, and waits until it has stopped.
pub struct LocalPostgres {
    url: String,
    folder: Folder,
    claim: File,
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
        let _turn = folder.wait_for(Lock::Turn)?;
        let claim = folder.open(Lock::Users)?;
        claim.lock_shared()?;
        let url = wait_until_ready(&folder, program, lifetime)?;
        Ok(Self { url, folder, claim })
    }

    fn leave(&self) -> Result<()> {
        let _turn = self.folder.wait_for(Lock::Turn)?;
        let supervisor = self.folder.open(Lock::Supervisor)?;
        self.claim.unlock()?;
        // Other users leave room for one more shared lock. A supervisor that is stopping does not.
        let others_remain = self.claim.try_lock().is_err() && self.claim.try_lock_shared().is_ok();
        self.claim.unlock()?;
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
        let post = folder.open(Lock::Supervisor)?;
        if post.try_lock().is_ok() {
            if let Some(mut failed) = started {
                let complaint = failed.stdout.take().map(read_to_string).transpose()?.unwrap_or_default();
                let status = failed.wait()?;
                bail!(if complaint.is_empty() { format!("its supervisor ended with {status}") } else { complaint });
            }
            folder.withdraw_url();
            started = Some(spawn_supervisor(folder, program, lifetime, post)?);
        } else if let Ok(url) = fs::read_to_string(folder.url_file()) {
            // Reaped in the background, since it may outlive this claim.
            started.map(|mut supervisor| thread::spawn(move || supervisor.wait()));
            return Ok(url);
        }
        thread::sleep(POLL);
    }
}

/// The supervisor inherits the locked `post` as its standard input, so the lock is held from birth to death.
fn spawn_supervisor(folder: &Folder, program: &Path, lifetime: Lifetime, post: File) -> Result<Child> {
    Command::new(program)
        .arg(SUPERVISE_COMMAND)
        .args([folder.path().as_os_str(), lifetime.name().as_ref()])
        .stdin(post)
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        // Out of the reach of Ctrl-C, so that a server can finish its requests first.
        .process_group(0)
        .spawn()
        .with_context(|| format!("cannot run {}", program.display()))
}
