//! Chooses a column for each field by its name. Where the name is ambiguous, the values decide.

use std::{cmp::Reverse, collections::BTreeMap};

use anyhow::{Context, Result, bail};
use betterstay_core::record::HotelPatch;
use itertools::Itertools;

use super::sample::{Column, FileSample};
use crate::{
    FileKind, Options, cells,
    columns::{ColumnName, ImportField, ImportField::*, NameFit, same_name, vocabulary::*},
};

/// The column that each field is read from.
pub type Mapping = BTreeMap<ImportField, String>;

/// Fields in the order chosen, as later choices depend on earlier ones. `Hotel` is retried once `HotelName` is known.
const REVIEW_FIELDS: &[ImportField] = &[
    Disliked, Liked, Text, User, Hotel, HotelName, Hotel, Author, Title, Address, City, Lat, Lon, Rating, Id, Price,
    Scale, Source, Date, Lang, Hidden, UpdatedAt,
];
const HOTEL_FIELDS: &[ImportField] = &[Hotel, HotelName, Address, City, Lat, Lon, Price, Tags, Active, UpdatedAt];
const LODGING_WORDS: [&str; 9] =
    ["hotel", "hostel", "hostal", "inn", "resort", "suites", "motel", "lodge", "apartments"];

/// The column that `--map` means.
pub fn find<'a>(sample: &'a FileSample, wanted: &str) -> Result<&'a Column> {
    let columns = || sample.columns.iter();
    let exact = columns().find(|column| *column.name == *wanted);
    exact.or_else(|| columns().find(|column| same_name(&column.name, wanted))).with_context(|| {
        format!("--map names {wanted:?}, but its columns are {:?}", columns().map(|column| &column.name).format(", "))
    })
}

/// Chooses columns for the fields that `--map` has not `stated`. A field stated as None gets no column.
pub fn choose<'a>(
    sample: &'a FileSample,
    stated: BTreeMap<ImportField, Option<&'a Column>>,
    options: &Options,
) -> Result<Mapping> {
    let is_hotel_list = options.kind == FileKind::Hotels;
    let names: Vec<_> = sample.columns.iter().map(|column| ColumnName::read(&column.name)).collect();
    // Beside `reviews.text` and `reviews.rating`, a plain `name` or `id` is the hotel's.
    let listed = |fields: &[ImportField]| names.iter().any(|name| name.in_review_list && name.fits_any(fields));
    let rest_is_hotel = is_hotel_list || (listed(&ImportField::CONTENT) && !listed(&[Hotel, HotelName]));
    let names =
        names.into_iter().map(|name| if rest_is_hotel && !name.in_review_list { name.of_hotel() } else { name });
    let mut mapper = ColumnMapper { columns: sample.columns.iter().zip(names).collect(), chosen: stated, options };
    for &field in if is_hotel_list { HOTEL_FIELDS } else { REVIEW_FIELDS } {
        mapper.choose(field)?;
    }
    mapper.separate_same_name_hotels();
    Ok(mapper.chosen.into_iter().filter_map(|(field, column)| Some((field, column?.name.to_string()))).collect())
}

struct ColumnMapper<'a> {
    columns: Vec<(&'a Column, ColumnName)>,
    chosen: BTreeMap<ImportField, Option<&'a Column>>,
    options: &'a Options,
}

impl<'a> ColumnMapper<'a> {
    fn choose(&mut self, field: ImportField) -> Result<()> {
        if self.chosen.contains_key(&field) {
            return Ok(());
        }
        let is_free = |column: &Column| !self.chosen.values().flatten().any(|taken| taken.name == column.name);
        let candidates: Vec<_> = (self.columns.iter())
            .filter_map(|&(column, ref name)| Some((column, name.fit(field)?)))
            .filter(|&(column, fit)| is_free(column) && self.values_fit(field, column, fit))
            .map(|(column, fit)| ((self.penalty(field, column), fit.has_prefix, fit.rank), column))
            .sorted_by_key(|&(rank, column)| (rank, Reverse(tie_break(field, column)), column.name.len(), &column.name))
            .collect();
        if let [(rank, one), (next_rank, other), ..] = candidates[..]
            && field == Rating
            && rank == next_rank
            && one.values != other.values
        {
            let (one, other) = (&one.name, &other.name);
            bail!("the rating could be {one:?} or {other:?}: pass --map rating=COLUMN, or --map rating= for neither");
        }
        self.chosen.extend(candidates.first().map(|&(_, column)| (field, Some(column))));
        Ok(())
    }

