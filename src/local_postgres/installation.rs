//! Finds Postgres's programs: an installed set if there is one, or else the carried one.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result};

use super::{account::Account, carried};

const OLDEST_MAJOR: u32 = 15;

/// Where Debian, Red Hat, Homebrew and Postgres.app keep versions side by side, and how those folders' names start.
const SHELVES: [(&str, &str); 5] = [
    ("/usr/lib/postgresql", ""),
    ("/usr", "pgsql-"),
    ("/opt/homebrew/opt", "postgresql"),
    ("/usr/local/opt", "postgresql"),
    ("/Applications/Postgres.app/Contents/Versions", ""),
];

const ADVICE: &str = "Install it (`apt install postgresql`, `dnf install postgresql-server` or `brew install \
    postgresql@18`) with `postgres` and `initdb` on the PATH, or set DATABASE_URL to use a running one";

pub struct Installation {
    account: Account,
    bin: PathBuf,
    /// Set for the carried programs, which do not know where their own libraries are.
    libraries: Option<PathBuf>,
}

impl Installation {
    /// The newest that `account` can run, or one of the version that made an existing cluster.
    pub fn find(account: Account, cluster_major: Option<u32>, unpack_into: &Path) -> Result<Self> {
        let fits = |major: &u32| cluster_major.map_or(*major >= OLDEST_MAJOR, |wanted| wanted == *major);
        let installed = installed_folders().map(|bin| Self { account, bin, libraries: None });
        let usable = installed.filter_map(|found| Some((found.major().filter(fits)?, found)));
        if let Some((_, newest)) = usable.max_by_key(|(major, _)| *major) {
            return Ok(newest);
        }
        carried::unpack(unpack_into).with_context(|| format!("cannot unpack Postgres in {}", unpack_into.display()))?;
        let carried = Self { account, bin: unpack_into.join("bin"), libraries: Some(unpack_into.join("lib")) };
        carried.major().filter(fits).map(|_| carried).with_context(|| match cluster_major {
            Some(major) => format!("its data was made by Postgres {major}, which was not found. {ADVICE}"),
            None => format!(
                "no Postgres {OLDEST_MAJOR} or later was found, and the built-in one runs only on Apple silicon and \
                 on Linux with glibc 2.38 and libstdc++. {ADVICE}"
            ),
        })
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = self.account.command(&self.bin.join(program));
        if let Some(libraries) = &self.libraries {
            command.env(if cfg!(target_os = "macos") { "DYLD_LIBRARY_PATH" } else { "LD_LIBRARY_PATH" }, libraries);
            // It has no ICU data, without which `initdb` fails to list ICU's collations. We use none of them.
            command.env("OLIPHAUNT_INTERNAL_SKIP_ICU_DISCOVERY", "1");
        }
        command
    }

    /// None if the programs do not run.
    fn major(&self) -> Option<u32> {
        let output = self.command("postgres").arg("--version").output().ok()?;
        major_in(&String::from_utf8_lossy(&output.stdout))
    }
}

fn installed_folders() -> impl Iterator<Item = PathBuf> {
    let on_path = which::which_all("postgres").into_iter().flatten();
    let shelved = SHELVES.into_iter().flat_map(|(shelf, prefix)| {
        let versions = fs::read_dir(shelf).into_iter().flatten().flatten();
        versions.filter(move |version| version.file_name().to_string_lossy().starts_with(prefix))
    });
    (shelved.map(|version| version.path().join("bin/postgres")).chain(on_path))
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
