//! Reading the files through once before anything is written, to see that they are whole and what their ids mean.

use anyhow::Result;
use foldhash::{HashMap, HashSet};
use indicatif::ProgressBar;
use itertools::Itertools;

use crate::{
    import::{Candidates, Clashes, Entry, KnownIds, Receipt, Source, is_distinctive},
    ingest::{Identity, Record},
    record::{HotelId, RatingScale, ReviewId, ReviewPost},
    store::{Store, Subject},
};

/// Rows looked up at a time.
const CHUNK: usize = 2000;

type Row = (Receipt, ReviewPost);

pub(super) struct Check<'a> {
    /// None in a dry run, or while the database has no hotels, and so no reviews.
    store: Option<&'a Store>,
    hotels: HashSet<HotelId>,
    site_scale: RatingScale,
    /// None with `--replace`.
    clashes: Option<Clashes>,
}

impl<'a> Check<'a> {
    pub async fn new(store: Option<&'a Store>, site_scale: RatingScale, replace: bool) -> Result<Self> {
        let hotels: HashSet<_> = match store {
            Some(store) => store.snapshot().await?.hotels().await?.into_iter().map(|hotel| hotel.info.id).collect(),
            None => HashSet::default(),
        };
        let (store, clashes) = (store.filter(|_| !hotels.is_empty()), (!replace).then(Clashes::default));
        Ok(Self { store, hotels, site_scale, clashes })
    }

    /// Gives what the database knows of the ids that are derived for each file.
    pub async fn run(mut self, sources: &[Source], progress: &ProgressBar) -> Result<Vec<KnownIds>> {
        let mut all = Vec::new();
        for source in sources {
            let mut known = KnownIds::default();
            if source.needs_check() {
                for rows in &source.entries(progress).filter_map_ok(review).chunks(CHUNK) {
                    let rows: Vec<Row> = rows.try_collect()?;
                    let (derived, stated): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row.0.has_made_id());
                    self.find_clashes(&stated).await?;
                    self.find_known(&derived, &mut known).await?;
                }
            }
            self.clashes.as_mut().map(|clashes| clashes.end_file(source)).transpose()?;
            all.push(known);
        }
        Ok(all)
    }

    async fn find_clashes(&mut self, rows: &[&Row]) -> Result<()> {
        let Some(clashes) = &mut self.clashes else { return Ok(()) };
        let ids = rows.iter().map(|(_, post)| post.review.id.as_str()).collect_vec();
        let stored = match self.store {
            Some(store) => store.glimpse().await?.reviews(&ids).await?,
            None => Vec::new(),
        };
        let stored: HashMap<_, _> = stored.iter().map(|row| (&row.review.id, row)).collect();
        for (receipt, ReviewPost { review, former, .. }) in rows {
            clashes.add(receipt, review, stored.get(&review.id).map(|row| Identity::of_stored(row, review, former)));
        }
        Ok(())
    }

    async fn find_known(&self, rows: &[&Row], known: &mut KnownIds) -> Result<()> {
        let rows = rows.iter().filter(|(_, post)| self.hotels.contains(&post.review.hotel));
        // Most rows of a file that is imported again are settled by the id that they have.
        let settled = rows.clone().map(|(_, post)| &post.review).filter(|review| is_distinctive(review));
        let settled = self.known(settled.map(|review| &review.id)).await?;
        let open = rows.filter(|(_, post)| !settled.contains(&post.review.id));
        let open =
            open.filter_map(|(receipt, post)| Candidates::of(receipt, &post.review, self.site_scale)).collect_vec();
        let found = self.known(open.iter().flat_map(Candidates::ids)).await?;
        open.iter().for_each(|row| known.add(row, &found));
        Ok(())
    }

    /// Those of `ids` that are stored, or were deleted.
    async fn known(&self, ids: impl Iterator<Item = &ReviewId>) -> Result<HashSet<ReviewId>> {
        let ids = ids.unique().collect_vec();
        let Some(store) = self.store.filter(|_| !ids.is_empty()) else { return Ok(HashSet::default()) };
        let mut write = store.write().await?;
        let keys = write.hash_keys().await?;
        let stored = write.stored_ids(&ids.iter().map(|id| id.as_str()).collect_vec()).await?;
        let deleted = write.deletions(&keys, &ids.iter().map(|id| Subject::Review(id)).collect_vec()).await?;
        let deleted = ids.iter().filter(|id| deleted.contains_key(&Subject::Review(id))).map(|&id| id.clone());
        Ok(stored.iter().map(|id| id.as_str().into()).chain(deleted).collect())
    }
}

fn review(entry: Entry) -> Option<Row> {
    match entry.record {
        Ok(Record::Review(post)) => Some((entry.receipt, post)),
        _ => None,
    }
}
