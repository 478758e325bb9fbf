//! `gridrule gen --out`

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::cli::report::{Outcome, fail, printable, refuse};
use crate::cli::save::{cannot_write, create};
use crate::diagnostic::{Diagnostic, counted};
use crate::engines::backend::Backend;
use crate::runtime::run::no_run_block;
use crate::tools::generate::{Generator, Order};

/// Nothing is written until all the tests are made, and nothing at all if a name is taken.
pub fn write(
    folder: &Path,
    count: usize,
    backend: &Backend,
    generator: &mut Generator,
    order: Order,
) -> Outcome {
    let sources = &backend.program.sources;
    if backend.program.run.is_none() {
        return Err(fail(&no_run_block(), sources));
    }
    let digits = count.to_string().len().max(2);
    let path = |number: usize, extension| folder.join(format!("{number:0digits$}.{extension}"));
    let mut paths =
        (1..=count).flat_map(|number| ["in", "out", "ans"].map(|own| path(number, own)));
    if let Some(taken) = paths.find(|path| path.symlink_metadata().is_ok()) {
        let error =
            Diagnostic::error("file-exists", format!("{} is there already", printable(taken)));
        return Err(refuse(
            error.help("nothing was written; name another folder, or move the old tests"),
        ));
    }
    let tests = generator.suite(count, order).map_err(|error| fail(&error, sources))?;
    fs::create_dir_all(folder).map_err(|error| cannot_write(folder, &error))?;
    for (number, (input, answer)) in (1..).zip(&tests) {
        for (path, bytes) in [(path(number, "in"), input.as_bytes()), (path(number, "out"), answer)]
        {
            create(&path, bytes).map_err(|error| cannot_write(&path, &error))?;
        }
    }
    let fewer = if tests.len() < count { ", as I found no more that differ" } else { "" };
    let (tests, folder) = (counted(tests.len(), "test"), printable(folder));
    Ok(writeln!(io::stdout(), "Wrote {tests} to {folder}{fewer}.")?)
}
