//! Hotels' rows, with or without their profiles.

use std::sync::Arc;

use betterstay_core::{
    profile::HotelWithProfile,
    record::{HotelId, HotelInfo, StoredHotel},
};
use futures_util::TryStreamExt;
use itertools::Itertools;
use rayon::prelude::*;
use serde_json::json;
use sqlx::{Row, postgres::PgRow};
use tokio::task::block_in_place;

use super::{
    ChangeKind, Result, STEP_TIMEOUT, Snapshot, Write, former_values, former_values_json, profile, transaction::Lock,
    with_timeout,
};

macro_rules! select {
    ($rest:literal) => {
        concat!("SELECT id, name, city, price, lat, lon, tags, active ", $rest)
    };
}

/// Rows fetched at a time while loading.
const LOAD_CHUNK: usize = 256;

fn stored(row: &PgRow) -> Result<StoredHotel> {
    Ok(StoredHotel { info: info(row)?, former: former_values(row)? })
}

fn info(row: &PgRow) -> Result<HotelInfo> {
    Ok(HotelInfo {
        id: row.try_get::<&str, _>("id")?.into(),
        name: row.try_get("name")?,
        city: row.try_get("city")?,
        price: row.try_get("price")?,
        lat: row.try_get("lat")?,
        lon: row.try_get("lon")?,
        tags: row.try_get("tags")?,
        active: row.try_get("active")?,
    })
}

impl Snapshot {
    pub async fn hotels(&mut self) -> Result<Vec<StoredHotel>> {
        let select = concat!(in_any_version!(select!(", former_values FROM hotels")), " ORDER BY id");
        sqlx::query(select).fetch_all(&mut *self.0).await?.iter().map(stored).collect()
    }

    pub async fn hotels_named(&mut self, ids: &[&str]) -> Result<Vec<HotelInfo>> {
        let select = sqlx::query(select!("FROM hotels WHERE id = ANY($1)")).bind(ids);
        select.fetch_all(&mut *self.0).await?.iter().map(info).collect()
    }

    /// The named hotels with their profiles, or all of them.
    pub async fn hotel_profiles(&mut self, ids: Option<&[&str]>) -> Result<Vec<HotelWithProfile>> {
        let query = match ids {
            Some(ids) => {
                sqlx::query(select!(", counts FROM hotels JOIN hotel_counts ON hotel = id WHERE id = ANY($1)"))
                    .bind(ids)
            }
            None => sqlx::query(select!(", counts FROM hotels JOIN hotel_counts ON hotel = id")),
        };
        let mut chunks = query.fetch(&mut *self.0).try_chunks(LOAD_CHUNK).map_err(|failed| failed.1);
        let mut hotel_profiles = Vec::new();
        while let Some(rows) = with_timeout(STEP_TIMEOUT, chunks.try_next()).await? {
            let unpacked = rows.par_iter().with_min_len(8).map(|row| Ok((info(row)?, Arc::new(profile(row)?))));
            hotel_profiles.extend(block_in_place(|| unpacked.collect::<Result<Vec<_>>>())?);
        }
        Ok(hotel_profiles)
    }
}

impl Write {
    /// Locks these ids against other writes to hotels' fields, and reads those that exist.
    pub async fn lock_hotels(&mut self, ids: &[&str]) -> Result<Vec<StoredHotel>> {
        self.lock(Lock::Hotels, ids).await?;
        let select = sqlx::query(select!(", former_values FROM hotels WHERE id = ANY($1)")).bind(ids);
        select.fetch_all(&mut *self.0).await?.iter().map(stored).collect()
    }

    /// Each id may come once.
    pub async fn put_hotels(&mut self, hotels: &[&StoredHotel]) -> Result<()> {
        // JSON, because Postgres arrays must be rectangular. Sorted by id as in `insert_reviews`, to avoid deadlock.
        let upsert = "INSERT INTO hotels (id, name, city, price, lat, lon, tags, active, former_values)
                      SELECT id, name, city, price, lat, lon, tags, active, former_values
                      FROM json_populate_recordset(NULL::hotels, $1::json) ORDER BY id COLLATE \"C\"
                      ON CONFLICT (id) DO UPDATE SET (name, city, price, lat, lon, tags, active, former_values) = (
                          excluded.name, excluded.city, excluded.price, excluded.lat, excluded.lon, excluded.tags,
                          excluded.active, excluded.former_values)";
        let row = |hotel: &&StoredHotel| {
            let mut row = json!(hotel.info);
            row["former_values"] = former_values_json(&hotel.former).into();
            row.to_string()
        };
        sqlx::query(upsert).bind(format!("[{}]", hotels.iter().map(row).join(","))).execute(&mut *self.0).await?;
        self.announce(&hotels.iter().map(|hotel| hotel.info.id.as_str()).collect_vec(), ChangeKind::Fields).await
    }

    /// For an exclusive write, once the hotel's reviews are gone.
    pub async fn delete_hotel(&mut self, id: &HotelId) -> Result<()> {
        let id = id.as_str();
        self.announce(&[id], ChangeKind::Reload).await?;
        let select = sqlx::query_scalar("SELECT id FROM changes WHERE hotel = $1").bind(id);
        let changes: Vec<i64> = select.fetch_all(&mut *self.0).await?;
        self.scrub(&[id], &changes).await?;
        sqlx::query("DELETE FROM hotels WHERE id = $1").bind(id).execute(&mut *self.0).await?;
        Ok(())
    }
}
