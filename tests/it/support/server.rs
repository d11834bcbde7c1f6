//! A running `betterstay serve`.

use std::{
    io::{BufRead, BufReader},
    ops::Deref,
    process::{Child, Command, Stdio},
    sync::{Arc, Mutex},
};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use super::{Database, client::Client, eventually};

/// It derefs to a client without a key, and is killed when dropped.
pub struct TestApp {
    pub database: Database,
    pub process: Child,
    client: Client,
    log: Arc<Mutex<String>>,
}

impl TestApp {
    /// On an empty database.
    pub fn new() -> Self {
        Self::on(&Database::new())
    }

    /// Two replicas on an empty database.
    pub fn pair() -> (Self, Self) {
        let database = Database::new();
        (Self::on(&database), Self::on(&database))
    }

    pub fn on(database: &Database) -> Self {
        Self::with(database, &[])
    }

    pub fn with(database: &Database, flags: &[&str]) -> Self {
        Self::starting(database, Self::command(database).args(flags)).once_it_logs("ready")
    }

    pub fn command(database: &Database) -> Command {
        database.command(&["serve", "--listen", "127.0.0.1:0", "--connections", "4"])
    }

    /// It answers nothing yet.
    pub fn starting(database: &Database, command: &mut Command) -> Self {
        let process = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut app = Self { database: database.clone(), process, client: Client::new(""), log: Arc::default() };
        let (log, stderr) = (app.log.clone(), BufReader::new(app.process.stderr.take().unwrap()));
        std::thread::spawn(move || {
            stderr.lines().map_while(Result::ok).for_each(|line| log.lock().unwrap().extend([&line, "\n"]));
        });
        app
    }

    /// Waits for the line that says it is `loading`, or `ready`.
    pub fn once_it_logs(mut self, message: &str) -> Self {
        let event = |log: &str, message: &str| {
            let mut events = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
            events.find(|event| event["message"] == message)
        };
        eventually("the server starts or fails", || {
            event(&self.log(), message).is_some() || self.process.try_wait().unwrap().is_some()
        });
        let address = event(&self.log(), message).and(event(&self.log(), "loading"));
        let address = address.unwrap_or_else(|| panic!("the server did not start: {}", self.log()));
        self.client = Client::new(&format!("http://{}", address["address"].as_str().unwrap()));
        self
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.process), signal).unwrap();
    }

    /// The value of a line of `/metrics`.
    pub fn metric(&self, name: &str) -> Option<f64> {
        let metrics = self.get("/metrics");
        metrics.as_str()?.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')?.parse().ok())
    }

    pub fn log(&self) -> String {
        self.log.lock().unwrap().clone()
    }
}

impl Deref for TestApp {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Drop for TestApp {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
        if std::thread::panicking() {
            eprintln!("the server's log:\n{}", self.log());
        }
    }
}
