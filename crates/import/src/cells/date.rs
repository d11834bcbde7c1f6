//! Dates in the forms that sites and spreadsheets write them.

use std::sync::LazyLock;

use itertools::Itertools;
use jiff::{Timestamp, ToSpan, civil::Date, tz::Offset};
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::fold;

/// Lower case and unaccented, in English, German, French, Spanish, Italian, Portuguese, Dutch, Polish and Russian.
const MONTHS: [&str; 12] = [
    "january januar janner janvier enero gennaio janeiro januari stycznia января январь",
    "february februar fevrier febrero febbraio fevereiro februari lutego февраля февраль",
    "march marz mrz mars marzo marco maart mrt marca марта",
    "april avril abril aprile kwietnia апреля апрель",
    "may mai mayo maggio maio mei maja мая май",
    "june juni juin junio giugno junho czerwca июня июнь",
    "july juli juillet julio luglio julho lipca июля июль",
    "august aout agosto augustus sierpnia августа",
    "september septembre septiembre settembre setembro wrzesnia сентября сентябрь",
    "october oktober octobre octubre ottobre outubro pazdziernika октября октябрь",
    "november novembre noviembre novembro listopada ноября ноябрь",
    "december dezember decembre diciembre dicembre dezembro grudnia декабря декабрь",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DateOrder {
    #[value(alias = "dmy")]
    DayFirst,
    #[value(alias = "mdy")]
    MonthFirst,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WrittenDate {
    Plain(Date),
    /// A date such as 03/04/2026, as read in each order. At least one of the two is valid.
    Numeric {
        day_first: Option<Date>,
        month_first: Option<Date>,
    },
}

impl WrittenDate {
    /// Without an `order`, an ambiguous date gives None.
    pub fn read(self, order: Option<DateOrder>) -> Option<Date> {
        match (self, order) {
            (Self::Plain(date), _) => Some(date),
            (Self::Numeric { day_first, .. }, Some(DateOrder::DayFirst)) => day_first,
            (Self::Numeric { month_first, .. }, Some(DateOrder::MonthFirst)) => month_first,
            (Self::Numeric { day_first, month_first }, None) => {
                day_first.into_iter().chain(month_first).all_equal_value().ok()
            }
        }
    }
}

/// Ignores any time and zone, to keep the writer's local day. A month without a day gives its first day.
pub fn date(cell: &str) -> Option<WrittenDate> {
    static TIME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"t?[0-9]{1,2}[:h][0-9]{2}(?::[0-9]{2})?(?:[.,][0-9]+)? ?(?:[ap]m)? ?(?:z\b|(?:gmt|utc)?[+-][0-9]{2}:?(?:[0-9]{2})?)?")
            .expect("valid")
    });
    if let Some(number) = super::decimal(cell).filter(|&number| number >= 10_000.0) {
        return from_number(number).map(WrittenDate::Plain);
    }
    let cell = fold(cell);
    let cell = TIME.replace(&cell, " ");
    let numbers: Vec<&str> =
        cell.split(|digit: char| !digit.is_ascii_digit()).filter(|part| !part.is_empty()).collect();
    // Search from the end, as a leading weekday can look like a month. "3 months ago" is not "agosto".
    let month = cell.rsplit(|letter: char| !letter.is_alphabetic()).find_map(month);
    let month = month.filter(|_| !cell.trim_end().ends_with("ago"));
    // "9/2021" is a month, but "9, 2021" is a day whose month is missing.
    let is_joined = || cell.contains(['/', '-', '.', '年']);
    let plain = match (month, &numbers[..]) {
        (Some(month), &[year]) if year.len() == 4 => civil(year, month, "1"),
        // A spreadsheet writes a month as "Jul-23", and a day as "23-Jul".
        (Some(month), &[year]) if cell.split_once('-').is_some_and(|(_, rest)| rest == year) => civil(year, month, "1"),
        (Some(month), &[year, day]) if year.len() == 4 => civil(year, month, day),
        (Some(month), &[day, year]) => civil(year, month, day),
        (None, &[year, month] | &[month, year]) if year.len() == 4 && is_joined() => {
            civil(year, month.parse().ok()?, "1")
        }
        (_, &[year, month, day]) if year.len() == 4 => civil(year, month.parse().ok()?, day),
        (None, &[first, second, year]) => {
            let day_first = civil(year, second.parse().ok()?, first);
            let month_first = civil(year, first.parse().ok()?, second);
            return day_first.or(month_first).map(|_| WrittenDate::Numeric { day_first, month_first });
        }
        _ => None,
    };
    plain.map(WrittenDate::Plain)
}

