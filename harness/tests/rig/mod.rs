//! Runs the real binary, as a user would.

use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// `arguments` are split at spaces.
pub fn run_in(folder: &Path, arguments: &str) -> Outcome {
    let output = Command::new(env!("CARGO_BIN_EXE_borough-harness"))
        .args(arguments.split(' '))
        .current_dir(folder)
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// The output of a command that must succeed, run in the workspace's root.
pub fn output_of(arguments: &str) -> String {
    let outcome = run_in(&root(), arguments);
    assert_eq!(outcome.code, 0, "{arguments}: {}", outcome.stderr);
    outcome.stdout
}

pub fn json_of(arguments: &str) -> serde_json::Value {
    serde_json::from_str(&output_of(&format!("{arguments} --json"))).unwrap()
}
