//! Lists every file under `rules/`, so that each is built into the binary.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn rule_files(folder: &Path, found: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            rule_files(&path, found)?;
        } else if path.extension().is_some_and(|extension| extension == "rules") {
            found.push(path);
        }
    }
    Ok(())
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=rules");
    let mut paths = Vec::new();
    rule_files(Path::new("rules"), &mut paths)?;
    paths.sort_by_key(|path| (path.components().count(), path.with_extension("")));
    let mut table = String::from("&[\n");
    for path in paths {
        let path = path.to_string_lossy().replace('\\', "/");
        table += &format!(
            "({path:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {path:?}))),\n"
        );
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("built_in.rs"), table + "]")
}
