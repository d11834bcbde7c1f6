//! Reviews' rows, each with what was mined from it.

use betterstay_core::{
    profile::ReviewCounts,
    record::{FormerValues, GuestId, HotelId, RecordId, Review, ReviewId},
};
use betterstay_lab::history::History;
use betterstay_mining::{Analysis, ReviewText};
use futures_util::{Stream, StreamExt, TryStreamExt};
use itertools::Itertools;
use jiff::{Timestamp, civil::Date};
use rayon::prelude::*;
use sqlx::{PgConnection, Row, postgres::PgRow};
use tokio::task::block_in_place;

use super::{
    Error, Result, Snapshot, Store, Write, calendar::Sql, former_values, former_values_json, transaction::Lock,
};

/// The columns are named, since a prepared `SELECT *` fails once a newer release adds one.
macro_rules! select {
    ($rest:literal) => {
        concat!(
            "SELECT id, hotel, guest, rating, date, title, text, liked, disliked, lang, hidden, updated_at, version,
                 miner, analysis_format, analysis, former_values FROM reviews ",
            $rest
        )
    };
}

/// Reviews held at a time while streaming.
const CHUNK: usize = 1000;

#[derive(Clone, Debug)]
pub struct StoredReview {
    pub review: Review,
    /// Random, and new at every write.
    pub version: i64,
    /// The version of the miner that made `analysis`.
    pub miner: i64,
    pub analysis: Analysis,
    pub former: FormerValues,
}

impl StoredReview {
    pub fn counts(&self) -> ReviewCounts {
        ReviewCounts::of(&self.review, &self.analysis)
    }
}

#[derive(Default)]
pub struct ReviewFilter {
    pub hotel: Option<HotelId>,
    pub guest: Option<GuestId>,
    pub hidden: Option<bool>,
}

fn review(row: &PgRow) -> Result<Review> {
    Ok(Review {
        id: row.try_get::<&str, _>("id")?.into(),
        hotel: row.try_get::<&str, _>("hotel")?.into(),
        guest: row.try_get::<Option<&str>, _>("guest")?.map(GuestId::from),
        rating: row.try_get("rating")?,
        date: row.try_get::<Option<Sql<Date>>, _>("date")?.map(|date| date.0),
        text: ReviewText {
            title: row.try_get("title")?,
            text: row.try_get("text")?,
            liked: row.try_get("liked")?,
            disliked: row.try_get("disliked")?,
            lang: row.try_get("lang")?,
        },
        hidden: row.try_get("hidden")?,
        updated_at: row.try_get::<Option<Sql<Timestamp>>, _>("updated_at")?.map(|time| time.0),
    })
}

fn stored(row: &PgRow) -> Result<StoredReview> {
    Ok(StoredReview {
        review: review(row)?,
        version: row.try_get("version")?,
        miner: row.try_get("miner")?,
        analysis: Analysis::from_bytes(row.try_get("analysis_format")?, row.try_get("analysis")?)?,
        former: former_values(row)?,
    })
}

fn in_chunks(rows: impl Stream<Item = sqlx::Result<PgRow>>) -> impl Stream<Item = Result<Vec<StoredReview>>> {
    rows.try_chunks(CHUNK).map(|rows| rows.map_err(|failed| failed.1)?.iter().map(stored).collect())
}

async fn with_ids(connection: &mut PgConnection, ids: &[&str]) -> Result<Vec<StoredReview>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    sqlx::query(select!("WHERE id = ANY($1)")).bind(ids).fetch_all(connection).await?.iter().map(stored).collect()
}

impl Store {
    pub async fn review(&self, id: &ReviewId) -> Result<Option<StoredReview>> {
        Ok(self.indexed_snapshot().await?.reviews(&[id.as_str()]).await?.pop())
    }

