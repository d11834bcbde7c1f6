//! The account that Postgres runs under, which cannot be root.

use std::{
    fs::{self, File},
    os::{
        fd::AsRawFd,
        unix::{fs::MetadataExt, process::CommandExt},
    },
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result};
use rustix::io::{FdFlags, fcntl_setfd};

#[derive(Clone, Copy)]
pub enum Account {
    Own,
    Borrowed { user: u32, group: u32 },
}

/// A folder, and a path by which the account reaches it for as long as this lives.
pub struct Doorway {
    pub path: PathBuf,
    _inherited: Option<File>,
}

impl Account {
    /// Root borrows the account that owns the cluster, or for a new one `postgres` or else `nobody`.
    pub fn for_cluster(cluster: &Path) -> Result<Self> {
        if !rustix::process::geteuid().is_root() {
            return Ok(Self::Own);
        }
        #[cfg(target_os = "linux")]
        {
            use rustix::thread::{CapabilitySet, capabilities};
            anyhow::ensure!(
                capabilities(None)?.effective.contains(CapabilitySet::SETUID | CapabilitySet::SETGID),
                "Postgres cannot run as root, and root may not switch to another account here. Run as another user"
            );
        }
        let existing = fs::metadata(cluster).ok();
        if let Some(owned) = existing.as_ref().filter(|cluster| cluster.uid() != 0) {
            return Ok(Self::Borrowed { user: owned.uid(), group: owned.gid() });
        }
        let account = ["postgres", "nobody"].into_iter().find_map(Self::named);
        let account = account.context("Postgres cannot run as root, and there is no `postgres` or `nobody` account")?;
        if existing.is_some() {
            // A copy that root made belongs to root.
            account.take_over(cluster)?;
        }
        Ok(account)
    }

    fn named(name: &str) -> Option<Self> {
        let id = |which| {
            let output = Command::new("id").args([which, name]).output().ok()?;
            String::from_utf8(output.stdout).ok()?.trim().parse().ok()
        };
        Some(Self::Borrowed { user: id("-u")?, group: id("-g")? })
    }

    /// Makes a folder and all that is in it the account's.
    pub fn take_over(self, path: &Path) -> Result<()> {
        let Self::Borrowed { user, group } = self else { return Ok(()) };
        if fs::symlink_metadata(path)?.is_dir() {
            for entry in fs::read_dir(path)? {
                self.take_over(&entry?.path())?;
            }
        }
        std::os::unix::fs::lchown(path, Some(user), Some(group))
            .with_context(|| format!("cannot give {} to the account that runs Postgres", path.display()))
    }

    /// A borrowed account cannot walk through a private home such as /root. On Linux it inherits the open folder
    /// instead, so no permission has to be loosened.
    pub fn doorway_to(self, folder: &Path) -> Result<Doorway> {
        if matches!(self, Self::Own) || !Path::new("/proc/self/fd").exists() {
            return Ok(Doorway { path: folder.to_owned(), _inherited: None });
        }
        let open = File::open(folder)?;
        fcntl_setfd(&open, FdFlags::empty())?;
        Ok(Doorway { path: format!("/proc/self/fd/{}", open.as_raw_fd()).into(), _inherited: Some(open) })
    }

    /// A command that sees none of this process's keys or `PG*` settings.
    pub fn command(self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("LC_ALL", "C").env("TZ", "UTC").current_dir("/").stdin(Stdio::null());
        command.envs(std::env::vars_os().filter(|(name, _)| name == "PATH" || name == "LD_LIBRARY_PATH"));
        if let Self::Borrowed { user, group } = self {
            command.uid(user).gid(group);
        }
        command
    }
}
