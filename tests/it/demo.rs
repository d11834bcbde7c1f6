//! `betterstay demo`, from its first line to Ctrl-C.

use std::{
    fs,
    io::{BufRead, BufReader, read_to_string},
    process::{Child, Stdio},
};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Client, Database, items};

/// Killed when dropped, so that a failing test leaves no server behind.
struct Demo(Child);

impl Drop for Demo {
    fn drop(&mut self) {
        _ = self.0.kill();
    }
}

#[test]
fn the_demo_prints_urls_that_work_and_leaves_nothing_behind() {
    let (real, temp) = (Database::new(), tempfile::tempdir().unwrap());
    let mut command = real.command(&["demo", "--reviews", "2000", "--listen", "127.0.0.1:0", "--log", "error"]);
    let mut demo = Demo(
        command
            .env("TMPDIR", temp.path())
            .current_dir(&temp)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap(),
    );
    let printed = BufReader::new(demo.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
    let invitation = printed.take_while(|line| !line.starts_with("Ctrl-C"));
    let urls: Vec<String> = invitation.filter_map(|line| Some(line[line.find("http://")?..].into())).collect();

    let errors = demo.0.stderr.take().unwrap();
    assert!(!urls.is_empty(), "{}", read_to_string(errors).unwrap());
    for url in &urls {
        let body = Client::new(url).get("");
        if url.contains("/recommend") {
            assert_eq!(items(&body["items"]).len(), 10, "{url}");
            assert!(body["items"][0]["reasons"][0]["quotes"][0]["text"].is_string(), "{url}");
            assert_eq!(body["basis"]["personalised"], url.contains("user="), "{url}");
        }
    }

    assert_eq!(fs::read_dir(&temp).unwrap().count(), 1, "the throwaway database");
    kill_process(Pid::from_child(&demo.0), Signal::INT).unwrap();
    assert!(demo.0.wait().unwrap().success());
    assert_eq!(read_to_string(errors).unwrap(), "", "stopping is not an outage");
    assert_eq!(fs::read_dir(&temp).unwrap().count(), 0);
    assert_eq!(real.sql("SELECT count(*) FROM pg_stat_user_tables"), ["0"], "DATABASE_URL is never touched");
}
