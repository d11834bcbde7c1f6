//! Lists the files of the embedded Postgres, as the source of a `&[(&str, &[u8])]` of names and contents.

use std::{
    env,
    error::Error,
    fs,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

/// Parts of the names of Postgres's files that a UTF-8 server never opens.
const UNUSED: [&str; 5] = ["ecpg", "pgtypes", "pg_ctl", "_and_", "euc2004"];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let mut list = String::new();
    if let Some(folder) = postgres_folder() {
        for file in WalkDir::new(&folder).follow_links(true).sort_by_file_name() {
            let path = file?.into_path();
            let name = path.strip_prefix(&folder)?.to_string_lossy();
            if path.is_file() && !UNUSED.iter().any(|part| name.contains(part)) {
                list += &format!("({name:?}, include_bytes!({path:?})),\n");
            }
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("embedded.rs"), format!("&[{list}]"))?)
}

/// Where oliphaunt's crate for this target has put Postgres, if the target has such a crate.
fn postgres_folder() -> Option<PathBuf> {
    let (_, manifest) = env::vars_os().find(|(name, _)| {
        name.to_str().is_some_and(|name| name.starts_with("DEP_OLIPHAUNT_ARTIFACT_") && name.ends_with("_MANIFEST"))
    })?;
    Some(Path::new(&manifest).with_file_name("payload").join("runtime"))
}
