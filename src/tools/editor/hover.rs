//! What is shown for the name under the pointer.

use std::ops::Range;
use std::sync::Arc;

use super::names::{Name, built_in};
use super::{Analysis, OWN, Sort};
use crate::diagnostic::listed;
use crate::engines::backend::{Backend, EngineKind};
use crate::ir::Type;
use crate::language::check::{Request, Symbol};
use crate::language::prelude::Row;
use crate::tools::draw::{self, Picture};
use crate::tools::testing::{DRAWN_SIDE, first_stage};

/// The most lines of a declaration that are shown, and of the comment above it.
const SHOWN_LINES: usize = 6;
/// The work that a drawing may take, which is some hundredths of a second.
const DRAWING_WORK: u64 = 1_000_000;

pub struct Hover {
    pub bytes: Range<usize>,
    /// Its declaration, or how a built-in is written.
    pub code: String,
    /// Our own sentences, with code in backticks.
    pub notes: Vec<String>,
    /// Its value, on the board of the first test if it needs one.
    pub drawing: Option<String>,
}

/// The manual's line for a built-in, and its example.
pub fn manual(row: &Row) -> [String; 2] {
    let example = row.example.lines().next_back().unwrap_or_default();
    [
        row.help.to_owned(),
        format!("For example, `{example}` can be `{}`.", row.prints.replace('\n', " / ")),
    ]
}

fn can_be_drawn(ty: &Type) -> bool {
    ty.lies_on_board()
        || ty.is_piece_or_kind()
        || matches!(ty, Type::Shape | Type::Cell)
        || ty.inner().contains(&&Type::Cell)
}

impl Analysis {
    pub fn hover(&self, offset: usize) -> Option<Hover> {
        let name = self.names.at(offset)?;
        let (symbol, word) = (name.symbol.as_ref()?, self.examined.mended.slice(name.span));
        let declared = self.names.declarations(symbol).next();
        let types = match declared {
            Some(declared) if name.types.is_empty() => &declared.types,
            _ => &name.types,
        };
        let verb = match self.names.sort(name, word) {
            Some(Sort::Function | Sort::BuiltInFunction) => "gives",
            _ => "is",
        };
        let mut notes = Vec::from_iter(match &types[..] {
            [] => None,
            [Type::Unit] => Some(format!("`{word}` is a step, with no value.")),
            _ => Some(format!("`{word}` {verb} {}.", listed(types, "or"))),
        });
        let code = match (symbol, declared) {
            (Symbol::BuiltIn, _) => {
                let row = built_in(name, word)?;
                notes.extend(manual(row));
                row.usage()
            }
            (Symbol::Global(_) | Symbol::Move(_), Some(declared)) => self.excerpt(declared),
            _ => word.to_owned(),
        };
        let drawing = types.iter().any(can_be_drawn).then(|| self.drawing(name)).flatten();
        Some(Hover { bytes: name.span.bytes(), code, notes, drawing })
    }

    /// The lines of a declaration, with the comment above them.
    fn excerpt(&self, declared: &Name) -> String {
        let text = self.examined.written.text(declared.span.file).as_bytes();
        let (start, end) = (declared.span.start as usize, declared.item.end as usize);
        let line = memchr::memrchr(b'\n', &text[..start]).map_or(0, |end| end + 1);
        let is_first = line <= declared.item.start as usize;
        let end = if is_first { end } else { start };
        let end = memchr::memchr(b'\n', &text[end..]).map_or(text.len(), |length| end + length);
        let [above, own] = [&text[..line], &text[line..end]].map(String::from_utf8_lossy);
        let comment = above.lines().rev().take_while(|own| own.trim_start().starts_with('#'));
        let mut lines: Vec<&str> = comment.take(SHOWN_LINES).collect();
        lines.reverse();
        lines.extend(own.lines().take(SHOWN_LINES));
        lines.extend(own.lines().nth(SHOWN_LINES).map(|_| "..."));
        lines.join("\n").trim().to_owned()
    }

    fn drawing(&self, name: &Name) -> Option<String> {
        let whole = name.whole;
        let is_inside = |start: u32| (whole.start..whole.end).contains(&start);
        let needs_its_place = |own: &Name| match own.symbol {
            Some(Symbol::Local(declared)) => own.span == whole || !is_inside(declared.start),
            Some(Symbol::Member | Symbol::Part(_)) => own.span == whole,
            _ => false,
        };
        if self.names.in_file(OWN).filter(|own| is_inside(own.span.start)).any(needs_its_place) {
            return None;
        }
        let test = self.examined.program.as_ref()?.tests.first();
        let settings = test.map_or(&[][..], |test| &test.settings);
        let query = Some(self.examined.mended.slice(whole));
        let program = Arc::new(self.examined.program_with(Request { settings, query })?);
        let backend = Backend::with_tests(program.clone(), EngineKind::Reference);
        let mut stage = first_stage(&Backend { budget: DRAWING_WORK, ..backend }).ok()?;
        let (query, code) = (program.query?, &program.code);
        let (value, size) = (stage.eval(query).ok()?, stage.engine().size());
        let is_small = stage.has_board() && size.height.max(size.width) <= DRAWN_SIDE;
        let codes = is_small.then(|| stage.engine().board());
        let board = codes.as_ref().map(|codes| Picture::of(code, size, codes));
        let ty = &code.entry(query).ty;
        let shown =
            (is_small || *ty == Type::Shape).then(|| draw::show(&value, ty, board, code))?;
        let shown = draw::uncoloured(shown.trim_end());
        (shown.len() <= 8 * DRAWN_SIDE * DRAWN_SIDE).then_some(shown)
    }
}
