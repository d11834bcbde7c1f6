//! A first pass over a file: which columns it has, and a bounded sample of what is in them.

use std::{hash::BuildHasher, sync::Arc};

use anyhow::{Result, ensure};
use foldhash::{HashMap, HashSet, fast::FixedState};

use crate::{
    cells,
    row::{Row, SETTINGS_COLUMN, Stream},
};

const SAMPLE_ROWS: usize = 5000;
const SAMPLE_VALUES: usize = 200;
const VALUE_CHARS: usize = 200;
const MAX_COLUMNS: usize = 2000;

#[derive(Default)]
pub struct FileSample {
    pub columns: Vec<Column>,
    pub rows: usize,
    /// The saved layout, if this is a rejects file.
    pub settings: Option<String>,
}

pub struct Column {
    pub name: Arc<str>,
    /// The number of rows in which it is neither empty nor a placeholder.
    pub filled: usize,
    /// Whether it has one value throughout.
    pub is_constant: bool,
    /// Its first values, truncated.
    pub values: Vec<String>,
    /// A hash of its value in each of the first rows.
    hashes: Vec<Option<u64>>,
}

/// Counts of a column's values when the rows are grouped, for example by hotel.
#[derive(Clone, Copy, Debug)]
pub struct GroupStats {
    pub rows: usize,
    pub groups: usize,
    /// The number of distinct values, counted group by group.
    pub values: usize,
}

impl GroupStats {
    /// Whether each group has one value, allowing one exception per ten groups.
    pub fn is_constant(self) -> bool {
        (self.values - self.groups) * 10 <= self.groups
    }

    /// Whether the groups have no more than two values each, on average.
    pub fn is_nearly_constant(self) -> bool {
        self.values <= self.groups * 2
    }

    pub fn repeats(self) -> usize {
        self.rows - self.values
    }
}

impl FileSample {
    pub fn of(header: &[String], rows: Stream<Row>) -> Result<Self> {
        let mut sample =
            Self { columns: header.iter().map(|name| Column::new(name.as_str().into())).collect(), ..Self::default() };
        let mut indices: HashMap<_, _> = sample.columns.iter().map(|column| column.name.clone()).zip(0..).collect();
        for row in rows {
            let row = row?;
            if sample.settings.is_none() {
                sample.settings = row.cell(SETTINGS_COLUMN).map(str::to_owned);
            }
            if row.fault.is_some() {
                continue;
            }
            for (name, text) in &row.cells {
                let index = *indices.entry(name.clone()).or_insert_with(|| {
                    sample.columns.push(Column::new(name.clone()));
                    sample.columns.len() - 1
                });
                sample.columns[index].add(sample.rows, text);
            }
            ensure!(
                sample.columns.len() <= MAX_COLUMNS,
                "it has over {MAX_COLUMNS} different columns or keys; put its records in a list"
            );
            sample.rows += 1;
        }
        Ok(sample)
    }
}

impl Column {
    fn new(name: Arc<str>) -> Self {
        Self { name, filled: 0, is_constant: true, values: Vec::new(), hashes: Vec::new() }
    }

    fn add(&mut self, row: usize, text: &str) {
        if cells::is_missing(text) {
            return;
        }
        self.filled += 1;
        self.is_constant &= self.values.first().is_none_or(|first| first == text);
        if self.values.len() < SAMPLE_VALUES {
            self.values.push(text.chars().take(VALUE_CHARS).collect());
        }
        if row < SAMPLE_ROWS {
            self.hashes.resize(row, None);
            self.hashes.push(Some(FixedState::default().hash_one(text)));
        }
    }

    /// Whether `test` holds for at least half of the values. True for an empty column.
    pub fn mostly(&self, test: impl Fn(&str) -> bool) -> bool {
        self.count(test) * 2 >= self.values.len()
    }

    pub fn count(&self, test: impl Fn(&str) -> bool) -> usize {
        self.values.iter().filter(|value| test(value)).count()
    }

    /// Groups the rows by `key`, skipping those where it is empty. Without a key, all rows form one group.
    pub fn grouped_by(&self, key: Option<&Self>) -> GroupStats {
        let group = |row: usize| key.map_or(Some(0), |key| *key.hashes.get(row)?);
        let pairs: Vec<_> =
            self.hashes.iter().enumerate().filter_map(|(row, hash)| Some((group(row)?, (*hash)?))).collect();
        GroupStats {
            rows: pairs.len(),
            groups: pairs.iter().map(|(group, _)| group).collect::<HashSet<_>>().len(),
            values: pairs.iter().collect::<HashSet<_>>().len(),
        }
    }
}
