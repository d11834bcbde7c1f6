//! Finding the schema that holds betterstay's tables, and migrating it. It is never one that an application shares.

use itertools::Itertools;
use sqlx::{AssertSqlSafe, Connection, PgConnection, migrate::Migrator};

use super::{Error, Result, transaction::DURABLY};

const DEFAULT_SCHEMA: &str = "betterstay";
static MIGRATOR: Migrator = {
    let mut migrator = sqlx::migrate!();
    // Migrations from a newer release are fine as long as `oldest_reader` says so.
    migrator.ignore_missing = true;
    migrator.locking = false;
    migrator
};

/// What version 1 made, in whichever schema came first on the search path.
const FIRST_TABLES: &str = "settings hotels reviews guest_profiles hotel_profiles changes unfolded tombstones models";
const FIRST_VIEWS: &str = "hotel_counts profile_counts profile_totals profile_features profile_nouns \
    profile_descriptors profile_topics profile_ratings";
const FIRST_FUNCTIONS: &str = "profile_lines(text,text) profile_month(integer)";

#[derive(Clone)]
pub(super) struct Schema(String);

/// Quoted for SQL.
impl std::fmt::Display for Schema {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "\"{}\"", self.0.replace('"', "\"\""))
    }
}

impl Schema {
    /// The schema that holds betterstay's tables: the `named` one, or else the default or one on the search path.
    pub async fn find(connection: &mut PgConnection, named: Option<&str>) -> Result<Option<Self>> {
        let select = "SELECT nspname::text FROM pg_attribute
                      JOIN pg_class ON pg_class.oid = attrelid JOIN pg_namespace ON pg_namespace.oid = relnamespace
                      WHERE (relname, relkind, attname) = ('settings', 'r', 'hash_keys')
                      AND coalesce(nspname = $1, nspname = $2 OR nspname = ANY(current_schemas(false))) ORDER BY 1";
        let found: Vec<String> =
            sqlx::query_scalar(select).bind(named).bind(DEFAULT_SCHEMA).fetch_all(connection).await?;
        found.into_iter().map(Self).at_most_one().map_err(|several| {
            let several = several.format(" and ");
            Error::Incompatible(format!("the schemas {several} each hold betterstay's tables; choose with --schema"))
        })
    }

    /// Creates the tables, or brings them up to date. That needs no privilege if they already are.
    pub async fn migrate(connection: &mut PgConnection, named: Option<&str>) -> Result<Self> {
        // One transaction, because a session's lock does not hold behind a pooler.
        let begin = format!(
            "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL client_min_messages = warning; {DURABLY};
             SELECT pg_advisory_xact_lock(25203, 0)"
        );
        let mut tx = connection.begin_with(AssertSqlSafe(begin)).await?;
        let found = Self::find(&mut tx, named).await?;
        let applied = match &found {
            Some(schema) => schema.applied(&mut tx).await?,
            None => 0,
        };
        let (schema, is_new) = match found {
            Some(shared) if applied == 1 && named.is_none() && shared.is_shared(&mut tx).await? => {
                let own = Self::create(&mut tx, DEFAULT_SCHEMA).await?;
                shared.move_tables(&mut tx, &own).await?;
                (own, true)
            }
            Some(schema) => (schema, false),
            None => (Self::create(&mut tx, named.unwrap_or(DEFAULT_SCHEMA)).await?, true),
        };
        run(&mut tx, format!("SET LOCAL search_path = {schema}")).await?;
        if applied < MIGRATOR.iter().count() {
            MIGRATOR.run_direct(None, &mut *tx, false).await?;
        }
        if is_new {
            schema.revoke_grants(&mut tx).await?;
        }
        schema.check_readable(&mut tx).await?;
        tx.commit().await?;
        Ok(schema)
    }

    pub async fn check_readable(&self, connection: &mut PgConnection) -> Result<()> {
        let select = AssertSqlSafe(format!("SELECT oldest_reader FROM {self}.settings"));
        check_readable(sqlx::query_scalar(select).fetch_one(connection).await?)
    }

    /// How many of this binary's migrations it has had.
    async fn applied(&self, connection: &mut PgConnection) -> Result<usize> {
        let select = AssertSqlSafe(format!("SELECT checksum FROM {self}._sqlx_migrations"));
        let checksums: Vec<Vec<u8>> = sqlx::query_scalar(select).fetch_all(connection).await?;
        Ok(MIGRATOR.iter().filter(|migration| checksums.iter().any(|sum| *sum == *migration.checksum)).count())
    }

