//! Chooses a column for each field. Where a name could mean two things, the values must show which.

use std::{cmp::Reverse, collections::BTreeMap};

use anyhow::{Context, Result, bail};
use betterstay_core::record::HotelPatch;
use itertools::Itertools;

use super::survey::{Column, Survey};
use crate::{
    Kind, Options, cells,
    columns::{Field, Field::*, Fit, Name, same_name, vocabulary::*},
};

/// The column that each field is read from.
pub type Mapping = BTreeMap<Field, String>;

/// The order of choosing, since later choices lean on earlier ones. The hotel has a second turn, once its name is known.
const REVIEW_FIELDS: &[Field] = &[
    Disliked, Liked, Text, User, Hotel, HotelName, Hotel, Author, Title, Address, City, Lat, Lon, Rating, Id, Price,
    Scale, Source, Date, Lang, Hidden, UpdatedAt,
];
const HOTEL_FIELDS: &[Field] = &[Hotel, HotelName, Address, City, Lat, Lon, Price, Tags, Active, UpdatedAt];
const LODGING_WORDS: [&str; 9] =
    ["hotel", "hostel", "hostal", "inn", "resort", "suites", "motel", "lodge", "apartments"];

/// The column that `--map` means.
pub fn find<'a>(survey: &'a Survey, wanted: &str) -> Result<&'a Column> {
    let columns = || survey.columns.iter();
    let exact = columns().find(|column| *column.name == *wanted);
    exact.or_else(|| columns().find(|column| same_name(&column.name, wanted))).with_context(|| {
        format!("--map names {wanted:?}, but its columns are {:?}", columns().map(|column| &column.name).format(", "))
    })
}

/// Completes `stated`, in which None keeps a field out.
pub fn choose<'a>(
    survey: &'a Survey,
    stated: BTreeMap<Field, Option<&'a Column>>,
    options: &Options,
) -> Result<Mapping> {
    let is_hotel_list = options.kind == Kind::Hotels;
    let names: Vec<_> = survey.columns.iter().map(|column| Name::read(&column.name)).collect();
    // Beside `reviews.text` and `reviews.rating`, a plain `name` or `id` is the hotel's.
    let listed = |fields: &[Field]| names.iter().any(|name| name.in_review_list && name.fits_any(fields));
    let rest_is_hotel = is_hotel_list || (listed(&Field::CONTENT) && !listed(&[Hotel, HotelName]));
    let names =
        names.into_iter().map(|name| if rest_is_hotel && !name.in_review_list { name.of_hotel() } else { name });
    let mut chooser = Chooser { columns: survey.columns.iter().zip(names).collect(), chosen: stated, options };
    for &field in if is_hotel_list { HOTEL_FIELDS } else { REVIEW_FIELDS } {
        chooser.choose(field)?;
    }
    chooser.tell_namesakes_apart();
    Ok(chooser.chosen.into_iter().filter_map(|(field, column)| Some((field, column?.name.to_string()))).collect())
}

struct Chooser<'a> {
    columns: Vec<(&'a Column, Name)>,
    chosen: BTreeMap<Field, Option<&'a Column>>,
    options: &'a Options,
}

impl<'a> Chooser<'a> {
    fn choose(&mut self, field: Field) -> Result<()> {
        if self.chosen.contains_key(&field) {
            return Ok(());
        }
        let is_free = |column: &Column| !self.chosen.values().flatten().any(|taken| taken.name == column.name);
        let candidates: Vec<_> = (self.columns.iter())
            .filter_map(|&(column, ref name)| Some((column, name.fit(field)?)))
            .filter(|&(column, fit)| is_free(column) && self.suits(field, column, fit))
            .map(|(column, fit)| ((self.doubt(field, column), fit.has_prefix, fit.rank), column))
            .sorted_by_key(|&(merit, column)| (merit, Reverse(weight(field, column)), column.name.len(), &column.name))
            .collect();
        if let [(merit, one), (next_merit, other), ..] = candidates[..]
            && field == Rating
            && merit == next_merit
            && one.values != other.values
        {
            let (one, other) = (&one.name, &other.name);
            bail!("the rating could be {one:?} or {other:?}: pass --map rating=COLUMN, or --map rating= for neither");
        }
        self.chosen.extend(candidates.first().map(|&(_, column)| (field, Some(column))));
        Ok(())
    }

