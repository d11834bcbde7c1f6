//! JSON in the shape that the API takes and `export` writes. It means what it would mean in a post.

use anyhow::Result;
use itertools::Itertools;
use serde_json::{Map, Value};

use super::{
    Entry, Kind, Options, Receipt, cells,
    columns::{self, Field},
    entry::Subject,
    file::{Item, Row},
    ids::{self, Ids},
    rejects,
};
use crate::{
    ingest::Record,
    record::{Fields, Invalid, RatingScale, content_id},
};

type Object = Map<String, Value>;

const REVIEW_KEYS: &[(&str, Field)] = &[
    ("id", Field::Id),
    ("hotel", Field::Hotel),
    ("user", Field::User),
    ("rating", Field::Rating),
    ("date", Field::Date),
    ("title", Field::Title),
    ("text", Field::Text),
    ("liked", Field::Liked),
    ("disliked", Field::Disliked),
];
const HOTEL_KEYS: &[(&str, Field)] = &[
    ("id", Field::Hotel),
    ("name", Field::HotelName),
    ("city", Field::City),
    ("price", Field::Price),
    ("lat", Field::Lat),
    ("lon", Field::Lon),
];
const OTHER_TYPES: [&str; 3] = ["tombstone", "weights", "domain"];

/// Whether a file that starts with `sample` is in our shape. A few bad lines do not make it someone else's.
pub fn is_own(sample: &[Value], kind: Kind, options: &Options, scale: RatingScale) -> bool {
    let objects: Vec<&Object> = sample.iter().filter_map(Value::as_object).collect();
    if objects.iter().any(|object| object.contains_key(rejects::SETTINGS)) {
        return false;
    }
    if objects.iter().any(|object| is_exported(object) || object.contains_key(rejects::PROBLEM)) {
        return true;
    }
    let has = |key: &str| objects.iter().any(|object| object.contains_key(key));
    let (keys, has_essentials) = match kind {
        Kind::Reviews => (REVIEW_KEYS, has("hotel") && REVIEW_KEYS[3..].iter().any(|(key, _)| has(key))),
        Kind::Hotels => (HOTEL_KEYS, has("id")),
    };
    let is_ours = |name: &str| name == "updated_at" || keys.iter().any(|&(key, _)| key == name);
    let is_nested = |object: &Object| object.iter().any(|(key, value)| is_ours(key) && value.is_object());
    // `score` in place of `rating` is another layout, but beside `rating` it is just an unknown field.
    let lacking: Vec<Field> = keys.iter().filter(|(key, _)| !has(key)).map(|&(_, field)| field).collect();
    let unknown = objects.iter().copied().flatten().filter(|(key, value)| !is_ours(key) && !value.is_null());
    let stands_in = |(key, value): (&String, &Value)| {
        let is_possible = |field: &Field| value.is_string() || !Field::WORDS.contains(field);
        columns::may_be(key, kind, &lacking.iter().copied().filter(is_possible).collect_vec())
    };
    has_essentials
        && options.map.is_empty()
        && options.city.is_none()
        && options.date_order.is_none()
        && objects.iter().filter(|object| is_nested(object)).count() * 2 <= objects.len()
        && !unknown.unique_by(|&(key, _)| key).any(stands_in)
        && (kind == Kind::Hotels || !has_foreign_values(&objects, scale))
}

fn is_exported(object: &Object) -> bool {
    let is_hotel_key = |key: &String| {
        ["type", "tags", "active"].contains(&key.as_str()) || HOTEL_KEYS.iter().any(|(known, _)| known == key)
    };
    match object.get("type").and_then(Value::as_str) {
        Some("hotel") => object.contains_key("id") && object.keys().all(is_hotel_key),
        other => other.is_some_and(|name| OTHER_TYPES.contains(&name)),
    }
}

/// Whether the keys are ours, but too many ratings or dates are written in a way that a post would refuse.
fn has_foreign_values(objects: &[&Object], scale: RatingScale) -> bool {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let often = |key: &str, is_foreign: &dyn Fn(&str) -> bool| {
        let unscaled = objects.iter().filter(|object| key != "rating" || !object.contains_key("scale"));
        let values: Vec<String> = unscaled.filter_map(|object| Fields(object).get(key)).map(text).collect();
        let foreign = values.iter().filter(|value| is_foreign(value)).count();
        foreign >= values.len().clamp(1, 2) && foreign * 4 >= values.len()
    };
    often("rating", &|rating| match rating.parse::<f64>() {
        Ok(rating) => rating > scale.best() && rating <= 10.0,
        Err(_) => cells::rating(rating).is_some(),
    }) || often("date", &|date| jiff::fmt::temporal::Pieces::parse(date).is_err() && cells::date(date).is_some())
}

pub struct Reader {
    pub kind: Kind,
    pub scale: RatingScale,
    /// The hotel of the reviews that name none.
    pub hotel: Option<String>,
    pub ids: Ids,
}

impl Reader {
    pub fn entry(&mut self, item: Item) -> Result<Entry> {
        let Item { place, mut line, value } = item;
        if let (true, Ok(value)) = (line.is_empty(), &value) {
            line = serde_json::to_vec(value)?;
        }
        let mut receipt = Receipt::new(self.subject(None), Row::of_json(place, line));
        let record = match value {
            Ok(Value::Object(object)) => self.record(object, &mut receipt)?,
            Ok(_) => Err(Invalid("expected a JSON object".into())),
            Err(fault) => Err(Invalid(fault)),
        };
        Ok(Entry { record, receipt })
    }

    fn subject(&self, stated: Option<&str>) -> Subject {
        match (stated, self.kind) {
            (Some(name), _) if OTHER_TYPES.contains(&name) => Subject::Other,
            (Some("review"), _) => Subject::Review,
            (Some("hotel"), _) | (_, Kind::Hotels) => Subject::Hotel,
            (_, Kind::Reviews) => Subject::Review,
        }
    }

    fn record(&mut self, mut object: Object, receipt: &mut Receipt) -> Result<Result<Record, Invalid>> {
        receipt.subject = self.subject(object.get("type").and_then(Value::as_str));
        let lacks = |object: &Object, key| receipt.subject == Subject::Review && Fields(object).get(key).is_none();
        // Any other `type` is the site's own field, which a post would ignore.
        match receipt.subject {
            Subject::Hotel => drop(object.insert("type".into(), "hotel".into())),
            Subject::Review => drop(object.swap_remove("type")),
            Subject::Other => {}
        }
        if let Some(hotel) = self.hotel.as_deref().filter(|_| lacks(&object, "hotel")) {
            object.insert("hotel".into(), hotel.into());
        }
        let needs_id = lacks(&object, "id");
        if needs_id {
            object.insert("id".into(), ids::PENDING.into());
        }
        let mut record = Record::parse(Fields(&object), self.scale);
        let carried = object.get(rejects::ID).and_then(Value::as_str);
        match &mut record {
            Ok(Record::Review(post)) if needs_id => {
                let review = &mut post.review;
                let of_content =
                    content_id(&review.hotel, review.guest.as_ref(), review.rating, review.date, &review.text);
                review.id = self.ids.make(&of_content, &review.text, carried)?;
                receipt.made_id = Some(review.id.clone());
            }
            Err(_) if needs_id && carried.is_none() => {
                receipt.made_id = Some(self.ids.reserve(&receipt.row, self.hotel.as_deref())?);
            }
            _ => {}
        }
        Ok(record)
    }
}
