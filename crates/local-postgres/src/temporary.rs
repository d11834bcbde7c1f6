//! Temporary folders. Creating one also removes those that killed processes left in the same parent folder.

use std::{
    fs::{self, DirEntry, File, Permissions},
    io,
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::Path,
};

use rustix::process::geteuid;
use tempfile::TempDir;

const PREFIX: &str = "betterstay-";
/// Written once a folder is locked. Only folders with this file are removed, which spares unrelated and half-made ones.
const MARKER: &str = "removed-when-unlocked";

/// A folder that any account may enter, removed when dropped.
pub struct TemporaryFolder {
    folder: TempDir,
    _lock: File,
}

impl TemporaryFolder {
    pub fn new(parent: &Path, purpose: &str) -> io::Result<Self> {
        let folder = create(parent, purpose)?;
        fs::set_permissions(&folder, Permissions::from_mode(0o755))?;
        Ok(Self { _lock: hold(folder.path())?, folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// Creates a folder. The caller, or another process, must then [`hold`] it.
pub fn create(parent: &Path, purpose: &str) -> io::Result<TempDir> {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        remove_if_abandoned(&entry).ok();
    }
    tempfile::Builder::new().prefix(&format!("{PREFIX}{purpose}-")).tempdir_in(parent)
}

/// Protects a folder from removal while the returned file is open. systemd-tmpfiles respects the same lock.
pub fn hold(folder: &Path) -> io::Result<File> {
    let lock = File::open(folder)?;
    lock.lock()?;
    File::create(folder.join(MARKER))?;
    Ok(lock)
}

fn remove_if_abandoned(entry: &DirEntry) -> io::Result<()> {
    if !entry.file_name().to_string_lossy().starts_with(PREFIX) {
        return Ok(());
    }
    let (path, metadata) = (entry.path(), entry.metadata()?);
    if metadata.is_dir() && metadata.uid() == geteuid().as_raw() && path.join(MARKER).exists() {
        let lock = File::open(&path)?;
        lock.try_lock()?;
        fs::remove_dir_all(path)?;
    }
    Ok(())
}
