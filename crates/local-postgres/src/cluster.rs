//! Postgres's own data directory: making one, and running a server on it.

use std::{
    fs::{self, DirBuilder, File, Permissions, TryLockError},
    io::Write,
    os::unix::fs::{DirBuilderExt, PermissionsExt},
    path::{Path, PathBuf},
    process::{Child, Command},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};

use crate::{
    account::{AccessPath, OsAccount},
    folder::Folder,
    installation::{Installation, major_in},
    passwd, pid_file,
    temporary::TemporaryFolder,
};

pub const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// How long a start waits for the processes of an earlier server, which outlive it for a while after a crash.
pub const START_TIMEOUT: Duration = Duration::from_secs(60);

/// Part of the socket's name. Nothing listens on TCP.
const PORT: &str = "5432";

/// Appended to a new cluster's `postgresql.conf`, where an operator can change them.
const SETTINGS: &str = "
fsync = on
max_connections = 200
shared_buffers = 256MB
work_mem = 32MB
maintenance_work_mem = 256MB
max_wal_size = 4GB
checkpoint_timeout = 15min
bgwriter_delay = 20ms
bgwriter_lru_maxpages = 2000
random_page_cost = 1.1
jit = off
log_checkpoints = off
# Failing statements and the details of their errors can hold guests' ids and words.
log_error_verbosity = terse
log_min_error_statement = panic
";

pub struct PgCluster {
    installation: Installation,
    data: AccessPath,
    sockets: PathBuf,
    _run_dir: TemporaryFolder,
}

impl PgCluster {
    /// Opens the folder's cluster, or makes it.
    pub fn open(folder: &Folder) -> Result<Self> {
        // Not under the data directory or TMPDIR: a socket's path must fit in about 100 bytes.
        let run_dir = TemporaryFolder::new(Path::new("/tmp"), "run").context("its socket needs a writable /tmp")?;
        let path = folder.cluster();
        let account = OsAccount::for_cluster(&path)?;
        let major = fs::read_to_string(path.join("PG_VERSION")).ok().as_deref().and_then(major_in);
        let installation = Installation::find(account, major, folder.path())?;
        if !path.exists() {
            create(&path, account, &installation, run_dir.path())?;
        }
        let sockets = run_dir.path().join("socket");
        create_private(&sockets, account)?;
        Ok(Self { installation, data: account.access_path(&path)?, sockets, _run_dir: run_dir })
    }

    pub fn url(&self) -> String {
        format!("postgres://postgres@{}:{PORT}/postgres", self.sockets.to_string_lossy().replace('/', "%2F"))
    }

    pub fn spawn_server(&self, log: &File) -> Result<Child> {
        let data = &self.data.path;
        let lock = wait_for_lock(data)?;
        pid_file::remove_if_stale(data)?;
        // Kubernetes's `fsGroup` lets the group write to it at every mount, and Postgres refuses that.
        fs::set_permissions(data, Permissions::from_mode(0o700)).context("cannot make the cluster private")?;

        let mut postgres = self.installation.command("postgres");
        postgres.arg("-D").arg(data).arg("-k").arg(&self.sockets).args(["-h", "", "-p", PORT]);
        stop_with_parent(&mut postgres);
        postgres.stdin(lock).stdout(log.try_clone()?).stderr(log.try_clone()?).spawn().context("cannot run postgres")
    }

    pub fn is_served_by(&self, server: &Child) -> bool {
        pid_file::says_ready(&self.data.path, server.id())
    }
}

/// Locks a cluster's directory. A server gets the lock as its standard input and its children inherit it, so it is
/// free only when all of them have ended, in whichever container they ran.
fn wait_for_lock(cluster: &Path) -> Result<File> {
    let lock = File::open(cluster).context("cannot open the cluster")?;
    let began = Instant::now();
    loop {
        match lock.try_lock() {
            Ok(()) => return Ok(lock),
            Err(TryLockError::WouldBlock) if began.elapsed() < START_TIMEOUT => thread::sleep(POLL_INTERVAL),
            Err(TryLockError::WouldBlock) => bail!("processes of an earlier Postgres are still using the cluster"),
            Err(TryLockError::Error(error)) => return Err(error).context("cannot lock the cluster"),
        }
    }
}

/// Builds the cluster under another name and then renames it, so that a crash never leaves half of one.
fn create(path: &Path, account: OsAccount, installation: &Installation, run_dir: &Path) -> Result<()> {
    let draft = path.with_extension("new");
    fs::remove_dir_all(&draft).ok();
    create_private(&draft, account)?;
    let access = account.access_path(&draft)?;
    let mut initdb = installation.command("initdb");
    initdb.args(["--username=postgres", "--encoding=UTF8", "--locale=C", "--auth-local=trust", "--auth-host=reject"]);
    initdb.envs(passwd::environment(run_dir)?);
    stop_with_parent(&mut initdb);
    let output = initdb.arg(&access.path).output().context("cannot run initdb")?;
    ensure!(output.status.success(), "initdb failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    File::options().append(true).open(draft.join("postgresql.conf"))?.write_all(SETTINGS.as_bytes())?;
    Ok(fs::rename(draft, path)?)
}

fn create_private(folder: &Path, account: OsAccount) -> Result<()> {
    DirBuilder::new().mode(0o700).create(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    account.chown_all(folder)
}

/// Has the kernel ask for a fast shutdown if the supervisor itself is killed. Only Linux can.
#[allow(unsafe_code, unused_variables)]
fn stop_with_parent(command: &mut Command) {
    // SAFETY: between fork and exec the closure makes one system call, and neither allocates nor locks.
    #[cfg(target_os = "linux")]
    unsafe {
        use std::os::unix::process::CommandExt;

        use rustix::process::{Signal, set_parent_process_death_signal};
        command.pre_exec(|| Ok(set_parent_process_death_signal(Some(Signal::INT))?));
    }
}
