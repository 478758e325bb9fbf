//! Writes files so that a failure never leaves half of one.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::cli::report::{Exit, refuse};
use crate::diagnostic::Diagnostic;

pub fn cannot_write(path: &Path, error: &io::Error) -> Exit {
    let error = Diagnostic::error("io", format!("I cannot write {}: {error}", path.display()));
    refuse(error.help("check that the folder exists, and that you may change the file"))
}

/// Fails if anything has that name.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = fs::File::create_new(path)?;
    file.write_all(bytes).inspect_err(|_| drop(fs::remove_file(path)))
}

/// Replaces a file at one stroke. It keeps its permissions, and a symbolic link stays a link.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize()?;
    let permissions = fs::metadata(&path)?.permissions();
    if permissions.readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    draft.write_all(bytes)?;
    draft.as_file().set_permissions(permissions)?;
    draft.as_file().sync_all()?;
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}
