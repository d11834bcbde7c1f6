//! An empty database for each test, in one Postgres that ends with the test run.

use std::{
    io::Write,
    process::{Command, Output},
    sync::{
        LazyLock,
        atomic::{AtomicUsize, Ordering},
    },
};

use betterstay::local_postgres::LocalPostgres;
use serde_json::Value;
use sqlx::{AssertSqlSafe, Connection, PgConnection, Row};
use tokio::runtime::Runtime;

use super::BINARY;

static POSTGRES: LazyLock<LocalPostgres> = LazyLock::new(|| LocalPostgres::throwaway(BINARY.as_ref()).unwrap());
static CREATED: AtomicUsize = AtomicUsize::new(0);

#[derive(Clone)]
pub struct Database {
    pub url: String,
}

impl Database {
    pub fn new() -> Self {
        let name = format!("test_{}", CREATED.fetch_add(1, Ordering::Relaxed));
        let cluster = Self { url: POSTGRES.url() };
        cluster.sql(&format!("CREATE DATABASE {name}"));
        Self { url: format!("{}{name}", cluster.url.strip_suffix("postgres").unwrap()) }
    }

    fn connect(&self) -> (PgConnection, Runtime) {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        (runtime.block_on(PgConnection::connect(&self.url)).unwrap(), runtime)
    }

    /// Runs SQL, and gives each row's columns as text with `|` between them.
    pub fn sql(&self, sql: &str) -> Vec<String> {
        let (mut connection, runtime) = self.connect();
        let rows = runtime.block_on(sqlx::raw_sql(AssertSqlSafe(sql)).fetch_all(&mut connection)).unwrap();
        let cell = |row: &sqlx::postgres::PgRow, at| row.get_unchecked::<Option<String>, _>(at).unwrap_or_default();
        rows.iter().map(|row| (0..row.len()).map(|at| cell(row, at)).collect::<Vec<_>>().join("|")).collect()
    }

    /// Gives it the schema as an earlier release left it.
    pub fn migrate_to(&self, version: i64) {
        let (mut connection, runtime) = self.connect();
        runtime.block_on(sqlx::migrate!().run_to(version, &mut connection)).unwrap();
    }

    /// Runs SQL in a transaction that stays open until the result is dropped.
    pub fn hold(&self, sql: &str) -> impl Sized + use<> {
        let (mut connection, runtime) = self.connect();
        runtime.block_on(sqlx::raw_sql(AssertSqlSafe(format!("BEGIN; {sql}"))).execute(&mut connection)).unwrap();
        (connection, runtime)
    }

    /// The binary, set to use this database and none of the caller's own settings.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(BINARY);
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("BETTERSTAY_")) {
            command.env_remove(name);
        }
        command.args(args).env("DATABASE_URL", &self.url);
        command
    }

    pub fn try_run(&self, args: &[&str]) -> Output {
        self.command(args).output().unwrap()
    }

    /// Runs a command that must succeed, and gives what it printed.
    #[track_caller]
    pub fn run(&self, args: &[&str]) -> String {
        let output = self.try_run(args);
        assert!(output.status.success(), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Imports JSON Lines, which must all be taken.
    #[track_caller]
    pub fn import_text(&self, lines: &str) -> String {
        let mut file = tempfile::Builder::new().suffix(".jsonl").tempfile().unwrap();
        file.write_all(lines.as_bytes()).unwrap();
        self.run(&["import", file.path().to_str().unwrap()])
    }

    #[track_caller]
    pub fn import(&self, rows: &[Value]) -> String {
        self.import_text(&rows.iter().map(|row| format!("{row}\n")).collect::<String>())
    }
}
