//! Reads native JSON: the shape that the API takes and `export` writes. Values follow the API's rules.

use anyhow::Result;
use betterstay_core::{
    model::Weights,
    record::{
        Fields, FormerValues, HotelId, HotelPatch, Invalid, Origin, RatingScale, ReviewId, ReviewInput, ReviewPost,
        latest_time,
    },
};
use foldhash::HashSet;
use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::{
    FileKind, Options, ParsedRecord, Provenance, cells,
    columns::{
        self,
        ImportField::{self, *},
    },
    export::Record,
    export_check::{ExportInfo, starts_export},
    file::JsonItem,
    ids::IdGenerator,
    parsed::{RecordType, Warning},
    row::{ADDED_COLUMNS, ID_COLUMN, PROBLEM_COLUMN, Row, SETTINGS_COLUMN},
};

type JsonMap = Map<String, Value>;

const REVIEW_KEYS: &[(&str, ImportField)] = &[
    ("id", Id),
    ("hotel", Hotel),
    ("user", User),
    ("rating", Rating),
    ("date", Date),
    ("title", Title),
    ("text", Text),
    ("liked", Liked),
    ("disliked", Disliked),
];
const HOTEL_KEYS: &[(&str, ImportField)] =
    &[("id", Hotel), ("name", HotelName), ("city", City), ("price", Price), ("lat", Lat), ("lon", Lon)];

/// Whether a file that starts with `sample` is native. A few bad lines do not make it foreign.
pub fn is_native(sample: &[Value], options: &Options, scale: RatingScale) -> bool {
    let kind = options.kind;
    let objects: Vec<&JsonMap> = sample.iter().filter_map(Value::as_object).collect();
    if objects.iter().any(|object| object.contains_key(SETTINGS_COLUMN)) {
        return false;
    }
    if sample.first().is_some_and(starts_export)
        || objects.iter().any(|object| is_exported(object) || object.contains_key(PROBLEM_COLUMN))
    {
        return true;
    }
    let has = |key: &str| objects.iter().any(|object| object.contains_key(key));
    let (keys, has_essentials) = match kind {
        FileKind::Reviews => (REVIEW_KEYS, has("hotel") && REVIEW_KEYS[3..].iter().any(|(key, _)| has(key))),
        FileKind::Hotels => (HOTEL_KEYS, has("id")),
    };
    let is_ours = |name: &str| name == "updated_at" || keys.iter().any(|&(key, _)| key == name);
    let is_nested = |object: &JsonMap| object.iter().any(|(key, value)| is_ours(key) && value.is_object());
    // `score` instead of `rating` makes the file foreign, but beside `rating` it is just an unknown field.
    let mut missing: Vec<ImportField> = keys.iter().filter(|(key, _)| !has(key)).map(|&(_, field)| field).collect();
    // `--city` only fills gaps, so a file whose reviews give hotel details is read as foreign to keep them.
    if options.city.is_some() && kind == FileKind::Reviews {
        missing.extend(ImportField::HOTEL_DETAILS);
    }
    let unknown = objects.iter().copied().flatten().filter(|(key, value)| !is_ours(key) && !value.is_null());
    let is_substitute = |(key, value): (&String, &Value)| {
        let is_possible = |field: &ImportField| value.is_string() || !ImportField::TEXTS.contains(field);
        columns::may_be(key, kind, &missing.iter().copied().filter(is_possible).collect_vec())
    };
    has_essentials
        && options.map.is_empty()
        && options.date_order.is_none()
        && objects.iter().filter(|object| is_nested(object)).count() * 2 <= objects.len()
        && !unknown.unique_by(|&(key, _)| key).any(is_substitute)
        && (kind == FileKind::Hotels || !has_foreign_values(&objects, scale))
}

