//! What the tests share: a database each, the binary, and a client for it.

mod client;
mod database;
mod desk;
mod observed;
mod proxy;
mod server;

use std::time::{Duration, Instant};

pub use client::Client;
pub use database::Database;
pub use desk::{Desk, assert_ends};
pub use observed::assert_same_answers;
pub use proxy::{Link, Proxy};
use serde_json::{Value, json};
pub use server::TestApp;

pub const BINARY: &str = env!("CARGO_BIN_EXE_betterstay");

/// A review by a guest of its own.
pub fn review(id: &str, hotel: &str, rating: u8, text: &str) -> Value {
    json!({"id": id, "hotel": hotel, "user": format!("author-{id}"), "rating": rating, "date": "2026-03-01", "text": text})
}

/// `count` reviews of a hotel that all say `text`, each with words of its own so that it can be quoted.
pub fn chorus(tag: &str, hotel: &str, count: usize, rating: u8, text: &str) -> Vec<Value> {
    let text = |n| format!("{} on visit {n}.", text.trim_end_matches('.'));
    (0..count).map(|n| review(&format!("{hotel}-{tag}-{n}"), hotel, rating, &text(n))).collect()
}

/// A small synthetic data set, as JSON Lines.
pub fn synthetic(reviews: usize) -> String {
    let reviews = reviews.to_string();
    let args = ["synth", "--seed", "7", "--hotels", "8", "--guests", "60", "--reviews", &reviews];
    String::from_utf8(std::process::Command::new(BINARY).args(args).output().unwrap().stdout).unwrap()
}

/// A time that is later than all that the test has done so far.
pub fn just_now() -> String {
    jiff::Timestamp::now().to_string()
}

pub fn gzipped(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// The hotel ids of an answer, in order.
pub fn ranking(answer: &Value) -> Vec<&str> {
    items(&answer["items"]).iter().map(|item| item["hotel"]["id"].as_str().unwrap()).collect()
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap_or_else(|| panic!("not a list: {list}"))
}

/// Waits for something that happens in the background. The deadline is only there to end a test that has failed.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(90);
    while !holds() {
        assert!(Instant::now() < deadline, "never happened: {what}");
        std::thread::sleep(Duration::from_millis(25));
    }
}
