//! betterstay as the first process of a container, which `unshare` and `setpriv` stand in for.
#![cfg(target_os = "linux")]

use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    net::TcpListener,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use crate::support::{BINARY, Client, eventually, review};

const UNSHARE: [&str; 5] = ["--pid", "--mount", "--ipc", "--fork", "--kill-child"];
const NOBODY: &str = "--reuid=65534 --regid=65534 --clear-groups";
const NOT_IN_PASSWD: &str = "--reuid=1000710000 --regid=0 --clear-groups";
const SERVE: &str = "serve --listen 127.0.0.1:0";
const DEMO: &str = "demo --reviews 100 --listen 127.0.0.1:0";

/// What outlasts a restart. A container sees it as /mnt, with its `tmp` as /tmp and its `data` as the data directory.
struct Container {
    files: TempDir,
    /// Flags of `setpriv`.
    user: &'static str,
    /// Shell commands that root runs inside, before betterstay.
    setup: String,
}

/// Killed when dropped.
struct Running {
    unshare: Child,
    /// PID 1, by its id outside.
    first: Pid,
    log: PathBuf,
}

impl Container {
    /// None, with the reason printed, where namespaces cannot be made.
    fn new(user: &'static str) -> Option<Self> {
        let as_user = format!("setpriv {user} true");
        let probe = Command::new("unshare").args(UNSHARE).args(["--mount-proc", "sh", "-c", &as_user]).output();
        if !probe.is_ok_and(|probe| probe.status.success()) {
            eprintln!("skipped: it needs root, `unshare` and `setpriv`");
            return None;
        }
        let container = Self { files: tempfile::tempdir().unwrap(), user, setup: String::new() };
        container.on_host("chmod 755 . && mkdir -m 1777 data tmp && touch betterstay");
        fs::write(container.path("reviews.jsonl"), review("r", "h", 5, "Lovely staff.").to_string()).unwrap();
        Some(container)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.files.path().join(name)
    }

    fn on_host(&self, script: &str) {
        assert!(Command::new("sh").args(["-ec", script]).current_dir(&self.files).status().unwrap().success());
    }

    fn start(&self, args: &str) -> Running {
        let Self { user, setup, .. } = self;
        let script = format!(
            r#"read -r pid _ </proc/self/stat; echo "$pid"; exec >&2
            mount -t proc proc /proc
            mount --bind . /mnt; mount --bind "$0" /mnt/betterstay; mount --bind /mnt/tmp /tmp; cd /mnt/data
            {setup}
            exec setpriv {user} --pdeathsig keep /mnt/betterstay {args}"#
        );
        let log = self.path("log");
        let mut command = Command::new("unshare");
        command.args(UNSHARE).args(["sh", "-ec", &script, BINARY]).current_dir(&self.files);
        command.env_clear().env("PATH", "/usr/bin:/bin").env("BETTERSTAY_DATA_DIR", "/mnt/data");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(File::create(&log).unwrap());
        let mut unshare = command.spawn().unwrap();
        let pid = BufReader::new(unshare.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Running { unshare, first: Pid::from_raw(pid.parse().unwrap()).unwrap(), log }
    }

    /// What a command printed, as an error if it failed.
    fn run(&self, args: &str) -> Result<String, String> {
        let mut running = self.start(args);
        if running.exit_code() == Some(0) { Ok(running.log()) } else { Err(running.log()) }
    }

    fn import(&self) {
        self.run("import /mnt/reviews.jsonl").unwrap();
    }

    fn assert_review_is_stored(&self) {
        assert!(self.run("export").unwrap().contains("Lovely staff."));
    }

    /// Postgres removes it as the last step of a clean shutdown.
    fn pid_file(&self) -> PathBuf {
        self.path("data/postgres/cluster/postmaster.pid")
    }

    fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    }

    /// As in the image, only the Postgres inside the binary is left.
    fn hide_installed_postgres(&mut self) {
        self.setup += "for program in /usr/lib/postgresql/*/bin/postgres /usr/pgsql-*/bin/postgres /usr/bin/postgres
            do [ ! -e $program ] || mount --bind /dev/null $program; done\n";
    }