fn is_exported(object: &JsonMap) -> bool {
    let is_hotel_key = |key: &String| {
        ["type", "tags", "active", FormerValues::KEY].contains(&key.as_str())
            || HOTEL_KEYS.iter().any(|(known, _)| known == key)
    };
    match object.get("type").and_then(Value::as_str) {
        Some("hotel") => object.contains_key("id") && object.keys().all(is_hotel_key),
        other => other.is_some_and(|name| Record::OTHER_TYPES.contains(&name)),
    }
}

/// Whether many ratings or dates are in a form that the API refuses but the foreign reader accepts.
fn has_foreign_values(objects: &[&JsonMap], scale: RatingScale) -> bool {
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

/// What applies to every record of a native file.
#[derive(Clone)]
pub struct NativeConfig {
    pub flags: Options,
    /// From `--scale`, or else the site's.
    pub scale: RatingScale,
    pub export: Option<ExportInfo>,
}

impl NativeConfig {
    /// An unknown `type` is taken for a field of the site's own, and ignored.
    fn record_type(&self, value: &Value) -> RecordType {
        match (value["type"].as_str(), self.flags.kind) {
            (Some(name), _) if Record::OTHER_TYPES.contains(&name) => RecordType::Other,
            (Some("review"), _) => RecordType::Review,
            (Some("hotel"), _) | (_, FileKind::Hotels) => RecordType::Hotel,
            (_, FileKind::Reviews) => RecordType::Review,
        }
    }

    /// The keys in `sample` that will be ignored.
    pub fn unused_keys(&self, sample: &[Value]) -> Vec<String> {
        let ours = [&["type", "updated_at", FormerValues::KEY][..], &ADDED_COLUMNS].concat();
        let unused = sample.iter().filter(|_| self.export.is_none()).filter_map(|value| {
            let known: &[&str] = match self.record_type(value) {
                RecordType::Hotel => &HotelPatch::FIELDS,
                RecordType::Review => &ReviewInput::FIELDS,
                RecordType::Other => return None,
            };
            Some(Fields::of(value).ok()?.unknown(known))
        });
        unused.flatten().filter(|key| !ours.contains(&key.as_str())).unique().collect()
    }

    /// Applies `--hotel` and `--id-prefix` to a review.
    pub fn apply_to(&self, review: &mut JsonMap) {
        if let Some(hotel) = self.flags.hotel.as_deref().filter(|_| Fields(review).get("hotel").is_none()) {
            review.insert("hotel".into(), hotel.into());
        }
        if let (Some(prefix), Ok(Some(id))) = (&self.flags.id_prefix, Fields(review).id::<ReviewId>("id")) {
            review.insert("id".into(), format!("{prefix}{id}").into());
        }
    }
}

pub struct NativeReader {
    config: NativeConfig,
    ids: IdGenerator,
    /// The hotels that already have a record with the `--city` default.
    given_city: HashSet<HotelId>,
}

impl NativeReader {
    pub fn new(config: NativeConfig) -> Self {
        Self { config, ids: IdGenerator::default(), given_city: HashSet::default() }
    }

    pub fn records(&mut self, item: JsonItem) -> Result<impl Iterator<Item = ParsedRecord> + use<>> {
        let JsonItem { location, mut line, value } = item;
        if let (true, Ok(value)) = (line.is_empty(), &value) {
            line = serde_json::to_vec(value)?;
        }
        let record_type = self.config.record_type(value.as_ref().unwrap_or(&Value::Null));
        let mut provenance = Provenance::new(record_type, Row::of_json(location, line));
        let record = match (value, record_type) {
            (Ok(Value::Object(object)), RecordType::Review) => {
                self.review(object, &mut provenance)?.map(Record::Review)
            }
            (Ok(Value::Object(object)), RecordType::Hotel) => self.hotel(Fields(&object)).map(Record::Hotel),
            (Ok(Value::Object(object)), RecordType::Other) => Record::parse_other(Fields(&object)),
            (Ok(_), _) => Err(Invalid("expected a JSON object".into())),
            (Err(fault), _) => Err(Invalid(fault)),
        };
        if let Ok(Record::Settings(patch)) = &record {
            let unknown = patch.weights.iter().flat_map(Weights::unknown_signals);
            provenance.warnings.extend(unknown.map(|_| Warning::UnknownSignal));
        }
        let parsed = ParsedRecord { record, provenance };
        Ok(self.city_record(&parsed).into_iter().chain([parsed]))
    }

    fn hotel(&mut self, fields: Fields<'_>) -> Result<HotelPatch, Invalid> {
        let mut patch = HotelPatch::parse(fields)?;
        patch.former = self.former_values(fields, "active", true)?;
        patch.default_city = self.config.flags.city.clone();
        self.given_city.extend(self.config.flags.city.is_some().then(|| patch.id.clone()));
        Ok(patch)
    }

    /// Version 1 exports have no former values. As in the database migration, a `flag` that differs from `usual` is
    /// taken to have been set by an operator.
    fn former_values(&self, fields: Fields<'_>, flag: &str, usual: bool) -> Result<FormerValues, Invalid> {
        let former = FormerValues::parse(fields)?;
        let is_version_one = self.config.export.is_some_and(|export| export.is_version_one);
        if !is_version_one || !former.is_empty() || fields.flag(flag)? != Some(!usual) {
            return Ok(former);
        }
        // Use the earliest possible time, so that this does not outrank a change whose time is known.
        let at = fields.time("updated_at").ok().flatten().filter(|&time| time <= latest_time());
        Ok(FormerValues::of_flag(flag, usual, Origin::Post, at.unwrap_or_default()))
    }

    /// A record that gives `--city` to a review's hotel. None if that hotel already had one.
    fn city_record(&mut self, review: &ParsedRecord) -> Option<ParsedRecord> {
        let (Some(city), Ok(Record::Review(post))) = (&self.config.flags.city, &review.record) else { return None };
        let hotel = &post.review.hotel;
        self.given_city.insert(hotel.clone()).then(|| {
            let mut patch = HotelPatch::empty(hotel.clone());
            patch.default_city = Some(city.clone());
            let row = Row::of_json(review.provenance.row.location.clone(), json!({"id": hotel}).to_string().into());
            ParsedRecord { record: Ok(Record::Hotel(patch)), provenance: Provenance::new(RecordType::Hotel, row) }
        })
    }

    fn review(&mut self, mut object: JsonMap, provenance: &mut Provenance) -> Result<Result<ReviewPost, Invalid>> {
        self.config.apply_to(&mut object);
        let mut post = self.post(Fields(&object), &mut provenance.warnings);
        if Fields(&object).get("id").is_none() {
            let (carried, hotel) = (object.get(ID_COLUMN).and_then(Value::as_str), self.config.flags.hotel.as_deref());
            provenance.derived_id = Some(self.ids.assign(post.as_mut().ok(), carried, &provenance.row, hotel)?);
            provenance.row.object = Some(object);
        }
        Ok(post)
    }

    fn post(&self, fields: Fields<'_>, warnings: &mut Vec<Warning>) -> Result<ReviewPost, Invalid> {
        let mut input = ReviewInput::parse(fields, self.config.scale)?;
        if let Some(export) = self.config.export.filter(|_| input.rating == Some(0.0)) {
            input.scale = if export.zero_is_unrated { RatingScale::FIVE } else { RatingScale::WIDEST };
        }
        warnings.extend(input.has_zero_stars().then_some(Warning::ZeroStars));
        let mut post = ReviewPost { former: self.former_values(fields, "hidden", false)?, ..input.into_post() };
        if self.config.export.is_some() {
            let date = post.review.date;
            post.review = post.review.without_future_dates();
            warnings.extend((post.review.date != date).then_some(Warning::FutureDate));
        } else {
            post.review.check()?;
        }
        Ok(post)
    }
}
