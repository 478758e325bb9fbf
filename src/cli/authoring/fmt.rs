//! `gridrule fmt`

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::cli::files::{cannot_read, name_of, read_whole, with_extension};
use crate::cli::report::{Exit, Outcome, printable, refuse};
use crate::cli::save::{cannot_write, replace};
use crate::diagnostic::{Diagnostic, Sources, harmless};
use crate::language::check::Rejected;
use crate::language::format::format;
use crate::runtime::input::decode;
use crate::support::sort;

const BYTE_ORDER_MARK: &str = "\u{FEFF}";

#[derive(clap::Args)]
pub struct Args {
    /// Rule files, or folders of them; `-` formats standard input to standard output
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Change nothing: show what would change, and fail if anything would
    #[arg(long)]
    check: bool,
}

impl Args {
    pub fn execute(self) -> Outcome {
        let mut outcome = Ok(());
        for given in &self.files {
            let mut files = Vec::new();
            rule_files(given, &mut files).map_err(|error| refuse(cannot_read(given, &error)))?;
            if files.is_empty() {
                let message = format!("there is no rule file in {}", printable(given));
                let error = Diagnostic::error("no-such-rules", message);
                outcome = Err(refuse(error.help("a rule file's name ends in `.rules`")));
            }
            for file in files {
                match self.format_file(&file) {
                    Err(Exit::Failed) => outcome = Err(Exit::Failed),
                    // The other files still need formatting if nobody is reading.
                    Err(error) => outcome = outcome.and(Err(error)),
                    Ok(()) => {}
                }
            }
        }
        outcome
    }

    fn format_file(&self, path: &Path) -> Outcome {
        let is_piped = path == Path::new("-");
        let (name, bytes) = (name_of(path), read_whole(path).map_err(refuse)?);
        let old = std::str::from_utf8(&bytes).ok().filter(|text| !text.contains('\0'));
        let old = old.ok_or_else(|| {
            let error = Diagnostic::error("cannot-format", format!("{name} is not in UTF-8"));
            refuse(error.help("it is left as it was; save it as UTF-8 to format it"))
        })?;
        let new = formatted(&name, old)?;
        let mut out = io::stdout().lock();
        if self.check && new != old {
            let diff = similar::TextDiff::from_lines(old, &new);
            let diff = diff.unified_diff().context_radius(1).header(&name, &name).to_string();
            // The file fails the check even if nobody reads why.
            let _ = diff.lines().try_for_each(|line| writeln!(out, "{}", harmless(line)));
            return Err(Exit::Failed);
        } else if is_piped && !self.check {
            out.write_all(new.as_bytes())?;
        } else if new != old {
            replace(path, new.as_bytes()).map_err(|error| cannot_write(path, &error))?;
            writeln!(out, "formatted {name}")?;
        }
        Ok(())
    }
}

/// Keeps a byte-order mark and Windows line ends.
fn formatted(name: &str, old: &str) -> Result<String, Rejected> {
    let mut sources = Sources::default();
    // The mark keeps the bytes as they are, even where they read better in another encoding.
    let marked = format!("{BYTE_ORDER_MARK}{}", old.trim_start_matches(BYTE_ORDER_MARK));
    let file = sources.add(name.to_owned(), decode(marked.as_bytes()));
    let new = format(sources.text(file), file).map_err(|errors| Rejected { sources, errors })?;
    let has_returns = old.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    let mark = if old.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
    Ok(mark.to_owned() + &if has_returns { new.replace('\n', "\r\n") } else { new })
}

/// The file itself, or the rule files under a folder. Hidden and linked entries are passed over.
fn rule_files(path: &Path, found: &mut Vec<PathBuf>) -> io::Result<()> {
    if !path.is_dir() {
        let is_short = path.extension().is_none() && with_extension(path).is_file();
        found.push(if is_short { with_extension(path) } else { path.to_owned() });
        return Ok(());
    }
    let mut entries = fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
    sort::by_key(&mut entries, fs::DirEntry::path);
    for entry in entries {
        let (kind, path) = (entry.file_type()?, entry.path());
        let is_rules = kind.is_file() && path.extension().is_some_and(|own| own == "rules");
        if (kind.is_dir() || is_rules) && !entry.file_name().as_encoded_bytes().starts_with(b".") {
            rule_files(&path, found)?;
        }
    }
    Ok(())
}
