//! Folding changes into hotels' profile rows, and clearing them from the feed.

use betterstay_core::profile::Profile;
use itertools::Itertools;
use rayon::prelude::*;
use tokio::task::block_in_place;

use super::{Result, Store, Write, transaction::Lock};

/// Changes folded in one transaction, unless a single hotel has more.
const FOLD_CHANGES: i64 = 10_000;
/// Hotels folded in one transaction, which bounds how long an erasure can wait for it.
const FOLD_HOTELS: usize = 200;

impl Store {
    /// Folds every change that is waiting. Processes that fold at once take turns.
    pub async fn fold(&self) -> Result<()> {
        let select = "SELECT hotel, count(*) FROM unfolded GROUP BY hotel ORDER BY hotel";
        let waiting: Vec<(String, i64)> = sqlx::query_as(select).fetch_all(&mut *self.snapshot().await?.0).await?;
        let (mut hotels, mut changes) = (Vec::new(), 0);
        for (index, (hotel, count)) in waiting.iter().enumerate() {
            hotels.push(hotel.as_str());
            changes += count;
            if changes >= FOLD_CHANGES || hotels.len() == FOLD_HOTELS || index + 1 == waiting.len() {
                let mut write = self.write().await?;
                write.fold(&hotels).await?;
                write.commit().await?;
                (hotels, changes) = (Vec::new(), 0);
            }
        }
        Ok(())
    }

    /// Leaves none of a deleted guest's words in hotels' profiles or in the feed. Takes their fingerprint.
    pub async fn scrub_guest(&self, guest: i64) -> Result<()> {
        let select = "SELECT hotel, array_agg(id) FROM changes WHERE $1 = ANY(guests) GROUP BY hotel ORDER BY hotel";
        let changes: Vec<(String, Vec<i64>)> =
            sqlx::query_as(select).bind(guest).fetch_all(&mut *self.snapshot().await?.0).await?;
        for changes in changes.chunks(FOLD_HOTELS) {
            let hotels = changes.iter().map(|(hotel, _)| hotel.as_str()).collect_vec();
            let mut write = self.write().await?;
            write.scrub(&hotels, &changes.iter().flat_map(|(_, ids)| ids).copied().collect_vec()).await?;
            write.commit().await?;
        }
        Ok(())
    }

    /// Deletes folded changes that every live replica has had time to read, and old models that no server is frozen on.
    pub async fn prune(&self) -> Result<()> {
        let delete = "WITH superseded AS (
                          DELETE FROM models WHERE held_until < now() AND id < (SELECT max(id) FROM models)
                      )
                      DELETE FROM changes c WHERE at < now() - (SELECT feed_retention FROM settings)
                      AND NOT EXISTS (SELECT FROM unfolded u WHERE (u.hotel, u.change) = (c.hotel, c.id))";
        let mut write = self.write().await?;
        write.lock(Lock::Folding, &[""]).await?;
        sqlx::query(delete).execute(&mut *write.0).await?;
        write.commit().await
    }
}

impl Write {
    async fn fold(&mut self, hotels: &[&str]) -> Result<()> {
        self.lock(Lock::Folding, &[""]).await?;
        let take = "WITH taken AS (DELETE FROM unfolded WHERE hotel = ANY($1) RETURNING change)
                    SELECT c.hotel,
                        concat((SELECT counts FROM hotel_profiles WHERE hotel = c.hotel), string_agg(c.counts, '')),
                        sum(greatest(cardinality(added), cardinality(removed), 1))
                    FROM taken JOIN changes c ON c.id = taken.change GROUP BY c.hotel";
        let rows: Vec<(String, String, i64)> = sqlx::query_as(take).bind(hotels).fetch_all(&mut *self.0).await?;
        let repack = |(_, counts, _): &(_, String, _)| Ok(Profile::unpack(counts)?.pack());
        let counts = block_in_place(|| rows.par_iter().with_min_len(8).map(repack).collect::<Result<Vec<_>>>())?;
        let put = "WITH counted AS (UPDATE settings SET edits = edits + $3 WHERE $3 > 0)
                   INSERT INTO hotel_profiles SELECT unnest($1), unnest($2)
                   ON CONFLICT (hotel) DO UPDATE SET counts = excluded.counts";
        sqlx::query(put)
            .bind(rows.iter().map(|row| row.0.as_str()).collect_vec())
            .bind(counts)
            .bind(rows.iter().map(|row| row.2).sum::<i64>())
            .execute(&mut *self.0)
            .await?;
        Ok(())
    }

    /// Folds `hotels`, which cancels the words of deleted reviews, and replaces their `changes` by reload markers.
    pub(super) async fn scrub(&mut self, hotels: &[&str], changes: &[i64]) -> Result<()> {
        self.fold(hotels).await?;
        let blank = "WITH empty AS (DELETE FROM hotel_profiles WHERE hotel = ANY($1) AND counts = $2)
                     UPDATE changes SET kind = 'reload', counts = '', added = '{}', removed = '{}'
                     WHERE id = ANY($3) AND kind <> 'reload'";
        sqlx::query(blank).bind(hotels).bind(Profile::default().pack()).bind(changes).execute(&mut *self.0).await?;
        Ok(())
    }
}
