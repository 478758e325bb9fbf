//! Checks as much of a file as can be, however broken it is, and keeps what an editor needs.

use std::cell::RefCell;
use std::collections::HashSet;
use std::ops::Range;

use super::{Findings, Index, Loader, Request, RuleFile, check_files, load};
use crate::diagnostic::{Diagnostic, FileId, Sources};
use crate::ir::Program;
use crate::language::syntax::{ast, lexer, mend};
use crate::support::limits;

pub struct Examined {
    /// The file and those that it extends, as they are written.
    pub written: Sources,
    /// The same without what does not parse. Offsets are the same in both.
    pub mended: Sources,
    pub files: Vec<ast::File>,
    pub index: Index,
    /// Errors, or else warnings.
    pub problems: Vec<Diagnostic>,
    /// Whether every file was found, and parsed as it stands.
    pub is_whole: bool,
    /// That of the mended text.
    pub program: Option<Program>,
}

impl Examined {
    pub fn new(root: RuleFile, loader: &dyn Loader) -> Examined {
        crate::support::stack::roomy(|| {
            let mut sources = Sources::default();
            let errors = match load::with_ancestors(root.clone(), loader, &mut sources) {
                Ok(files) => return Examined::of(sources, files),
                Err(errors) => errors,
            };
            let mender = Mender { loader, loaded: RefCell::default() };
            let mut sources = Sources::default();
            let files = load::with_ancestors(mender.mended(root), &mender, &mut sources);
            let mut examined =
                Examined::of(sources, files.unwrap_or_else(|_| vec![ast::File::default()]));
            let damage = mender.loaded.into_inner();
            let checked = std::mem::replace(&mut examined.problems, errors);
            examined.problems.extend(damage.unrelated(checked));
            Examined { written: damage.written, is_whole: false, ..examined }
        })
    }

    fn of(sources: Sources, files: Vec<ast::File>) -> Examined {
        let mut findings = Findings { index: Some(Index::default()), ..Findings::default() };
        let checked =
            check_files(&mut sources.clone(), &files, Request::default(), true, &mut findings);
        let (problems, program) = match checked {
            Ok(mut program) => (std::mem::take(&mut program.warnings), Some(program)),
            Err(errors) => (errors, None),
        };
        let (written, index) = (sources.clone(), findings.index.unwrap_or_default());
        Examined { written, mended: sources, files, index, problems, is_whole: true, program }
    }

    /// The mended text, checked again.
    pub fn program_with(&self, request: Request) -> Option<Program> {
        let (mut sources, mut findings) = (self.mended.clone(), Findings::default());
        crate::support::stack::roomy(|| {
            check_files(&mut sources, &self.files, request, false, &mut findings).ok()
        })
    }
}

/// Gives files that parse. An empty one stands for any that cannot be had.
struct Mender<'l> {
    loader: &'l dyn Loader,
    loaded: RefCell<Damage>,
}

#[derive(Default)]
struct Damage {
    written: Sources,
    declarations: Vec<(FileId, Range<usize>)>,
    lacks_a_file: bool,
}

impl Mender<'_> {
    fn mended(&self, file: RuleFile) -> RuleFile {
        let ((text, damaged), mut loaded) = (mend(&file.text), self.loaded.borrow_mut());
        let id = loaded.written.add(file.name.clone(), file.text);
        loaded.declarations.extend(damaged.into_iter().map(|bytes| (id, bytes)));
        RuleFile { name: file.name, text }
    }
}

impl Loader for Mender<'_> {
    fn load(&self, target: &str, from: &str) -> Result<RuleFile, String> {
        let can_follow = |file: &RuleFile| {
            let written = &self.loaded.borrow().written;
            written.files().all(|(name, _)| name != file.name)
                && written.files().count() + 1 < limits::EXTENDS_DEPTH
        };
        let file = self.loader.load(target, from).ok().filter(can_follow);
        self.loaded.borrow_mut().lacks_a_file |= file.is_none();
        Ok(self.mended(file.unwrap_or(RuleFile { name: String::new(), text: String::new() })))
    }
}

impl Damage {
    /// The checker's errors that blanking cannot have caused: those about names and types, in
    /// declarations that are whole, and with no word of one that is not.
    fn unrelated(&self, mut errors: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let words = |file: FileId, bytes: Range<usize>| {
            let text = self.written.text(file).get(bytes).unwrap_or_default();
            text.split(|c| !lexer::is_letter(c))
                .filter(|word| word.starts_with(|c: char| !c.is_ascii_digit()))
        };
        let damaged =
            self.declarations.iter().flat_map(|(file, bytes)| words(*file, bytes.clone()));
        let doubtful: HashSet<&str> = damaged.collect();
        errors.retain(|error| {
            let is_sound = error.labels.iter().all(|(span, _)| {
                let holds = |(file, bytes): &(FileId, Range<usize>)| {
                    *file == span.file && bytes.contains(&(span.start as usize))
                };
                !self.declarations.iter().any(holds)
                    && words(span.file, span.bytes()).all(|word| !doubtful.contains(word))
            });
            is_sound
                && !self.lacks_a_file
                && matches!(error.code, "unknown-name" | "type" | "arguments")
        });
        errors
    }
}
