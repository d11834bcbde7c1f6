//! Any sequence of writes ends in the counts, quotes and scores of a fresh import of what is left.

use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::support::{Database, TestApp, assert_same_answers};

const HOTELS: [&str; 4] = ["h0", "h1", "h2", "h3"];
const GUESTS: [&str; 6] = ["g0", "g1", "g2", "g3", "g4", "g5"];
const THINGS: [&str; 8] = ["room", "breakfast", "bed", "pool", "shower", "wifi", "receptionist", "café"];
const OPINIONS: [&str; 8] = ["great", "lovely", "very clean", "excellent", "dirty", "awful", "noisy", "not good"];

/// The service beside a plain model of it: a map of the reviews that should be left.
struct Trial {
    app: TestApp,
    rng: ChaCha8Rng,
    left: BTreeMap<String, Value>,
    ids: usize,
}

impl Trial {
    fn text(&mut self) -> String {
        let rng = &mut self.rng;
        let sentences = 0..rng.random_range(1..5);
        sentences
            .map(|_| format!("The {} was {}. ", THINGS.choose(rng).unwrap(), OPINIONS.choose(rng).unwrap()))
            .collect()
    }

    /// Few guests and dates, so that reviews often take over from one another as a guest's latest.
    fn review(&mut self, id: &str) -> Value {
        let text = self.text();
        let rng = &mut self.rng;
        json!({
            "id": id,
            "hotel": HOTELS.choose(rng),
            "user": GUESTS.choose(rng).filter(|_| rng.random_bool(0.8)),
            "rating": Some(f64::from(rng.random_range(10..=50)) / 10.0).filter(|_| rng.random_bool(0.9)),
            "date": Some(format!("{}-0{}-01", rng.random_range(2024..2026), rng.random_range(1..8))).filter(|_| rng.random_bool(0.9)),
            "text": text,
        })
    }

    fn some_id(&mut self) -> Option<String> {
        self.left.keys().collect::<Vec<_>>().choose(&mut self.rng).map(|id| id.to_string())
    }

    fn post_batch(&mut self) {
        let mut batch = Vec::new();
        for _ in 0..self.rng.random_range(1..6) {
            self.ids += 1;
            let edited = self.some_id().filter(|_| self.rng.random_bool(0.3));
            let id = edited.unwrap_or_else(|| format!("r{}", self.ids));
            let review = self.review(&id);
            batch.push(review.clone());
            let hidden = self.left.get(&id).map_or(json!(false), |stored| stored["hidden"].clone());
            self.left.insert(id.clone(), review);
            self.left.get_mut(&id).unwrap()["hidden"] = hidden;
        }
        let reply = self.app.post("/reviews", batch);
        assert_eq!(reply["rejected"], json!([]));
    }

    fn patch(&mut self, id: &str, field: &str, value: Value) {
        self.app.patch(&format!("/reviews/{id}"), json!({field: value}));
        self.left.get_mut(id).unwrap()[field] = value;
    }

    fn step(&mut self) {
        let Some(id) = self.some_id() else { return self.post_batch() };
        match self.rng.random_range(0..100) {
            0..45 => self.post_batch(),
            45..60 => self.patch(&id, "hidden", json!(self.left[&id]["hidden"] == false)),
            60..75 => {
                let field = *["text", "hotel", "rating", "date"].choose(&mut self.rng).unwrap();
                let value = self.review(&id)[field].take();
                self.patch(&id, field, value);
            }
            75..87 => {
                self.app.delete(&format!("/reviews/{id}"));
                self.left.remove(&id);
            }
            87..90 => {
                let guest = *GUESTS.choose(&mut self.rng).unwrap();
                self.app.delete(&format!("/users/{guest}"));

                self.left.retain(|_, review| review["user"] != guest);
                // Or the guest could write nothing more, since these dates are all before the erasure.
                self.app.database.sql("DELETE FROM tombstones");
            }
            90 => {
                let hotel = *HOTELS.choose(&mut self.rng).unwrap();
                self.app.delete(&format!("/hotels/{hotel}"));
                self.left.retain(|_, review| review["hotel"] != hotel);
            }
            91..93 => self.app.database.settle(),
            // Reading fills the caches, which later writes must then keep right.
            _ => _ = self.app.answers_now(&GUESTS),
        }
    }
}

fn any_sequence_equals_a_fresh_import(seed: u64) {
    let mut trial = Trial { app: TestApp::new(), rng: ChaCha8Rng::seed_from_u64(seed), left: BTreeMap::new(), ids: 0 };
    (0..200).for_each(|_| trial.step());
    let Trial { app, left, .. } = trial;
    let hotels = HOTELS.map(|id| json!({"type": "hotel", "id": id, "city": "Town"}));
    app.post("/hotels", hotels.to_vec());
    assert!(left.len() > 20, "enough is left to compare");

    let fresh = Database::new();
    fresh.import(&hotels.into_iter().chain(left.into_values().rev()).collect::<Vec<_>>());
    assert_eq!(app.database.profiles(), fresh.profiles(), "before folding");
    app.database.settle();
    assert_eq!(app.database.profiles(), fresh.profiles(), "after folding");

    let expected = TestApp::on(&fresh).answers(&GUESTS);
    assert!(expected.to_string().contains("\"polarity\":\"negative\""), "the answers have quotes");
    assert_same_answers(&app.answers(&GUESTS), &expected, "in memory");
    assert_same_answers(&TestApp::on(&app.database).answers(&GUESTS), &expected, "after a restart");
}

#[test]
fn any_sequence_of_writes_equals_a_fresh_import() {
    std::thread::scope(|scope| {
        (1..=4).for_each(|seed| _ = scope.spawn(move || any_sequence_equals_a_fresh_import(seed)))
    });
}
