//! The Postgres that betterstay runs for itself when it is given none.

use std::{
    fs::{self, Permissions},
    os::unix::{
        fs::{MetadataExt, PermissionsExt},
        process::CommandExt,
    },
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use betterstay_local_postgres::LocalPostgres;
use rustix::process::{Pid, Signal, kill_process};
use tempfile::tempdir;

use crate::support::{BINARY, Database, TestApp, eventually, review};

fn start(data_dir: &Path) -> LocalPostgres {
    LocalPostgres::start(data_dir, BINARY.as_ref()).unwrap()
}

fn sql(postgres: &LocalPostgres, sql: &str) -> Vec<String> {
    Database { url: postgres.url() }.sql(sql)
}

/// Postgres removes it as the last step of a clean shutdown.
fn pid_file(data_dir: &Path) -> PathBuf {
    data_dir.join("postgres/cluster/postmaster.pid")
}

fn signal(pid: &str, signal: Signal) {
    kill_process(Pid::from_raw(pid.parse().unwrap()).unwrap(), signal).unwrap();
}

/// A server that has no `DATABASE_URL`.
fn serve(data_dir: &Path) -> TestApp {
    TestApp::with(&Database { url: String::new() }, &["--data-dir", data_dir.to_str().unwrap()])
}

#[test]
fn data_outlives_the_database_even_at_an_awkward_path_in_a_private_home() {
    let home = tempdir().unwrap();
    fs::set_permissions(&home, Permissions::from_mode(0o700)).unwrap();
    let data_dir = home.path().join("it's a café, 100%").join("long".repeat(40));

    let postgres = start(&data_dir);
    let settings = "SELECT current_setting('fsync'), current_setting('listen_addresses'), \
        pg_encoding_to_char(encoding), datcollate FROM pg_database WHERE datname = 'postgres'";
    assert_eq!(sql(&postgres, settings), ["on||UTF8|C"]);
    let socket_folder = &sql(&postgres, "SHOW unix_socket_directories")[0];
    assert_eq!(fs::metadata(socket_folder).unwrap().permissions().mode() & 0o777, 0o700);
    sql(&postgres, "CREATE TABLE kept AS SELECT 'naïve' AS word");
    drop(postgres);

    assert!(!pid_file(&data_dir).exists() && !Path::new(socket_folder).exists());
    assert_eq!(sql(&start(&data_dir), "TABLE kept"), ["naïve"]);
}

#[test]
fn users_who_start_at_once_share_one_database_until_the_last_leaves() {
    let data_dir = tempdir().unwrap();
    let mut users = thread::scope(|scope| {
        let starting = [(); 4].map(|()| scope.spawn(|| start(data_dir.path())));
        Vec::from(starting.map(|user| user.join().unwrap()))
    });
    let started = sql(&users[0], "SELECT pg_postmaster_start_time()");
    while let Some(user) = users.pop() {
        assert_eq!(sql(&user, "SELECT pg_postmaster_start_time()"), started);
    }
    assert!(!pid_file(data_dir.path()).exists());
}

#[test]
fn a_killed_user_does_not_cut_off_another_and_the_last_takes_postgres_with_it() {
    let data_dir = tempdir().unwrap();
    let (first, second) = (serve(data_dir.path()), serve(data_dir.path()));
    drop(first);
    assert_eq!(second.post("/reviews", review("r", "h", 5, "Lovely staff."))["created"], 1);
    drop(second);
    eventually("Postgres stops", || !pid_file(data_dir.path()).exists());
}

#[test]
fn a_server_carries_on_after_its_postgres_is_killed() {
    let data_dir = tempdir().unwrap();
    let app = serve(data_dir.path());
    app.post("/reviews", review("before", "h", 5, "Lovely staff."));

    let status = fs::read_to_string(pid_file(data_dir.path())).unwrap();
    signal(status.lines().next().unwrap(), Signal::KILL);
    eventually("another Postgres starts", || {
        fs::read_to_string(pid_file(data_dir.path())).is_ok_and(|now| now != status)
    });

    let after = review("after", "h", 1, "Rude staff.").to_string();
    eventually("writes work again", || app.send("POST", "/reviews", &after).status == 200);
    assert_eq!(app.get("/hotels/h")["review_count"], 2);
    drop(app);
    eventually("Postgres stops", || !pid_file(data_dir.path()).exists());
}

#[test]
fn a_data_directory_that_cannot_be_served_says_why_and_is_left_alone() {
    let data_dir = tempdir().unwrap();
    drop(start(data_dir.path()));
    let refusal_with = |file: &str, content: &str| {
        let path = data_dir.path().join("postgres/cluster").join(file);
        let original = fs::read(&path).unwrap();
        fs::write(&path, content).unwrap();
        let error = LocalPostgres::start(data_dir.path(), BINARY.as_ref()).err().unwrap();
        fs::write(&path, original).unwrap();
        format!("{error:#}")
    };
    assert!(refusal_with("PG_VERSION", "99\n").contains("made by Postgres 99"));
    assert!(refusal_with("postgresql.conf", "no_such_setting = 1\n").contains("no_such_setting"));
    assert_eq!(sql(&start(data_dir.path()), "SELECT 1"), ["1"]);
}

#[test]
fn a_pid_file_that_names_no_server_does_not_prevent_a_start() {
    let data_dir = tempdir().unwrap();
    drop(start(data_dir.path()));
    let owner = fs::metadata(data_dir.path().join("postgres/cluster")).unwrap();
    let mut bystander = Command::new("cat").uid(owner.uid()).stdin(Stdio::piped()).spawn().unwrap();
    let other_cluster = Database::new().sql("SELECT pg_read_file('postmaster.pid')").remove(0);

    let reused = cfg!(target_os = "linux").then(|| [format!("{}\n", bystander.id()), other_cluster]);
    for content in reused.into_iter().flatten().chain([String::new(), "\0".repeat(100)]) {
        fs::write(pid_file(data_dir.path()), content).unwrap();
        assert_eq!(sql(&start(data_dir.path()), "SELECT 1"), ["1"]);
    }
    assert!(bystander.wait().unwrap().success(), "it was sent no signal");
}

#[test]
fn no_server_starts_while_a_process_of_a_killed_one_survives() {
    let data_dir = tempdir().unwrap();
    let postgres = start(data_dir.path());
    let survivor = &sql(&postgres, "SELECT pid FROM pg_stat_activity WHERE backend_type = 'checkpointer'")[0];
    let status = fs::read_to_string(pid_file(data_dir.path())).unwrap();
    signal(survivor, Signal::STOP);
    signal(status.lines().next().unwrap(), Signal::KILL);

    eventually("the crash is noticed", || !data_dir.path().join("postgres/url").exists());
    // Only a chance for a wrong start to show. A slow machine cannot fail the test.
    thread::sleep(Duration::from_millis(500));
    let meanwhile = fs::read_to_string(pid_file(data_dir.path()));
    signal(survivor, Signal::KILL);
    assert_eq!(meanwhile.unwrap(), status);
    assert_eq!(sql(&start(data_dir.path()), "SELECT 1"), ["1"]);
}

#[test]
fn a_server_that_was_started_by_hand_is_waited_for() {
    let (data_dir, sockets) = (tempdir().unwrap(), tempfile::tempdir_in("/tmp").unwrap());
    let programs = sql(&start(data_dir.path()), "SELECT setting FROM pg_config WHERE name = 'BINDIR'").remove(0);
    let (postgres, cluster) = (Path::new(&programs).join("postgres"), data_dir.path().join("postgres/cluster"));
    if !postgres.exists() {
        return eprintln!("skipped: no Postgres is installed");
    }
    let owner = fs::metadata(&cluster).unwrap().uid();
    std::os::unix::fs::chown(&sockets, Some(owner), None).unwrap();
    let mut command = Command::new(postgres);
    command.arg("-D").arg(&cluster).arg("-k").arg(sockets.path()).args(["-h", ""]);
    let mut by_hand = command.uid(owner).current_dir("/").stderr(Stdio::null()).spawn().unwrap();
    let status = || fs::read_to_string(pid_file(data_dir.path())).unwrap_or_default();
    eventually("it is ready", || status().contains("ready"));

    let before = status();
    thread::scope(|scope| {
        let starting = scope.spawn(|| start(data_dir.path()));
        let log = || fs::read_to_string(data_dir.path().join("postgres/log")).unwrap();
        eventually("a second server is refused", || log().contains("already exists") || starting.is_finished());
        let meanwhile = status();
        signal(&by_hand.id().to_string(), Signal::INT);
        assert!(by_hand.wait().unwrap().success());
        assert_eq!(meanwhile, before);
        assert_eq!(sql(&starting.join().unwrap(), "SELECT 1"), ["1"]);
    });
}
