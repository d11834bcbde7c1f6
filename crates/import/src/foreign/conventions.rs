//! Decides a file's rating scale and its order of day and month, each from the whole column.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use betterstay_core::record::RatingScale;
use itertools::Itertools;

use super::Layout;
use crate::{
    cells::{self, DateOrder, WrittenDate},
    columns::ImportField,
    row::{Location, Row, Stream},
};

const FIVE_POINT_SITES: [&str; 7] =
    ["tripadvisor", "trip advisor", "google", "yelp", "airbnb", "facebook", "trustpilot"];
/// An unknown site is taken to rate out of 5 if it has this many ratings and none is above 5.
const MIN_SOURCE_RATINGS: usize = 8;
const MAX_SOURCES: usize = 100;

/// Sets the scale and date order that `layout` lacks. Returns the reasons, for the report.
pub fn infer_conventions(layout: &mut Layout, rows: Stream<Row>, site_scale: RatingScale) -> Result<Vec<String>> {
    let (mut ratings, mut dates) = (RatingStats::default(), DateStats::default());
    for row in rows.filter_ok(|row| row.fault.is_none()) {
        let row = row?;
        if let Some(cells::Rating { given, out_of: None }) = layout.rating(&row) {
            ratings.add(given, layout.source(&row), &row.location);
        }
        if let Some(cell) = layout.cell(&row, ImportField::Date) {
            dates.add(cell, &row.location);
        }
    }
    let mut reasons = Vec::new();
    let named_scale = layout.columns.get(&ImportField::Rating).and_then(|name| cells::scale_in_name(name));
    if let Some(scale) = layout.scale.or(named_scale) {
        layout.scale = Some(scale);
        reasons.push(format!("ratings are out of {scale}, as stated"));
    } else if let Some((scale, why)) = ratings.scale(site_scale)? {
        layout.scale = Some(scale);
        reasons.push(format!("ratings are out of {scale}, because {why} (--scale overrides this)"));
        layout.five_point_sources = if scale > 5.0 { ratings.five_point_sources() } else { Vec::new() };
    }
    if !layout.five_point_sources.is_empty() {
        reasons.push(format!("those from {:?} are out of 5", layout.five_point_sources.iter().format(", ")));
    }
    if layout.date_order.is_none()
        && let Some((order, why)) = dates.order()?
    {
        layout.date_order = Some(order);
        let first = if order == DateOrder::DayFirst { "day" } else { "month" };
        reasons.push(format!("dates have the {first} first, because {why} (--date-order overrides this)"));
    }
    Ok(reasons)
}

/// A count of cells, with a description of the first for messages.
#[derive(Default)]
struct CellCount {
    count: usize,
    first: String,
}

impl CellCount {
    fn add(&mut self, value: impl std::fmt::Debug, location: &Location) {
        if self.count == 0 {
            self.first = format!("{location} has {value:?}");
        }
        self.count += 1;
    }
}

#[derive(Default)]
struct RatingStats {
    to_five: CellCount,
    to_ten: CellCount,
    to_fifty: CellCount,
    to_hundred: CellCount,
    highest: f64,
    /// For each source, how many ratings it has and the highest.
    sources: BTreeMap<String, (usize, f64)>,
}

impl RatingStats {
    fn add(&mut self, given: f64, source: String, location: &Location) {
        let band = match given {
            0.0..=5.0 => &mut self.to_five,
            5.0..=10.0 => &mut self.to_ten,
            10.0..=50.0 => &mut self.to_fifty,
            50.0..=100.0 => &mut self.to_hundred,
            _ => return,
        };
        band.add(given, location);
        self.highest = self.highest.max(given);
        if !source.is_empty() && (self.sources.len() < MAX_SOURCES || self.sources.contains_key(&source)) {
            let (count, highest) = self.sources.entry(source).or_default();
            (*count, *highest) = (*count + 1, highest.max(given));
        }
    }

    /// The scale and the reason for it. If only a minority of ratings exceed 10, they are taken for typos.
    fn scale(&self, site_scale: RatingScale) -> Result<Option<(f64, String)>> {
        const ADVICE: &str = "pass --scale, such as --scale 20 or --scale 50";
        let (low, high) = (self.to_five.count + self.to_ten.count, self.to_fifty.count + self.to_hundred.count);
        let (scale, why) = match (self.to_ten.count, self.to_hundred.count) {
            _ if low + high == 0 => return Ok(None),
            (_, 0) if high > low => bail!("the rating scale is unclear ({}): {ADVICE}", self.to_fifty.first),
            _ if high > low => (100.0, self.to_hundred.first.clone()),
            (0, _) => (5.0, if high == 0 { "none is above 5" } else { "none is from 6 to 10" }.to_owned()),
            (above @ ..=2, _) if above * 10 < low => bail!(
                "only {above} of {low} ratings are above 5 ({}): pass --scale 10 if they are out of 10, \
                 or --scale 5 to reject those rows",
                self.to_ten.first
            ),
            _ => (10.0, self.to_ten.first.clone()),
        };
        let site = site_scale.best();
        if site_scale != RatingScale::FIVE && site != scale && self.highest <= site {
            bail!(
                "its ratings look out of {scale}, but --rating-scale is {site}: pass --scale {scale} or --scale {site}"
            );
        }
        Ok(Some((scale, why)))
    }

    fn five_point_sources(&self) -> Vec<String> {
        let is_five_point = |source: &str, count| {
            count >= MIN_SOURCE_RATINGS || FIVE_POINT_SITES.iter().any(|site| source.contains(site))
        };
        let sources =
            self.sources.iter().filter(|&(source, &(count, highest))| highest <= 5.0 && is_five_point(source, count));
        sources.map(|(source, _)| source.clone()).collect()
    }
}

#[derive(Default)]
struct DateStats {
    day_first: CellCount,
    month_first: CellCount,
    either: CellCount,
    dotted: usize,
}

impl DateStats {
    fn add(&mut self, cell: &str, location: &Location) {
        let Some(WrittenDate::Numeric { day_first, month_first }) = cells::date(cell) else { return };
        match (day_first, month_first) {
            (_, None) => self.day_first.add(cell, location),
            (None, _) => self.month_first.add(cell, location),
            _ if day_first == month_first => {}
            _ => {
                self.either.add(cell, location);
                self.dotted += usize::from(cell.split(' ').next().is_some_and(|day| day.matches('.').count() >= 2));
            }
        }
    }

    /// The order and the reason for it. None if no date is ambiguous and neither order prevails.
    fn order(&self) -> Result<Option<(DateOrder, String)>> {
        /// One order must outnumber the other by this factor for the other to count as typos.
        const MARGIN: usize = 20;
        const ADVICE: &str = "pass --date-order day-first or --date-order month-first";
        let Self { day_first, month_first, either, dotted } = self;
        Ok(Some(match (day_first.count, month_first.count) {
            (days, months) if days > months * MARGIN => (DateOrder::DayFirst, day_first.first.clone()),
            (days, months) if months > days * MARGIN => (DateOrder::MonthFirst, month_first.first.clone()),
            _ if either.count == 0 => return Ok(None),
            (0, 0) if *dotted == either.count => (DateOrder::DayFirst, "they are written with dots".to_owned()),
            (0, 0) => bail!("no date shows whether the day or the month is first ({}): {ADVICE}", either.first),
            _ => bail!("its dates are in both orders ({}, and {}): {ADVICE}", day_first.first, month_first.first),
        }))
    }
}
