//! Translates the instructions that touch globals and objects. Every address is kept in bounds here.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AliasRegion, InstBuilder, MemFlags, Value};

use super::executable::{self, Frame};
use super::translate::{Translator, WORD};
use crate::engines::kernel::flat::code::{Fact, Label, Reg};
use crate::engines::kernel::store::heap::{Heap, View};

// A store to one of these four kinds of memory does not make Cranelift load the others again.
const WORDS: MemFlags = MemFlags::trusted().with_alias_region(Some(AliasRegion::Heap));
const VIEWS: MemFlags = MemFlags::trusted().with_alias_region(Some(AliasRegion::Table));
const GLOBALS: MemFlags = MemFlags::trusted().with_alias_region(Some(AliasRegion::Vmctx));
const HOLDERS: MemFlags = MemFlags::trusted();

/// Something that has been read from a view, or checked against it.
#[derive(Clone, Copy, PartialEq)]
pub enum ViewPart {
    /// The address of this handle's view.
    Address(Value),
    /// These three start with such an address.
    Field(Value, usize),
    IsWritable(Value),
    HasWord(Value, u64),
}

/// Older values are worked out again, as they would hardly still be in registers.
const REMEMBERED: usize = 16;

impl Translator<'_> {
    fn heap_field(&mut self, offset: usize) -> Value {
        let heap = self.frame_field(offset_of!(Frame, heap));
        self.b.ins().load(I64, VIEWS, heap, offset as i32)
    }

    /// This must follow every kernel, which may have moved the views.
    pub fn find_views(&mut self) {
        self.known.clear();
        let views = self.heap_field(Heap::VIEWS_OFFSET);
        self.b.def_var(self.views, views);
    }

    /// Brings any word within the views. It stays within them, since their number never falls.
    pub fn masked(&mut self, handle: Value) -> Value {
        let mask = self.heap_field(Heap::MASK_OFFSET);
        self.b.ins().band(handle, mask)
    }

    fn element(&mut self, address: Value, index: Value, size: usize) -> Value {
        let offset = self.b.ins().imul_imm(index, size as i64);
        self.b.ins().iadd(address, offset)
    }

    /// The address of a global, as a base and an offset.
    fn global(&mut self, at: Reg) -> (Value, i32) {
        let (globals, last) = (self.frame_field(offset_of!(Frame, globals)), self.globals - 1);
        let offset =
            self.constant(at).and_then(|at| i32::try_from(WORD * last.min(at as usize)).ok());
        if let Some(offset) = offset {
            return (globals, offset);
        }
        let (at, last) = (self.read(at), self.number(last as i64));
        let at = self.b.ins().umin(at, last);
        (self.element(globals, at, WORD), 0)
    }

    pub fn get(&mut self, at: Reg) -> Value {
        let (address, offset) = self.global(at);
        self.b.ins().load(I64, GLOBALS, address, offset)
    }

    pub fn put(&mut self, at: Reg, from: Reg) {
        let ((address, offset), value) = (self.global(at), self.read(from));
        self.b.ins().store(GLOBALS, value, address, offset);
    }

    /// A register was masked when it was written.
    fn handle(&mut self, object: Reg) -> Value {
        const LEAST_MASK: i64 = ((Heap::LEAST_VIEWS - 1) * size_of::<View>()) as i64;
        let handle = self.read(object);
        match self.constant(object) {
            Some(constant) if constant & !LEAST_MASK != 0 => self.masked(handle),
            _ => handle,
        }
    }

    fn view(&mut self, object: Reg) -> Value {
        let key = ViewPart::Address(self.read(object));
        self.remembered(key, |t| {
            let (views, handle) = (t.b.use_var(t.views), t.handle(object));
            t.b.ins().iadd(views, handle)
        })
    }

    /// Inside a loop, Cranelift's own analysis forgets what it has loaded at every branch.
    fn remembered(&mut self, key: ViewPart, make: impl FnOnce(&mut Self) -> Value) -> Value {
        let known = self.known.iter().rev().take(REMEMBERED).find(|entry| entry.0 == key);
        known.map(|entry| entry.1).unwrap_or_else(|| {
            let value = make(self);
            self.known.push((key, value));
            value
        })
    }

    fn set_used(&mut self, view: Value, used: Value) {
        self.b.ins().store(VIEWS, used, view, offset_of!(View, used) as i32);
        self.known.clear();
    }

    fn field(&mut self, view: Value, offset: usize) -> Value {
        if offset == offset_of!(View, holders) {
            return self.b.ins().load(I64, HOLDERS, view, offset as i32);
        }
        self.remembered(ViewPart::Field(view, offset), |t| {
            t.b.ins().load(I64, VIEWS, view, offset as i32)
        })
    }

    fn word(&mut self, view: Value, at: Value) -> Value {
        let address = self.field(view, offset_of!(View, address));
        self.element(address, at, WORD)
    }

    fn require(&mut self, a: Value, condition: IntCC, b: Value, otherwise: Label) {
        let (fails, otherwise) =
            (self.b.ins().icmp(condition.complement(), a, b), self.target(otherwise));
        self.leave_if(fails, otherwise);
    }

    /// Only a list or a table has a capacity. The words of other objects may be shared, and must not change.
    fn require_list(&mut self, view: Value, otherwise: Label) {
        self.remembered(ViewPart::IsWritable(view), |t| {
            let (capacity, zero) = (t.field(view, offset_of!(View, capacity)), t.number(0));
            t.require(capacity, IntCC::NotEqual, zero, otherwise);
            capacity
        });
    }

    fn used_word(&mut self, view: Value, at: Reg, outside: Label) -> Value {
        let (constant, at) = (self.constant(at).map(|at| at as u64), self.read(at));
        let covers = |&(part, _): &(ViewPart, Value)| matches!(part, ViewPart::HasWord(own, checked) if own == view && constant.is_some_and(|at| at <= checked));
        if !self.known.iter().rev().take(REMEMBERED).any(covers) {
            let used = self.field(view, offset_of!(View, used));
            self.require(at, IntCC::UnsignedLessThan, used, outside);
            self.known.extend(constant.map(|constant| (ViewPart::HasWord(view, constant), at)));
        }
        self.word(view, at)
    }

    pub fn fact(&mut self, fact: Fact, object: Reg) -> Value {
        let view = self.view(object);
        let offset = match fact {
            Fact::Used => offset_of!(View, used),
            Fact::Holders => offset_of!(View, holders),
            Fact::Start => offset_of!(View, start),
        };
        self.field(view, offset)
    }

    pub fn load(&mut self, object: Reg, at: Reg, outside: Label) -> Value {
        let view = self.view(object);
        let address = self.used_word(view, at, outside);
        self.b.ins().load(I64, WORDS, address, 0)
    }

    pub fn store(&mut self, object: Reg, at: Reg, from: Reg, outside: Label) {
        let view = self.view(object);
        self.require_list(view, outside);
        let address = self.used_word(view, at, outside);
        self.write_words(WORDS, address, &[from]);
    }

    pub fn push(&mut self, object: Reg, from: &[Reg], full: Label) {
        let view = self.view(object);
        let used = self.field(view, offset_of!(View, used));
        let after = self.b.ins().iadd_imm(used, from.len() as i64);
        let capacity = self.field(view, offset_of!(View, capacity));
        self.require(after, IntCC::UnsignedLessThanOrEqual, capacity, full);
        let address = self.word(view, used);
        self.set_used(view, after);
        self.write_words(WORDS, address, from);
    }

    pub fn pop(&mut self, object: Reg, to: &[Reg], empty: Label) {
        let view = self.view(object);
        if !to.is_empty() {
            self.require_list(view, empty);
        }
        let (used, count) =
            (self.field(view, offset_of!(View, used)), self.number(to.len() as i64));
        self.require(used, IntCC::UnsignedGreaterThanOrEqual, count, empty);
        let after = self.b.ins().isub(used, count);
        let address = self.word(view, after);
        self.set_used(view, after);
        for (at, &reg) in to.iter().enumerate() {
            self.assign(reg, |t| t.b.ins().load(I64, WORDS, address, (WORD * at) as i32));
        }
    }

    /// Gives the new number of holders.
    fn add_holders(&mut self, object: Reg, change: i64) -> Value {
        let view = self.view(object);
        let before = self.field(view, offset_of!(View, holders));
        let after = self.b.ins().iadd_imm(before, change);
        self.b.ins().store(HOLDERS, after, view, offset_of!(View, holders) as i32);
        after
    }

    pub fn retain(&mut self, object: Reg) {
        self.add_holders(object, 1);
    }

    pub fn release(&mut self, object: Reg) {
        let holders = self.add_holders(object, -1);
        let was_last = self.b.ins().icmp_imm(IntCC::Equal, holders, 0);
        let handle = self.handle(object);
        self.known.clear();
        self.seldom(was_last, |t, next| {
            let status = t.call(executable::discard as *const (), &[t.frame, handle]);
            let panicked = t.exits().panicked;
            t.b.ins().brif(status, panicked, &[], next, &[]);
        });
    }
}