    fn column(&self, field: Field) -> Option<&'a Column> {
        *self.chosen.get(&field)?
    }

    fn hotel_key(&self) -> Option<&'a Column> {
        self.column(Hotel).or(self.column(HotelName))
    }

    /// What puts a column behind others, whatever its name.
    fn doubt(&self, field: Field, column: &Column) -> u8 {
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

    /// Whether a column's values bear its name out.
    fn suits(&self, field: Field, column: &Column, fit: Fit) -> bool {
        let is_number = |value: &str| cells::decimal(value).is_some();
        match field {
            // Beside what the guest liked, `remarks` or `hotel_comment` is the hotel speaking.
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
            UpdatedAt if self.options.kind == Kind::Hotels => column.mostly(|at| HotelPatch::time(at).is_some()),
            UpdatedAt => {
                *column.name == *"updated_at" && column.count(|at| at.parse::<jiff::Timestamp>().is_err()) == 0
            }
            _ => true,
        }
    }

    fn is_hotel_id(&self, column: &Column, fit: Fit) -> bool {
        if fit.has(URL) {
            return self.named(HotelName, HOTEL).next().is_none();
        }
        // `review.hotel` names the hotel, but `hotel_reviews` and `hotel_comment` do not.
        if fit.senses == HOTEL | REVIEW {
            let path = column.name.rsplit_once(['.', '/']);
            return path.is_some_and(|(_, last)| Name::read(last).fit(Hotel).is_some());
        }
        // A plain `id` is the hotel's if it repeats, and goes with the hotel's name.
        let goes_with = |name: &Column| {
            let spread = name.spread(Some(column));
            spread.is_steady() && spread.repeats() * 2 >= spread.groups
        };
        fit.senses != ID || self.column(HotelName).is_some_and(goes_with)
    }

    fn is_hotel_name(&self, column: &Column, fit: Fit) -> bool {
        let by_hotel = self.column(Hotel).map(|hotel| column.spread(Some(hotel)));
        let overall = column.spread(None);
        let is_lodging = |name: &str| cells::fold(name).split(' ').any(|word| LODGING_WORDS.contains(&word));
        match (fit.senses, by_hotel) {
            (NAME | TITLE, Some(spread)) if spread.repeats() > 0 || !spread.is_steady() => {
                let lists_places = self.has(Lat) || self.has(Address);
                spread.is_steady() && (fit.senses == NAME || (lists_places && spread.repeats() * 2 >= spread.rows))
            }
            // A review's own title does not stay with a link that many rows share.
            (TITLE, _) => self.columns.iter().filter(|(link, _)| same_name(&link.name, "url")).any(|(link, _)| {
                let spread = column.spread(Some(link));
                spread.is_steady() && spread.repeats() > spread.groups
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

    fn has(&self, field: Field) -> bool {
        self.columns.iter().any(|(_, name)| name.fit(field).is_some())
    }

    /// The columns whose names fit `field` and have one of `senses`.
    fn named(&self, field: Field, senses: Senses) -> impl Iterator<Item = &'a Column> {
        let named = self.columns.iter().filter(move |(_, name)| name.fit(field).is_some_and(|fit| fit.has(senses)));
        named.map(|&(column, _)| column)
    }

    /// Rows that share an id replace each other, so they must be the same review, edited at most. Row numbers start
    /// again in the next file, whose reviews would replace these.
    fn is_review_id(&self, column: &Column, fit: Fit) -> bool {
        let spread = column.spread(None);
        let counts_from = |first: usize| column.values.iter().zip(first..).all(|(id, row)| id.parse() == Ok(row));
        let hotel = if fit.senses == ID { self.column(Hotel) } else { self.hotel_key() };
        let is_row_number = hotel.is_none() && (counts_from(0) || counts_from(1));
        // A spreadsheet rounds long ids to the likes of 1.07E+09, which many rows then share.
        let is_rounded = column.count(|id| id.contains("E+") && cells::decimal(id).is_some()) > 0;
        let mut content = Field::CONTENT.iter().filter_map(|&field| self.column(field));
        let names_one_review = content.all(|content| content.spread(Some(column)).is_nearly_steady())
            && self.hotel_key().is_none_or(|hotel| hotel.spread(Some(column)).is_steady());
        names_one_review && !is_row_number && !is_rounded && (fit.senses != ID || spread.repeats() * 2 < spread.values)
    }

    fn is_guests_rating(&self, column: &Column, fit: Fit) -> bool {
        let spread = column.spread(self.hotel_key());
        let is_readable = column.filled == 0 || column.count(|value| cells::rating(value).is_some()) > 0;
        let repeats = self.repeats_with_hotel(column);
        let is_average = is_fractional(column) && repeats >= spread.groups.max(4);
        let is_class = fit.has(STARS) && repeats >= spread.groups.max(20);
        is_readable && !is_average && !is_class && (!fit.has(HOTEL | TOTAL) || !spread.is_steady())
    }

    /// How many rows show a rating to be the hotel's average or class. One whole number throughout is guests agreeing.
    fn repeats_with_hotel(&self, column: &Column) -> usize {
        let spread = column.spread(self.hotel_key());
        if spread.is_steady() && (is_fractional(column) || !column.is_constant) { spread.repeats() } else { 0 }
    }

    /// A plain `city` is the hotel's if it stays with the hotel, and otherwise the guest's home town.
    fn describes_hotel(&self, column: &Column) -> bool {
        let spread = column.spread(self.hotel_key());
        match self.hotel_key() {
            None => spread.values == 1 && spread.rows > 1,
            Some(_) if spread.is_steady() => true,
            // Two hotels can share a name, and then each one's rows repeat its city.
            Some(key) => {
                key.mostly(cells::is_display_name)
                    && spread.is_nearly_steady()
                    && spread.values - spread.groups <= 1 + spread.repeats()
            }
        }
    }

    /// A `hotel` column of names is taken as ids, unless that would merge hotels in different places.
    fn tell_namesakes_apart(&mut self) {
        let place = self.column(Address).or(self.column(City));
        if let (Some(hotel), None, Some(place)) = (self.column(Hotel), self.column(HotelName), place)
            && hotel.mostly(cells::is_display_name)
            && !self.options.map.iter().any(|&(field, _)| field == Hotel)
            && self.options.kind == Kind::Reviews
        {
            let spread = place.spread(Some(hotel));
            if spread.values > spread.groups {
                self.chosen.remove(&Hotel);
                self.chosen.insert(HotelName, Some(hotel));
            }
        }
    }
}

fn is_fractional(ratings: &Column) -> bool {
    ratings.mostly(|value| cells::rating(value).is_some_and(|rating| rating.given.fract() != 0.0))
}

/// Decides between columns whose names fit equally: the greater wins.
fn weight(field: Field, column: &Column) -> usize {
    match field {
        // A scraper's copy of the page's markup is longer than the text in it.
        Text => column.values.iter().filter(|text| !text.starts_with('<')).map(String::len).sum(),
        // The id at the top of an API's answer is the request's.
        Hotel => column.name.matches('.').count(),
        Id | User => column.spread(None).values,
        Date => column.count(|value| matches!(cells::date(value), Some(cells::WrittenDate::Plain(_)))),
        _ => column.filled,
    }
}