    /// A page, newest first, and how many there are in all.
    pub async fn reviews(&self, filter: &ReviewFilter, limit: usize, offset: usize) -> Result<(Vec<Review>, i64)> {
        macro_rules! matching {
            ($select:literal, $order:literal) => {
                // Not kept as a prepared statement, since the best plan depends on which filters are null.
                sqlx::query(concat!(
                    $select,
                    " FROM reviews WHERE ($1::text IS NULL OR hotel = $1) AND ($2::text IS NULL OR guest = $2)
                      AND ($3::boolean IS NULL OR hidden = $3) ",
                    $order
                ))
                .persistent(false)
                .bind(filter.hotel.as_ref().map(HotelId::as_str))
                .bind(filter.guest.as_ref().map(GuestId::as_str))
                .bind(filter.hidden)
            };
        }
        let mut snapshot = self.snapshot().await?;
        let total = matching!("SELECT count(*)", "").fetch_one(&mut *snapshot.0).await?.try_get(0)?;
        let page = matching!("SELECT *", "ORDER BY date DESC NULLS LAST, id LIMIT $4 OFFSET $5");
        let rows = page.bind(limit as i64).bind(offset as i64).fetch_all(&mut *snapshot.0).await?;
        Ok((rows.iter().map(review).try_collect()?, total))
    }

    /// Every hotel and visible review, from one snapshot.
    pub async fn history(&self) -> Result<History> {
        let mut snapshot = self.snapshot().await?;
        let domain = snapshot.miner().await?.domain().clone();
        let hotels = snapshot.hotels().await?.into_iter().map(|hotel| hotel.info.without_placeholders()).collect();
        let mut reviews = Vec::new();
        let mut chunks = std::pin::pin!(snapshot.all_reviews());
        while let Some(chunk) = chunks.try_next().await? {
            let visible = chunk.into_par_iter().filter(|stored| !stored.review.hidden);
            // A database that is only being read may not have been upgraded yet.
            let counts = |it: StoredReview| {
                ReviewCounts::of(&it.review.without_placeholders().without_future_dates(), &it.analysis)
            };
            block_in_place(|| reviews.par_extend(visible.map(counts)));
        }
        Ok(History::new(domain, hotels, reviews))
    }
}

impl Snapshot {
    /// Hidden ones too, by id.
    pub fn all_reviews(&mut self) -> impl Stream<Item = Result<Vec<StoredReview>>> {
        in_chunks(sqlx::query(concat!(in_any_version!(select!("")), " ORDER BY id")).fetch(&mut *self.0))
    }

    /// Every review without its text or analysis, in no order.
    pub fn review_fields(&mut self) -> impl Stream<Item = Result<Review>> {
        let select = "SELECT id, hotel, guest, rating, date, hidden, updated_at,
                          '' AS title, '' AS text, '' AS liked, '' AS disliked, '' AS lang FROM reviews";
        sqlx::query(select).fetch(&mut *self.0).map(|row| review(&row?))
    }

    /// Those of `ids` that are stored.
    pub async fn reviews(&mut self, ids: &[&str]) -> Result<Vec<StoredReview>> {
        with_ids(&mut self.0, ids).await
    }

    /// A hotel's visible reviews: those of the given versions, or all.
    pub fn reviews_to_quote<'a>(
        &'a mut self,
        hotel: &'a HotelId,
        versions: Option<&'a [i64]>,
    ) -> impl Stream<Item = Result<Vec<StoredReview>>> + 'a {
        let query = match versions {
            Some(versions) => {
                sqlx::query(select!("WHERE version = ANY($1) AND hotel = $2 AND NOT hidden")).bind(versions)
            }
            None => sqlx::query(select!("WHERE hotel = $1 AND NOT hidden")),
        };
        in_chunks(query.bind(hotel.as_str()).fetch(&mut *self.0))
    }

    /// How many reviews another version of the miner mined.
    pub async fn count_outdated(&mut self, miner: i64) -> Result<i64> {
        let select =
            "SELECT (SELECT count(*) FROM reviews WHERE miner < $1) + (SELECT count(*) FROM reviews WHERE miner > $1)";
        Ok(sqlx::query_scalar(select).bind(miner).fetch_one(&mut *self.0).await?)
    }
}

impl Write {
    /// Locks these ids, stored or not, and reads those that are.
    pub async fn lock_reviews(&mut self, ids: &[&str]) -> Result<Vec<StoredReview>> {
        self.lock(Lock::Reviews, ids).await?;
        self.reviews(ids).await
    }

    pub async fn reviews(&mut self, ids: &[&str]) -> Result<Vec<StoredReview>> {
        with_ids(&mut self.0, ids).await
    }

    /// Those of `ids` that are stored, without reading their rows.
    pub async fn stored_ids(&mut self, ids: &[&str]) -> Result<Vec<String>> {
        Ok(sqlx::query_scalar("SELECT id FROM reviews WHERE id = ANY($1)").bind(ids).fetch_all(&mut *self.0).await?)
    }

