//! The text that `print` writes for a value.

use crate::engines::kernel::Applied;
use crate::engines::kernel::bitboards::field::GAP;
use crate::engines::kernel::store::heap::Heap;
use crate::engines::kernel::store::layout::width;
use crate::engines::kernel::store::machine::Machine;
use crate::engines::kernel::store::table::KeyBuffer;
use crate::ir::{FaultKind, Fuel, Piece, Pieces, Size, Type, meter, symbol};

pub fn push_number(output: &mut Vec<u8>, number: i64) {
    output.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// How the values of one type are written.
pub enum Form {
    Number,
    Truth,
    Symbol,
    /// The code of each piece that has only one.
    Piece(Vec<Option<i64>>),
    Text,
    /// Each part, and the word at which it starts.
    Parts(Vec<(usize, Form)>),
    List(Box<Form>),
    Set(Box<Form>),
    Field(Box<Form>),
}

impl Form {
    pub fn of(ty: &Type, size: Size, pieces: &Pieces) -> Form {
        let inner = |ty: &Type| Box::new(Form::of(ty, size, pieces));
        match ty {
            Type::Int | Type::Kind | Type::Unknown => Form::Number,
            Type::Bool => Form::Truth,
            Type::Symbol => Form::Symbol,
            Type::Piece => Form::Piece(pieces.all.iter().map(Piece::code).collect()),
            Type::Text => Form::Text,
            Type::Cell | Type::Direction => Form::Parts(vec![(0, Form::Number), (1, Form::Number)]),
            Type::List(item) => Form::List(inner(item)),
            Type::Set(item) => Form::Set(inner(item)),
            Type::Field | Type::SymbolField => Form::Field(inner(&ty.content())),
            Type::Tuple(parts) => {
                let mut end = 0;
                let parts = parts.iter().map(|part| {
                    let start = end;
                    end += width(part, size);
                    (start, Form::of(part, size, pieces))
                });
                Form::Parts(parts.collect())
            }
            // The checker turns these into lists first, or refuses to show them.
            Type::Unit | Type::Region | Type::Shape | Type::Match | Type::Range | Type::Map(..) => {
                Form::Parts(Vec::new())
            }
        }
    }

    /// Whether some value cannot be written, limits aside.
    pub fn can_fail(&self) -> bool {
        match self {
            Form::Number | Form::Truth | Form::Symbol | Form::Text => false,
            Form::Piece(codes) => codes.contains(&None),
            Form::Parts(parts) => parts.iter().any(|(_, part)| part.can_fail()),
            Form::List(item) | Form::Set(item) => item.can_fail(),
            Form::Field(_) => true,
        }
    }

    /// Appends the value that `words` start with to the output.
    #[inline(never)]
    pub fn write(&self, m: &mut Machine, words: &[i64], packed: bool) -> Applied<()> {
        m.metered(|Machine { heap, size, fuel, output, .. }| {
            Writer { heap, size: *size, fuel, output, packed }.write(self, words)
        })
    }
}

struct Writer<'m> {
    heap: &'m Heap,
    size: Size,
    fuel: &'m mut Fuel,
    output: &'m mut Vec<u8>,
    packed: bool,
}

impl Writer<'_> {
    fn write(&mut self, form: &Form, words: &[i64]) -> Applied<()> {
        let heap = self.heap;
        match form {
            Form::Number => push_number(self.output, words[0]),
            Form::Truth => self.output.extend(if words[0] != 0 { "true" } else { "false" }.bytes()),
            Form::Symbol => match symbol::as_char(words[0]) {
                Some(c) => self.output.extend(c.encode_utf8(&mut [0; 4]).bytes()),
                None => self.write(&Form::Number, words)?,
            },
            Form::Piece(codes) => {
                let code = codes[words[0] as usize].ok_or(FaultKind::SeveralCodes)?;
                self.write(&Form::Symbol, &[code])?;
            }
            Form::Text => self.output.extend_from_slice(heap.text(words[0]).as_bytes()),
            Form::Parts(parts) => {
                for (index, (at, part)) in parts.iter().enumerate() {
                    self.write_item(index, part, &words[*at..])?;
                }
            }
            Form::List(item) => {
                let (words, layout) = heap.list(words[0]);
                for (index, words) in words.chunks_exact(layout.width).enumerate() {
                    self.write_item(index, item, words)?;
                }
            }
            Form::Set(item) => {
                let (set, mut buffer) = (heap.table(words[0]), KeyBuffer::default());
                for (index, place) in set.in_order(heap).enumerate() {
                    self.write_item(index, item, set.key(place, &mut buffer))?;
                }
            }
            Form::Field(content) => self.write_field(content, heap.field(words[0]).values())?,
        }
        Ok(())
    }

    #[inline]
    fn write_item(&mut self, index: usize, form: &Form, words: &[i64]) -> Applied<()> {
        if index > 0 && !self.packed {
            self.output.push(b' ');
        }
        let bytes = if let Form::Text = form { self.heap.text(words[0]).len() } else { 0 };
        self.fuel.spend(1 + bytes / 16)?;
        self.write(form, words)
    }

    fn write_field(&mut self, content: &Form, values: &[i64]) -> Applied<()> {
        self.fuel.spend(6 * values.len() / meter::TICKS_PER_UNIT)?;
        for (row, values) in values.chunks(self.size.width).enumerate() {
            self.output.extend((row > 0).then_some(b'\n'));
            for (col, &value) in values.iter().enumerate() {
                if value == GAP {
                    return Err(FaultKind::NoValueAt(self.size.cell(row * self.size.width + col)));
                }
                if col > 0 && !self.packed {
                    self.output.push(b' ');
                }
                self.write(content, &[value])?;
            }
        }
        Ok(())
    }
}
