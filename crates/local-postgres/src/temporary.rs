//! Temporary folders. One whose process was killed is removed when the next is created beside it.

use std::{
    fs::{self, DirEntry, File, Permissions},
    io,
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::Path,
};

use rustix::process::geteuid;
use tempfile::TempDir;

const PREFIX: &str = "betterstay-";
/// Written once a folder is locked. It tells ours from a user's folder of a similar name, and from one being made.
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

/// A folder that this or another process is to [`hold`].
pub fn create(parent: &Path, purpose: &str) -> io::Result<TempDir> {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        remove_if_abandoned(&entry).ok();
    }
    tempfile::Builder::new().prefix(&format!("{PREFIX}{purpose}-")).tempdir_in(parent)
}

/// Keeps a folder for as long as the result is open. systemd's cleaner of old files respects the same lock.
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
