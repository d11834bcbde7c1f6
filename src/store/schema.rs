//! Finding the schema that holds betterstay's tables, and migrating it. It is never one that an application shares.

use itertools::Itertools;
use sqlx::{AssertSqlSafe, Connection, PgConnection, migrate::Migrator};

use super::{Error, Result, connection::DURABLY};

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
    /// The schema that holds betterstay's tables, or is to, and whether it does yet.
    ///
    /// That is the `named` schema, or else the default. The search path overrides the default if one of its schemas
    /// already holds the tables, or if its first schema is empty and is not `public`.
    async fn choose(connection: &mut PgConnection, named: Option<&str>) -> Result<(Self, bool)> {
        let installed = Self::installed(connection).await?;
        let chosen = |name: &str| (Self(name.into()), installed.iter().any(|other| other == name));
        if let Some(name) = named {
            return Ok(chosen(name));
        }
        let select = "SELECT current_schemas(false)::text[], current_schema() <> 'public' AND NOT EXISTS (
                          SELECT FROM pg_class WHERE relnamespace = to_regnamespace(quote_ident(current_schema())))";
        let (path, head_is_free): (Vec<String>, Option<bool>) =
            sqlx::query_as(select).fetch_one(&mut *connection).await?;
        let default = chosen(DEFAULT_SCHEMA);
        match path.iter().map(|name| chosen(name)).find(|(_, is_installed)| *is_installed) {
            None if head_is_free == Some(true) => Ok(chosen(&path[0])),
            None => Ok(default),
            Some(on_path) if !default.1 || on_path.0.0 == DEFAULT_SCHEMA => Ok(on_path),
            Some((stray, _)) if stray.is_stray(connection).await? => Ok(default),
            Some(on_path) if on_path.0.0 != "public" => Ok(on_path),
            Some(_) => Err(Error::Incompatible(format!(
                "the schemas `public` and `{DEFAULT_SCHEMA}` each hold betterstay's data; choose with --schema"
            ))),
        }
    }

    /// The names of the schemas that hold betterstay's tables.
    async fn installed(connection: &mut PgConnection) -> Result<Vec<String>> {
        let select = "SELECT nspname::text FROM pg_attribute
                      JOIN pg_class ON pg_class.oid = attrelid JOIN pg_namespace ON pg_namespace.oid = relnamespace
                      WHERE (relname, relkind, attname) = ('settings', 'r', 'hash_keys') ORDER BY 1";
        Ok(sqlx::query_scalar(select).fetch_all(connection).await?)
    }

    /// Whether it holds only empty tables of version 1, which creates them in any schema where it finds none.
    async fn is_stray(&self, connection: &mut PgConnection) -> Result<bool> {
        let select =
            format!("SELECT oldest_reader = 1 AND NOT EXISTS (SELECT FROM {self}.hotels) FROM {self}.settings");
        Ok(sqlx::query_scalar(AssertSqlSafe(select)).fetch_one(connection).await?)
    }

    /// The schema to read. None only if the database has never been used, so that a wrong name cannot pass for no data.
    pub async fn find(connection: &mut PgConnection, named: Option<&str>) -> Result<Option<Self>> {
        let (schema, is_installed) = Self::choose(connection, named).await?;
        if is_installed {
            return schema.check_readable(connection).await.map(|()| Some(schema));
        }
        let missing = format!("the schema {schema} does not hold betterstay's tables");
        match Self::installed(connection).await?.first() {
            Some(other) => Err(Error::Incompatible(format!("{missing}, but `{other}` does; choose with --schema"))),
            None if named.is_some() => Err(Error::Incompatible(missing)),
            None => Ok(None),
        }
    }

    /// Creates the tables, or brings them up to date. That needs no privilege if they already are.
    pub async fn migrate(connection: &mut PgConnection, named: Option<&str>) -> Result<Self> {
        // One transaction, because a session's lock does not hold behind a pooler.
        let begin = format!(
            "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL client_min_messages = warning;
             SET LOCAL statement_timeout = 0; {DURABLY}; SELECT pg_advisory_xact_lock(25203, 0)"
        );
        let mut tx = connection.begin_with(AssertSqlSafe(begin)).await?;
        let (mut schema, is_installed) = Self::choose(&mut tx, named).await?;
        let applied = if is_installed { schema.applied(&mut tx).await? } else { 0 };
        let must_move = applied == 1 && named.is_none() && schema.is_shared(&mut tx).await?;
        if must_move {
            let own = Self(DEFAULT_SCHEMA.into());
            own.create(&mut tx).await?;
            schema.move_tables(&mut tx, &own).await?;
            schema = own;
        } else if !is_installed {
            schema.create(&mut tx).await?;
        }
        run(&mut tx, format!("SET LOCAL search_path = {schema}")).await?;
        if applied < MIGRATOR.iter().count() {
            MIGRATOR.run_direct(None, &mut *tx, false).await?;
        }
        if must_move || !is_installed {
            schema.revoke_grants(&mut tx).await?;
        }
        schema.check_readable(&mut tx).await?;
        tx.commit().await?;
        Ok(schema)
    }

    async fn check_readable(&self, connection: &mut PgConnection) -> Result<()> {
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
    async fn create(&self, connection: &mut PgConnection) -> Result<()> {
        let select = "SELECT EXISTS (SELECT FROM pg_class WHERE relnamespace = to_regnamespace($1)),
                          to_regnamespace($1) IS NOT NULL, has_database_privilege(current_database(), 'CREATE'),
                          quote_ident(current_user)";
        let (is_taken, exists, may_create, role): (bool, bool, bool, String) =
            sqlx::query_as(select).bind(self.to_string()).fetch_one(&mut *connection).await?;
        if is_taken {
            return Err(Error::Incompatible(format!(
                "the schema {self} already holds other tables; name another with --schema"
            )));
        }
        if !exists && !may_create {
            return Err(Error::Incompatible(format!(
                "betterstay keeps its tables in a schema of their own, which this role may not create. Have the \
                 database's owner run: CREATE SCHEMA {self} AUTHORIZATION {role}"
            )));
        }
        if !exists {
            run(connection, format!("CREATE SCHEMA {self}")).await?;
        }
        Ok(())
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
