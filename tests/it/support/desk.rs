//! Importing files as a user would, from a working directory.

use std::{
    io::Write,
    process::{Output, Stdio},
};

use serde_json::Value;
use tempfile::TempDir;

use super::Database;

/// A working directory and a database.
pub struct Desk {
    folder: TempDir,
    pub database: Database,
}

impl Desk {
    pub fn with(name: &str, content: &str) -> Self {
        let desk = Self { folder: tempfile::tempdir().unwrap(), database: Database::new() };
        desk.write(name, content);
        desk
    }

    pub fn write(&self, name: &str, content: &str) {
        std::fs::write(self.folder.path().join(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    pub fn pipe(&self, args: &str, input: &[u8]) -> Output {
        let mut command = self.database.command(&["import"]);
        command.args(args.split_whitespace()).current_dir(self.folder.path());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        child.wait_with_output().unwrap()
    }

    /// Imports, and checks the exit status and that the output says something.
    #[track_caller]
    pub fn import(&self, args: &str, status: i32, says: &str) {
        assert_ends(self.pipe(args, b""), status, says);
    }

    pub fn reviews(&self) -> Vec<Value> {
        let lines = self.database.run(&["export"]);
        let lines = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        lines.filter(|line| line["type"] == "review").collect()
    }
}

#[track_caller]
pub fn assert_ends(output: Output, status: i32, says: &str) {
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.code() == Some(status) && text.contains(says), "{}: {text}", output.status);
}
