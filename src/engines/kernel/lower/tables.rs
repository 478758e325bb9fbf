//! Looking keys up in sets and maps. One that is an array just now is read inline, and a kernel
//! sees to any other.

use super::Lowerer;
use crate::diagnostic::Span;
use crate::engines::kernel::collections::{growth, memory};
use crate::engines::kernel::flat::code::{Calc, Label, Reg, Test};
use crate::engines::kernel::store::table::Schema;
use crate::ir::Type;

impl Lowerer<'_> {
    /// Where a key's value starts among a table's words. It goes to `hashed` if the table is no array.
    fn locate(&mut self, table: Reg, key: &[Reg], ty: &Type, [absent, hashed]: [Label; 2]) -> Reg {
        let schema = Schema::of(ty, self.setting.size);
        let (mut place, values) = (self.b.constant(0), 2 * key.len() + 1);
        if !schema.suits_array {
            self.b.jump(hashed);
            return place;
        }
        let header = |this: &mut Self, at: usize| {
            let (word, at) = (this.b.reg(), this.b.constant(at as i64));
            this.load(&[word], table, at, hashed);
            word
        };
        let filled = header(self, values - 1);
        for (axis, &word) in key.iter().enumerate() {
            let (low, length) = (header(self, 2 * axis), header(self, 2 * axis + 1));
            let along = self.b.calc(Calc::Subtract, word, low);
            self.b.branch(Test::NotBelow, along, length, absent);
            let before = self.b.calc(Calc::Multiply, place, length);
            place = self.b.calc(Calc::Add, before, along);
        }
        let (bits, at) = (self.b.reg(), self.b.calc_with(Calc::ShiftDown, place, 6));
        let at = self.b.calc(Calc::Add, filled, at);
        self.load(&[bits], table, at, hashed);
        let is_filled = self.bit_of_word(bits, place);
        self.b.branch_on(is_filled, false, absent);
        let offset = self.b.calc_with(Calc::Multiply, place, schema.value.width as i64);
        self.b.calc_with(Calc::Add, offset, values as i64)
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
        let (hashed, done) = (self.b.label(), self.b.label());
        let at = self.locate(table, key, ty, [absent, hashed]);
        self.load(value, table, at, hashed);
        self.b.jump(done);
        self.b.place(hashed);
        let (is_there, recall) = (self.b.reg(), memory::recall(ty, self.setting.size));
        self.kernel(recall, &[&[table], key].concat(), &[&[is_there], value].concat(), span);
        self.b.branch_on(is_there, false, absent);
        self.b.place(done);
    }

    /// Adds an item to a set, or an entry to a map. Nothing else holds the table.
    pub(super) fn insert(&mut self, (table, ty): (Reg, &Type), entry: &[Reg], span: Span) {
        let (by_kernel, done) = (self.b.label(), self.b.label());
        if ty.inner().into_iter().all(|part| self.is_plain(part)) {
            let (key, value) = entry.split_at(self.width(ty.inner()[0]));
            let at = self.locate(table, key, ty, [by_kernel; 2]);
            self.store(table, at, value, by_kernel);
            self.b.jump(done);
        }
        self.b.place(by_kernel);
        self.kernel(growth::put(ty, self.setting.size), &[&[table], entry].concat(), &[], span);
        self.b.place(done);
    }
}
