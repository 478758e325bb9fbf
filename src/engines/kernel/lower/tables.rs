//! Looking keys up in sets and maps. One that is an array just now is read inline, and a kernel
//! sees to any other.

use super::Lowerer;
use crate::diagnostic::Span;
use crate::engines::kernel::collections::tables;
use crate::engines::kernel::flat::code::{Calc, Label, Reg, Test};
use crate::engines::kernel::store::machine::Kernel;
use crate::engines::kernel::store::table::{Schema, header};
use crate::ir::{Size, Type};

/// A key's place in an array, the word of bits that says whether it is filled, and where that word
/// and the value stand.
struct Place {
    place: Reg,
    bits: Reg,
    bits_at: Reg,
    value_at: Reg,
}

impl Lowerer<'_> {
    fn header(&mut self, table: Reg, at: usize, hashed: Label) -> Reg {
        let (word, at) = (self.b.reg(), self.b.constant(at as i64));
        self.load(&[word], table, at, hashed);
        word
    }

    fn change_header(&mut self, table: Reg, at: usize, (op, by): (Calc, Reg), hashed: Label) {
        let old = self.header(table, at, hashed);
        let (new, at) = (self.b.calc(op, old, by), self.b.constant(at as i64));
        self.store(table, at, &[new], hashed);
    }

    /// It goes to `outside` if the array has no place for the key, and to `hashed` if there is no array.
    fn locate(
        &mut self,
        table: Reg,
        key: &[Reg],
        ty: &Type,
        [outside, hashed]: [Label; 2],
    ) -> Place {
        let (schema, mut place) = (Schema::of(ty, self.setting.size), self.b.constant(0));
        if !schema.suits_array {
            self.b.jump(hashed);
        }
        // The last word comes first, so that the check of its index covers the others.
        let axes: Vec<Reg> = (header::axis(0)..header::axis(key.len()))
            .rev()
            .map(|at| self.header(table, at, hashed))
            .collect();
        for (&word, &[length, low]) in key.iter().zip(axes.as_chunks().0.iter().rev()) {
            let along = self.b.calc(Calc::Subtract, word, low);
            self.b.branch(Test::NotBelow, along, length, outside);
            let before = self.b.calc(Calc::Multiply, place, length);
            place = self.b.calc(Calc::Add, before, along);
        }
        let (filled, word) = (
            self.header(table, header::FILLED, hashed),
            self.b.calc_with(Calc::ShiftDown, place, 6),
        );
        let (bits, bits_at) = (self.b.reg(), self.b.calc(Calc::Add, filled, word));
        self.load(&[bits], table, bits_at, hashed);
        let offset = self.b.calc_with(Calc::Multiply, place, schema.value.width as i64);
        let value_at = self.b.calc_with(Calc::Add, offset, header::axis(key.len()) as i64);
        Place { place, bits, bits_at, value_at }
    }

    /// Reads a key's value, which is borrowed from the table, or else goes to `absent`.
    pub(super) fn find(
        &mut self,
        value: &[Reg],
        (table, ty): (Reg, &Type),
        key: &[Reg],
        absent: Label,
        span: Span,
    ) {
        if let Some((_, entry)) =
            self.walked.iter().rfind(|(own, entry)| *own == table && entry.starts_with(key))
        {
            return self.b.assign(value, &entry[key.len()..]);
        }
        let (hashed, done) = (self.b.label(), self.b.label());
        let Place { place, bits, value_at, .. } = self.locate(table, key, ty, [absent, hashed]);
        let is_filled = self.bit_of_word(bits, place);
        self.b.branch_on(is_filled, false, absent);
        self.load(value, table, value_at, hashed);
        self.b.jump(done);
        self.b.place(hashed);
        let (is_there, look_up) = (self.b.reg(), tables::look_up(ty, self.setting.size));
        self.kernel(look_up, &[&[table], key].concat(), &[&[is_there], value].concat(), span);
        self.b.branch_on(is_there, false, absent);
        self.b.place(done);
    }

    /// Adds an item to a set, or an entry to a map. Nothing else holds the table. `put` makes the
    /// kernel for a key that no array has a place for.
    pub(super) fn insert(
        &mut self,
        (table, ty): (Reg, &Type),
        entry: &[Reg],
        put: fn(&Type, Size) -> Kernel,
        span: Span,
    ) {
        let (by_kernel, done) = (self.b.label(), self.b.label());
        if ty.inner().into_iter().all(|part| self.is_plain(part)) {
            let (key, value) = entry.split_at(self.width(ty.inner()[0]));
            let Place { place, bits, bits_at, value_at } =
                self.locate(table, key, ty, [by_kernel; 2]);
            self.store(table, value_at, value, by_kernel);
            let (is_filled, one) = (self.bit_of_word(bits, place), self.b.constant(1));
            self.b.branch_on(is_filled, true, done);
            let bit = self.b.calc(Calc::ShiftUp, one, place);
            let bits = self.b.calc(Calc::Or, bits, bit);
            self.store(table, bits_at, &[bits], by_kernel);
            self.change_header(table, header::ADDED, (Calc::Add, one), by_kernel);
            self.change_header(table, header::LEAST_ADDED, (Calc::Least, place), by_kernel);
            self.b.jump(done);
        }
        self.b.place(by_kernel);
        self.kernel(put(ty, self.setting.size), &[&[table], entry].concat(), &[], span);
        self.b.place(done);
    }
}
