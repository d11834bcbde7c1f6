//! Requests drawn at random from what a database holds.

use anyhow::Result;
use itertools::Itertools;
use rand::{SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::{
    load::{Request, UNIQUE},
    service::Database,
};

/// Different requests in a load, so that no cache holds just the benchmark's.
const REQUESTS: usize = 100_000;

pub struct Draws {
    rng: ChaCha8Rng,
    guests: Vec<String>,
    /// Each with its city. A city is drawn through a hotel, so large ones come up more often.
    hotels: Vec<(String, String)>,
}

fn encoded(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect()
}

impl Draws {
    pub fn from(database: &Database) -> Result<Self> {
        let guests = database.sql(&format!("SELECT guest FROM guest_profiles ORDER BY md5(guest) LIMIT {REQUESTS}"))?;
        let hotels = database.sql("SELECT id, city FROM hotels WHERE city IS NOT NULL ORDER BY id")?;
        Ok(Self {
            rng: ChaCha8Rng::seed_from_u64(1),
            guests: guests.lines().map(String::from).collect(),
            hotels: hotels
                .lines()
                .filter_map(|line| line.split_once('|'))
                .map(|(id, city)| (id.into(), city.into()))
                .collect(),
        })
    }

    fn hotel(&mut self) -> (String, String) {
        self.hotels.choose(&mut self.rng).expect("the data has hotels with cities").clone()
    }

    fn guest(&mut self) -> String {
        self.guests.choose(&mut self.rng).expect("the data has guests").clone()
    }

    /// `GET`s of `pattern`, with {user}, {hotel}, {other} and {city} drawn afresh for each.
    pub fn gets(&mut self, pattern: &str) -> Vec<Request> {
        let get = |_| {
            let drawn = [
                ("{user}", self.guest()),
                ("{hotel}", self.hotel().0),
                ("{other}", self.hotel().0),
                ("{city}", self.hotel().1),
            ];
            (drawn.iter().fold(pattern.to_owned(), |path, (name, value)| path.replace(name, &encoded(value))), None)
        };
        (0..REQUESTS).map(get).collect()
    }

    /// Asks for every one of `count` candidates, in order.
    pub fn rerankings(&mut self, count: usize) -> Vec<Request> {
        let reranking = |_| {
            let candidates = self.hotels.sample(&mut self.rng, count).map(|hotel| hotel.0.clone()).collect_vec();
            let body = json!({"user": self.guest(), "hotel": self.hotel().0, "candidates": candidates, "limit": count, "reasons": 0});
            ("/recommend".into(), Some(body.to_string()))
        };
        (0..500).map(reranking).collect()
    }
}

/// Posts of `size` reviews each, which are new reviews by new guests however often they are sent.
pub fn posts(reviews: &[Value], size: usize, hotel: Option<&str>) -> Vec<Request> {
    let fresh = |(place, review): (usize, &Value)| {
        let name = format!("{UNIQUE}-{place}");
        let hotel = hotel.map_or(review["hotel"].clone(), Value::from);
        let text = review["text"].as_str().unwrap_or_default().replace(UNIQUE, "");
        json!({"id": name, "user": name, "hotel": hotel, "rating": review["rating"], "date": review["date"], "text": text})
    };
    let post =
        |batch: &[Value]| ("/reviews".into(), Some(batch.iter().enumerate().map(fresh).collect::<Value>().to_string()));
    reviews.chunks_exact(size).map(post).collect()
}
