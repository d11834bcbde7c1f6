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
pub enum OsAccount {
    Own,
    Other { user: u32, group: u32 },
}

/// A path by which the account can reach a folder. It is valid until this is dropped.
pub struct AccessPath {
    pub path: PathBuf,
    _inherited: Option<File>,
}

impl OsAccount {
    /// The current account, unless that is root. Root uses the cluster's owner, or else `postgres` or `nobody`.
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
            return Ok(Self::Other { user: owned.uid(), group: owned.gid() });
        }
        let account = ["postgres", "nobody"].into_iter().find_map(Self::named);
        let account = account.context("Postgres cannot run as root, and there is no `postgres` or `nobody` account")?;
        if existing.is_some() {
            // The cluster belongs to root, as it does after root has copied it.
            account.chown_all(cluster)?;
        }
        Ok(account)
    }

    fn named(name: &str) -> Option<Self> {
        let id = |which| {
            let output = Command::new("id").args([which, name]).output().ok()?;
            String::from_utf8(output.stdout).ok()?.trim().parse().ok()
        };
        Some(Self::Other { user: id("-u")?, group: id("-g")? })
    }

    /// Makes the account the owner of a folder and everything in it.
    pub fn chown_all(self, path: &Path) -> Result<()> {
        let Self::Other { user, group } = self else { return Ok(()) };
        if fs::symlink_metadata(path)?.is_dir() {
            for entry in fs::read_dir(path)? {
                self.chown_all(&entry?.path())?;
            }
        }
        std::os::unix::fs::lchown(path, Some(user), Some(group))
            .with_context(|| format!("cannot give {} to the account that runs Postgres", path.display()))
    }

    /// Another account cannot pass through a private home such as /root. On Linux it inherits the open folder instead,
    /// so no permission has to be loosened.
    pub fn access_path(self, folder: &Path) -> Result<AccessPath> {
        if matches!(self, Self::Own) || !Path::new("/proc/self/fd").exists() {
            return Ok(AccessPath { path: folder.to_owned(), _inherited: None });
        }
        let open = File::open(folder)?;
        fcntl_setfd(&open, FdFlags::empty())?;
        Ok(AccessPath { path: format!("/proc/self/fd/{}", open.as_raw_fd()).into(), _inherited: Some(open) })
    }

    /// A command that sees none of this process's keys or `PG*` settings.
    pub fn command(self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("LC_ALL", "C").env("TZ", "UTC").current_dir("/").stdin(Stdio::null());
        command.envs(std::env::vars_os().filter(|(name, _)| name == "PATH" || name == "LD_LIBRARY_PATH"));
        if let Self::Other { user, group } = self {
            command.uid(user).gid(group);
        }
        command
    }
}
