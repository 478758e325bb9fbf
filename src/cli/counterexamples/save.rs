//! `--save`, which replaces an earlier input and nothing else.

use std::ffi::OsString;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use crate::backend::Backend;
use crate::cli::save::{create, replace};
use crate::diagnostic::Diagnostic;
use crate::generate::is_input;

/// Only a file with one of these, or none, is taken for an input. Some rules read any text.
const EXTENSIONS: [&str; 3] = ["in", "inp", "txt"];

/// `in_use` are the rule files and the words of the command.
pub fn check(path: &Path, backend: &Backend, in_use: &[OsString]) -> Result<(), Diagnostic> {
    let refuse = |why: &str, help: &str| {
        let message = format!("I will not save to {}: {why}", path.display());
        let code = if path.exists() { "file-exists" } else { "io" };
        Err(Diagnostic::error(code, message).help(help))
    };
    let Ok(found) = path.metadata() else {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        return match folder.is_none_or(Path::is_dir) {
            true => Ok(()),
            false => refuse("its folder does not exist", "make the folder, or choose another name"),
        };
    };
    let is_same = |other: &OsString| {
        Path::new(other).is_file() && same_file::is_same_file(path, other).unwrap_or(false)
    };
    if found.is_dir() {
        refuse("it is a folder", "name a file, such as `--save failing.in`")
    } else if !found.is_file() {
        Ok(())
    } else if in_use.iter().any(is_same) {
        refuse("this command uses it", "name a new file, such as `--save failing.in`")
    } else if found.len() == 0
        || path
            .extension()
            .is_none_or(|own| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
            && File::open(path).is_ok_and(|file| is_input(backend, BufReader::new(file)))
    {
        Ok(())
    } else {
        let why = "it holds something other than an input for these rules";
        refuse(why, "choose another name, or delete the file if you do not need it")
    }
}

/// Checks again, since the program may have made the file meanwhile.
pub fn write(
    path: &Path,
    text: &str,
    backend: &Backend,
    in_use: &[OsString],
) -> Result<(), Diagnostic> {
    check(path, backend, in_use)?;
    let write = match (path.is_file(), path.exists()) {
        (true, _) => replace,
        (_, true) => |device: &Path, bytes: &[u8]| std::fs::write(device, bytes),
        _ => create,
    };
    write(path, text.as_bytes()).map_err(|error| {
        Diagnostic::error("io", format!("I cannot write {}: {error}", path.display()))
            .help("run it again with the same `--seed` and another file")
    })
}
