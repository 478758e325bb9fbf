//! Definitions, references and renaming, across the files that extend one another.
//!
//! Each file is analysed as the one being edited, since a variant leaves its parent's tests and
//! overridden declarations unchecked.

use std::collections::HashMap;
use std::ops::Range;

use super::names::Name;
use super::{Analysis, OWN};
use crate::diagnostic::{FileId, Severity, Span};
use crate::language::built_in::is_built_in;
use crate::language::check::{Loader, RuleFile, Symbol};
use crate::language::syntax::is_name;

/// Some stretches of one file.
pub struct Place {
    pub file: RuleFile,
    pub bytes: Vec<Range<usize>>,
}

/// A loader whose files have other texts.
struct Overlay<'o> {
    loader: &'o dyn Loader,
    files: &'o [RuleFile],
}

impl Loader for Overlay<'_> {
    fn load(&self, target: &str, from: &str) -> Result<RuleFile, String> {
        let file = self.loader.load(target, from)?;
        Ok(self.files.iter().find(|own| own.name == file.name).cloned().unwrap_or(file))
    }
}

impl Analysis {
    pub fn place(&self, span: Span) -> Place {
        Place { file: self.file(span.file), bytes: vec![span.bytes()] }
    }

    fn file(&self, id: FileId) -> RuleFile {
        let written = &self.examined.written;
        RuleFile { name: written.name(id).to_owned(), text: written.text(id).to_owned() }
    }

    /// The declaration in force. From an `override`, it is the one that this replaces.
    pub fn definition(&self, offset: usize) -> Option<Place> {
        let name = self.names.at(offset)?;
        let declared = || name.symbol.iter().flat_map(|symbol| self.names.declarations(symbol));
        let replaced = declared().find(|own| name.declares.is_some() && own.span.file != OWN);
        Some(self.place(replaced.or(declared().next())?.span))
    }

    /// `others` are the files that may extend this one or its ancestors.
    pub fn references(
        &self,
        offset: usize,
        with_declarations: bool,
        (loader, others): (&dyn Loader, &[RuleFile]),
    ) -> Vec<Place> {
        let Some(name) = self.names.at(offset) else { return Vec::new() };
        let word = self.examined.mended.slice(name.span);
        let family = self.family(name, [word; 2], loader, others);
        let is_wanted = |own: &Name| with_declarations || own.declares.is_none();
        family.iter().map(|(member, symbol)| member.mentions(symbol, word, is_wanted)).collect()
    }

    /// The name at the cursor, or why it cannot be renamed.
    pub fn renamable(&self, offset: usize) -> Result<Span, String> {
        let name = self.names.at(offset).ok_or("there is no name here")?;
        let word = self.examined.mended.slice(name.span);
        match self.home(name).map(|home| self.examined.written.name(home.file)) {
            None if name.symbol.is_none() => Err(format!("`{word}` is not declared")),
            None => Err(format!("`{word}` is part of the language")),
            Some(file) if is_built_in(file) => Err(format!("`{word}` is declared in the {file}")),
            Some(_) => Ok(name.span),
        }
    }

    /// The places at which to write `new`. It refuses if any name would then mean something else.
    pub fn rename(
        &self,
        offset: usize,
        new: &str,
        (loader, others): (&dyn Loader, &[RuleFile]),
    ) -> Result<Vec<Place>, String> {
        let old = self.examined.mended.slice(self.renamable(offset)?);
        if !is_name(new) || new == "_" {
            return Err(format!("`{new}` cannot be a name"));
        }
        let name = self.names.at(offset).ok_or("there is no name here")?;
        let family = self.family(name, [old, new], loader, others);
        let places: Vec<Place> =
            family.iter().map(|(own, symbol)| own.mentions(symbol, old, |_| true)).collect();
        let renamed = |Place { file, bytes }: &Place| {
            let mut file = file.clone();
            bytes.iter().rev().for_each(|bytes| file.text.replace_range(bytes.clone(), new));
            file
        };
        let files: Vec<RuleFile> = places.iter().map(renamed).collect();
        for ((before, _), file) in family.iter().zip(&files) {
            if !before.examined.is_whole {
                return Err(format!("mend the errors in {} first", file.name));
            }
            let after = Analysis::new(file.clone(), &Overlay { loader, files: &files });
            if after.errors() > before.errors() || after.likenesses() != before.likenesses() {
                return Err(format!("`{new}` already has a meaning in {}", file.name));
            }
        }
        Ok(places)
    }

    /// The most distant declaration of a name.
    fn home(&self, name: &Name) -> Option<Span> {
        Some(self.names.declarations(name.symbol.as_ref()?).last()?.span)
    }

    /// The files that can see a name and have one of these words, each with its own symbol for it.
    fn family(
        &self,
        name: &Name,
        words: [&str; 2],
        loader: &dyn Loader,
        others: &[RuleFile],
    ) -> Vec<(Analysis, Symbol)> {
        let Some(symbol) = &name.symbol else { return Vec::new() };
        let home = self.home(name).unwrap_or(name.span);
        let mut files: Vec<RuleFile> = (0..=home.file.0).map(|id| self.file(FileId(id))).collect();
        let home_name = self.examined.written.name(home.file);
        let is_new =
            |file: &&RuleFile| self.examined.written.files().all(|(own, _)| own != file.name);
        files.extend(others.iter().filter(is_new).cloned());
        files.retain(|file| words.iter().any(|word| file.text.contains(word)));
        let member = |file| {
            let member = Analysis::new(file, loader);
            let place = member.examined.written.files().position(|(own, _)| own == home_name)?;
            let file = FileId(place as u32);
            let symbol = match symbol {
                Symbol::Local(span) => Symbol::Local(Span { file, ..*span }),
                other => other.clone(),
            };
            Some((member, symbol))
        };
        files.into_iter().filter_map(member).collect()
    }

    fn mentions(&self, symbol: &Symbol, word: &str, is_wanted: impl Fn(&Name) -> bool) -> Place {
        let is_it = |name: &&Name| {
            name.symbol.as_ref() == Some(symbol)
                && self.examined.mended.slice(name.span) == word
                && is_wanted(name)
        };
        Place {
            file: self.file(OWN),
            bytes: self.names.in_file(OWN).filter(is_it).map(|name| name.span.bytes()).collect(),
        }
    }

    fn errors(&self) -> usize {
        self.examined.problems.iter().filter(|own| own.severity == Severity::Error).count()
    }

    /// For each name, the place of the first that means the same.
    fn likenesses(&self) -> Vec<usize> {
        let mut first = HashMap::new();
        let names = self.names.all.iter().enumerate();
        let key = |name: &Name| (name.symbol.clone(), self.examined.mended.slice(name.span));
        names.map(|(place, name)| *first.entry(key(name)).or_insert(place)).collect()
    }
}
