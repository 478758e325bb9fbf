//! What an editor asks about a rule file, answered even if the file is broken. Places are bytes.
//!
//! - [`names`]: every name that is written, and what it means. The rest is built on it.
//! - [`colours`], [`hover`], [`complete`] and [`outline`]: one question each.
//! - [`family`]: references and renaming, across the files that extend one another.

mod colours;
mod complete;
mod family;
mod hover;
mod names;
mod outline;

pub use colours::Colour;
pub use complete::complete;
pub use family::Place;
pub use names::Sort;
pub use outline::Heading;

use std::ops::Range;

use crate::diagnostic::{Diagnostic, FileId, Span};
use crate::language::check::{Examined, Loader, RuleFile};
use crate::language::syntax::ast::ItemKind;
use names::Names;

/// The file that is being edited. The others are those that it extends.
pub const OWN: FileId = FileId(0);

pub struct Analysis {
    pub examined: Examined,
    names: Names,
}

/// An error or a warning, as it is shown in the file that is being edited.
pub struct Remark {
    pub bytes: Range<usize>,
    /// The message, the label and the help.
    pub text: String,
    /// Its other labels.
    pub related: Vec<(Span, String)>,
    /// The title of a quick fix, and what it puts in place of `bytes`.
    pub fix: Option<(String, String)>,
}

impl Analysis {
    /// Lines must end in a plain `\n`.
    pub fn new(file: RuleFile, loader: &dyn Loader) -> Analysis {
        let examined = Examined::new(file, loader);
        Analysis { names: Names::of(&examined), examined }
    }

    pub fn text(&self) -> &str {
        self.examined.written.text(OWN)
    }

    pub fn remark(&self, problem: &Diagnostic) -> Remark {
        let mut related = problem.labels.clone();
        let place = related.iter().position(|(span, _)| span.file == OWN);
        let mut items = self.examined.files[0].items.iter();
        let extends = items.find(|item| matches!(item.kind, ItemKind::Extends(..)));
        let (span, label) = match place {
            Some(place) => related.remove(place),
            None => (extends.map(|item| item.span).unwrap_or_default(), String::new()),
        };
        let lines = [&problem.message, &label].into_iter().chain(&problem.help);
        let lines: Vec<&str> = lines.map(String::as_str).filter(|line| !line.is_empty()).collect();
        let fix = problem.fix.clone().filter(|_| place == Some(0));
        let fix = fix.map(|new| (format!("Write `{}`", new.trim()), new));
        Remark { bytes: span.bytes(), text: lines.join("\n"), related, fix }
    }

    /// The name of each test, and where it stands.
    pub fn tests(&self) -> impl Iterator<Item = (&str, Span)> {
        self.examined.files[0].items.iter().filter_map(|item| match &item.kind {
            ItemKind::Test(test) => Some((test.name.text.as_str(), item.span)),
            _ => None,
        })
    }

    /// `None` if it does not parse.
    pub fn formatted(&self) -> Option<String> {
        crate::language::format::format(self.text(), OWN).ok()
    }
}

/// The UTF-16 code units, in which editors count, of the characters that start in these bytes.
pub fn utf16_length(bytes: &[u8]) -> usize {
    let units = |&byte: &u8| match byte {
        0x80..0xc0 => 0,
        0xf0.. => 2,
        _ => 1,
    };
    bytes.iter().map(units).sum()
}

/// The bytes of so many UTF-16 code units.
pub fn utf16_offset(text: &str, units: usize) -> usize {
    let mut passed = 0;
    let beyond = text.char_indices().find(|(_, c)| {
        passed += c.len_utf16();
        passed > units
    });
    beyond.map_or(text.len(), |(offset, _)| offset)
}