fn month(word: &str) -> Option<i8> {
    let is_named = |names: &str| word.chars().count() >= 3 && names.split(' ').any(|name| name.starts_with(word));
    (1..).zip(MONTHS).filter(|(_, names)| is_named(names)).map(|(month, _)| month).exactly_one().ok()
}

fn civil(year: &str, month: i8, day: &str) -> Option<Date> {
    let year = match (year.len(), year.parse::<i16>().ok()?) {
        (2, year @ ..70) => 2000 + year,
        (2, year) => 1900 + year,
        (4, year @ 1970..2200) => year,
        _ => return None,
    };
    Date::new(year, month, day.parse().ok()?).ok()
}

/// Reads a spreadsheet serial day, YYYYMMDD, or Unix seconds or milliseconds, told apart by magnitude.
fn from_number(number: f64) -> Option<Date> {
    const SPREADSHEET_EPOCH: Date = Date::constant(1899, 12, 30);
    let utc_day = |seconds| Some(Offset::UTC.to_datetime(Timestamp::from_second(seconds).ok()?).date());
    match number as i64 {
        days @ 30_000..70_000 => SPREADSHEET_EPOCH.checked_add(days.days()).ok(),
        digits @ 19_700_101..22_000_000 => Date::strptime("%Y%m%d", digits.to_string()).ok(),
        seconds @ 500_000_000..5_000_000_000 => utc_day(seconds),
        millis @ 500_000_000_000..5_000_000_000_000 => utc_day(millis / 1000),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(cell: &str, order: Option<DateOrder>) -> Option<String> {
        Some(date(cell)?.read(order)?.to_string())
    }

    #[test]
    fn a_day_is_read_in_every_usual_form() {
        for cell in [
            "2021-03-25",
            "2021-03-25T23:11:20-04:00",
            "2021-03-25T00:00:00.000Z",
            "2021-03-25 10:00:00 +0100",
            "2021/3/25",
            "2021年3月25日",
            "20210325",
            "25/03/2021 14:30",
            "3/25/21 2:30 PM",
            "03 25, 2021",
            "March 25th, 2021",
            "Reviewed: 25 March 2021",
            "25-Mar-21",
            "25. März 2021",
            "25 de marzo de 2021",
            "Thu, 25 Mar 2021 10:00:00 GMT",
            "Thu Mar 25 10:00:00 +0000 2021",
            "44280",
            "44280.75",
            "1616630400",
            "1616630400000",
        ] {
            assert_eq!(read(cell, None).as_deref(), Some("2021-03-25"), "{cell}");
        }
    }

    #[test]
    fn a_month_is_dated_its_first_day() {
        for cell in ["April 2026", "avr. 2026", "Apr-26", "2026-04", "04/2026", "04.2026"] {
            assert_eq!(read(cell, None).as_deref(), Some("2026-04-01"), "{cell}");
        }
    }

    #[test]
    fn two_readings_need_an_order() {
        assert_eq!(read("03/04/2021", None), None);
        assert_eq!(read("03/04/2021", Some(DateOrder::DayFirst)).as_deref(), Some("2021-04-03"));
        assert_eq!(read("03/04/2021", Some(DateOrder::MonthFirst)).as_deref(), Some("2021-03-04"));
    }

    #[test]
    fn what_is_not_a_date_is_not_guessed() {
        for cell in [
            "9, 2021",
            "22, 2021",
            "2021",
            "3 weeks ago",
            "2 years 10 months ago",
            "31/02/2021",
            "May 4",
            "12-May",
            "0",
        ] {
            assert_eq!(date(cell), None, "{cell}");
        }
    }
}