    fn column(&self, field: ImportField) -> Option<&'a Column> {
        *self.chosen.get(&field)?
    }

    fn hotel_key(&self) -> Option<&'a Column> {
        self.column(Hotel).or(self.column(HotelName))
    }

    /// Ranks a column lower for empty or implausible values, however well its name matches.
    fn penalty(&self, field: ImportField, column: &Column) -> u8 {
        match field {
            _ if column.filled == 0 => 3,
            User if column.count(cells::is_anonymous) == column.values.len() => 3,
            Date if !column.mostly(|value| cells::date(value).is_some()) => 2,
            Rating if !column.mostly(|value| cells::rating(value).is_some()) => 2,
            Rating => {
                let fullest = self.columns.iter().map(|(other, _)| other.filled).max().unwrap_or(0);
                let repeats = self.repeats_with_hotel(column);
                u8::from(column.filled * 2 < fullest || repeats >= if is_fractional(column) { 1 } else { 4 })
            }
            _ => 0,
        }
    }

    /// Whether a column's values are plausible for the field that its name suggests.
    fn values_fit(&self, field: ImportField, column: &Column, fit: NameFit) -> bool {
        let is_number = |value: &str| cells::decimal(value).is_some();
        match field {
            // Beside a liked or disliked column, `remarks` or `hotel_comment` is the hotel's reply.
            Text if fit.has(HOTEL) || (fit.has(NOTE | PREFIX) && !fit.has(REVIEW)) => {
                self.column(Liked).or(self.column(Disliked)).is_none() && column.mostly(cells::is_prose)
            }
            Title | Text | Liked | Disliked => column.mostly(cells::is_prose),
            Hotel | HotelName if column.filled == 0 => false,
            Hotel => self.is_hotel_id(column, fit),
            HotelName => self.is_hotel_name(column, fit),
            Id => self.is_review_id(column, fit),
            User => fit.has(ID) || column.count(cells::is_display_name) * 2 < column.values.len().max(1),
            Rating => self.is_guests_rating(column, fit),
            Scale => column.mostly(is_number),
            City if fit.has(LOCATION) && !column.mostly(|value| !value.contains(char::is_numeric)) => false,
            City | Address | Lat | Lon | Price => fit.has(HOTEL) || self.describes_hotel(column),
            UpdatedAt if self.options.kind == FileKind::Hotels => column.mostly(|at| HotelPatch::time(at).is_some()),
            UpdatedAt => {
                *column.name == *"updated_at" && column.count(|at| at.parse::<jiff::Timestamp>().is_err()) == 0
            }
            _ => true,
        }
    }

    fn is_hotel_id(&self, column: &Column, fit: NameFit) -> bool {
        if fit.has(URL) {
            return self.named(HotelName, HOTEL).next().is_none();
        }
        // `review.hotel` names the hotel, but `hotel_reviews` and `hotel_comment` do not.
        if fit.concepts == HOTEL | REVIEW {
            let path = column.name.rsplit_once(['.', '/']);
            return path.is_some_and(|(_, last)| ColumnName::read(last).fit(Hotel).is_some());
        }
        // A plain `id` is the hotel's if it repeats, and each id has one hotel name.
        let follows_id = |name: &Column| {
            let stats = name.grouped_by(Some(column));
            stats.is_constant() && stats.repeats() * 2 >= stats.groups
        };
        fit.concepts != ID || self.column(HotelName).is_some_and(follows_id)
    }

    fn is_hotel_name(&self, column: &Column, fit: NameFit) -> bool {
        let by_hotel = self.column(Hotel).map(|hotel| column.grouped_by(Some(hotel)));
        let overall = column.grouped_by(None);
        let is_lodging = |name: &str| cells::fold(name).split(' ').any(|word| LODGING_WORDS.contains(&word));
        match (fit.concepts, by_hotel) {
            (NAME | TITLE, Some(stats)) if stats.repeats() > 0 || !stats.is_constant() => {
                let lists_places = self.has(Lat) || self.has(Address);
                stats.is_constant() && (fit.concepts == NAME || (lists_places && stats.repeats() * 2 >= stats.rows))
            }
            // A title that is the same in all the rows that share a URL is the hotel's name.
            (TITLE, _) => self.columns.iter().filter(|(link, _)| same_name(&link.name, "url")).any(|(link, _)| {
                let stats = column.grouped_by(Some(link));
                stats.is_constant() && stats.repeats() > stats.groups
            }),
            (NAME, _) => {
                let has_author = self.named(Author, NAME).any(|author| author.name != column.name);
                let needs_hotel = self.options.hotel.is_none() && by_hotel.is_none();
                column.count(is_lodging) * 3 >= column.values.len()
                    || (needs_hotel && (self.has(Lat) || has_author || overall.values * 5 <= overall.rows))
            }
            _ => column.mostly(cells::is_prose),
        }
    }

    fn has(&self, field: ImportField) -> bool {
        self.columns.iter().any(|(_, name)| name.fit(field).is_some())
    }

    /// The columns whose names fit `field` and have one of `concepts`.
    fn named(&self, field: ImportField, concepts: Concepts) -> impl Iterator<Item = &'a Column> {
        let named = self.columns.iter().filter(move |(_, name)| name.fit(field).is_some_and(|fit| fit.has(concepts)));
        named.map(|&(column, _)| column)
    }

    /// Rows that share an id overwrite each other, so they must be versions of one review. Row numbers do not qualify,
    /// because they restart in the next file.
    fn is_review_id(&self, column: &Column, fit: NameFit) -> bool {
        let stats = column.grouped_by(None);
        let counts_from = |first: usize| column.values.iter().zip(first..).all(|(id, row)| id.parse() == Ok(row));
        let hotel = if fit.concepts == ID { self.column(Hotel) } else { self.hotel_key() };
        let is_row_number = hotel.is_none() && (counts_from(0) || counts_from(1));
        // A spreadsheet rounds long ids to the likes of 1.07E+09, which many rows then share.
        let is_rounded = column.count(|id| id.contains("E+") && cells::decimal(id).is_some()) > 0;
        let mut content = ImportField::CONTENT.iter().filter_map(|&field| self.column(field));
        let names_one_review = content.all(|content| content.grouped_by(Some(column)).is_nearly_constant())
            && self.hotel_key().is_none_or(|hotel| hotel.grouped_by(Some(column)).is_constant());
        names_one_review && !is_row_number && !is_rounded && (fit.concepts != ID || stats.repeats() * 2 < stats.values)
    }

    fn is_guests_rating(&self, column: &Column, fit: NameFit) -> bool {
        let stats = column.grouped_by(self.hotel_key());
        let is_readable = column.filled == 0 || column.count(|value| cells::rating(value).is_some()) > 0;
        let repeats = self.repeats_with_hotel(column);
        let is_average = is_fractional(column) && repeats >= stats.groups.max(4);
        let is_class = fit.has(STARS) && repeats >= stats.groups.max(20);
        is_readable && !is_average && !is_class && (!fit.has(HOTEL | TOTAL) || !stats.is_constant())
    }

    /// Counts rows that repeat their hotel's one rating, which suggests an average or a star class. It is 0 if the
    /// whole file has one integer rating, as guests may simply agree.
    fn repeats_with_hotel(&self, column: &Column) -> usize {
        let stats = column.grouped_by(self.hotel_key());
        if stats.is_constant() && (is_fractional(column) || !column.is_constant) { stats.repeats() } else { 0 }
    }

    /// A plain `city` is the hotel's if each hotel has one value. Otherwise it is the guest's home town.
    fn describes_hotel(&self, column: &Column) -> bool {
        let stats = column.grouped_by(self.hotel_key());
        match self.hotel_key() {
            None => stats.values == 1 && stats.rows > 1,
            Some(_) if stats.is_constant() => true,
            // Allow a few extra values, since hotels in different cities can share a name.
            Some(key) => {
                key.mostly(cells::is_display_name)
                    && stats.is_nearly_constant()
                    && stats.values - stats.groups <= 1 + stats.repeats()
            }
        }
    }

    /// A `hotel` column of names is taken as ids, unless that would merge hotels in different places.
    fn separate_same_name_hotels(&mut self) {
        let address = self.column(Address).or(self.column(City));
        if let (Some(hotel), None, Some(address)) = (self.column(Hotel), self.column(HotelName), address)
            && hotel.mostly(cells::is_display_name)
            && !self.options.map.iter().any(|&(field, _)| field == Hotel)
            && self.options.kind == FileKind::Reviews
        {
            let stats = address.grouped_by(Some(hotel));
            if stats.values > stats.groups {
                self.chosen.remove(&Hotel);
                self.chosen.insert(HotelName, Some(hotel));
            }
        }
    }
}

fn is_fractional(ratings: &Column) -> bool {
    ratings.mostly(|value| cells::rating(value).is_some_and(|rating| rating.given.fract() != 0.0))
}

/// Breaks a tie between columns whose names match equally well. The higher value wins.
fn tie_break(field: ImportField, column: &Column) -> usize {
    match field {
        // Prefer the longest text, but not a scraper's copy of the page's HTML.
        Text => column.values.iter().filter(|text| !text.starts_with('<')).map(String::len).sum(),
        // Prefer the most nested id: the top-level one in an API response identifies the request.
        Hotel => column.name.matches('.').count(),
        Id | User => column.grouped_by(None).values,
        Date => column.count(|value| matches!(cells::date(value), Some(cells::WrittenDate::Plain(_)))),
        _ => column.filled,
    }
}
