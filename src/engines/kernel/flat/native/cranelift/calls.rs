//! Translates the instructions that call back into Rust.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, Function, InstBuilder, MemFlags, Signature, Value};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};

use super::executable::{self, FAILED, Frame, KernelCall};
use super::translate::{Translator, WORD};
use crate::engines::kernel::flat::code::{Label, Reg};
use crate::engines::kernel::store::machine::ALLOWANCE;

/// Machine code from [`define_relay`].
#[derive(Clone, Copy)]
pub struct Relays {
    pub pay: *const u8,
    pub kernel: *const u8,
}

/// An ordinary function takes words, and gives a status.
pub fn signature(function: &Function, arguments: usize) -> Signature {
    let word = AbiParam::new(I64);
    Signature {
        params: vec![word; arguments],
        returns: vec![word],
        call_conv: function.signature.call_conv,
    }
}

/// In this convention a call changes no register, and so gives nothing.
fn relay_signature() -> Signature {
    Signature {
        params: vec![AbiParam::new(I64); 3],
        returns: Vec::new(),
        call_conv: CallConv::Patchable,
    }
}

/// Makes `function` call `target` with every register saved, and leave the status in the frame. It
/// serves slow paths, where an ordinary call would push a loop's values out of their registers.
pub fn define_relay(function: &mut Function, target: *const ()) {
    let ordinary = signature(function, 3);
    let ordinary = function.import_signature(ordinary);
    function.signature = relay_signature();
    let mut context = FunctionBuilderContext::new();
    let mut b = FunctionBuilder::new(function, &mut context);
    let arguments = begin(&mut b);
    let address = b.ins().iconst(I64, target.expose_provenance() as i64);
    let call = b.ins().call_indirect(ordinary, address, &arguments);
    let status = b.inst_results(call)[0];
    b.ins().store(MemFlags::trusted(), status, arguments[0], offset_of!(Frame, relayed) as i32);
    b.ins().return_(&[]);
    b.finalize();
}

/// Opens a function's first block, and gives its arguments.
pub fn begin(b: &mut FunctionBuilder) -> Vec<Value> {
    let entry = b.create_block();
    b.append_block_params_for_function_params(entry);
    b.switch_to_block(entry);
    b.seal_block(entry);
    b.block_params(entry).to_vec()
}

impl Translator<'_> {
    /// Calls a function of `executable`, and gives its status.
    pub fn call(&mut self, function: *const (), arguments: &[Value]) -> Value {
        let signature = *self.signatures[arguments.len()].get_or_insert_with(|| {
            self.b.import_signature(signature(self.b.func, arguments.len()))
        });
        let address = self.number(function.expose_provenance() as i64);
        let call = self.b.ins().call_indirect(signature, address, arguments);
        self.b.inst_results(call)[0]
    }

    /// Ends a block, after a call whose status is not `DONE`.
    fn fail(&mut self, status: Value, failed: Label) {
        let (has_failed, failed) =
            (self.b.ins().icmp_imm(IntCC::Equal, status, FAILED), self.target(failed));
        let panicked = self.exits().panicked;
        self.b.ins().brif(has_failed, failed, &[], panicked, &[]);
    }

    fn relayed(&mut self, relay: *const u8, [a, b]: [Value; 2]) -> Value {
        let signature = self.b.import_signature(relay_signature());
        let relay = self.number(relay.expose_provenance() as i64);
        self.b.ins().call_indirect(signature, relay, &[self.frame, a, b]);
        self.b.ins().load(I64, MemFlags::trusted(), self.frame, offset_of!(Frame, relayed) as i32)
    }

    /// A detour is a slow path that comes back to hot code.
    pub fn kernel(
        &mut self,
        kernel: u32,
        from: &[Reg],
        to: &[Reg],
        failed: Label,
        is_detour: bool,
    ) {
        let words = self.b.ins().stack_addr(I64, self.buffer, 0);
        self.write_words(MemFlags::trusted(), words, from);
        let results = to.iter().zip((from.len()..).map(|at| (WORD * at) as i32));
        let call = self.number(KernelCall::packed(kernel, from.len(), to.len()));
        let status = match is_detour {
            true => self.relayed(self.relays.kernel, [call, words]),
            false => self.call(executable::call_kernel as *const (), &[self.frame, call, words]),
        };
        self.find_views();
        self.seldom(status, |t, _| t.fail(status, failed));
        for (&reg, offset) in results {
            self.assign(reg, |t| t.b.ins().load(I64, MemFlags::trusted(), words, offset));
        }
    }

    pub fn charge(&mut self, ticks: u32) -> Value {
        let before = self.b.ins().stack_load(I64, self.allowance, 0);
        let after = self.b.ins().iadd_imm(before, -i64::from(ticks));
        self.b.ins().stack_store(after, self.allowance, 0);
        after
    }

    pub fn spend(&mut self, ticks: u32, span: u32, failed: Label) {
        let left = self.charge(ticks);
        let is_overdrawn = self.b.ins().icmp_imm(IntCC::SignedLessThan, left, 0);
        self.seldom(is_overdrawn, |t, next| {
            let span = t.number(span.into());
            let status = t.relayed(t.relays.pay, [left, span]);
            let renewed = t.number(ALLOWANCE);
            t.b.ins().stack_store(renewed, t.allowance, 0);
            let refused = t.b.create_block();
            t.b.ins().brif(status, refused, &[], next, &[]);
            t.b.set_cold_block(refused);
            t.continue_in(refused);
            t.fail(status, failed);
        });
    }
}
