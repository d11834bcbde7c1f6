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
    cluster::{POLL_INTERVAL, PgCluster, START_TIMEOUT},
    folder::{Folder, LockFile, open_private},
    temporary,
};

/// How soon a dead server is noticed, and the pause between attempts to start one.
const WATCH_INTERVAL: Duration = Duration::from_millis(250);
/// Postgres's messages when another server, such as an older release's, uses the cluster without holding its lock.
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
    let cluster = PgCluster::open(folder)?;
    let mut server = start_server(folder, &cluster)?;
    let unused = when_unused(folder)?;
    // Holding the users' lock makes a newcomer wait until the server is down, and then start its own.
    let _no_new_users = loop {
        if let Ok(lock) = unused.recv_timeout(WATCH_INTERVAL) {
            break lock;
        }
        if server.try_wait()?.is_some() {
            folder.remove_url();
            server = start_server(folder, &cluster)?;
        }
    };
    folder.remove_url();
    kill_process(Pid::from_child(&server), Signal::INT)?;
    server.wait()?;
    Ok(())
}

/// Sends the users' lock, held exclusively, once the last user has released it.
fn when_unused(folder: &Folder) -> Result<Receiver<io::Result<File>>> {
    let users = folder.open(LockFile::Users)?;
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(users.lock().map(|()| users)));
    Ok(receiver)
}

fn start_server(folder: &Folder, cluster: &PgCluster) -> Result<Child> {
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
            thread::sleep(POLL_INTERVAL);
        }
        let logged = fs::read(folder.log_file())?;
        let complaint = String::from_utf8_lossy(logged.get(logged_before..).unwrap_or_default());
        if began.elapsed() > START_TIMEOUT || !STILL_IN_USE.iter().any(|sign| complaint.contains(sign)) {
            bail!("Postgres stopped while starting:\n{}", complaint.lines().tail(10).join("\n"));
        }
        thread::sleep(WATCH_INTERVAL);
    }
}
