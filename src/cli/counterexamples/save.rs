//! `--save`, which replaces an earlier input and nothing else.

use std::ffi::OsString;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use crate::backend::Backend;
use crate::diagnostic::Diagnostic;
use crate::generate::is_input;

/// `in_use` are the rules and the words of the command.
pub fn check(path: &Path, backend: &Backend, in_use: &[OsString]) -> Result<(), Diagnostic> {
    let refuse = |why: &str, help: &str| {
        let message = format!("I will not save to {}: {why}", path.display());
        Err(Diagnostic::error("io", message).help(help))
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
        || File::open(path).is_ok_and(|file| is_input(backend, BufReader::new(file)))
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
    std::fs::write(path, text).map_err(|error| {
        Diagnostic::error("io", format!("I cannot write {}: {error}", path.display()))
            .help("run it again with the same `--seed` and another file")
    })
}
