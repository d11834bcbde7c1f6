//! Reading the files through once before anything is written, to see that they are whole and what their ids mean.

use anyhow::{Context, Result, ensure};
use betterstay_core::record::{
    HotelId, HotelInfo, HotelPatch, Identity, RatingScale, RecordId, ReviewId, ReviewPost, StoredHotel,
    is_another_hotel,
};
use betterstay_import::{Candidates, Clashes, Entry, KnownIds, Receipt, Source, export::Record, is_distinctive};
use foldhash::{HashMap, HashSet};
use indicatif::ProgressBar;
use itertools::Itertools;

use super::args::Args;
use crate::store::{Store, StoredReview};

/// Rows looked up at a time.
const CHUNK: usize = 2000;

type Row = (Receipt, ReviewPost);

/// Fails if a file is damaged or would overwrite other records. Returns the ids that earlier imports gave each file's rows.
pub async fn check(
    args: &Args,
    sources: &[Source],
    store: Option<&Store>,
    progress: &ProgressBar,
) -> Result<Vec<KnownIds>> {
    let hotels = match store {
        Some(store) => store.snapshot().await?.hotels().await?,
        None => Vec::new(),
    };
    let mut check = Check {
        store: store.filter(|_| !hotels.is_empty()),
        stored_hotels: hotels.into_iter().map(|hotel| (hotel.info.id.clone(), hotel)).collect(),
        new_hotels: HashMap::default(),
        site_scale: args.rating_scale,
        clashes: (!args.replace).then(Clashes::default),
    };
    let mut known = Vec::new();
    for source in sources {
        known.push(check.file(source, progress).await.context("nothing was stored")?);
    }
    Ok(known)
}

struct Check<'a> {
    /// None in a dry run, or while the database has no hotels, and so no reviews.
    store: Option<&'a Store>,
    stored_hotels: HashMap<HotelId, StoredHotel>,
    /// Those that only the files so far have.
    new_hotels: HashMap<HotelId, StoredHotel>,
    site_scale: RatingScale,
    /// None with `--replace`.
    clashes: Option<Clashes>,
}

impl Check<'_> {
    async fn file(&mut self, source: &Source, progress: &ProgressBar) -> Result<KnownIds> {
        let mut known = KnownIds::default();
        if !source.needs_check() {
            return Ok(known);
        }
        self.clashes.iter_mut().for_each(|clashes| clashes.begin_file(source));
        for entries in &source.entries(progress).chunks(CHUNK) {
            let (mut derived, mut stated) = (Vec::new(), Vec::new());
            for entry in entries {
                let Entry { record, receipt } = entry?;
                match record {
                    Ok(Record::Review(post)) if receipt.made_id.is_some() => derived.push((receipt, post)),
                    Ok(Record::Review(post)) => stated.push((receipt, post)),
                    Ok(Record::Hotel(patch)) if self.clashes.is_some() => self.hotel(source, &receipt, &patch)?,
                    _ => {}
                }
            }
            self.find_clashes(&stated).await?;
            self.find_known(&derived, &mut known).await?;
        }
        self.clashes.iter_mut().try_for_each(|clashes| clashes.end_file(source))?;
        known.decide();
        Ok(known)
    }

    fn hotel(&mut self, source: &Source, receipt: &Receipt, patch: &HotelPatch) -> Result<()> {
        let first = self.stored_hotels.get(&patch.id).unwrap_or_else(|| {
            let info = patch.applied_to(HotelInfo::bare(patch.id.clone()));
            self.new_hotels.entry(patch.id.clone()).or_insert(StoredHotel { info, former: patch.former.clone() })
        });
        ensure!(
            !is_another_hotel(first, patch),
            "cannot import {}: the hotel's id in {} belongs to a hotel with another name and city. To keep both, give \
             it another id, or pass --map hotel= to make ids from names. To overwrite, pass --replace",
            source.name,
            receipt.place()
        );
        Ok(())
    }

    async fn find_clashes(&mut self, rows: &[Row]) -> Result<()> {
        let Some(clashes) = &mut self.clashes else { return Ok(()) };
        let ids = rows.iter().map(|(_, post)| post.review.id.as_str()).collect_vec();
        let stored = match self.store {
            Some(store) => store.indexed_snapshot().await?.reviews(&ids).await?,
            None => Vec::new(),
        };
        let stored: HashMap<_, _> = stored.iter().map(|row| (&row.review.id, row)).collect();
        for (receipt, ReviewPost { review, former, .. }) in rows {
            let identity = |row: &&StoredReview| Identity::of_stored(&row.review, &row.former, review, former);
            clashes.add(receipt, review, stored.get(&review.id).map(identity));
        }
        Ok(())
    }

    async fn find_known(&self, rows: &[Row], known: &mut KnownIds) -> Result<()> {
        let rows = rows.iter().filter(|(_, post)| self.stored_hotels.contains_key(&post.review.hotel));
        // Most rows of a file that is imported again are settled by the id that they have.
        let settled = rows.clone().map(|(_, post)| &post.review).filter(|review| is_distinctive(review));
        let settled = self.known(settled.map(|review| &review.id)).await?;
        let open = rows.filter(|(_, post)| !settled.contains(&post.review.id));
        let open =
            open.filter_map(|(receipt, post)| Candidates::of(receipt, &post.review, self.site_scale)).collect_vec();
        let found = self.known(open.iter().flat_map(Candidates::ids)).await?;
        open.iter().for_each(|row| known.add(row, &found));
        known.add_settled(settled);
        Ok(())
    }

    /// Those of `ids` that are stored, or were deleted.
    async fn known(&self, ids: impl Iterator<Item = &ReviewId>) -> Result<HashSet<ReviewId>> {
        let ids = ids.unique().collect_vec();
        let Some(store) = self.store.filter(|_| !ids.is_empty()) else { return Ok(HashSet::default()) };
        let mut write = store.write().await?;
        let keys = write.hash_keys().await?;
        let stored = write.stored_ids(&ids.iter().map(|id| id.as_str()).collect_vec()).await?;
        let deleted = write.deletions(&keys, &ids.iter().map(|id| RecordId::Review(id)).collect_vec()).await?;
        let deleted = ids.iter().filter(|id| deleted.contains_key(&RecordId::Review(id))).map(|&id| id.clone());
        Ok(stored.iter().map(|id| id.as_str().into()).chain(deleted).collect())
    }
}
