//! No input causes a 5xx or a panic: seeded junk through every route and the importer.

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::{Map, Value, json};

use crate::support::{Database, TestApp, items, synthetic};

const PIECES: [&str; 32] = [
    "",
    " ",
    "\0",
    "\t",
    "\r\n",
    "\\",
    "'",
    "\"",
    "%",
    "<br>",
    "&amp;",
    ".",
    ",",
    "!",
    "-",
    "’",
    "😀",
    "İ",
    "ß",
    "e\u{301}",
    "\u{202e}",
    "東京",
    "room",
    "not",
    "dirty",
    "great",
    "bed bugs",
    "1",
    "NaN",
    "1e999",
    "9999-12-31",
    "T23:59:60Z",
];

/// `JUNK_ROUNDS` turns the quick test into a long fuzz.
fn rounds() -> usize {
    std::env::var("JUNK_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}

fn text(rng: &mut ChaCha8Rng) -> String {
    let pieces = *[1, 2, 5, 40].choose(rng).unwrap();
    (0..pieces).flat_map(|_| [*PIECES.choose(rng).unwrap(), *["", " "].choose(rng).unwrap()]).collect()
}

fn value(rng: &mut ChaCha8Rng, schema: &Value) -> Value {
    let fitting = rng.random_bool(0.9);
    match if fitting {
        schema["type"].as_str().unwrap_or("string")
    } else {
        ["number", "array", "other"].choose(rng).unwrap()
    } {
        "string" if rng.random_bool(0.4) => {
            json!(["a", "b", "2026-03-01", "9999-12-30T21:00:00Z", "0,0", "noise"].choose(rng))
        }
        "string" => json!(text(rng)),
        "integer" => json!([0, 1, 2, 5, 100, u64::MAX].choose(rng)),
        "number" => json!([0.0, -0.0, 1e-320, 0.5, 1.0, 5.0, -90.0, 1e12, f64::MAX].choose(rng)),
        "array" => (0..rng.random_range(0..3)).map(|_| value(rng, &json!({}))).collect(),
        "boolean" => json!(rng.random_bool(0.5)),
        _ => [Value::Null, json!({}), json!([[]]), json!(i64::MIN)].choose(rng).unwrap().clone(),
    }
}

fn object(rng: &mut ChaCha8Rng, properties: &Map<String, Value>) -> Map<String, Value> {
    let mut object = Map::new();
    for (name, schema) in properties {
        if rng.random_bool(if ["id", "hotel", "text"].contains(&name.as_str()) { 0.9 } else { 0.2 }) {
            object.insert(name.clone(), value(rng, schema));
        }
    }
    object
}

/// A schema with one type, and with its references followed and its parts joined. A choice gives its first non-null.
fn flattened(spec: &Value, schema: &Value) -> Value {
    let first = |choices: &Value| choices.as_array()?.iter().find(|it| *it != "null" && it["type"] != "null").cloned();
    if let Some(reference) = schema["$ref"].as_str() {
        return flattened(spec, spec.pointer(&reference[1..]).unwrap());
    } else if let Some(choice) = first(&schema["oneOf"]) {
        return flattened(spec, &choice);
    }
    let parts = schema["allOf"].as_array().into_iter().flatten().map(|part| flattened(spec, part));
    let properties = parts.chain([schema.clone()]).flat_map(|part| part["properties"].as_object().cloned()).flatten();
    let properties: Map<_, _> = properties.map(|(name, schema)| (name, flattened(spec, &schema))).collect();
    let kind = first(&schema["type"]).unwrap_or(schema["type"].clone());
    json!({"type": kind, "properties": (!properties.is_empty()).then_some(properties)})
}

#[test]
fn no_request_causes_a_server_error() {
    let app = TestApp::new();
    let (spec, mut rng) = (app.get("/openapi.json"), ChaCha8Rng::seed_from_u64(1));
    let mut taken = 0;
    for _ in 0..40 * rounds() {
        for (pattern, operations) in spec["paths"].as_object().unwrap() {
            for (method, operation) in operations.as_object().unwrap() {
                let schema = flattened(&spec, &operation["requestBody"]["content"]["application/json"]["schema"]);
                let body = schema["properties"].as_object().map(|properties| object(&mut rng, properties));

                let listed = operation["parameters"].as_array().into_iter().flatten().filter(|it| it["in"] == "query");
                let listed = listed
                    .map(|it| (it["name"].as_str().unwrap().to_owned(), flattened(&spec, &it["schema"])))
                    .collect();
                let mut query = form_urlencoded::Serializer::new(String::new());
                for (name, value) in object(&mut rng, &listed) {
                    query.append_pair(&name, &value.as_str().map_or_else(|| value.to_string(), String::from));
                }
                let id = ["a", "b", "%00", "%FF", "%2F", "%F0%9F%98%80"].choose(&mut rng).unwrap();
                let path = format!("{}?{}", pattern.replace("{id}", id).replace("{other}", "b"), query.finish());
                let reply = app.send(&method.to_uppercase(), &path, json!(body).to_string());
                assert!(
                    reply.status < 300 || (reply.status < 500 && reply.body["detail"].is_string()),
                    "{path} {body:?}: {reply:?}"
                );
                taken += usize::from(reply.status == 200 && reply.body["ids"].is_array());
            }
        }
    }
    assert!(taken >= 10, "some of the junk is valid, and gets stored");
    app.database.settle();
    assert!(
        items(&app.get("/recommend?limit=100")["items"]).iter().all(|item| item["score"].is_f64()),
        "no score is NaN"
    );
    assert!(!app.log().contains("panicked"));
}

#[test]
fn every_mention_in_junk_marks_its_term() {
    let (app, mut rng) = (TestApp::new(), ChaCha8Rng::seed_from_u64(2));
    let mut mentions = 0;
    for _ in 0..500 * rounds() {
        let review = json!({"title": text(&mut rng), "text": text(&mut rng), "disliked": text(&mut rng), "lang": "en"});
        for mention in items(&app.post("/analyze", review.clone())["mentions"]) {
            let field = review[mention["field"].as_str().unwrap()].as_str().unwrap().replace('\0', " ");
            let [start, end] = ["start", "end"].map(|name| mention[name].as_u64().unwrap() as usize);
            assert!(
                start < end && mention["term"] == field.chars().take(end).skip(start).collect::<String>(),
                "{review}"
            );
            mentions += 1;
        }
    }
    assert!(mentions > 100);
}

#[test]
fn no_damaged_file_makes_the_importer_panic() {
    let (database, mut rng) = (Database::new(), ChaCha8Rng::seed_from_u64(3));
    let table = "Hotel;Date;Score;Review\r\nAlpha;17/07/2016;8,5;\"Nice pool;\r\nrude staff\"\r\nBravo;18/07/2016;4;Dirty room\r\n";
    let samples = [
        (".jsonl", synthetic(5)),
        (".csv", table.into()),
        (".json", r#"{"reviews": [{"hotel": {"name": "A"}, "text": "Nice"}]}"#.into()),
    ];
    for (suffix, sample) in samples.iter().cycle().take(12 * rounds()) {
        let mut bytes = sample.clone().into_bytes();
        for _ in 0..rng.random_range(1..5) {
            let at = rng.random_range(0..=bytes.len());
            let junk = if rng.random_bool(0.5) { text(&mut rng).into_bytes() } else { vec![rng.random()] };
            bytes.splice(at..(at + rng.random_range(0..20)).min(bytes.len()), junk);
        }
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join(format!("damaged{suffix}"));
        std::fs::write(&file, &bytes).unwrap();
        let output = database.command(&["import", file.to_str().unwrap()]).current_dir(&folder).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code().is_some() && !said.contains("panicked"), "{}: {said}", bytes.escape_ascii());
    }
}
