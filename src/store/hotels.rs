//! Hotels' rows, alone and with their profiles.

use std::sync::Arc;

use futures_util::TryStreamExt;
use itertools::Itertools;
use rayon::prelude::*;
use sqlx::{PgConnection, Row, postgres::PgRow};
use tokio::task::block_in_place;

use super::{ChangeKind, Error, Result, STEP_TIMEOUT, Snapshot, Write, transaction::Lock, within};
use crate::{
    catalog::Listing,
    profile::Profile,
    record::{HotelId, HotelInfo},
};

macro_rules! select {
    ($rest:literal) => {
        concat!("SELECT id, name, city, price, lat, lon, tags, active ", $rest)
    };
}

/// Profiles held packed at a time while loading.
const LOAD_CHUNK: usize = 256;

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

pub(super) fn profile(row: &PgRow) -> Result<Profile> {
    Profile::unpack(row.try_get("counts")?).map_err(Error::damaged)
}

async fn infos(connection: &mut PgConnection, ids: &[&str]) -> Result<Vec<HotelInfo>> {
    let rows = sqlx::query(select!("FROM hotels WHERE id = ANY($1)")).bind(ids).fetch_all(connection).await?;
    rows.iter().map(info).collect()
}

impl Snapshot {
    pub async fn hotels(&mut self) -> Result<Vec<HotelInfo>> {
        sqlx::query(select!("FROM hotels ORDER BY id")).fetch_all(&mut *self.0).await?.iter().map(info).collect()
    }

    pub async fn hotels_named(&mut self, ids: &[&str]) -> Result<Vec<HotelInfo>> {
        infos(&mut self.0, ids).await
    }

    /// The named hotels with their profiles, or all of them.
    pub async fn listings(&mut self, ids: Option<&[&str]>) -> Result<Vec<Listing>> {
        let query = match ids {
            Some(ids) => {
                sqlx::query(select!(", counts FROM hotels JOIN hotel_counts ON hotel = id WHERE id = ANY($1)"))
                    .bind(ids)
            }
            None => sqlx::query(select!(", counts FROM hotels JOIN hotel_counts ON hotel = id")),
        };
        let mut chunks = query.fetch(&mut *self.0).try_chunks(LOAD_CHUNK).map_err(|failed| failed.1);
        let mut listings = Vec::new();
        while let Some(rows) = within(STEP_TIMEOUT, chunks.try_next()).await? {
            let unpacked = rows.par_iter().with_min_len(8).map(|row| Ok((info(row)?, Arc::new(profile(row)?))));
            listings.extend(block_in_place(|| unpacked.collect::<Result<Vec<_>>>())?);
        }
        Ok(listings)
    }
}

impl Write {
    /// Locks these ids against other writes to hotels' fields, and reads those that exist.
    pub async fn lock_hotels(&mut self, ids: &[&str]) -> Result<Vec<HotelInfo>> {
        self.lock(Lock::Hotels, ids).await?;
        infos(&mut self.0, ids).await
    }

    /// Each id may come once.
    pub async fn put_hotels(&mut self, hotels: &[&HotelInfo]) -> Result<()> {
        // JSON, because an array of arrays of tags would have to be rectangular. In id order, as reviews create them.
        let upsert = "INSERT INTO hotels (id, name, city, price, lat, lon, tags, active)
                      SELECT id, name, city, price, lat, lon, tags, active
                      FROM json_populate_recordset(NULL::hotels, $1::json) ORDER BY id COLLATE \"C\"
                      ON CONFLICT (id) DO UPDATE SET (name, city, price, lat, lon, tags, active) = (excluded.name,
                          excluded.city, excluded.price, excluded.lat, excluded.lon, excluded.tags, excluded.active)";
        sqlx::query(upsert).bind(serde_json::to_string(hotels).map_err(Error::damaged)?).execute(&mut *self.0).await?;
        self.announce(&hotels.iter().map(|hotel| hotel.id.as_str()).collect_vec(), ChangeKind::Fields).await
    }

    /// For a write that is alone, once the hotel's reviews are gone.
    pub async fn delete_hotel(&mut self, id: &HotelId) -> Result<()> {
        self.scrub(&[id.as_str()], None).await?;
        sqlx::query("DELETE FROM hotels WHERE id = $1").bind(id.as_str()).execute(&mut *self.0).await?;
        Ok(())
    }
}