    /// Makes the schema, or takes an empty one.
    async fn create(connection: &mut PgConnection, name: &str) -> Result<Self> {
        let schema = Self(name.into());
        let select = "SELECT EXISTS (SELECT FROM pg_class WHERE relnamespace = to_regnamespace($1)),
                          to_regnamespace($1) IS NOT NULL, has_database_privilege(current_database(), 'CREATE'),
                          quote_ident(current_user)";
        let (is_taken, exists, may_create, role): (bool, bool, bool, String) =
            sqlx::query_as(select).bind(schema.to_string()).fetch_one(&mut *connection).await?;
        if is_taken {
            return Err(Error::Incompatible(format!(
                "the schema {schema} holds tables that are not betterstay's; name a new one with --schema"
            )));
        }
        if !exists && !may_create {
            return Err(Error::Incompatible(format!(
                "betterstay keeps its tables in a schema of their own, which this role may not create. Have the \
                 database's owner run: CREATE SCHEMA {schema} AUTHORIZATION {role}"
            )));
        }
        if !exists {
            run(connection, format!("CREATE SCHEMA {schema}")).await?;
        }
        Ok(schema)
    }

    /// Whether version 1 put its tables among an application's, or where default privileges open them to other roles.
    async fn is_shared(&self, connection: &mut PgConnection) -> Result<bool> {
        let select = "SELECT EXISTS (
                          SELECT FROM pg_class c WHERE relnamespace = $1::regnamespace AND relkind IN ('r', 'p')
                          AND relname <> '_sqlx_migrations' AND relname <> ALL($2)
                          AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = c.oid AND deptype = 'e')
                      ) OR EXISTS (SELECT FROM pg_default_acl WHERE defaclnamespace IN (0, $1::regnamespace))";
        let tables = FIRST_TABLES.split_whitespace().collect_vec();
        let is_shared: bool =
            sqlx::query_scalar(select).bind(self.to_string()).bind(tables).fetch_one(connection).await?;
        Ok(is_shared && self.0 != DEFAULT_SCHEMA)
    }

    async fn move_tables(&self, connection: &mut PgConnection, to: &Self) -> Result<()> {
        let objects = [("TABLE", FIRST_TABLES), ("VIEW", FIRST_VIEWS), ("FUNCTION", FIRST_FUNCTIONS)];
        let objects =
            objects.into_iter().flat_map(|(kind, names)| names.split_whitespace().map(move |name| (kind, name)));
        let moves = objects.map(|(kind, name)| format!("ALTER {kind} {self}.{name} SET SCHEMA {to};")).join("");
        run(connection, moves).await?;
        let select = AssertSqlSafe(format!("SELECT count(*) > 1 FROM {self}._sqlx_migrations"));
        let has_others: bool = sqlx::query_scalar(select).fetch_one(&mut *connection).await?;
        let take_migration = if has_others {
            format!(
                "CREATE TABLE {to}._sqlx_migrations (LIKE {self}._sqlx_migrations INCLUDING ALL);
                 WITH ours AS (DELETE FROM {self}._sqlx_migrations WHERE version = 1 RETURNING *)
                 INSERT INTO {to}._sqlx_migrations SELECT * FROM ours"
            )
        } else {
            format!("ALTER TABLE {self}._sqlx_migrations SET SCHEMA {to}")
        };
        tracing::warn!("moving betterstay's tables from the shared schema {self} to {to}, closed to other roles");
        run(connection, take_migration).await
    }

    /// Takes back what default privileges gave to other roles.
    async fn revoke_grants(&self, connection: &mut PgConnection) -> Result<()> {
        let select = "SELECT DISTINCT format('REVOKE ALL ON %s FROM %s CASCADE;', object,
                          CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
                      FROM (
                          SELECT oid::regclass::text, relacl, relowner FROM pg_class WHERE relnamespace = $1::regnamespace
                          UNION ALL
                          -- Only a schema made just now. One made for betterstay keeps the grants that it was given.
                          SELECT 'SCHEMA ' || $1, nspacl, nspowner FROM pg_namespace
                          WHERE oid = $1::regnamespace AND xmin = pg_current_xact_id()::xid
                      ) objects (object, acl, owner), aclexplode(acl) WHERE grantee <> owner";
        let revokes: Vec<String> =
            sqlx::query_scalar(select).bind(self.to_string()).fetch_all(&mut *connection).await?;
        run(connection, revokes.concat()).await
    }
}

async fn run(connection: &mut PgConnection, statements: String) -> Result<()> {
    sqlx::raw_sql(AssertSqlSafe(statements)).execute(connection).await?;
    Ok(())
}

pub(super) fn check_readable(oldest_reader: i64) -> Result<()> {
    let known = MIGRATOR.iter().map(|migration| migration.version).max().unwrap_or(0);
    if known >= oldest_reader {
        return Ok(());
    }
    Err(Error::Incompatible(format!(
        "a newer betterstay has upgraded this database: it needs schema version {oldest_reader}, and this binary \
         knows only {known}. Run the newer release"
    )))
}
