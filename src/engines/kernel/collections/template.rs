//! Printing, and texts with holes. The parts of a template are written straight into the output.

use super::show::{Form, push_number};
use super::text::new_text;
use super::within_limit;
use crate::engines::kernel::Applied;
use crate::engines::kernel::store::layout::width;
use crate::engines::kernel::store::machine::{Fused, Machine, kernel};
use crate::ir::{Expr, Pieces, Size, Term, Type};

/// One stretch of a template. `at` is where its value starts among the words of the operands.
#[repr(u8)]
enum Fragment {
    Literal(Vec<u8>),
    Number { at: usize },
    Text { at: usize },
    Shown { form: Form, packed: bool, at: usize },
}

struct Template<'e, 'p> {
    size: Size,
    pieces: &'p Pieces,
    fragments: Vec<Fragment>,
    operands: Vec<&'e Expr>,
    words: usize,
}

/// For `Print`, `Show`, and `Concat` of texts.
pub fn fuse<'e>(expr: &'e Expr, size: Size, pieces: &Pieces) -> Fused<'e> {
    let mut template =
        Template { size, pieces, fragments: Vec::new(), operands: Vec::new(), words: 0 };
    match expr.term() {
        Term::Print(text) => template.add(text),
        Term::Show { packed, value } => template.add_value(value, packed),
        _ => template.add(expr),
    }
    let Template { fragments, operands, .. } = template;
    let run = match expr.term() {
        Term::Print(_) => kernel(move |m, from, _| {
            let start = write_all(m, &fragments, from)?;
            m.output.push(b'\n');
            m.spend(m.output.len() - start)
        }),
        _ => kernel(move |m, from, to| {
            let start = write_all(m, &fragments, from)?;
            let text = String::from_utf8_lossy(&m.output[start..]).into_owned();
            m.output.truncate(start);
            within_limit(text.len())?;
            m.spend(1 + text.len() / 16)?;
            to[0] = new_text(m, text);
            Ok(())
        }),
    };
    Fused::new(operands, run)
}

impl<'e> Template<'e, '_> {
    fn add(&mut self, text: &'e Expr) {
        match text.term() {
            Term::Concat { parts } => parts.iter().for_each(|part| self.add(part)),
            Term::Const(literal) => {
                self.fragments.push(Fragment::Literal(literal.as_text().into()))
            }
            // One that can fail must do so before the later operands are evaluated.
            Term::Show { packed, value }
                if !Form::of(&value.ty, self.size, self.pieces).can_fail() =>
            {
                self.add_value(value, packed)
            }
            _ => self.add_value(text, false),
        }
    }

    fn add_value(&mut self, value: &'e Expr, packed: bool) {
        let at = self.words;
        self.operands.push(value);
        self.words += width(&value.ty, self.size);
        match value.ty {
            Type::Int => self.fragments.push(Fragment::Number { at }),
            Type::Cell | Type::Direction => {
                self.fragments.push(Fragment::Number { at });
                self.fragments.extend((!packed).then(|| Fragment::Literal(b" ".into())));
                self.fragments.push(Fragment::Number { at: at + 1 });
            }
            Type::Text => self.fragments.push(Fragment::Text { at }),
            _ => {
                let form = Form::of(&value.ty, self.size, self.pieces);
                self.fragments.push(Fragment::Shown { form, packed, at });
            }
        }
    }
}

/// Appends the fragments to the output, or nothing if one of them fails. Gives where they start.
#[inline(always)]
fn write_all(m: &mut Machine, fragments: &[Fragment], words: &[i64]) -> Applied<usize> {
    let start = m.output.len();
    for fragment in fragments {
        write(m, fragment, words).inspect_err(|_| m.output.truncate(start))?;
    }
    Ok(start)
}

#[inline(always)]
fn write(m: &mut Machine, fragment: &Fragment, words: &[i64]) -> Applied<()> {
    match fragment {
        Fragment::Number { at } => push_number(&mut m.output, words[*at]),
        Fragment::Literal(text) => m.output.extend_from_slice(text),
        Fragment::Text { at } => {
            let text = m.heap.text(words[*at]);
            m.fuel.spend(text.len() / 128)?;
            m.output.extend_from_slice(text.as_bytes());
        }
        Fragment::Shown { form, packed, at } => form.write(m, &words[*at..], *packed)?,
    }
    Ok(())
}
