//! Counts the outcomes of a file's records, and prints them.

use std::{collections::BTreeMap, fmt, path::PathBuf};

use itertools::Itertools;

use crate::{
    Provenance, RejectsWriter, SourceFile,
    parsed::{RecordType, Warning},
    row::Location,
};

/// How many rejected rows are listed. The rejects file has them all.
const MAX_LISTED: usize = 20;

/// What became of a record that was accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RecordStatus {
    Created,
    Updated,
    Unchanged,
    /// Only checked, in a dry run.
    Valid,
}

pub struct ImportReport {
    name: String,
    accepted: BTreeMap<RecordType, BTreeMap<RecordStatus, u64>>,
    /// How often each warning applies, and its first row.
    warnings: BTreeMap<Warning, (u64, Location)>,
    pub rejected: u64,
    listed: Vec<(Location, String)>,
    rejects: Option<RejectsWriter>,
    /// The path of the finished rejects file, or why it could not be written.
    saved: anyhow::Result<Option<PathBuf>>,
}

impl ImportReport {
    pub fn new(source: &SourceFile, rejects: Option<RejectsWriter>) -> Self {
        let (accepted, warnings, listed) = Default::default();
        Self { name: source.name.clone(), accepted, warnings, rejected: 0, listed, rejects, saved: Ok(None) }
    }

    pub fn accept(&mut self, provenance: &Provenance, status: RecordStatus) {
        *self.accepted.entry(provenance.record_type).or_default().entry(status).or_default() += 1;
        provenance.warnings.iter().for_each(|&warning| self.warn(provenance, warning));
    }

    /// Notes that these fields kept their stored values, because the record would have undone a later change.
    pub fn note_kept(&mut self, provenance: &Provenance, fields: &[&'static str]) {
        fields.iter().for_each(|field| self.warn(provenance, Warning::Kept(field)));
    }

    fn warn(&mut self, provenance: &Provenance, warning: Warning) {
        self.warnings.entry(warning).or_insert_with(|| (0, provenance.row.location.clone())).0 += 1;
    }

    /// The import goes on if the rejects file cannot be written, and the report says so.
    pub fn reject(&mut self, provenance: &Provenance, problem: &str) {
        self.rejected += 1;
        if self.listed.len() < MAX_LISTED {
            self.listed.push((provenance.row.location.clone(), problem.to_owned()));
        }
        if let Some(Err(error)) = self.rejects.as_mut().map(|rejects| rejects.add(provenance, problem)) {
            (self.rejects, self.saved) = (None, Err(error));
        }
    }

    /// Closes the rejects file.
    pub fn finish(&mut self) {
        if let Some(rejects) = self.rejects.take() {
            self.saved = rejects.finish();
        }
    }

    pub fn accepted(&self) -> u64 {
        self.accepted.values().flat_map(BTreeMap::values).sum()
    }
}

impl fmt::Display for ImportReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}:{}", self.name, if self.accepted() + self.rejected == 0 { " no rows" } else { "" })?;
        for (record_type, statuses) in &self.accepted {
            let record_type = match record_type {
                RecordType::Hotel => "hotels",
                RecordType::Review => "reviews",
                RecordType::Other => "other records",
            };
            let statuses = statuses.iter().map(|(status, count)| format!("{count} {status:?}").to_lowercase());
            writeln!(f, "  {record_type}: {}", statuses.format(", "))?;
        }
        for (warning, (count, first)) in &self.warnings {
            let warning = match warning {
                Warning::EarlierId => "given the id of an earlier import with other flags",
                Warning::UnreadableDate => "left undated, as the date cannot be read",
                Warning::FutureDate => "left undated, as the date is in the future",
                Warning::Kept(field) => &format!("kept the stored `{field}`, as the file's has since been changed"),
                Warning::ZeroStars => "left unrated, as 0 stars means no rating",
                Warning::UnreadablePrice => "left without a price, as it is not one sum",
                Warning::UnknownSignal => "weights ignored, as no signal has their name",
                Warning::UnreadablePosition => "left without a position, as it cannot be read",
            };
            writeln!(f, "  {warning}: {count} (the first is {first})")?;
        }
        if self.rejected > 0 {
            writeln!(f, "  rejected: {}", self.rejected)?;
        }
        for (location, problem) in self.listed.iter().sorted() {
            writeln!(f, "    {location}: {problem}")?;
        }
        if let more @ 1.. = self.rejected - self.listed.len() as u64 {
            writeln!(f, "    and {more} more")?;
        }
        match &self.saved {
            Ok(None) => Ok(()),
            Ok(Some(path)) => {
                writeln!(f, "  the rejected rows are in {}: mend them and import that file", path.display())
            }
            Err(error) => writeln!(f, "  the rejected rows were not saved ({error:#}): run again with --rejects FILE"),
        }
    }
}
