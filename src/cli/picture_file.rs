//! The file that `--svg` names.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::report::{Outcome, printable, refuse, say};
use super::save::{cannot_write, create, replace};
use crate::diagnostic::Diagnostic;
use crate::ir::Size;

/// The most boards in one picture.
pub const PANELS: usize = 12;
/// The most cells of one board in a picture: 256 by 256.
const PANEL_CELLS: usize = 1 << 16;

pub fn picture_name(name: &str) -> Result<PathBuf, &'static str> {
    let is_svg = Path::new(name).extension().is_some_and(|own| own.eq_ignore_ascii_case("svg"));
    is_svg.then(|| name.into()).ok_or("a picture's name ends in `.svg`, as in `--svg board.svg`")
}

/// Only a picture may be replaced, so a slip of the hand cannot cost an input or a rule file.
pub fn check_destination(path: &Path, input: Option<&Path>) -> Outcome {
    if path.symlink_metadata().is_err() {
        return Ok(());
    }
    let mut start = Vec::new();
    let is_input = input.is_some_and(|input| input.canonicalize().ok() == path.canonicalize().ok());
    if path.is_file() && !is_input {
        let read = fs::File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start));
        read.map_err(|error| cannot_write(path, &error))?;
    }
    let start = String::from_utf8_lossy(&start);
    let start = start.trim_start_matches('\u{FEFF}').trim_start();
    if start.starts_with('<') && start.contains("<svg") {
        return Ok(());
    }
    let message = format!("{} already exists, and is not an SVG picture", printable(path));
    let error = Diagnostic::error("file-exists", message);
    Err(refuse(error.help("give `--svg` another name; nothing has been changed")))
}

pub fn check_sizes(mut boards: impl Iterator<Item = Size>) -> Outcome {
    let Some(large) = boards.find(|size| size.cells() > PANEL_CELLS) else { return Ok(()) };
    let message = format!("a board of {large} is too large for a picture");
    let help = format!("a picture's board has at most {PANEL_CELLS} cells");
    Err(refuse(Diagnostic::error("limit", message).help(help)))
}

/// `left_out` names what there were too many of.
pub fn save(path: &Path, picture: &str, left_out: Option<&str>) -> Outcome {
    let write = if path.exists() { replace } else { create };
    write(path, picture.as_bytes()).map_err(|error| cannot_write(path, &error))?;
    if let Some(things) = left_out {
        say(&format!("note: {} shows the first {PANELS} {things}", printable(path)));
    }
    Ok(())
}
