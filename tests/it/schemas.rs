//! Living in a database that belongs to an application, and with few privileges.

use crate::{
    formats::lived_in_at_version_one,
    support::{Database, TestApp, review},
};

const APPLICATION: &str = "CREATE TABLE public.bookings (id integer); INSERT INTO public.bookings VALUES (1);
    CREATE TABLE IF NOT EXISTS public._sqlx_migrations (version bigint PRIMARY KEY, description text NOT NULL,
        installed_on timestamptz NOT NULL DEFAULT now(), success boolean NOT NULL, checksum bytea NOT NULL,
        execution_time bigint NOT NULL);
    INSERT INTO public._sqlx_migrations VALUES (20260101, 'bookings', now(), true, '', 0)";

/// Gives the database as a role that default privileges open everything to.
fn open_to_another_role(database: &Database) -> Database {
    let (role, other) = database.with_role("web");
    database.sql(&format!(
        "ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO {role}, PUBLIC;
         ALTER DEFAULT PRIVILEGES GRANT USAGE ON SCHEMAS TO {role}"
    ));
    other
}

fn assert_private(database: &Database, other: &Database, public: &[&str]) {
    let objects = "SELECT relname::text FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind <> 'i'
                   UNION SELECT proname FROM pg_proc WHERE pronamespace = 'public'::regnamespace ORDER BY 1";
    assert_eq!(database.sql(objects), public);
    assert_eq!(other.sql("SELECT version FROM public._sqlx_migrations"), ["20260101"]);
    assert_eq!(other.sql("TABLE public.bookings"), ["1"]);
    // Each of the two locks holds without the other.
    for opened in ["", "GRANT USAGE ON SCHEMA betterstay TO PUBLIC"] {
        database.sql(opened);
        for table in ["reviews", "settings", "profile_features"] {
            let refusal = other.try_sql(&format!("TABLE betterstay.{table}")).unwrap_err().to_string();
            assert!(refusal.contains(if opened.is_empty() { "denied for schema" } else { "denied for" }), "{refusal}");
        }
    }
}

#[test]
fn an_applications_schema_is_neither_altered_nor_leaked_through() {
    let database = Database::new();
    let other = open_to_another_role(&database);
    database.sql(&format!("{APPLICATION}; CREATE TABLE public.reviews (theirs text); CREATE TABLE public.settings ()"));
    let app = TestApp::on(&database);
    app.post("/reviews", review("r", "h", 5, "Lovely pool."));
    assert_eq!(app.get("/hotels/h?user=author-r")["degraded"], false);
    assert_private(&database, &other, &["_sqlx_migrations", "bookings", "reviews", "settings"]);
    assert!(database.refusal(&["remine", "--schema", "public"]).contains("already holds other tables"));
}

#[test]
fn tables_that_version_one_put_in_a_shared_schema_move_out() {
    let database = Database::new();
    let other = open_to_another_role(&database);
    lived_in_at_version_one(&database);
    database.sql(APPLICATION);
    assert_eq!(other.sql("SELECT count(*) FROM reviews"), ["18"]);
    assert_eq!(TestApp::on(&database).get("/reviews")["total"], 18);
    assert_private(&database, &other, &["_sqlx_migrations", "bookings"]);
    assert!(database.run(&["remine"]).contains("every review"), "it opens again");
}

#[test]
fn tables_that_version_one_had_to_itself_stay_where_they_are() {
    let database = Database::new();
    lived_in_at_version_one(&database);
    database.settle();
    database.sql(APPLICATION);
    database.settle();
    assert_eq!(database.sql("SELECT count(*), to_regnamespace('betterstay') FROM public.reviews"), ["18|"]);
}

#[test]
fn a_role_needs_only_a_schema_of_its_own() {
    let database = Database::new();
    let (role, limited) = database.with_role("service");
    let advice = format!("CREATE SCHEMA \"Our \"\"Schema\" AUTHORIZATION {role}");
    assert!(limited.refusal(&["remine", "--schema", "Our \"Schema"]).contains(&advice));
    database.sql(&advice);
    let app = TestApp::with(&limited, &["--schema", "Our \"Schema"]);
    app.post("/reviews", review("r", "h", 5, "Lovely pool."));
    assert_eq!(app.get("/health/ready")["status"], "ok");
    app.delete("/users/author-r");
}

#[test]
fn export_and_evaluate_need_only_to_read() {
    let database = Database::new();
    database.import_text(&database.run(&["synth", "--hotels", "30", "--guests", "300", "--reviews", "1200"]));
    let (role, reader) = database.with_role("reader");
    assert!(reader.refusal(&["export"]).contains("permission denied"));
    database.sql(&format!(
        "GRANT USAGE ON SCHEMA betterstay TO {role}; GRANT SELECT ON settings, hotels, reviews, tombstones TO {role};
         ALTER ROLE {role} SET default_transaction_read_only = on"
    ));
    assert_eq!(reader.run(&["export"]), database.run(&["export"]));
    let evaluated = |database: &Database| database.try_run(&["evaluate", "--min-pool", "2"]);
    assert_eq!(evaluated(&reader), evaluated(&database));
    assert!(evaluated(&reader).status.success());
}

#[test]
fn sites_that_a_search_path_keeps_apart_stay_apart() {
    let database = Database::new();
    database.import(&[review("default", "h", 5, "Fine.")]);
    for site in ["one", "two"] {
        database.sql(&format!("CREATE SCHEMA {site}"));
        let own = Database { url: format!("{}?options=-csearch_path%3D{site}", database.url) };
        own.import(&[review(site, "h", 5, "Fine.")]);
        assert_eq!(database.sql(&format!("SELECT id FROM {site}.reviews")), [site]);
        assert_eq!(own.run(&["export"]).matches("Fine.").count(), 1);
    }
    assert_eq!(database.sql("SELECT id FROM betterstay.reviews"), ["default"]);
}

#[test]
fn an_export_of_the_wrong_schema_fails() {
    let database = Database::new();
    assert!(database.refusal(&["export", "--schema", "typo"]).contains("does not hold"));
    database.run(&["remine", "--schema", "elsewhere"]);
    assert!(database.refusal(&["export"]).contains("but `elsewhere` does"));
}

#[test]
fn empty_tables_that_version_one_makes_beside_ours_are_passed_over() {
    let database = Database::new();
    database.import(&[review("r", "h", 5, "Fine.")]);
    database.sql("ALTER SCHEMA betterstay RENAME TO unseen");
    database.migrate_to(1);
    database.sql("ALTER SCHEMA unseen RENAME TO betterstay");
    assert!(database.run(&["export"]).contains("Fine."));
    database.sql("INSERT INTO public.hotels (id) VALUES ('theirs')");
    assert!(database.refusal(&["export"]).contains("choose with --schema"));
}
