//! Lists the files of the Postgres that the binary carries, for `local_postgres::carried` to embed.

use std::{
    env,
    fmt::Write,
    fs, io,
    path::{Path, PathBuf},
};

/// Parts of the names of files that a UTF-8 server never opens.
const UNUSED: [&str; 5] = ["ecpg", "pgtypes", "pg_ctl", "_and_", "euc2004"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    // sqlx embeds this folder, but cannot tell cargo of a new file in it.
    println!("cargo::rerun-if-changed=migrations");
    let mut list = String::new();
    if let Some(runtime) = runtime_folder() {
        for file in files_under(&runtime)? {
            let name = file.strip_prefix(&runtime).map_err(io::Error::other)?.to_string_lossy();
            if !UNUSED.iter().any(|part| name.contains(part)) {
                writeln!(list, "({name:?}, include_bytes!({file:?})),").map_err(io::Error::other)?;
            }
        }
    }
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out_dir.join("carried_postgres.rs"), format!("&[{list}]"))
}

/// Where oliphaunt's crate for this target has put Postgres, if the target has such a crate.
fn runtime_folder() -> Option<PathBuf> {
    let (_, manifest) = env::vars_os().find(|(name, _)| {
        name.to_str().is_some_and(|name| name.starts_with("DEP_OLIPHAUNT_ARTIFACT_") && name.ends_with("_MANIFEST"))
    })?;
    Some(Path::new(&manifest).with_file_name("payload").join("runtime"))
}

fn files_under(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() { files.extend(files_under(&path)?) } else { files.push(path) }
    }
    files.sort();
    Ok(files)
}
