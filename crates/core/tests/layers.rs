//! Each module of this crate uses only those before it.

use std::{fs, path::Path};

use regex::Regex;

const LAYERS: [&str; 9] =
    ["limits", "prefetch", "record", "profile", "model", "catalog", "ranking", "explain", "method"];

/// A module's source, with that of its submodules, and without comments.
fn source(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(files) => files.map(|file| source(&file.unwrap().path())).collect(),
        Err(_) => {
            let text = fs::read_to_string(path.with_extension("rs")).unwrap();
            text.lines().filter(|line| !line.trim().starts_with("//")).collect()
        }
    }
}

#[test]
fn no_module_uses_a_later_one() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    assert_eq!(fs::read_dir(&src).unwrap().count(), LAYERS.len() + 1, "every module needs its place in `LAYERS`");
    for (index, layer) in LAYERS.iter().enumerate() {
        let source = source(&src.join(layer));
        for later in &LAYERS[index + 1..] {
            assert!(!Regex::new(&format!(r"\b{later}::")).unwrap().is_match(&source), "{layer} uses {later}");
        }
    }
}
