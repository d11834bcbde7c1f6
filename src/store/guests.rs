//! Guests' profiles.

use betterstay_core::{
    profile::{Guest, Stay},
    record::GuestId,
};
use foldhash::HashMap;
use itertools::Itertools;
use sqlx::{PgExecutor, Row, postgres::PgRow};

use super::{Error, Result, Store, Write, convert_all, profile, transaction::Lock};

pub(super) fn stays(row: &PgRow) -> Result<Vec<Stay>> {
    postcard::from_bytes(row.try_get("stays")?).map_err(Error::damaged)
}

async fn rows(database: impl PgExecutor<'_>, ids: &[&str]) -> Result<Vec<PgRow>> {
    let select = sqlx::query("SELECT guest, stays, counts FROM guest_profiles WHERE guest = ANY($1)");
    Ok(select.bind(ids).fetch_all(database).await?)
}

fn guest(row: &PgRow) -> Result<(GuestId, Guest)> {
    Ok((row.try_get::<&str, _>("guest")?.into(), Guest::new(profile(row)?, stays(row)?)))
}

impl Store {
    /// Those of `ids` who have a visible review.
    pub async fn guests(&self, ids: &[&str]) -> Result<HashMap<GuestId, Guest>> {
        rows(&mut *self.indexed_snapshot().await?.0, ids).await?.iter().map(guest).collect()
    }

    /// Has Postgres bring these guests' rows into its memory, so that a write of them does not wait for the disk.
    pub async fn read_guests_ahead(&self, ids: &[GuestId]) -> Result<()> {
        let touch = sqlx::query("SELECT sum(reviews) FROM guest_profiles WHERE guest = ANY($1)");
        let ids = ids.iter().map(GuestId::as_str).collect_vec();
        touch.bind(ids).execute(&mut *self.indexed_snapshot().await?.0).await?;
        Ok(())
    }

    /// Guests with their numbers of visible reviews, the most first.
    pub async fn regular_guests(&self, limit: usize, offset: usize) -> Result<Vec<(String, i32)>> {
        let select = "SELECT guest, reviews FROM guest_profiles ORDER BY reviews DESC, guest LIMIT $1 OFFSET $2";
        let page = sqlx::query_as(select).bind(limit as i64).bind(offset as i64);
        Ok(page.fetch_all(&mut *self.snapshot().await?.0).await?)
    }

    pub async fn guest_count(&self) -> Result<i64> {
        Ok(sqlx::query_scalar("SELECT count(*) FROM guest_profiles").fetch_one(&mut *self.snapshot().await?.0).await?)
    }
}

impl Write {
    /// Locks these guests, stored or not, and reads those that are.
    pub async fn lock_guests(&mut self, ids: &[&str]) -> Result<HashMap<GuestId, Guest>> {
        if ids.is_empty() {
            return Ok(HashMap::default());
        }
        self.lock(Lock::Guests, ids).await?;
        convert_all(&rows(&mut *self.0, ids).await?, guest)
    }

    /// Stores `guests`, and deletes any with no stays.
    pub async fn put_guests(&mut self, guests: &HashMap<GuestId, Guest>) -> Result<()> {
        // In order, so that neighbours in the index are written together.
        let guests = guests.iter().sorted_unstable_by_key(|&(id, _)| id);
        let (gone, kept): (Vec<_>, Vec<_>) = guests.partition(|(_, guest)| guest.stays.is_empty());
        if !gone.is_empty() {
            let gone = gone.iter().map(|(id, _)| id.as_str()).collect_vec();
            sqlx::query("DELETE FROM guest_profiles WHERE guest = ANY($1)").bind(gone).execute(&mut *self.0).await?;
        }
        if kept.is_empty() {
            return Ok(());
        }
        let stays = kept.iter().map(|(_, guest)| postcard::to_stdvec(&guest.stays).map_err(Error::damaged));
        let counts: Vec<_> = convert_all(&kept, |(_, guest)| guest.profile.pack());
        // An update can often stay on its page, which spares the index and keeps the table from swelling.
        let upsert = "INSERT INTO guest_profiles (guest, reviews, stays, counts)
                      SELECT unnest($1), unnest($2), unnest($3), unnest($4)
                      ON CONFLICT (guest) DO UPDATE
                      SET (reviews, stays, counts) = (excluded.reviews, excluded.stays, excluded.counts)";
        sqlx::query(upsert)
            .bind(kept.iter().map(|(id, _)| id.as_str()).collect_vec())
            .bind(kept.iter().map(|(_, guest)| guest.profile.reviews).collect_vec())
            .bind(stays.collect::<Result<Vec<_>>>()?)
            .bind(counts)
            .execute(&mut *self.0)
            .await?;
        Ok(())
    }
}
