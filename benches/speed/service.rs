//! The processes under test: a throwaway Postgres and the betterstay binary.

use std::{
    ffi::OsStr,
    net::TcpListener,
    path::Path,
    process::{Child, Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use betterstay_local_postgres::LocalPostgres;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_betterstay");

/// Runs a command that must succeed, and gives what it printed.
pub fn output(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {name}; is it installed?"))?;
    ensure!(output.status.success(), "{name} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

pub fn seconds(work: impl FnOnce() -> Result<String>) -> Result<f64> {
    let started = Instant::now();
    work().map(|_| started.elapsed().as_secs_f64())
}

/// The peers' own tables go in the first schema.
const SEARCH_PATH: &str = "-c search_path=public,betterstay";

pub struct Database(LocalPostgres);

impl Database {
    pub fn start() -> Result<Self> {
        LocalPostgres::throwaway(Path::new(BINARY)).map(Self)
    }

    pub fn url(&self) -> String {
        self.0.url()
    }

    pub fn sql(&self, sql: &str) -> Result<String> {
        output(
            Command::new("psql")
                .args(["-XqAt", "-v", "ON_ERROR_STOP=1", "-d", &self.url(), "-c", sql])
                .env("PGOPTIONS", SEARCH_PATH),
        )
    }

    /// The seconds that `betterstay import` takes.
    pub fn import(&self, args: &[&OsStr]) -> Result<f64> {
        self.sql("CHECKPOINT")?;
        let taken = seconds(|| output(Command::new(BINARY).arg("import").args(args).env("DATABASE_URL", self.url())))?;
        // Or autovacuum and the checkpointer would do this in the middle of the next measurement.
        self.sql("VACUUM ANALYZE")?;
        self.sql("CHECKPOINT").map(|_| taken)
    }

    pub fn serve(&self) -> Result<Server> {
        Server::start("/health/ready", |address| {
            let mut command = Command::new(BINARY);
            command.args(["serve", "--listen", address, "--drain", "0"]).env("DATABASE_URL", self.url());
            command
        })
    }
}

/// An HTTP server on a free port, stopped when dropped.
pub struct Server {
    pub url: String,
    pub seconds_to_ready: f64,
    process: Child,
}

impl Server {
    pub fn start(probe: &str, command: impl FnOnce(&str) -> Command) -> Result<Self> {
        let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?.to_string();
        let started = Instant::now();
        let process = command(&address).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let mut server = Self { url: format!("http://{address}"), seconds_to_ready: 0.0, process };
        while ureq::get(format!("{}{probe}", server.url)).call().is_err() {
            ensure!(server.process.try_wait()?.is_none(), "the server for {probe} did not start");
            sleep(Duration::from_millis(50));
        }
        server.seconds_to_ready = started.elapsed().as_secs_f64();
        Ok(server)
    }

    pub fn get(&self, path: &str) -> Result<Value> {
        Ok(ureq::get(format!("{}{path}", self.url)).call()?.body_mut().read_json()?)
    }

    /// Gives the seconds that it waited.
    pub fn wait_for_caches(&self) -> Result<f64> {
        seconds(|| {
            loop {
                let metrics = ureq::get(format!("{}/metrics", self.url)).call()?.body_mut().read_to_string()?;
                if metrics.contains("betterstay_caches_warm 1") {
                    return Ok(metrics);
                }
                sleep(Duration::from_millis(200));
            }
        })
    }

    pub fn resident_megabytes(&self) -> Result<u64> {
        let kilobytes = output(Command::new("ps").args(["-o", "rss=", "-p", &self.process.id().to_string()]))?;
        Ok(kilobytes.trim().parse::<u64>()? / 1024)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = kill_process(Pid::from_child(&self.process), Signal::TERM);
        _ = self.process.wait();
    }
}
