//! Converts a row of a foreign file into a review, and into the hotel that it names.

use std::sync::Arc;

use anyhow::Result;
use betterstay_core::record::{Fields, GuestId, HotelPatch, Invalid, RatingScale, ReviewInput, ReviewPost};
use foldhash::HashMap;
use itertools::Itertools;
use serde_json::{Map, Value};

use super::Layout;
use crate::{
    FileKind, ParsedRecord, Provenance, cells,
    columns::{self, ImportField, ImportField::*},
    export::Record,
    ids::IdGenerator,
    parsed::{RecordType, Warning},
    row::{ID_COLUMN, Row, SETTINGS_COLUMN},
};

pub struct RowConverter {
    layout: Arc<Layout>,
    /// Whether the city's column reads "Barcelona, Catalonia".
    city_has_region: bool,
    ids: IdGenerator,
    /// For each hotel so far, a bit mask of the `HOTEL_DETAILS` that its rows have given.
    details_given: HashMap<String, u8>,
    /// The id last made from each hotel name.
    ids_by_name: HashMap<String, String>,
}

/// Builds a JSON object, leaving out absent values.
#[derive(Default)]
struct ObjectBuilder(Map<String, Value>);

impl ObjectBuilder {
    fn set(&mut self, name: &str, value: Option<impl Into<Value>>) {
        self.0.extend(value.map(|value| (name.to_owned(), value.into())));
    }
}

impl RowConverter {
    pub fn new(layout: Arc<Layout>) -> Self {
        let city_has_region = layout.columns.get(&City).is_some_and(|name| columns::is_location(name));
        let (ids, details_given, ids_by_name) = Default::default();
        Self { layout, city_has_region, ids, details_given, ids_by_name }
    }

    pub fn records(&mut self, row: Row) -> Result<Vec<ParsedRecord>> {
        if matches!(&row.cells[..], [(name, _)] if **name == *SETTINGS_COLUMN) {
            return Ok(Vec::new());
        }
        let hotel = self.hotel_id(&row);
        if self.layout.kind == FileKind::Hotels {
            return Ok(vec![self.hotel(row, hotel.as_deref())]);
        }
        let review = self.review(row, hotel.as_deref())?;
        let hotel = hotel.filter(|hotel| review.record.is_ok() && self.has_new_details(&review.provenance.row, hotel));
        let hotel = hotel.map(|hotel| self.hotel(review.provenance.row.clone(), Some(&hotel)));
        Ok(hotel.into_iter().chain([review]).collect())
    }

    /// Without an id column, the id is derived from the hotel's name, and from its address or city if given.
    fn hotel_id(&mut self, row: &Row) -> Option<String> {
        let cell = |field| self.layout.cell(row, field);
        if let Some(id) = cell(Hotel) {
            return Some(cells::id(id));
        }
        let Some(name) = cell(HotelName).filter(|_| !self.layout.one_hotel).map(cells::label) else {
            return self.layout.hotel.clone();
        };
        let Some(address) = cell(Address).or(cell(City)) else {
            return Some(self.ids_by_name.get(&name).cloned().unwrap_or(name));
        };
        let id = format!("{}-{}", slug(&name), &blake3::hash(slug(address).as_bytes()).to_hex()[..8]);
        self.ids_by_name.insert(name, id.clone());
        Some(id)
    }

    fn has_new_details(&mut self, row: &Row, hotel: &str) -> bool {
        let details = ImportField::HOTEL_DETAILS
            .iter()
            .fold(0, |bits, &field| bits << 1 | u8::from(self.layout.cell(row, field).is_some()));
        match self.details_given.get_mut(hotel) {
            Some(given) => std::mem::replace(given, *given | details) != *given,
            None => self.details_given.insert(hotel.to_owned(), details).is_none(),
        }
    }

    fn hotel(&self, row: Row, id: Option<&str>) -> ParsedRecord {
        let cell = |field| self.layout.cell(&row, field);
        let mut warnings = Vec::new();
        let mut hotel = ObjectBuilder::default();
        hotel.set("id", id);
        hotel.set("name", cell(HotelName).map(cells::label));
        let city = cell(City).and_then(|city| if self.city_has_region { city.split(',').next() } else { Some(city) });
        hotel.set("city", city.map(cells::label));
        if let Some(price) = cell(Price) {
            let price = cells::amount(price).filter(|&price| price > 0.0);
            warnings.extend(price.is_none().then_some(Warning::UnreadablePrice));
            hotel.set("price", price);
        }
        if cell(Lat).or(cell(Lon)).is_some() {
            let degrees = |field, max: f64| cells::decimal(cell(field)?).filter(|degrees| degrees.abs() <= max);
            let position = degrees(Lat, 90.0).zip(degrees(Lon, 180.0)).filter(|&at| at != (0.0, 0.0));
            warnings.extend(position.is_none().then_some(Warning::UnreadablePosition));
            hotel.set("lat", position.map(|(lat, _)| lat));
            hotel.set("lon", position.map(|(_, lon)| lon));
        }
        hotel.set("tags", cell(Tags).map(cells::list));
        hotel.set("active", cell(Active).map(flag));
        hotel.set("updated_at", cell(UpdatedAt).filter(|_| self.layout.kind == FileKind::Hotels));
        let record = check_row(&row).and_then(|()| HotelPatch::parse(Fields(&hotel.0))).map(|mut patch| {
            patch.default_city.clone_from(&self.layout.city);
            Record::Hotel(patch)
        });
        ParsedRecord { record, provenance: Provenance { warnings, ..Provenance::new(RecordType::Hotel, row) } }
    }