    /// Up to `limit` reviews that another version of the miner mined.
    pub async fn outdated_reviews(&mut self, miner: i64, limit: usize) -> Result<Vec<StoredReview>> {
        // Two ordered ranges, since `<>` would not use the index.
        let select = concat!(
            "(",
            select!("WHERE miner < $1 ORDER BY miner LIMIT $2"),
            ") UNION ALL (",
            select!("WHERE miner > $1 ORDER BY miner LIMIT $2"),
            ") LIMIT $2"
        );
        sqlx::query(select).bind(miner).bind(limit as i64).fetch_all(&mut *self.0).await?.iter().map(stored).collect()
    }

    /// Up to `limit` ids of a guest's or a hotel's reviews.
    pub async fn reviews_of(&mut self, owner: RecordId<'_>, limit: usize) -> Result<Vec<String>> {
        let (select, id) = match owner {
            RecordId::Guest(id) => ("SELECT id FROM reviews WHERE guest = $1 LIMIT $2", id.as_str()),
            RecordId::Hotel(id) => ("SELECT id FROM reviews WHERE hotel = $1 LIMIT $2", id.as_str()),
            RecordId::Review(id) => ("SELECT id FROM reviews WHERE id = $1 LIMIT $2", id.as_str()),
        };
        Ok(sqlx::query_scalar(select).bind(id).bind(limit as i64).fetch_all(&mut *self.0).await?)
    }

    pub async fn delete_reviews(&mut self, ids: &[&str]) -> Result<()> {
        if !ids.is_empty() {
            sqlx::query("DELETE FROM reviews WHERE id = ANY($1)").bind(ids).execute(&mut *self.0).await?;
        }
        Ok(())
    }

    /// Creates the hotels that they need.
    pub async fn insert_reviews(&mut self, rows: &[&StoredReview]) -> Result<()> {
        fn column<'a, T>(rows: &[&'a StoredReview], of: impl Fn(&'a Review) -> T) -> Vec<T> {
            rows.iter().map(|row| of(&row.review)).collect()
        }
        let analyses = rows.iter().map(|row| row.analysis.to_bytes().map_err(Error::damaged));
        // Unnested in the select list, which streams; in FROM, the rows would first be written to a tuple store.
        let insert = "WITH bare AS (
                          INSERT INTO hotels (id)
                          SELECT DISTINCT wanted COLLATE \"C\" FROM unnest($2) wanted
                          WHERE NOT EXISTS (SELECT FROM hotels WHERE id = wanted) ORDER BY 1
                          ON CONFLICT DO NOTHING
                      )
                      INSERT INTO reviews (id, hotel, guest, rating, date, title, text, liked, disliked, lang, hidden,
                          updated_at, version, miner, analysis, former_values, analysis_format)
                      SELECT unnest($1), unnest($2), unnest($3), unnest($4), unnest($5), unnest($6), unnest($7),
                          unnest($8), unnest($9), unnest($10), unnest($11), unnest($12), unnest($13), unnest($14),
                          unnest($15), unnest($16), $17";
        sqlx::query(insert)
            .bind(column(rows, |review| review.id.as_str()))
            .bind(column(rows, |review| review.hotel.as_str()))
            .bind(column(rows, |review| review.guest.as_ref().map(GuestId::as_str)))
            .bind(column(rows, |review| review.rating))
            .bind(column(rows, |review| review.date.map(Sql)))
            .bind(column(rows, |review| &review.text.title))
            .bind(column(rows, |review| &review.text.text))
            .bind(column(rows, |review| &review.text.liked))
            .bind(column(rows, |review| &review.text.disliked))
            .bind(column(rows, |review| &review.text.lang))
            .bind(column(rows, |review| review.hidden))
            .bind(column(rows, |review| review.updated_at.map(Sql)))
            .bind(rows.iter().map(|row| row.version).collect_vec())
            .bind(rows.iter().map(|row| row.miner).collect_vec())
            .bind(analyses.collect::<Result<Vec<_>>>()?)
            .bind(rows.iter().map(|row| former_values_json(&row.former)).collect_vec())
            .bind(Analysis::FORMAT)
            .execute(&mut *self.0)
            .await?;
        Ok(())
    }
}
