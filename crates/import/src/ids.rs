//! Derives ids for reviews that have none.
//!
//! The id is a hash of the content, as for a post. Repeats of a row get `-2`, `-3` and so on. So ids do not depend on
//! the file's name, format or order, and identical rows stay separate.

use anyhow::{Context, Result};
use betterstay_core::record::{ReviewId, ReviewPost};

use crate::{occurrences::Occurrences, row::Row};

/// The prefix of an id that is reserved for a rejected row.
const RESERVED_PREFIX: &str = "mended-";
/// Two guests do not write the same text of this length.
const DISTINCTIVE_BYTES: usize = 100;
const INITIAL_SLOTS: u64 = 1 << 12;

/// What follows the hash in a derived id: `-2` for the second of identical rows, and nothing for the first.
pub fn repeat_suffix(id: &ReviewId) -> &str {
    id.as_str().find('-').map_or("", |dash| &id.as_str()[dash..])
}

#[derive(Default)]
pub struct IdGenerator {
    seen: Option<Occurrences>,
}

impl IdGenerator {
    /// Replaces a valid review's content id with its numbered one, or reserves an id for a rejected row.
    /// `carried` is the id that a rejects file holds for the row.
    pub fn assign(
        &mut self,
        post: Option<&mut ReviewPost>,
        carried: Option<&str>,
        row: &Row,
        hotel: Option<&str>,
    ) -> Result<ReviewId> {
        let Some(ReviewPost { review, .. }) = post else {
            return carried.map_or_else(|| self.reserve(row, hotel), |id| Ok(id.into()));
        };
        // A corrected short row may equal an imported one, so it keeps its reserved id. A long row takes its content
        // id, which it would also get if the original file were corrected and imported again.
        let is_distinctive = review.text.bytes() >= DISTINCTIVE_BYTES;
        let carried = carried.filter(|id| !(id.starts_with(RESERVED_PREFIX) && is_distinctive));
        review.id = self.numbered(carried.unwrap_or(review.id.as_str()))?;
        Ok(review.id.clone())
    }

    fn reserve(&mut self, row: &Row, hotel: Option<&str>) -> Result<ReviewId> {
        let mut hasher = blake3::Hasher::new();
        hasher.update(hotel.unwrap_or_default().as_bytes()).update(&row.json);
        for (_, text) in row.cells.iter().filter(|(_, text)| !text.is_empty()) {
            hasher.update(b"\0").update(text.as_bytes());
        }
        self.numbered(&format!("{RESERVED_PREFIX}{}", &hasher.finalize().to_hex()[..24]))
    }

    fn numbered(&mut self, id: &str) -> Result<ReviewId> {
        const IO_ERROR: &str = "cannot keep count of its rows in a temporary file; set TMPDIR to a folder with room";
        let seen = match &mut self.seen {
            Some(seen) => seen,
            none => none.insert(Occurrences::with_slots(INITIAL_SLOTS).context(IO_ERROR)?),
        };
        Ok(match seen.count(id).context(IO_ERROR)? {
            1 => id.into(),
            count => format!("{id}-{count}").as_str().into(),
        })
    }
}
