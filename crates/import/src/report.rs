//! Accounts for every record of a file.

use std::{collections::BTreeMap, fmt, path::PathBuf};

use itertools::Itertools;

use crate::{
    Receipt, Rejects, Source,
    entry::{Remark, Subject},
    row::Place,
};

/// How many rejected rows are listed. The rejects file has them all.
const LISTED: usize = 20;

/// What became of a record that was accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Created,
    Updated,
    Unchanged,
    /// Only checked, in a dry run.
    Valid,
}

pub struct Report {
    name: String,
    accepted: BTreeMap<Subject, BTreeMap<Change, u64>>,
    /// How often each remark applies, and where it first does.
    remarks: BTreeMap<Remark, (u64, Place)>,
    pub rejected: u64,
    listed: Vec<(Place, String)>,
    rejects: Option<Rejects>,
    /// Where the rejects went, once that is known.
    saved: anyhow::Result<Option<PathBuf>>,
}

impl Report {
    pub fn new(source: &Source, rejects: Option<Rejects>) -> Self {
        let (accepted, remarks, listed) = Default::default();
        Self { name: source.name.clone(), accepted, remarks, rejected: 0, listed, rejects, saved: Ok(None) }
    }

    pub fn accept(&mut self, receipt: &Receipt, change: Change) {
        *self.accepted.entry(receipt.subject).or_default().entry(change).or_default() += 1;
        receipt.remarks.iter().for_each(|&remark| self.remark(receipt, remark));
    }

    /// For an accepted record that would have undone a later change to these fields.
    pub fn note_kept(&mut self, receipt: &Receipt, fields: &[&'static str]) {
        fields.iter().for_each(|field| self.remark(receipt, Remark::Kept(field)));
    }

    fn remark(&mut self, receipt: &Receipt, remark: Remark) {
        self.remarks.entry(remark).or_insert_with(|| (0, receipt.row.place.clone())).0 += 1;
    }

    /// The import goes on if the rejects file cannot be written, and the report says so.
    pub fn reject(&mut self, receipt: &Receipt, problem: &str) {
        self.rejected += 1;
        if self.listed.len() < LISTED {
            self.listed.push((receipt.row.place.clone(), problem.to_owned()));
        }
        if let Some(Err(error)) = self.rejects.as_mut().map(|rejects| rejects.add(receipt, problem)) {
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

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}:{}", self.name, if self.accepted() + self.rejected == 0 { " no rows" } else { "" })?;
        for (subject, changes) in &self.accepted {
            let subject = match subject {
                Subject::Hotel => "hotels",
                Subject::Review => "reviews",
                Subject::Other => "other records",
            };
            let changes = changes.iter().map(|(change, count)| format!("{count} {change:?}").to_lowercase());
            writeln!(f, "  {subject}: {}", changes.format(", "))?;
        }
        for (remark, (count, first)) in &self.remarks {
            let remark = match remark {
                Remark::EarlierId => "given the id of an earlier import with other flags",
                Remark::UnreadableDate => "left undated, as the date cannot be read",
                Remark::FutureDate => "left undated, as the date is in the future",
                Remark::Kept(field) => &format!("kept the stored `{field}`, as the file's has since been changed"),
                Remark::ZeroStars => "left unrated, as 0 stars means no rating",
                Remark::UnreadablePrice => "left without a price, as it is not one sum",
                Remark::UnreadablePosition => "left without a position, as it cannot be read",
            };
            writeln!(f, "  {remark}: {count} (the first is {first})")?;
        }
        if self.rejected > 0 {
            writeln!(f, "  rejected: {}", self.rejected)?;
        }
        for (place, problem) in self.listed.iter().sorted() {
            writeln!(f, "    {place}: {problem}")?;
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
