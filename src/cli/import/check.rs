//! Reads the files once before anything is written, to find damage, id clashes and ids from earlier imports.

use anyhow::{Context, Result, ensure};
use betterstay_core::record::{
    HotelId, HotelInfo, HotelPatch, Identity, RatingScale, RecordId, ReviewId, ReviewPost, StoredHotel,
    is_another_hotel,
};
use betterstay_import::{
    CandidateIds, ClashDetector, KnownIds, ParsedRecord, Provenance, SourceFile, export::Record, is_distinctive,
};
use foldhash::{HashMap, HashSet};
use indicatif::ProgressBar;
use itertools::Itertools;

use super::args::ImportArgs;
use crate::store::{Store, StoredReview};

/// Rows looked up at a time.
const LOOKUP_BATCH: usize = 2000;

type ReviewRow = (Provenance, ReviewPost);

/// Fails if a file is damaged or would overwrite different records. Returns each file's ids from earlier imports.
pub async fn check(
    args: &ImportArgs,
    sources: &[SourceFile],
    store: Option<&Store>,
    progress: &ProgressBar,
) -> Result<Vec<KnownIds>> {
    let hotels = match store {
        Some(store) => store.snapshot().await?.hotels().await?,
        None => Vec::new(),
    };
    let mut checker = IdChecker {
        store: store.filter(|_| !hotels.is_empty()),
        stored_hotels: hotels.into_iter().map(|hotel| (hotel.info.id.clone(), hotel)).collect(),
        new_hotels: HashMap::default(),
        site_scale: args.rating_scale,
        clashes: (!args.replace).then(ClashDetector::default),
    };
    let mut known = Vec::new();
    for source in sources {
        known.push(checker.check_file(source, progress).await.context("nothing was stored")?);
    }
    Ok(known)
}

struct IdChecker<'a> {
    /// None in a dry run, or while the database has no hotels, and so no reviews.
    store: Option<&'a Store>,
    stored_hotels: HashMap<HotelId, StoredHotel>,
    /// Hotels that appear in the files so far, but not in the database.
    new_hotels: HashMap<HotelId, StoredHotel>,
    site_scale: RatingScale,
    /// None with `--replace`.
    clashes: Option<ClashDetector>,
}

impl IdChecker<'_> {
    async fn check_file(&mut self, source: &SourceFile, progress: &ProgressBar) -> Result<KnownIds> {
        let mut known = KnownIds::default();
        if !source.needs_check() {
            return Ok(known);
        }
        self.clashes.iter_mut().for_each(|clashes| clashes.begin_file(source));
        for records in &source.records(progress).chunks(LOOKUP_BATCH) {
            let (mut derived, mut stated) = (Vec::new(), Vec::new());
            for parsed in records {
                let ParsedRecord { record, provenance } = parsed?;
                match record {
                    Ok(Record::Review(post)) if provenance.derived_id.is_some() => derived.push((provenance, post)),
                    Ok(Record::Review(post)) => stated.push((provenance, post)),
                    Ok(Record::Hotel(patch)) if self.clashes.is_some() => {
                        self.check_hotel(source, &provenance, &patch)?
                    }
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

    fn check_hotel(&mut self, source: &SourceFile, provenance: &Provenance, patch: &HotelPatch) -> Result<()> {
        let first = self.stored_hotels.get(&patch.id).unwrap_or_else(|| {
            let info = patch.applied_to(HotelInfo::bare(patch.id.clone()));
            self.new_hotels.entry(patch.id.clone()).or_insert(StoredHotel { info, former: patch.former.clone() })
        });
        ensure!(
            !is_another_hotel(first, patch),
            "cannot import {}: the hotel's id in {} belongs to a hotel with another name and city. To keep both, give \
             it another id, or pass --map hotel= to make ids from names. To overwrite, pass --replace",
            source.name,
            provenance.location()
        );
        Ok(())
    }

    async fn find_clashes(&mut self, rows: &[ReviewRow]) -> Result<()> {
        let Some(clashes) = &mut self.clashes else { return Ok(()) };
        let ids = rows.iter().map(|(_, post)| post.review.id.as_str()).collect_vec();
        let stored = match self.store {
            Some(store) => store.indexed_snapshot().await?.reviews(&ids).await?,
            None => Vec::new(),
        };
        let stored: HashMap<_, _> = stored.iter().map(|row| (&row.review.id, row)).collect();
        for (provenance, ReviewPost { review, former, .. }) in rows {
            let identity = |row: &&StoredReview| Identity::of_stored(&row.review, &row.former, review, former);
            clashes.add(provenance, review, stored.get(&review.id).map(identity));
        }
        Ok(())
    }

    async fn find_known(&self, rows: &[ReviewRow], known: &mut KnownIds) -> Result<()> {
        let rows = rows.iter().filter(|(_, post)| self.stored_hotels.contains_key(&post.review.hotel));
        // When a file is imported again, most rows are stored under their current id, so look those up first.
        let unchanged = rows.clone().map(|(_, post)| &post.review).filter(|review| is_distinctive(review));
        let unchanged = self.known(unchanged.map(|review| &review.id)).await?;
        let remaining = rows.filter(|(_, post)| !unchanged.contains(&post.review.id));
        let candidates = |(provenance, post): &ReviewRow| CandidateIds::of(provenance, &post.review, self.site_scale);
        let remaining = remaining.filter_map(candidates).collect_vec();
        let found = self.known(remaining.iter().flat_map(CandidateIds::ids)).await?;
        remaining.iter().for_each(|row| known.add(row, &found));
        known.add_unchanged(unchanged);
        Ok(())
    }

    /// Those of `ids` that are stored, or were deleted.
    async fn known(&self, ids: impl Iterator<Item = &ReviewId>) -> Result<HashSet<ReviewId>> {
        let ids = ids.unique().collect_vec();
        let Some(store) = self.store.filter(|_| !ids.is_empty()) else { return Ok(HashSet::default()) };
        let mut write = store.write().await?;
        let stored = write.stored_ids(&ids.iter().map(|id| id.as_str()).collect_vec()).await?;
        let deleted = write.ever_deleted(&ids, RecordId::Review).await?.into_iter().cloned();
        Ok(stored.iter().map(|id| id.as_str().into()).chain(deleted).collect())
    }
}
