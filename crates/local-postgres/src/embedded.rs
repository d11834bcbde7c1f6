//! The Postgres inside the binary, for machines that have none. `build.rs` lists its files.

use std::{
    fs::{self, Permissions},
    io,
    os::unix::fs::PermissionsExt,
    path::Path,
};

/// Empty on targets for which oliphaunt has no build.
pub static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// Writes `bin`, `lib` and `share` under `root`, for any account to run.
pub fn unpack(root: &Path) -> io::Result<()> {
    for (name, bytes) in FILES {
        let file = root.join(name);
        fs::create_dir_all(file.parent().unwrap_or(root))?;
        fs::write(&file, bytes)?;
        for path in file.ancestors().take_while(|&path| path != root) {
            fs::set_permissions(path, Permissions::from_mode(0o755))?;
        }
    }
    Ok(())
}
