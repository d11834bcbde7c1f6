//! The files through which the users of a local Postgres and its supervisor find each other.

use std::{
    fs::{self, File, Permissions},
    os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use rustix::process::geteuid;

#[derive(Clone, Copy)]
pub enum LockFile {
    /// Held by a user while it joins or leaves.
    Turn,
    /// Shared by all users.
    Users,
    /// Held by the supervisor for all its life.
    Supervisor,
}

#[derive(Clone)]
pub struct Folder(PathBuf);

impl Folder {
    pub fn create(path: &Path) -> Result<Self> {
        fs::create_dir_all(path).context("cannot create the folder")?;
        let (user, owner) = (geteuid(), fs::metadata(path)?.uid());
        ensure!(
            user.is_root() || user.as_raw() == owner,
            "it belongs to user {owner}, and this is user {user}. Run as its owner, or change that with `chown -R`"
        );
        // When root runs Postgres as another account, that account must be able to pass through to the cluster.
        let mode = if user.is_root() { 0o711 } else { 0o700 };
        fs::set_permissions(path, Permissions::from_mode(mode)).context("cannot make the folder private")?;
        Ok(Self(path.canonicalize()?))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn cluster(&self) -> PathBuf {
        self.0.join("cluster")
    }

    pub fn log_file(&self) -> PathBuf {
        self.0.join("log")
    }

    /// Exists only while Postgres accepts connections.
    pub fn url_file(&self) -> PathBuf {
        self.0.join("url")
    }

    pub fn publish_url(&self, url: &str) -> Result<()> {
        let draft = self.url_file().with_extension("new");
        fs::write(&draft, url)?;
        Ok(fs::rename(draft, self.url_file())?)
    }

    pub fn remove_url(&self) {
        fs::remove_file(self.url_file()).ok();
    }

    pub fn open(&self, lock: LockFile) -> Result<File> {
        open_private(&self.0.join(match lock {
            LockFile::Turn => "turn.lock",
            LockFile::Users => "users.lock",
            LockFile::Supervisor => "supervisor.lock",
        }))
    }

    /// Takes a lock exclusively, until the file is dropped.
    pub fn wait_for(&self, lock: LockFile) -> Result<File> {
        let file = self.open(lock)?;
        file.lock()?;
        Ok(file)
    }
}

pub fn open_private(path: &Path) -> Result<File> {
    let file = File::options().read(true).append(true).create(true).mode(0o600).open(path);
    file.with_context(|| format!("cannot open {}", path.display()))
}
