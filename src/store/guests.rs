//! Guests' profiles.

use foldhash::HashMap;
use futures_util::TryStreamExt;
use itertools::Itertools;
use sqlx::{PgExecutor, Row, postgres::PgRow};

use super::{Error, Result, Store, Write, hotels::profile, transaction::Lock};
use crate::{
    fit::Corpus,
    profile::{Guest, Stay},
    record::GuestId,
};

fn stays(row: &PgRow) -> Result<Vec<Stay>> {
    postcard::from_bytes(row.try_get("stays")?).map_err(Error::damaged)
}

async fn guests(database: impl PgExecutor<'_>, ids: &[&str]) -> Result<HashMap<GuestId, Guest>> {
    let rows = sqlx::query("SELECT guest, stays, counts FROM guest_profiles WHERE guest = ANY($1)")
        .bind(ids)
        .fetch_all(database)
        .await?;
    let guest = |row: &PgRow| Ok((row.try_get::<&str, _>("guest")?.into(), Guest::new(profile(row)?, stays(row)?)));
    rows.iter().map(guest).collect()
}

pub(super) async fn add_to_corpus(database: impl PgExecutor<'_>, corpus: &mut Corpus) -> Result<()> {
    let mut rows = sqlx::query("SELECT stays FROM guest_profiles ORDER BY guest").fetch(database);
    while let Some(row) = rows.try_next().await? {
        corpus.add_guest(&stays(&row)?);
    }
    Ok(())
}

impl Store {
    /// Those of `ids` who have a visible review.
    pub async fn guests(&self, ids: &[&str]) -> Result<HashMap<GuestId, Guest>> {
        guests(&self.pool, ids).await
    }

    /// Guests with their numbers of visible reviews, the most first.
    pub async fn regular_guests(&self, limit: usize, offset: usize) -> Result<Vec<(String, i32)>> {
        let select = "SELECT guest, reviews FROM guest_profiles ORDER BY reviews DESC, guest LIMIT $1 OFFSET $2";
        Ok(sqlx::query_as(select).bind(limit as i64).bind(offset as i64).fetch_all(&self.pool).await?)
    }

    pub async fn guest_count(&self) -> Result<i64> {
        Ok(sqlx::query_scalar("SELECT count(*) FROM guest_profiles").fetch_one(&self.pool).await?)
    }
}

impl Write {
    /// Locks these guests, stored or not, and reads those that are.
    pub async fn lock_guests(&mut self, ids: &[&str]) -> Result<HashMap<GuestId, Guest>> {
        if ids.is_empty() {
            return Ok(HashMap::default());
        }
        self.lock(Lock::Guests, ids).await?;
        guests(&mut *self.0, ids).await
    }

    /// Replaces the rows of `stored` with `guests`, leaving out any with no stays.
    pub async fn replace_guests(&mut self, stored: &[&str], guests: &HashMap<GuestId, Guest>) -> Result<()> {
        if !stored.is_empty() {
            sqlx::query("DELETE FROM guest_profiles WHERE guest = ANY($1)").bind(stored).execute(&mut *self.0).await?;
        }
        let kept = guests.iter().filter(|(_, guest)| !guest.stays.is_empty()).collect_vec();
        if kept.is_empty() {
            return Ok(());
        }
        let stays = kept.iter().map(|(_, guest)| postcard::to_stdvec(&guest.stays).map_err(Error::damaged));
        let insert = "INSERT INTO guest_profiles (guest, reviews, stays, counts)
                      SELECT unnest($1), unnest($2), unnest($3), unnest($4)";
        sqlx::query(insert)
            .bind(kept.iter().map(|(id, _)| id.as_str()).collect_vec())
            .bind(kept.iter().map(|(_, guest)| guest.profile.reviews).collect_vec())
            .bind(stays.collect::<Result<Vec<_>>>()?)
            .bind(kept.iter().map(|(_, guest)| guest.profile.pack()).collect_vec())
            .execute(&mut *self.0)
            .await?;
        Ok(())
    }
}
