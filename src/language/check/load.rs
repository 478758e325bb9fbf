//! Follows `extends` from a rule file to its ancestors.

use super::declarations::clashes;
use crate::diagnostic::{Diagnostic, Sources};
use crate::language::built_in::is_built_in;
use crate::language::syntax::ast::{File, Item, ItemKind};
use crate::support::limits;

#[derive(Clone, Debug)]
pub struct RuleFile {
    /// What messages call it. Two files with one name are the same file.
    pub name: String,
    pub text: String,
}

/// Finds the files that others extend.
pub trait Loader {
    /// The file that `target` means in the file called `from`, or advice on why there is none.
    fn load(&self, target: &str, from: &str) -> Result<RuleFile, String>;
}

/// Stands in a built-in file before what it has gained since it was first released.
const ADDITIONS: &str =
    "# A variant that declares any of the following itself goes without all of it.";

/// Drops the additions to a built-in file if they would break a variant that was written without them.
fn give_way(parent: &mut File, text: &str, variants: &[File]) {
    let Some(start) = text.find(ADDITIONS) else { return };
    let is_added = |item: &Item| item.span.start as usize > start;
    let mut own = variants.iter().flat_map(|file| &file.items);
    if own.any(|own| parent.items.iter().any(|item| is_added(item) && clashes(own, item))) {
        parent.items.retain(|item| !is_added(item));
    }
}

/// Parses the file, its parent, and so on. A file's place in the list is its `FileId`.
pub fn with_ancestors(
    root: RuleFile,
    loader: &dyn Loader,
    sources: &mut Sources,
) -> Result<Vec<File>, Vec<Diagnostic>> {
    let mut files = Vec::new();
    let mut names = Vec::new();
    let mut next = root;
    loop {
        names.push(next.name.clone());
        let id = sources.add(next.name, next.text);
        let mut file = crate::language::syntax::parse_file(sources.text(id), id)?;
        if is_built_in(sources.name(id)) {
            give_way(&mut file, sources.text(id), &files);
        }
        let target = file.items.iter().find_map(|item| match &item.kind {
            ItemKind::Extends(target, _) => Some(target.clone()),
            _ => None,
        });
        files.push(file);
        let Some(target) = target else { return Ok(files) };

        let refuse = |code, message: String, help: String| {
            vec![Diagnostic::error(code, message).at(target.span, "extended here").help(help)]
        };
        next = loader.load(&target.text, sources.name(id)).map_err(|advice| {
            refuse("no-such-rules", format!("I cannot read the rules `{}`", target.text), advice)
        })?;
        if names.contains(&next.name) {
            let circle = format!("{} extends {}", names.join(" extends "), next.name);
            return Err(refuse(
                "extends-cycle",
                "this file ends up extending itself".into(),
                circle,
            ));
        }
        if files.len() == limits::EXTENDS_DEPTH {
            let message = format!("more than {} files extend one another", limits::EXTENDS_DEPTH);
            return Err(refuse("limit", message, "merge some of them".into()));
        }
    }
}
