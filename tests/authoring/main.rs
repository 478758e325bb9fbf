//! The commands that help to write a rule file.

#[path = "../common/mod.rs"]
mod common;
mod eval;
mod fmt;
mod lsp;
mod new;
mod pencil;
mod pictures;
#[cfg(unix)]
mod system;
mod test;

use std::path::PathBuf;

/// The built-in files and the examples.
fn shipped_files() -> Vec<PathBuf> {
    let folders = ["rules", "rules/games", "rules/pencil", "rules/puzzles", "examples"];
    folders
        .iter()
        .flat_map(|name| common::files_in(&common::project().join(name), "rules"))
        .collect()
}

fn read(folder: &common::Folder, name: &str) -> String {
    std::fs::read_to_string(folder.path().join(name)).unwrap()
}

#[track_caller]
fn assert_has(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "expected\n{wanted}\nin\n{text}");
}
