//! Lists the files that the binary embeds: the console's, and those of the Postgres that it carries.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
};

/// Parts of the names of Postgres's files that a UTF-8 server never opens.
const UNUSED: [&str; 5] = ["ecpg", "pgtypes", "pg_ctl", "_and_", "euc2004"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=console");
    // sqlx embeds this folder, but cannot tell cargo of a new file in it.
    println!("cargo::rerun-if-changed=migrations");

    let console = names_under(Path::new("console"))?;
    write_list("console.rs", r#"env!("CARGO_MANIFEST_DIR"), "/console""#, &console)?;

    let postgres = postgres_folder();
    let mut used = postgres.as_deref().map(names_under).transpose()?.unwrap_or_default();
    used.retain(|name| !UNUSED.iter().any(|part| name.contains(part)));
    write_list("carried_postgres.rs", &format!("{:?}", postgres.unwrap_or_default()), &used)
}

/// Where oliphaunt's crate for this target has put Postgres, if the target has such a crate.
fn postgres_folder() -> Option<PathBuf> {
    let (_, manifest) = env::vars_os().find(|(name, _)| {
        name.to_str().is_some_and(|name| name.starts_with("DEP_OLIPHAUNT_ARTIFACT_") && name.ends_with("_MANIFEST"))
    })?;
    Some(Path::new(&manifest).with_file_name("payload").join("runtime"))
}

/// Writes a `&[(&str, &[u8])]` of names and contents. `folder` is Rust source, as `concat!` takes it.
fn write_list(list: &str, folder: &str, names: &[String]) -> io::Result<()> {
    let entry = |name| format!("({name:?}, include_bytes!(concat!({folder}, \"/\", {name:?}))),\n");
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out_dir.join(list), format!("&[{}]", names.iter().map(entry).collect::<String>()))
}

fn names_under(folder: &Path) -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.path().is_dir() {
            names.extend(names_under(&entry.path())?.iter().map(|inner| format!("{name}/{inner}")));
        } else {
            names.push(name);
        }
    }
    names.sort();
    Ok(names)
}
