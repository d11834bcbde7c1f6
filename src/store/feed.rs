//! The change feed: appending to it, and reading each change exactly once.
//!
//! Ids commit out of order, so a reader's position is a Postgres snapshot: new changes are those whose transactions
//! that snapshot could not see.

use betterstay_core::{
    model::Model,
    profile::Profile,
    record::{HashKey, HotelId},
};
use itertools::Itertools;
use rayon::prelude::*;
use sqlx::{Row, postgres::PgRow};
use tokio::task::block_in_place;

use super::{Result, Snapshot, Write, convert_all, profile, schema::check_readable};

/// Past this many unread changes it is cheaper to load everything again.
const MAX_UNREAD: usize = 200_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChangeKind {
    /// Reviews changed: add the counts.
    Counts,
    /// The hotel's own fields changed.
    Fields,
    /// Forget everything about the hotel and read it again. It may be gone.
    Reload,
}

impl ChangeKind {
    fn name(self) -> &'static str {
        ["counts", "fields", "reload"][self as usize]
    }

    /// Reloading is right for any kind that a later release may add.
    fn named(name: &str) -> Self {
        [Self::Counts, Self::Fields].into_iter().find(|kind| kind.name() == name).unwrap_or(Self::Reload)
    }
}

pub struct Change {
    pub hotel: HotelId,
    pub kind: ChangeKind,
    pub counts: Profile,
    /// Versions of reviews that became visible.
    pub added: Vec<i64>,
    /// Versions of reviews that stopped being visible.
    pub removed: Vec<i64>,
    /// Fingerprints of the guests whose profiles changed.
    pub guests: Vec<i64>,
}

impl Change {
    pub fn none(hotel: HotelId, kind: ChangeKind) -> Self {
        Self { hotel, kind, counts: Profile::default(), added: Vec::new(), removed: Vec::new(), guests: Vec::new() }
    }
}

/// The state of the database as one snapshot sees it.
pub struct Status {
    snapshot: String,
    /// Seconds, by the database's clock.
    now: f64,
    retention: f64,
    /// Differs after a restart, a failover, a restore or a crash, any of which can make an old snapshot meaningless.
    /// Crash recovery does not restart the postmaster, so it is detected by the reset of the statistics.
    server_instance: String,
    pub domain_revision: i32,
    pub hash_key: HashKey,
    /// The newest model that this binary can read, and its age in seconds.
    pub model: Option<(i64, f64)>,
}

/// A reader's position in the feed.
pub struct Cursor {
    pub status: Status,
    /// Changes up to this id came from a dump. Their transaction ids are another cluster's, and will come round again.
    restored_through: i64,
}

impl Snapshot {
    pub async fn status(&mut self) -> Result<Status> {
        let select =
            "SELECT pg_current_snapshot()::text, date_part('epoch', now()), date_part('epoch', feed_retention),
                          concat_ws('/', date_part('epoch', pg_postmaster_start_time()), 'changes'::regclass::oid,
                              (SELECT date_part('epoch', stats_reset) FROM pg_stat_bgwriter)),
                          domain_revision, hash_keys[1], oldest_reader, model.id, date_part('epoch', now() - fitted_at)
                      FROM settings LEFT JOIN
                          (SELECT id, fitted_at FROM models WHERE layout = $1 ORDER BY id DESC LIMIT 1) model ON true";
        let row = sqlx::query(select).bind(Model::LAYOUT).fetch_one(&mut *self.0).await?;
        check_readable(row.try_get(6)?)?;
        Ok(Status {
            snapshot: row.try_get(0)?,
            now: row.try_get(1)?,
            retention: row.try_get(2)?,
            server_instance: row.try_get(3)?,
            domain_revision: row.try_get(4)?,
            hash_key: HashKey(row.try_get(5)?),
            model: row.try_get::<Option<i64>, _>(7)?.zip(row.try_get(8)?),
        })
    }

