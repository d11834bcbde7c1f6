//! Detects ids in an import that already belong to different reviews, before those are overwritten.

use std::{hash::BuildHasher, mem};

use anyhow::{Result, bail};
use betterstay_core::record::{Identity, Match, Review};
use foldhash::{HashMap, quality::FixedState};

use crate::{Provenance, SourceFile, row::Location};

/// Fewer changed dates or texts than this are taken for edits, rather than for different reviews.
const MIN_CLASHES: u64 = 5;
/// The changes must also exceed one in this many reused ids. Dates need fewer, as edits seldom change them.
const REDATED_ONE_IN: u64 = 10;
const REWORDED_ONE_IN: u64 = 4;

#[derive(Default)]
pub struct ClashDetector {
    /// Each review seen so far and the number of its file, keyed by a hash of the review's id.
    earlier: HashMap<u64, (Identity, u32)>,
    file: u32,
    is_dated_by_edits: bool,
    found: FileClashes,
}

/// The clashes in the current file, by what differs between the two reviews.
#[derive(Default)]
struct FileClashes {
    /// Rows whose id is taken, by the same review or another.
    taken: u64,
    reassigned: ClashCount,
    redated: ClashCount,
    reworded: ClashCount,
    rerated: ClashCount,
    /// The ratio of the two ratings in the first rerated row. If all share it, the user is correcting the scale.
    factor: Option<f32>,
    factors_differ: bool,
}

#[derive(Default)]
struct ClashCount {
    count: u64,
    /// The first such row, and whether the other review is in the same file.
    first: Option<(Location, bool)>,
}

impl ClashDetector {
    pub fn begin_file(&mut self, source: &SourceFile) {
        (self.file, self.is_dated_by_edits) = (self.file + 1, source.is_dated_by_edits());
    }

    /// `stored` is the database's review with the same id, if there is one.
    pub fn add(&mut self, provenance: &Provenance, review: &Review, stored: Option<Identity>) {
        let identity = Identity::of(review);
        let identity = if self.is_dated_by_edits { identity.dated_by_edit() } else { identity };
        let earlier = self.earlier.insert(FixedState::default().hash_one(&review.id), (identity, self.file));
        let others =
            earlier.map(|(other, file)| (other, file == self.file)).into_iter().chain(stored.map(|it| (it, false)));
        let matches = others.map(|(other, in_this_file)| (other.matched_by(identity), in_this_file));
        let Some((found, in_this_file)) = matches.min_by_key(|(found, _)| *found == Match::Same) else { return };
        self.found.taken += 1;
        let rows = match found {
            Match::Same => return,
            Match::Reassigned => &mut self.found.reassigned,
            Match::Redated => &mut self.found.redated,
            Match::Reworded => &mut self.found.reworded,
            Match::Rerated(factor) => {
                self.found.factors_differ |= (factor / *self.found.factor.get_or_insert(factor) - 1.0).abs() > 1e-3;
                &mut self.found.rerated
            }
        };
        rows.count += 1;
        rows.first.get_or_insert_with(|| (provenance.row.location.clone(), in_this_file));
    }

    /// Fails if the file whose rows were just added would replace reviews by different ones.
    pub fn end_file(&mut self, source: &SourceFile) -> Result<()> {
        let FileClashes { taken, reassigned, redated, reworded, rerated, factors_differ, .. } =
            mem::take(&mut self.found);
        let rerated = if factors_differ { rerated } else { ClashCount::default() };
        let rewritten = reworded.count + rerated.count;
        let count = reassigned.count + redated.count + rewritten;
        let are_many = count >= MIN_CLASHES && REDATED_ONE_IN * redated.count + REWORDED_ONE_IN * rewritten > taken;
        let (difference, (location, in_this_file)) =
            match (reassigned.first, redated.first, reworded.first, rerated.first) {
                (Some(first), ..) => ("of another hotel or guest", first),
                (_, Some(first), ..) if are_many || 2 * redated.count > taken => ("with another date", first),
                (.., Some(first), _) if are_many => ("with another text", first),
                (.., Some(first)) if are_many => ("with another rating", first),
                _ => return Ok(()),
            };
        let keep_both = if in_this_file {
            "pass --map id= to make ids from their content"
        } else {
            "import this file on its own with --id-prefix, such as --id-prefix 2026-02-"
        };
        bail!(
            "cannot import {}: it would replace different reviews that have the same ids ({count} in all). The id of \
             {location} belongs to a review {difference}. To keep both, {keep_both}. To overwrite, pass --replace",
            source.name
        )
    }
}
