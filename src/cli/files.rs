//! Finds rule files and inputs on disk.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use super::report::{Outcome, printable, refuse, say};
use crate::diagnostic::{Diagnostic, listed};
use crate::language::built_in::{self, BuiltIn, BuiltInLoader};
use crate::language::check::{Loader, RuleFile};
use crate::runtime::input::{Source, decode};
use crate::support::limits;
use crate::{Error, Rules};

pub fn with_extension(path: &Path) -> PathBuf {
    match path.extension().is_some_and(|extension| extension == "rules") {
        true => path.to_owned(),
        false => {
            let mut name = path.as_os_str().to_owned();
            name.push(".rules");
            name.into()
        }
    }
}

pub fn read_rules(path: &Path) -> io::Result<RuleFile> {
    // Enough of an overlong file for the parser to refuse it, even in UTF-16.
    let mut bytes = Vec::new();
    File::open(path)?.take(4 * limits::FILE_BYTES as u64 + 4).read_to_end(&mut bytes)?;
    Ok(RuleFile { name: path.display().to_string(), text: decode(&bytes) })
}

pub fn cannot_read(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error("io", format!("I cannot read {}: {error}", name_of(path)))
        .help(saved_as_text(path).unwrap_or("check the name and the folder".to_owned()))
}

/// What messages call a file, or standard input if it is `-`.
pub fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { printable(path) }
}

/// The advice for a file that is missing because Notepad has added `.txt`, which Windows hides.
fn saved_as_text(path: &Path) -> Option<String> {
    let mut longer = path.as_os_str().to_owned();
    longer.push(".txt");
    (!path.exists() && Path::new(&longer).is_file()).then(|| {
        format!(
            "it seems to have been saved as {}; rename it {}",
            printable(longer),
            printable(path)
        )
    })
}

pub fn find_rules(rules: &Path) -> Outcome<RuleFile> {
    locate_rules(rules).map_err(refuse)
}

pub fn locate_rules(rules: &Path) -> Result<RuleFile, Diagnostic> {
    meant_rules(rules, &|built_in| {
        // Half a number may be the whole number of a problem that is not built in.
        let rest = built_in.name().strip_prefix(&*rules.to_string_lossy()).unwrap_or_default();
        if io::stderr().is_terminal() || rest.starts_with(|next: char| next.is_ascii_digit()) {
            say(&format!("note: using the built-in {}", built_in.path));
        }
        Ok(())
    })
}

impl Rules {
    /// Compiles a file, which may extend others, or else the built-in rules of that name.
    pub fn open(rules: impl AsRef<Path>) -> Result<Rules, Error> {
        let name = rules.as_ref().to_string_lossy();
        // Unlike the command, a program has nowhere to say which file it took the start of a name for.
        let is_whole = |found: BuiltIn| match built_in::find(&name) {
            Some(_) => Ok(()),
            None => Err(no_such_rules(rules.as_ref(), format!("did you mean `{}`?", found.name()))),
        };
        let file = meant_rules(rules.as_ref(), &is_whole).map_err(Error::unplaced)?;
        Rules::loading(file, &DiskLoader)
    }
}

fn no_such_rules(rules: &Path, help: String) -> Diagnostic {
    let message = format!("I cannot find the rules `{}`", printable(rules));
    Diagnostic::error("no-such-rules", message).help(help)
}

/// The file that RULES means: a path, with or without `.rules`, or else a built-in that passes `check`.
fn meant_rules(
    rules: &Path,
    check: &dyn Fn(BuiltIn) -> Result<(), Diagnostic>,
) -> Result<RuleFile, Diagnostic> {
    let is_readable = |path: &Path| path.exists() && !path.is_dir();
    let name = rules.to_string_lossy();
    // A compiled solution called `omok` or `boj-2206` is not the rules for that problem.
    let is_solution = || {
        let is_binary = || read_rules(rules).is_ok_and(|file| file.text.contains('\0'));
        built_in::find(&name).is_some()
            || built_in::starting_with(&name).len() == 1 && rules.is_file() && is_binary()
    };
    let is_own = is_readable(rules) && (rules.extension().is_some() || !is_solution());
    let path = if is_own { rules.to_owned() } else { with_extension(rules) };
    if is_readable(&path) {
        return read_rules(&path).map_err(|error| cannot_read(&path, &error));
    }
    // The bare name of a built-in file still means that one.
    let is_built_in = rules.extension().is_none() && built_in::find(&name).is_some();
    if let Some(advice) = saved_as_text(&path).filter(|_| !is_built_in) {
        return Err(no_such_rules(rules, advice));
    }
    let found = meant_built_in(&name)?;
    let built_in = found.ok_or_else(|| no_such_rules(rules, built_in::advice(&name)))?;
    check(built_in).map(|()| built_in.file())
}

