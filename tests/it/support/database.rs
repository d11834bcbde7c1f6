//! An empty database for each test, in one Postgres that ends with the test run.

use std::{
    io::Write,
    path::PathBuf,
    process::{Command, Output},
    sync::{
        LazyLock,
        atomic::{AtomicUsize, Ordering},
    },
};

use betterstay_local_postgres::LocalPostgres;
use serde_json::Value;
use sqlx::{
    AssertSqlSafe, Connection, PgConnection, Row,
    postgres::{PgConnectOptions, PgSslMode},
};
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
        let options = self.url.parse::<PgConnectOptions>().unwrap().ssl_mode(PgSslMode::Disable);
        let options = options.options([("search_path", "betterstay,public")]);
        (runtime.block_on(PgConnection::connect_with(&options)).unwrap(), runtime)
    }

    /// Runs SQL, and gives each row's columns as text with `|` between them.
    pub fn sql(&self, sql: &str) -> Vec<String> {
        self.try_sql(sql).unwrap()
    }

    pub fn try_sql(&self, sql: &str) -> sqlx::Result<Vec<String>> {
        let (mut connection, runtime) = self.connect();
        let rows = runtime.block_on(sqlx::raw_sql(AssertSqlSafe(sql)).fetch_all(&mut connection))?;
        let cell = |row: &sqlx::postgres::PgRow, at| row.get_unchecked::<Option<String>, _>(at).unwrap_or_default();
        Ok(rows.iter().map(|row| (0..row.len()).map(|at| cell(row, at)).collect::<Vec<_>>().join("|")).collect())
    }

    pub fn name(&self) -> &str {
        self.url.rsplit('/').next().unwrap()
    }

    /// Makes a role with no privileges, named after the database. Gives its name, and the database as that role.
    pub fn with_role(&self, purpose: &str) -> (String, Self) {
        let role = format!("{}_{purpose}", self.name());
        self.sql(&format!("CREATE ROLE {role} LOGIN"));
        (role.clone(), Self { url: self.url.replacen("postgres@", &format!("{role}@"), 1) })
    }

    /// One of the programs that came with its Postgres, unless that is the one inside the binary.
    pub fn program(&self, name: &str) -> Option<PathBuf> {
        let folder = PathBuf::from(self.sql("SELECT setting FROM pg_config WHERE name = 'BINDIR'").remove(0));
        folder.join("pg_dump").exists().then(|| folder.join(name))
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

    /// Whether any of its sessions is waiting for an advisory lock, such as one that a test holds.
    pub fn has_a_waiting_writer(&self) -> bool {
        !self
            .sql("SELECT FROM pg_stat_activity WHERE wait_event = 'advisory' AND datname = current_database()")
            .is_empty()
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

    /// Runs a command that must fail, and gives its complaint.
    #[track_caller]
    pub fn refusal(&self, args: &[&str]) -> String {
        let output = self.try_run(args);
        assert_eq!(output.status.code(), Some(1), "{args:?}: {}", String::from_utf8_lossy(&output.stdout));
        String::from_utf8(output.stderr).unwrap()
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
