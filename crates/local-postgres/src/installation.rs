//! Finds Postgres's programs: an installed set if there is one, or else the embedded one.

use std::{
    env, fs,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    process::{Command, Output},
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::Itertools;

use crate::{account::OsAccount, embedded, temporary::TemporaryFolder};

const MIN_MAJOR: u32 = 15;

/// Where Debian, Red Hat, Homebrew and Postgres.app keep versions side by side, and how those folders' names start.
const VERSION_FOLDERS: [(&str, &str); 5] = [
    ("/usr/lib/postgresql", ""),
    ("/usr", "pgsql-"),
    ("/opt/homebrew/opt", "postgresql"),
    ("/usr/local/opt", "postgresql"),
    ("/Applications/Postgres.app/Contents/Versions", ""),
];

const ADVICE: &str = "Install Postgres (`apt install postgresql`, `dnf install postgresql-server` or `brew install \
    postgresql@18`) with `postgres` and `initdb` on the PATH, or set DATABASE_URL to use a running one";
const EMBEDDED_NEEDS: &str = "the built-in one runs only on Apple silicon and on Linux with glibc 2.38 and libstdc++";

pub struct Installation {
    account: OsAccount,
    bin: PathBuf,
    /// Where the embedded programs were unpacked. None for installed ones.
    unpacked: Option<TemporaryFolder>,
}

impl Installation {
    /// The newest installation that `account` can run. An existing cluster needs the major version that made it.
    pub fn find(account: OsAccount, cluster_major: Option<u32>, data_folder: &Path) -> Result<Self> {
        let fits = |major: &u32| cluster_major.map_or(*major >= MIN_MAJOR, |wanted| wanted == *major);
        let installed = installed_folders().map(|bin| Self { account, bin, unpacked: None });
        let usable = installed.filter_map(|found| Some((found.major().ok().filter(fits)?, found)));
        if let Some((_, newest)) = usable.max_by_key(|(major, _)| *major) {
            return Ok(newest);
        }
        let embedded = Self::embedded(account, data_folder).and_then(|embedded| {
            let major = embedded.major().context(EMBEDDED_NEEDS)?;
            ensure!(fits(&major), "the built-in one is Postgres {major}");
            Ok(embedded)
        });
        let missing = match cluster_major {
            Some(major) => format!("its data was made by Postgres {major}, which is not installed"),
            None => format!("no Postgres {MIN_MAJOR} or later is installed"),
        };
        embedded.map_err(|error| anyhow!("{missing}, and {error:#}\n{ADVICE}"))
    }

    /// Unpacks the embedded Postgres in the first folder where it may be run. Containers often mount /tmp `noexec`.
    fn embedded(account: OsAccount, data_folder: &Path) -> Result<Self> {
        ensure!(!embedded::FILES.is_empty(), EMBEDDED_NEEDS);
        let parents = ["/tmp".into(), env::temp_dir(), "/var/tmp".into(), data_folder.to_owned()];
        let mut refusals = String::new();
        for parent in parents.into_iter().chain(env::current_dir()).unique() {
            match Self::unpack_in(&parent, account) {
                Ok(embedded) => return Ok(embedded),
                Err(error) => refusals += &format!("\n{}: {error:#}", parent.display()),
            }
        }
        bail!("the built-in one needs a writable folder that is not mounted `noexec`. Set TMPDIR to one.{refusals}")
    }

    fn unpack_in(parent: &Path, account: OsAccount) -> Result<Self> {
        let folder = TemporaryFolder::new(parent, "programs")?;
        embedded::unpack(folder.path()).context("cannot unpack it")?;
        let embedded = Self { account, bin: folder.path().join("bin"), unpacked: Some(folder) };
        match embedded.version() {
            Err(error) if error.kind() == ErrorKind::PermissionDenied => Err(error).context("cannot run it"),
            _ => Ok(embedded),
        }
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = self.account.command(&self.bin.join(program));
        if let Some(unpacked) = &self.unpacked {
            // The embedded programs do not know where their own libraries are.
            let libraries = unpacked.path().join("lib");
            command.env(if cfg!(target_os = "macos") { "DYLD_LIBRARY_PATH" } else { "LD_LIBRARY_PATH" }, libraries);
            // It has no ICU data, without which `initdb` fails to list ICU's collations. We use none of them.
            command.env("OLIPHAUNT_INTERNAL_SKIP_ICU_DISCOVERY", "1");
        }
        command
    }

    fn version(&self) -> io::Result<Output> {
        self.command("postgres").arg("--version").output()
    }

    /// Fails, with the loader's complaint, if the programs do not run.
    fn major(&self) -> Result<u32> {
        let Output { status, stdout, stderr } = self.version()?;
        major_in(&String::from_utf8_lossy(&stdout))
            .with_context(|| format!("{} ({status})", String::from_utf8_lossy(&stderr).trim()))
    }
}

fn installed_folders() -> impl Iterator<Item = PathBuf> {
    let on_path = which::which_all("postgres").into_iter().flatten();
    let versioned = VERSION_FOLDERS.into_iter().flat_map(|(parent, prefix)| {
        let versions = fs::read_dir(parent).into_iter().flatten().flatten();
        versions.filter(move |version| version.file_name().to_string_lossy().starts_with(prefix))
    });
    (versioned.map(|version| version.path().join("bin/postgres")).chain(on_path))
        .filter_map(|postgres| Some(postgres.canonicalize().ok()?.parent()?.to_owned()))
        .filter(|bin| bin.join("initdb").exists())
}

/// The first number in what `postgres --version` prints, or in a cluster's `PG_VERSION`.
pub fn major_in(version: &str) -> Option<u32> {
    version.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_major_version_is_the_first_number() {
        assert_eq!(major_in("postgres (PostgreSQL) 15.18 (Debian 15.18-0+deb12u1)\n"), Some(15));
        assert_eq!(major_in("postgres (PostgreSQL) 19beta1"), Some(19));
        assert_eq!(major_in("18\n"), Some(18));
        assert_eq!(major_in(""), None);
    }
}