    fn remount(&mut self, folder: &str, option: &str) {
        self.setup += &format!("mount --bind {folder} {folder}; mount -o remount,bind,{option} {folder}; cd $PWD\n");
    }
}

impl Running {
    fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    fn client(&mut self) -> Client {
        let url = |log: String| Some(log.split_once(r#""url":""#)?.1.split_once('"')?.0.to_owned());
        eventually("it serves or fails", || url(self.log()).is_some() || self.unshare.try_wait().unwrap().is_some());
        Client::new(&url(self.log()).unwrap_or_else(|| panic!("it did not start: {}", self.log())))
    }

    fn exit_code(&mut self) -> Option<i32> {
        eventually("the container ends", || self.unshare.try_wait().unwrap().is_some());
        self.unshare.wait().unwrap().code()
    }

    fn stop(mut self, signal: Signal) -> Option<i32> {
        kill_process(self.first, signal).unwrap();
        self.exit_code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.unshare.kill();
        _ = self.unshare.wait();
    }
}

fn mode(path: &Path) -> u32 {
    fs::metadata(path).unwrap().mode() & 0o7777
}

#[test]
fn a_killed_container_restarts_though_its_postgres_pid_is_taken() {
    let Some(container) = Container::new(NOBODY) else { return };
    let mut killed = container.start(SERVE);
    killed.client().post("/reviews", review("r", "h", 5, "Lovely staff."));
    killed.stop(Signal::KILL);

    // Which process gets the old id is down to chance, but 1 is always taken.
    container.on_host("sed -i '1s/.*/1/' data/postgres/cluster/postmaster.pid");
    container.assert_review_is_stored();
    assert_eq!(container.names_in("tmp"), [""; 0]);
}

#[test]
fn the_demo_removes_what_a_killed_one_left_and_nothing_else() {
    let Some(container) = Container::new(NOBODY) else { return };
    container.on_host("install -d -o 65534 tmp/betterstay-run-backup");
    let mut killed = container.start(DEMO);
    killed.client();
    let in_use = container.names_in("tmp");
    container.import();
    assert_eq!(container.names_in("tmp"), in_use);
    killed.stop(Signal::KILL);

    let mut demo = container.start(DEMO);
    demo.client();
    assert_eq!(demo.stop(Signal::INT), Some(0));
    assert_eq!(container.names_in("tmp"), ["betterstay-run-backup"]);
}

#[test]
fn a_volume_opened_to_a_group_at_every_mount_is_served_and_made_private_again() {
    let Some(mut container) = Container::new("--reuid=65534 --regid=65534 --groups=2000") else { return };
    // What the kubelet does for `fsGroup: 2000`.
    container.on_host("chmod 755 data");
    container.setup += "chgrp -R 2000 .; chmod -R ug+rw .; find . -type d -exec chmod g+xs {} +\n";
    container.import();
    container.assert_review_is_stored();
    assert_eq!(["data/postgres", "data/postgres/cluster"].map(|name| mode(&container.path(name))), [0o700; 2]);
}

#[test]
fn a_user_without_a_name_can_create_a_database() {
    let Some(container) = Container::new(NOT_IN_PASSWD) else { return };
    if !Command::new("id").env("LD_PRELOAD", "libnss_wrapper.so").output().unwrap().stderr.is_empty() {
        return eprintln!("skipped: libnss-wrapper is not installed");
    }
    container.import();
    container.assert_review_is_stored();
    assert_eq!(mode(&container.path("data/postgres")), 0o700);
}

#[test]
fn a_user_who_cannot_run_postgres_is_told_why() {
    let Some(mut container) = Container::new(NOT_IN_PASSWD) else { return };
    container.setup += "find /usr/lib*/ -maxdepth 2 -name libnss_wrapper.so -exec mount --bind /dev/null {} ';'\n";
    assert!(container.run("export").unwrap_err().contains("user 1000710000 is not in /etc/passwd"));

    container.user = NOBODY;
    assert!(container.run("export").unwrap_err().contains("belongs to user 1000710000, and this is user 65534"));

    container.user = "--bounding-set=-all";
    container.on_host("rm -r data/postgres");
    assert!(container.run("export").unwrap_err().contains("may not switch to another account"));
}

#[test]
fn the_carried_postgres_runs_from_the_data_volume_when_tmp_is_noexec() {
    let Some(mut container) = Container::new(NOBODY) else { return };
    container.hide_installed_postgres();
    container.remount("/tmp", "noexec");
    container.remount("/var/tmp", "ro");
    match container.run("import /mnt/reviews.jsonl") {
        // Only a program that the kernel agreed to run gets as far as this complaint of the loader's.
        Err(log) if log.contains("version `GLIBC") => eprintln!("skipped in part: glibc is too old to serve from it"),
        imported => {
            imported.unwrap();
            let mut demo = container.start(DEMO);
            demo.client();
            assert_eq!(demo.stop(Signal::TERM), Some(0));
        }
    }
    assert_eq!(container.names_in("data"), ["postgres"]);
    assert!(!container.names_in("data/postgres").iter().any(|name| name.contains("programs")));

    container.remount("/mnt/data", "noexec");
    assert!(container.run("export").unwrap_err().contains("not mounted `noexec`"));
    assert_eq!(container.names_in("tmp"), [""; 0]);
}

#[test]
fn every_command_ends_on_a_signal_while_it_waits_for_its_database() {
    let Some(container) = Container::new(NOBODY) else { return };
    for command in [SERVE, "import /mnt/reviews.jsonl", "export", "evaluate", "fit", "remine"] {
        for signal in [Signal::TERM, Signal::INT] {
            let silent = TcpListener::bind("127.0.0.1:0").unwrap();
            silent.set_nonblocking(true).unwrap();
            let address = silent.local_addr().unwrap();
            let running = container.start(&format!("{command} --database-url postgres://postgres@{address}/postgres"));
            let mut connection = None;
            eventually("it connects", || silent.accept().map(|accepted| connection = Some(accepted)).is_ok());
            // For a server, being stopped is the normal end.
            let code = if command == SERVE { 0 } else { 128 + signal.as_raw() };
            assert_eq!(running.stop(signal), Some(code), "{command}");
        }
    }
}

#[test]
fn postgres_shuts_down_cleanly_after_an_import_is_stopped() {
    let Some(container) = Container::new(NOBODY) else { return };
    // Nobody reads the pipe that its rejected row goes to, so it cannot finish.
    container.on_host("echo '{\"hotel\": \"h\", \"rating\": 99}' > bad.jsonl && mkfifo -m 666 rejects");
    let import = container.start("import /mnt/bad.jsonl --rejects /mnt/rejects");
    eventually("Postgres is ready", || container.path("data/postgres/url").exists());
    assert_eq!(import.stop(Signal::TERM), Some(143));
    assert!(!container.pid_file().exists());
    assert_eq!(container.names_in("tmp"), [""; 0]);
}

#[test]
fn orphans_are_reaped_and_the_commands_exit_code_is_passed_on() {
    let Some(container) = Container::new(NOBODY) else { return };
    let mut server = container.start(SERVE);
    server.client();
    let postmaster = fs::read_to_string(container.pid_file()).unwrap().lines().next().unwrap().to_owned();
    let processes = PathBuf::from(format!("/proc/{}/root/proc", server.first));
    let children = fs::read_to_string(processes.join(format!("{postmaster}/task/{postmaster}/children"))).unwrap();
    assert!(!children.is_empty());

    let mut inside = Command::new("nsenter");
    inside.args(["--pid", "--target", &server.first.to_string(), "sh", "-c", &format!("kill -9 {postmaster}")]);
    assert!(inside.status().unwrap().success());
    eventually("its children are reaped", || children.split_whitespace().all(|pid| !processes.join(pid).exists()));

    let restarted = |status: String| status.lines().next() != Some(&postmaster) && status.contains("ready");
    eventually("Postgres is back", || fs::read_to_string(container.pid_file()).is_ok_and(restarted));
    assert_eq!(server.stop(Signal::TERM), Some(0));
    assert!(!container.pid_file().exists());
    assert_eq!(container.start("no-such-command").exit_code(), Some(2));
}
