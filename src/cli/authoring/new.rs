//! `gridrule new`

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use crate::cli::files::{DiskLoader, find_rules};
use crate::cli::report::{Outcome, printable, refuse};
use crate::cli::save::{cannot_write, create};
use crate::diagnostic::Diagnostic;
use crate::ir::{Program, Type};
use crate::language::built_in;
use crate::language::check::{Request, RuleFile, compile};
use crate::language::syntax::ast::{DefBody, Item, ItemKind};
use crate::language::syntax::parse_file;
use crate::support::sort;
use crate::tools::draw::describe;

const STARTER: &str = include_str!("starter.rules");

#[derive(clap::Args)]
pub struct Args {
    /// The file to write; `.rules` is added if it is missing
    #[arg(value_parser = file_name)]
    name: PathBuf,
    /// Start a variant of these rules
    #[arg(long, value_name = "RULES")]
    from: Option<PathBuf>,
}

fn file_name(name: &str) -> Result<PathBuf, &'static str> {
    let stem = name.strip_suffix(".rules").unwrap_or(name);
    match stem.rsplit(std::path::is_separator).next().unwrap_or("").trim() {
        "" | "." | ".." => Err("name the file, as in `gridrule new my-puzzle`"),
        _ => Ok(PathBuf::from(format!("{stem}.rules"))),
    }
}

impl Args {
    pub fn execute(self) -> Outcome {
        let (path, name) = (&self.name, printable(&self.name));
        if path.symlink_metadata().is_ok() {
            let error = Diagnostic::error("file-exists", format!("{name} already exists"));
            return Err(refuse(error.help("choose another name; nothing has been changed")));
        }
        let (text, next) = match &self.from {
            None => (STARTER.replace("\r\n", "\n"), "test"),
            Some(parent) => (variant(path, find_rules(parent)?)?, "check"),
        };
        create(path, text.as_bytes()).map_err(|error| cannot_write(path, &error))?;
        Ok(writeln!(io::stdout(), "wrote {name}; edit it, then try `gridrule {next} {name}`")?)
    }
}

fn variant(path: &Path, parent: RuleFile) -> Outcome<String> {
    let stem = Path::new(&parent.name).with_extension("");
    let name = stem.to_string_lossy().rsplit(' ').next().unwrap_or("").to_owned();
    let rival = path.with_file_name(format!("{name}.rules"));
    let problem = match built_in::is_built_in(&parent.name) {
        true => rival.is_file().then(|| format!("{} would be extended instead", printable(&rival))),
        false => (!parent.name.ends_with(".rules"))
            .then(|| "only a `.rules` file can be extended".into()),
    };
    if let Some(problem) = problem {
        let message = format!("I cannot extend {}: {problem}", printable(&parent.name));
        return Err(refuse(Diagnostic::error("no-such-rules", message).help("rename that file")));
    }
    let target = match built_in::is_built_in(&parent.name) {
        true => name,
        false => route(path, Path::new(&parent.name)).map_err(|e| cannot_write(path, &e))?,
    };
    let quoted = target.replace('\\', "\\\\").replace('"', "\\\"");
    let extends = format!("extends \"{}\"", quoted.replace('{', "{{").replace('}', "}}"));
    let file = RuleFile { name: path.display().to_string(), text: extends.clone() };
    let program = compile(file, &DiskLoader, Request::default())?;

    let mut text = format!("## A variant of {}.\n\n", printable(&target));
    if let Some(first) = program.options.first() {
        let value = describe(&first.value, &Type::Int, &program.code);
        text += &format!("# To change options, add `with {} = {value}` below.", first.name);
        text += " These are the options:\n";
        for option in &program.options {
            let (source, start) = (program.sources.text(option.span.file), option.span.start);
            let line = source[start as usize..].lines().next().unwrap_or("");
            text += &format!("#   {line}\n");
        }
    }
    text += &format!("{extends}\n");
    let definitions = definitions(&program);
    if !definitions.is_empty() {
        text += "\n# To replace a definition, remove the `#` before it and change it.\n";
        text.extend(definitions.iter().flat_map(|def| def.lines()).map(|l| format!("# {l}\n")));
    }
    Ok(
        text + "\n# `override` also replaces `pieces`, `setup`, a `move`, `when`, `input` or `run`.\n"
    )
}

/// Each `def` with a value, as an override of itself.
fn definitions(program: &Program) -> Vec<String> {
    let (sources, functions) = (&program.sources, &program.code.functions);
    let mut files: Vec<_> = functions.iter().map(|function| function.span.file).collect();
    sort::ascending(&mut files);
    files.dedup();
    let parsed = files.into_iter().filter_map(|file| parse_file(sources.text(file), file).ok());
    let mut seen = BTreeSet::new();
    let overriding = |item: Item| match item.kind {
        ItemKind::Def(def) if seen.insert(def.name.text.clone()) => {
            let has_value = matches!(def.body, DefBody::Expr(_));
            has_value.then(|| format!("override {}", sources.slice(item.span)))
        }
        _ => None,
    };
    parsed.flat_map(|file| file.items).filter_map(overriding).collect()
}

/// How `extends` in the new file names the parent.
fn route(new: &Path, parent: &Path) -> io::Result<String> {
    let folder = |path: &Path| Path::new(".").join(path).with_file_name("").canonicalize();
    let (from, to) = (folder(new)?, folder(parent)?.join(parent.file_name().unwrap_or_default()));
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let parts = up.chain(to.components().skip(shared));
    let route = match shared {
        // On Windows, no relative path leads to another drive.
        0 => std::path::absolute(parent)?.to_string_lossy().replace('\\', "/"),
        _ => parts.map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/"),
    };
    Ok(route.strip_suffix(".rules").unwrap_or(&route).to_owned())
}
