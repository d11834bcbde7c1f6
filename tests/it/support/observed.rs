//! All that can be seen of a service's data, for comparing two that should be the same.

use serde_json::{Map, Value};

use super::{Database, TestApp, eventually, items};

impl Database {
    /// Every count of every profile, through the analysts' views.
    pub fn profiles(&self) -> Vec<String> {
        let views = [
            "profile_totals",
            "profile_features",
            "profile_nouns",
            "profile_descriptors",
            "profile_topics",
            "profile_ratings",
        ];
        views.iter().flat_map(|view| self.sql(&format!("SELECT '{view}', * FROM {view} ORDER BY 2, 3, 4, 5"))).collect()
    }

    /// Refits if anything has changed since the last fit.
    pub fn settle(&self) {
        self.run(&["remine"]);
    }
}

impl TestApp {
    /// Every hotel's page, and every method's answer for each of `guests`, once it has the newest model.
    pub fn answers(&self, guests: &[&str]) -> Value {
        let newest = || self.database.sql("SELECT coalesce(max(id), 0) FROM models")[0].parse::<i64>().unwrap();
        eventually("the server has the newest model", || self.get("/recommend?limit=0")["basis"]["model"] == newest());
        self.answers_now(guests)
    }

    pub fn answers_now(&self, guests: &[&str]) -> Value {
        let hotels = self.get("/hotels");
        let ids: Vec<_> = items(&hotels["items"]).iter().map(|hotel| hotel["id"].as_str().unwrap()).collect();
        let mut paths: Vec<_> =
            ids.iter().map(|id| format!("/hotels/{id}?features=1000&reasons=30&quotes=5")).collect();
        for (guest, hotel) in guests.iter().zip(ids.iter().cycle()) {
            let routes = ["/recommend", "/recommend/better-than-this", "/recommend/rus"];
            paths.extend(routes.map(|route| format!("{route}?user={guest}&hotel={hotel}&reasons=10&quotes=5")));
        }
        let answer = |path: String| {
            let mut answer = self.get(&path);
            // Fits are numbered in each database from 1.
            answer.get_mut("basis").map(|basis| basis["model"].take());
            (path, answer)
        };
        paths.into_iter().map(answer).chain([("/hotels".into(), hotels.clone())]).collect::<Map<_, _>>().into()
    }
}

/// Names the first answer that differs, since the whole is too long to read.
#[track_caller]
pub fn assert_same_answers(ours: &Value, theirs: &Value, when: &str) {
    for (path, answer) in theirs.as_object().unwrap() {
        assert_eq!(ours[path], *answer, "{when}: {path}");
    }
}
