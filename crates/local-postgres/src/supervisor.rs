//! The child process that keeps Postgres running until its last user has gone.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::PathBuf,
    process::Child,
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Result, bail};
use itertools::Itertools;
use rustix::process::{Pid, Signal, kill_process};

use crate::{
    PATIENCE, POLL,
    cluster::Cluster,
    folder::{Folder, Lock, open_private},
    temporary,
};

/// How soon a dead server is noticed, and the pause between attempts to start one.
const WATCH: Duration = Duration::from_millis(250);
/// How Postgres refuses to start beside a server that does not hold the cluster's lock, such as an older release's.
const STILL_IN_USE: [&str; 2] = ["is still in use", "already exists"];

#[derive(clap::Args)]
pub struct SuperviseArgs {
    folder: PathBuf,
    lifetime: Lifetime,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Lifetime {
    Kept,
    Throwaway,
}

impl Lifetime {
    pub fn name(self) -> &'static str {
        match self {
            Self::Kept => "kept",
            Self::Throwaway => "throwaway",
        }
    }
}

/// Runs until no process holds a [`super::LocalPostgres`] on the folder.
pub fn supervise(args: SuperviseArgs) -> Result<()> {
    let folder = Folder::create(&args.folder)?;
    let throwaway = (args.lifetime == Lifetime::Throwaway).then(|| temporary::hold(folder.path())).transpose()?;
    // The user that started this process is waiting to read why it failed.
    keep_serving(&folder).inspect_err(|error| drop(write!(io::stdout(), "{error:#}")))?;
    if throwaway.is_some() {
        fs::remove_dir_all(folder.path())?;
    }
    Ok(())
}

fn keep_serving(folder: &Folder) -> Result<()> {
    let cluster = Cluster::open(folder)?;
    let mut server = start_server(folder, &cluster)?;
    let deserted = when_deserted(folder)?;
    // Holding the users' lock makes a newcomer wait until the server is down, and then start its own.
    let _no_new_users = loop {
        if let Ok(lock) = deserted.recv_timeout(WATCH) {
            break lock;
        }
        if server.try_wait()?.is_some() {
            folder.withdraw_url();
            server = start_server(folder, &cluster)?;
        }
    };
    folder.withdraw_url();
    kill_process(Pid::from_child(&server), Signal::INT)?;
    server.wait()?;
    Ok(())
}

/// Delivers the users' lock once the last of them has let go.
fn when_deserted(folder: &Folder) -> Result<Receiver<io::Result<File>>> {
    let users = folder.open(Lock::Users)?;
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(users.lock().map(|()| users)));
    Ok(receiver)
}

fn start_server(folder: &Folder, cluster: &Cluster) -> Result<Child> {
    let log = open_private(&folder.log_file())?;
    let began = Instant::now();
    loop {
        let logged_before = usize::try_from(log.metadata()?.len())?;
        let mut server = cluster.spawn_server(&log)?;
        while server.try_wait()?.is_none() {
            if cluster.is_served_by(&server) {
                folder.publish_url(&cluster.url())?;
                return Ok(server);
            }
            thread::sleep(POLL);
        }
        let logged = fs::read(folder.log_file())?;
        let complaint = String::from_utf8_lossy(logged.get(logged_before..).unwrap_or_default());
        if began.elapsed() > PATIENCE || !STILL_IN_USE.iter().any(|sign| complaint.contains(sign)) {
            bail!("Postgres stopped while starting:\n{}", complaint.lines().tail(10).join("\n"));
        }
        thread::sleep(WATCH);
    }
}