/// The built-in file with this name, or else the only one whose name starts with it.
pub fn meant_built_in(name: &str) -> Result<Option<BuiltIn>, Diagnostic> {
    const SHOWN: usize = 6;
    let files =
        built_in::find(name).map_or_else(|| built_in::starting_with(name), |file| vec![file]);
    if files.len() < 2 {
        return Ok(files.first().copied());
    }
    let message = format!("the names of {} built-in files start with `{name}`", files.len());
    let help = match files.len() {
        ..=SHOWN => {
            format!(
                "did you mean {}?",
                listed(files.iter().map(|file| format!("`{}`", file.name())), "or")
            )
        }
        _ => format!("`gridrule list --search {name}` shows them"),
    };
    Err(Diagnostic::error("no-such-rules", message).help(help))
}

/// Looks beside the extending file, then among the built-in files. It opens only `.rules` files.
pub struct DiskLoader;

impl Loader for DiskLoader {
    fn load(&self, target: &str, from: &str) -> Result<RuleFile, String> {
        let from_path = Path::new(from);
        let path =
            from_path.parent().unwrap_or(Path::new("")).join(with_extension(Path::new(target)));
        // A user's own `omok.rules` may extend the built-in one.
        let means_built_in = built_in::find(target).is_some()
            && path.canonicalize().ok() == from_path.canonicalize().ok();
        if built_in::is_built_in(from) || !path.is_file() || means_built_in {
            let loaded = BuiltInLoader.load(target, from);
            return loaded.map_err(|advice| saved_as_text(&path).unwrap_or(advice));
        }
        read_rules(&settled(path)).map_err(|error| error.to_string())
    }
}

/// One name for a file however it is reached, so that a cycle of `extends` shows as one.
fn settled(path: PathBuf) -> PathBuf {
    let real = |path: &Path| path.canonicalize().ok();
    let folder = path.parent().and_then(real).zip(real(Path::new(".")));
    match (folder, path.file_name()) {
        (Some((folder, here)), Some(name)) => {
            folder.strip_prefix(here).unwrap_or(&folder).join(name)
        }
        _ => path,
    }
}

/// A file, or standard input if there is none or it is `-`.
pub fn open_input(path: Option<&Path>) -> Outcome<Source<'static>> {
    match path.filter(|&path| path != Path::new("-")) {
        Some(path) => {
            let file = File::open(path).map_err(|error| refuse(cannot_read(path, &error)))?;
            Ok(Source::new(&printable(path), file))
        }
        None => Ok(Source::new("standard input", Announced { has_waited: false })),
    }
}

/// All of a file, or of standard input if it is `-`.
pub fn read_whole(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    read_at_most(path, limits::WHOLE_FILE_BYTES)
}

fn read_at_most(path: &Path, most: u64) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    let read = match path == Path::new("-") {
        true => Announced { has_waited: false }.take(most + 1).read_to_end(&mut bytes),
        false => File::open(path).and_then(|file| file.take(most + 1).read_to_end(&mut bytes)),
    };
    if read.map_err(|error| cannot_read(path, &error))? as u64 > most {
        let message = format!("{} has more than {} MiB", name_of(path), most >> 20);
        return Err(Diagnostic::error("limit", message).help("split it into smaller files"));
    }
    Ok(bytes)
}

/// A whole file, decoded.
pub struct Text {
    pub name: String,
    pub text: String,
}

impl Text {
    /// Standard input if the path is `-`.
    pub fn read(path: &Path) -> Outcome<Text> {
        let bytes = read_at_most(path, limits::RECORD_FILE_BYTES).map_err(refuse)?;
        Ok(Text { name: name_of(path), text: decode(&bytes) })
    }
}

/// Standard input, which says so when it first waits for a person.
struct Announced {
    has_waited: bool,
}

impl Read for Announced {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !std::mem::replace(&mut self.has_waited, true) && io::stdin().is_terminal() {
            let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
            say(&format!("note: waiting for the input; type or paste it, then press {end}"));
        }
        io::stdin().read(buffer)
    }
}
