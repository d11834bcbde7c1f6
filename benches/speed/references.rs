//! What betterstay is measured against: two peers, and two limits of the machine.

use std::{io::Write, path::Path, process::Command};

use anyhow::{Context, Result};
use axum::{Router, http::header::CONTENT_TYPE, routing::get, serve::ListenerExt};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::runtime::Runtime;

use crate::{
    load::{Request, wrk},
    service::{Database, Server, output, seconds},
};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/speed");

/// The seconds that a bare `COPY` of the reviews takes, into a table with three indexes.
pub fn copy(database: &Database, reviews: &[Value]) -> Result<f64> {
    let mut file = csv::Writer::from_writer(tempfile::NamedTempFile::new()?);
    for review in reviews {
        let cell = |name: &str| match &review[name] {
            Value::String(text) => text.clone(),
            Value::Null => String::new(),
            other => other.to_string(),
        };
        file.write_record(["id", "hotel", "user", "rating", "date", "text"].map(cell))?;
    }
    let file = file.into_inner()?;
    database.sql(
        "CREATE TABLE raw (id text PRIMARY KEY, hotel text, guest text, rating real, date date, text text);
         CREATE INDEX ON raw (hotel); CREATE INDEX ON raw (guest)",
    )?;
    let taken = seconds(|| database.sql(&format!("\\copy raw FROM '{}' csv", file.path().display())))?;
    database.sql("DROP TABLE raw").map(|_| taken)
}

/// Equation 9 as one query over indexed profile rows, answering ids only.
pub struct Sql<'a> {
    database: &'a Database,
    hotels: String,
}

impl<'a> Sql<'a> {
    pub fn prepare(database: &'a Database) -> Result<Self> {
        database.sql(include_str!("profile_rows.sql"))?;
        database.sql("VACUUM ANALYZE peer_features, peer_hotels")?;
        database.sql("CHECKPOINT")?;
        Ok(Self { database, hotels: database.sql("SELECT count(*) FROM peer_hotels")?.trim().into() })
    }

    pub fn per_second(&self, seconds: u64) -> Result<f64> {
        let mut pgbench = Command::new("pgbench");
        pgbench.args([
            "-n",
            "-M",
            "prepared",
            "-c16",
            &format!("-T{seconds}"),
            "-D",
            &format!("hotels={}", self.hotels),
        ]);
        let printed = output(pgbench.args(["-f", &format!("{FOLDER}/equation_nine.sql"), &self.database.url()]))?;
        let rate = printed.split_once("tps = ").and_then(|(_, rest)| rest.split(' ').next()?.parse().ok());
        rate.context("pgbench printed no rate")
    }
}

/// Cornac's own server with a BPR model, under two gunicorn workers, answering ids only. `requests` warm it up.
pub fn cornac(reviews: &[Value], requests: &[Request]) -> Result<Server> {
    let programs = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cornac/bin");
    if !programs.join("gunicorn").exists() {
        output(Command::new("python3").args(["-m", "venv"]).arg(programs.join("..")))?;
        output(Command::new(programs.join("pip")).args(["install", "cornac~=3.0", "flask", "gunicorn"]))?;
    }
    let (mut ratings, model) = (tempfile::NamedTempFile::new()?, tempfile::tempdir()?);
    let known = reviews.iter().filter(|review| review["user"].is_string());
    ratings.write_all(
        serde_json::to_string(&known.map(|it| [&it["user"], &it["hotel"], &it["rating"]]).collect_vec())?.as_bytes(),
    )?;
    output(
        Command::new(programs.join("python"))
            .arg(format!("{FOLDER}/train_cornac.py"))
            .arg(ratings.path())
            .arg(model.path()),
    )?;
    let server = Server::start(&requests[0].0, |address| {
        let mut gunicorn = Command::new(programs.join("gunicorn"));
        gunicorn.args(["-w2", "-b", address, "cornac.serving.app:app"]);
        gunicorn.env("MODEL_PATH", model.path().join("BPR")).env("MODEL_CLASS", "cornac.models.BPR");
        // Each worker's own threads would only fight over the same cores.
        gunicorn.env("OMP_NUM_THREADS", "1").env("OPENBLAS_NUM_THREADS", "1");
        gunicorn
    })?;
    // A worker reads the model as it starts, and the file goes when this returns.
    wrk(&server.url, requests, 16, 4)?;
    Ok(server)
}

/// The parts of an answer that make up nearly all of its bytes, typed as a handler would have them.
#[derive(Serialize, Deserialize)]
struct Answer {
    items: Vec<Item>,
}

#[derive(Serialize, Deserialize)]
struct Item {
    hotel: Value,
    score: f64,
    parts: Value,
    summary: String,
    reasons: Vec<Reason>,
}

#[derive(Serialize, Deserialize)]
struct Reason {
    topic: String,
    verdict: String,
    sentiment: Option<f64>,
    baseline: Option<f64>,
    positive: u32,
    negative: u32,
    quotes: Vec<Quote>,
}

#[derive(Serialize, Deserialize)]
struct Quote {
    review: String,
    text: String,
    start: u32,
    end: u32,
    polarity: String,
    date: Option<String>,
}

/// axum doing nothing but serialise one real answer. It serves at this address until the runtime is dropped.
pub fn axum(answer: Value) -> Result<(String, Runtime)> {
    let answer: &'static Answer = Box::leak(serde_json::from_value(answer)?);
    let runtime = Runtime::new()?;
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0"))?;
    let url = format!("http://{}", listener.local_addr()?);
    // With the service's serialiser and room for the whole reply, or it would be no limit.
    let reply = async move || {
        let mut body = Vec::with_capacity(32 << 10);
        sonic_rs::to_writer(&mut body, answer).expect("the answer is plain data");
        ([(CONTENT_TYPE, "application/json")], body)
    };
    let router = Router::new().route("/recommend", get(reply));
    runtime.spawn(axum::serve(listener.tap_io(|socket| _ = socket.set_nodelay(true)), router).into_future());
    Ok((url, runtime))
}
