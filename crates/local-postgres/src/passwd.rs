//! A name for a user that /etc/passwd does not list, as under `docker run --user`. `initdb` fails without one.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Result, ensure};
use rustix::process::{getegid, geteuid};

/// The variables under which a program finds a name for this user: none if it has one, or else those that load
/// nss_wrapper with a passwd file written in `folder`.
pub fn environment(folder: &Path) -> Result<Vec<(&'static str, PathBuf)>> {
    if !is_nameless(&[]) {
        return Ok(Vec::new());
    }
    let (user, group, passwd) = (geteuid(), getegid(), folder.join("passwd"));
    fs::write(&passwd, format!("betterstay:x:{user}:{group}::/:/bin/false\n"))?;
    let wrapped = vec![
        ("LD_PRELOAD", "libnss_wrapper.so".into()),
        ("NSS_WRAPPER_PASSWD", passwd),
        ("NSS_WRAPPER_GROUP", "/dev/null".into()),
    ];
    ensure!(
        !is_nameless(&wrapped),
        "user {user} is not in /etc/passwd, which Postgres needs to create a database. Add it there, or install \
         nss_wrapper (`apt install libnss-wrapper` or `dnf install nss_wrapper`)"
    );
    Ok(wrapped)
}

fn is_nameless(environment: &[(&str, PathBuf)]) -> bool {
    Command::new("id").arg("-un").envs(environment.iter().cloned()).output().is_ok_and(|id| !id.status.success())
}