    /// The position of a reader that has loaded everything from this snapshot.
    pub async fn cursor(&mut self) -> Result<Cursor> {
        let select = "SELECT coalesce(max(id), 0) FROM changes WHERE xid >= pg_snapshot_xmin(pg_current_snapshot())
                      AND NOT pg_visible_in_snapshot(xid, pg_current_snapshot())";
        let restored_through = sqlx::query_scalar(select).fetch_one(&mut *self.0).await?;
        Ok(Cursor { status: self.status().await?, restored_through })
    }

    /// The changes between `cursor` and this snapshot, whose status is `now`. None if some may have been missed.
    pub async fn changes_since(&mut self, cursor: &Cursor, now: &Status) -> Result<Option<Vec<Change>>> {
        let then = &cursor.status;
        // Only half of the retention is safe, because a change gets its time before it commits.
        if now.server_instance != then.server_instance || now.now - then.now > now.retention / 2.0 {
            return Ok(None);
        }
        if now.snapshot == then.snapshot {
            return Ok(Some(Vec::new()));
        }
        // Two ranges of the index, so that a transaction left open for hours does not widen the scan.
        let select = "SELECT hotel, kind, counts, added, removed, guests FROM (
                          SELECT * FROM changes WHERE xid >= pg_snapshot_xmax($1::pg_snapshot)
                              AND xid < pg_snapshot_xmax(pg_current_snapshot())
                          UNION ALL
                          SELECT * FROM changes WHERE xid = ANY(ARRAY(SELECT pg_snapshot_xip($1::pg_snapshot)))
                          OFFSET 0
                      ) unseen WHERE id > $2 LIMIT $3";
        let query = sqlx::query(select).bind(&then.snapshot).bind(cursor.restored_through).bind(MAX_UNREAD as i64);
        let rows = query.fetch_all(&mut *self.0).await?;
        let changes = || block_in_place(|| rows.par_iter().with_min_len(256).map(change).collect());
        (rows.len() < MAX_UNREAD).then(changes).transpose()
    }
}

fn change(row: &PgRow) -> Result<Change> {
    Ok(Change {
        hotel: row.try_get::<&str, _>("hotel")?.into(),
        kind: ChangeKind::named(row.try_get("kind")?),
        counts: profile(row)?,
        added: row.try_get("added")?,
        removed: row.try_get("removed")?,
        guests: row.try_get("guests")?,
    })
}

impl Write {
    pub async fn append(&mut self, changes: &[Change]) -> Result<()> {
        // Hotels are folded in id order, so sorting keeps the rows that one fold reads on a few pages.
        let changes = changes.iter().sorted_unstable_by_key(|change| &change.hotel).collect_vec();
        let counts: Vec<_> = convert_all(&changes, |change| change.counts.pack());
        // As literals, because an array of arrays would have to be rectangular.
        let literals = |of: fn(&Change) -> &Vec<i64>| {
            changes.iter().map(|change| format!("{{{}}}", of(change).iter().format(","))).collect_vec()
        };
        let insert = "WITH appended AS (
                          INSERT INTO changes (hotel, kind, counts, added, removed, guests)
                          SELECT unnest($1), unnest($2), unnest($3), unnest($4)::bigint[], unnest($5)::bigint[],
                              unnest($6)::bigint[]
                          RETURNING hotel, id
                      )
                      INSERT INTO unfolded SELECT * FROM appended";
        sqlx::query(insert)
            .bind(changes.iter().map(|change| change.hotel.as_str()).collect_vec())
            .bind(changes.iter().map(|change| change.kind.name()).collect_vec())
            .bind(counts)
            .bind(literals(|change| &change.added))
            .bind(literals(|change| &change.removed))
            .bind(literals(|change| &change.guests))
            .execute(&mut *self.0)
            .await?;
        Ok(())
    }

    pub(super) async fn announce(&mut self, hotels: &[&str], kind: ChangeKind) -> Result<()> {
        self.append(&hotels.iter().map(|&hotel| Change::none(hotel.into(), kind)).collect_vec()).await
    }
}
