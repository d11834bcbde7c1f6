//! Tombstones: the record of what was deleted.

use std::sync::Arc;

use betterstay_core::record::{HashKey, RecordId, Tombstone};
use betterstay_mining::{DomainSource, Miner};
use foldhash::HashMap;
use futures_util::{Stream, StreamExt};
use itertools::Itertools;
use jiff::Timestamp;
use sqlx::Row;

use super::{Error, Result, Snapshot, Write, calendar::Sql, settings::miner};

impl Snapshot {
    pub fn tombstones(&mut self) -> impl Stream<Item = Result<Tombstone>> {
        let select = "SELECT hash_keys[key], hash, deleted_at FROM tombstones, settings ORDER BY hash";
        sqlx::query(select).fetch(&mut *self.0).map(|row| {
            let row = row?;
            let deleted_at = row.try_get::<Sql<Timestamp>, _>(2)?.0;
            Ok(Tombstone { key: HashKey(row.try_get(0)?), hash: row.try_get(1)?, deleted_at })
        })
    }
}

impl Write {
    /// The keys of the hashes, with the database's own first, and the miner that reviews must be stored with.
    pub async fn keys_and_miner(&mut self) -> Result<(Vec<HashKey>, Arc<Miner>)> {
        let select = sqlx::query_as("SELECT hash_keys, domain FROM settings");
        let (keys, domain): (Vec<[u8; 32]>, String) = select.fetch_one(&mut *self.0).await?;
        if keys.is_empty() {
            return Err(Error::damaged("settings.hash_keys is empty"));
        }
        Ok((keys.into_iter().map(HashKey).collect(), miner(DomainSource(domain))?))
    }

    /// Those of `ids` that were ever deleted. `kind` says what they are ids of.
    pub async fn ever_deleted<'a, T>(&mut self, ids: &[&'a T], kind: fn(&'a T) -> RecordId<'a>) -> Result<Vec<&'a T>> {
        let (keys, _) = self.keys_and_miner().await?;
        let deletions = self.deletions(&keys, &ids.iter().copied().map(kind).collect_vec()).await?;
        Ok(ids.iter().copied().filter(|&id| deletions.contains_key(&kind(id))).collect())
    }

    /// When each of `records` was last deleted, if ever.
    pub async fn deletions<'a>(
        &mut self,
        keys: &[HashKey],
        records: &[RecordId<'a>],
    ) -> Result<HashMap<RecordId<'a>, Timestamp>> {
        let by_hash: HashMap<_, _> =
            records.iter().flat_map(|&record| keys.iter().map(move |key| (key.hash(record), record))).collect();
        let select = "SELECT hash, deleted_at FROM tombstones WHERE hash = ANY($1) ORDER BY deleted_at";
        let rows: Vec<([u8; 32], Sql<Timestamp>)> =
            sqlx::query_as(select).bind(by_hash.keys().collect_vec()).fetch_all(&mut *self.0).await?;
        Ok(rows.into_iter().map(|(hash, at)| (by_hash[&hash], at.0)).collect())
    }

    /// Stores tombstones, under whatever keys they have. Answers with the hashes that were new or got a later time.
    pub async fn insert_tombstones(&mut self, tombstones: &[Tombstone]) -> Result<Vec<[u8; 32]>> {
        if tombstones.is_empty() {
            return Ok(Vec::new());
        }
        for key in tombstones.iter().map(|tombstone| tombstone.key).unique().collect_vec() {
            let adopt = "UPDATE settings SET hash_keys = hash_keys || $1 WHERE $1 <> ALL(hash_keys)";
            sqlx::query(adopt).bind(key.0).execute(&mut *self.0).await?;
        }
        let upsert = "INSERT INTO tombstones
                      SELECT hash, min(array_position(hash_keys, key)), max(at)
                      FROM unnest($1, $2, $3) AS given (hash, key, at), settings GROUP BY hash ORDER BY hash
                      ON CONFLICT (hash) DO UPDATE SET deleted_at = excluded.deleted_at
                      WHERE tombstones.deleted_at < excluded.deleted_at
                      RETURNING hash";
        Ok(sqlx::query_scalar(upsert)
            .bind(tombstones.iter().map(|tombstone| tombstone.hash).collect_vec())
            .bind(tombstones.iter().map(|tombstone| tombstone.key.0).collect_vec())
            .bind(tombstones.iter().map(|tombstone| Sql(tombstone.deleted_at)).collect_vec())
            .fetch_all(&mut *self.0)
            .await?)
    }
}