    fn review(&mut self, row: Row, hotel: Option<&str>) -> Result<ParsedRecord> {
        let mut warnings = Vec::new();
        let mut post = check_row(&row).and_then(|()| self.post(&row, hotel, &mut warnings));
        let mut provenance = Provenance { warnings, ..Provenance::new(RecordType::Review, row) };
        let row = &provenance.row;
        if self.layout.cell(row, Id).is_none() {
            provenance.derived_id = Some(self.ids.assign(post.as_mut().ok(), row.cell(ID_COLUMN), row, hotel)?);
        }
        Ok(ParsedRecord { record: post.map(Record::Review), provenance })
    }

    fn post(&self, row: &Row, hotel: Option<&str>, warnings: &mut Vec<Warning>) -> Result<ReviewPost, Invalid> {
        let cell = |field| self.layout.cell(row, field);
        let mut review = ObjectBuilder::default();
        let prefix = self.layout.id_prefix.as_deref().unwrap_or_default();
        review.set("id", cell(Id).map(|id| format!("{prefix}{}", cells::id(id))));
        review.set("hotel", hotel);
        review.set("user", cell(User).filter(|user| !cells::is_anonymous(user)).map(cells::id));
        let (rating, scale) = self.rating(row)?.unzip();
        review.set("rating", rating);
        review.set("scale", scale);
        if let Some(date) = cell(Date) {
            let date = cells::date(date).and_then(|date| date.read(self.layout.date_order));
            warnings.extend(date.is_none().then_some(Warning::UnreadableDate));
            review.set("date", date.map(|date| date.to_string()));
        }
        for field in ImportField::TEXTS {
            review.set(&field.to_string(), cell(field).and_then(cells::prose));
        }
        review.set("lang", cell(Lang).and_then(cells::language));
        review.set("hidden", cell(Hidden).map(flag));
        review.set("updated_at", cell(UpdatedAt));
        let mut input = ReviewInput::parse(Fields(&review.0), RatingScale::FIVE)?;
        warnings.extend(input.has_zero_stars().then_some(Warning::ZeroStars));
        if input.id.is_none() {
            // Hash the unscaled rating and the display name, so that changing --scale or --map user keeps the id.
            let author = cell(Author).filter(|name| !cells::is_anonymous(name));
            let author = author.map(|name| GuestId::from(cells::label(name).as_str()));
            input.id = Some(input.content_id_with(author.as_ref().or(input.guest.as_ref()), input.rating));
        }
        let post = input.into_post();
        post.review.check().map(|()| post)
    }

    /// The rating as given, and its scale.
    fn rating(&self, row: &Row) -> Result<Option<(f64, f64)>, Invalid> {
        let layout = &self.layout;
        if layout.cell(row, Rating).is_none() {
            return Ok(None);
        }
        let rating = layout.rating(row);
        let of_file = || layout.scale.filter(|_| !layout.five_point_sources.contains(&layout.source(row)));
        let scale = rating.and_then(|rating| rating.out_of).or_else(of_file).unwrap_or(5.0);
        let rating = rating.filter(|rating| (0.0..=scale).contains(&rating.given));
        let problem = || format!("the rating in {:?} must be a number from 0 to {scale}", layout.columns[&Rating]);
        rating.map(|rating| Some((rating.given, scale))).ok_or_else(|| Invalid(problem()))
    }
}

fn check_row(row: &Row) -> Result<(), Invalid> {
    row.fault.clone().map_or(Ok(()), |fault| Err(Invalid(fault)))
}

/// A cell that is not a boolean stays a string, so that validation rejects it and names the field.
fn flag(cell: &str) -> Value {
    cells::flag(cell).map_or_else(|| cell.into(), Value::Bool)
}

fn slug(text: &str) -> String {
    cells::fold(text).split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).join("-")
}
