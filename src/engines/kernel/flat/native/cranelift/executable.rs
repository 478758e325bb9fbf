//! Owns machine code, enters it, and serves its calls. All of the compiler's `unsafe` is here.
//!
//! Running the code is safe whatever flat code it came from. It touches only its own stack frame,
//! the [`Frame`], the slices whose lengths [`Native::run`] checks, and what the heap's views
//! describe. It masks each handle as it enters a register, checks every index, and cannot trap.
//! It relies on three things: the globals never move, only a kernel can move the views, and their
//! number never falls.

#![allow(unsafe_code)]

use std::any::Any;
use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use cranelift_codegen::ir::Function;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::calls::{Relays, define_relay};
use super::flow::Flow;
use super::translate::translate;
use crate::engines::kernel::flat::code::{Code, Instr};
use crate::engines::kernel::store::heap::Heap;
use crate::engines::kernel::store::machine::{ALLOWANCE, Machine};

/// What one run shares with its machine code.
#[repr(C)]
pub struct Frame<'a> {
    pub heap: *mut Heap,
    pub globals: *mut i64,
    pub registers: *const i64,
    pub results: *mut i64,
    pub allowance: i64,
    pub resumed: i64,
    /// How the last call through a relay ended.
    pub relayed: Status,
    machine: *mut Machine,
    code: &'a Code,
    panic: Option<Box<dyn Any + Send>>,
}

/// How a run, or one of its calls, ended.
pub type Status = i64;
pub const DONE: Status = 0;
pub const FAILED: Status = 1;
/// The frame holds a panic, and the machine code must return at once.
pub const PANICKED: Status = 2;

type Entry = unsafe extern "C" fn(*mut Frame) -> Status;

/// Frees a module's machine code when it is dropped.
struct Memory(ManuallyDrop<JITModule>);

impl Memory {
    /// Compiles the function that `build` fills in, and gives its address.
    fn define(&mut self, build: impl FnOnce(&mut Function)) -> Option<*const u8> {
        let mut context = self.0.make_context();
        build(&mut context.func);
        let id = self.0.declare_anonymous_function(&context.func.signature).ok()?;
        self.0.define_function(id, &mut context).ok()?;
        self.0.finalize_definitions().ok()?;
        Some(self.0.get_finalized_function(id))
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // SAFETY: the module is not used again, and a run borrows the `Native` that owns it.
        unsafe { ManuallyDrop::take(&mut self.0).free_memory() }
    }
}

pub struct Native {
    entry: Entry,
    _memory: Memory,
    can_resume: bool,
    /// The least lengths that the machine code takes for granted.
    registers: usize,
    results: usize,
    globals: usize,
    kernels: usize,
}

impl Native {
    pub(super) fn new(
        code: &Code,
        flow: &Flow,
        target: OwnedTargetIsa,
        globals: usize,
    ) -> Option<Native> {
        let module = JITModule::new(JITBuilder::with_isa(target, default_libcall_names()));
        let mut memory = Memory(ManuallyDrop::new(module));
        let mut relay = |target| memory.define(|function| define_relay(function, target));
        let relays =
            Relays { pay: relay(pay as *const ())?, kernel: relay(call_kernel as *const ())? };
        let address = memory.define(|function| translate(code, flow, globals, relays, function))?;
        // SAFETY: `translate` gave the function this signature, in the system's calling convention.
        let entry = unsafe { std::mem::transmute::<*const u8, Entry>(address) };
        let results =
            |instr: &Instr| if let Instr::Stop(Some(regs)) = instr { regs.len() } else { 0 };
        Some(Native {
            entry,
            _memory: memory,
            can_resume: flow.resume.is_some(),
            registers: code.constants.len(),
            results: code.instrs.iter().map(results).max().unwrap_or(0),
            globals,
            kernels: code.kernels.len(),
        })
    }

    /// Runs `code`, which this was compiled from, and says whether it gave results. It takes the
    /// parameters from `registers`, or if it is `resumed`, every register.
    #[inline]
    pub fn run(
        &self,
        code: &Code,
        m: &mut Machine,
        registers: &[i64],
        resumed: bool,
        allowance: &mut i64,
        to: &mut [i64],
    ) -> bool {
        assert!(registers.len() >= self.registers && to.len() >= self.results);
        assert!(m.globals().len() >= self.globals && code.kernels.len() == self.kernels);
        assert!(self.can_resume || !resumed);
        let globals = m.globals_mut().as_mut_ptr();
        let machine = &raw mut *m;
        let mut frame = Frame {
            // SAFETY: `machine` comes from a reference.
            heap: unsafe { &raw mut (*machine).heap },
            globals,
            registers: registers.as_ptr(),
            results: to.as_mut_ptr(),
            allowance: *allowance,
            resumed: resumed.into(),
            relayed: DONE,
            machine,
            code,
            panic: None,
        };
        // SAFETY: see the top of this file. All that the frame points to is borrowed for this call.
        let status = unsafe { (self.entry)(&raw mut frame) };
        if let Some(panic) = frame.panic {
            resume_unwind(panic);
        }
        *allowance = frame.allowance;
        status == DONE
    }
}

impl Frame<'_> {
    /// Does a job for machine code, which a panic must not unwind through.
    #[inline(always)]
    fn serve(&mut self, job: impl FnOnce(&mut Machine, &Code) -> bool) -> Status {
        // SAFETY: only `Native::run` makes a frame. It has the machine to itself, and is waiting.
        let (machine, code) = (unsafe { &mut *self.machine }, self.code);
        match catch_unwind(AssertUnwindSafe(|| job(machine, code))) {
            Ok(true) => DONE,
            Ok(false) => FAILED,
            Err(panic) => {
                self.panic = Some(panic);
                PANICKED
            }
        }
    }
}

/// Which kernel to call, and how many words it takes and gives, in one word.
#[repr(transparent)]
pub struct KernelCall(u64);

impl KernelCall {
    pub const MOST_WORDS: usize = u16::MAX as usize;

    pub fn packed(kernel: u32, operands: usize, results: usize) -> i64 {
        assert!(operands.max(results) <= Self::MOST_WORDS);
        (u64::from(kernel) << 32 | (operands as u64) << 16 | results as u64) as i64
    }
}

/// # Safety
/// `words` must point to the call's operands and results, initialised, which nothing else is using.
pub unsafe extern "C" fn call_kernel(
    frame: &mut Frame,
    KernelCall(call): KernelCall,
    words: *mut i64,
) -> Status {
    let (kernel, operands, results) =
        ((call >> 32) as usize, usize::from((call >> 16) as u16), usize::from(call as u16));
    // SAFETY: the caller promises it.
    let (from, to) = unsafe {
        (
            std::slice::from_raw_parts(words, operands),
            std::slice::from_raw_parts_mut(words.add(operands), results),
        )
    };
    frame.serve(|m, code| m.call(&code.kernels[kernel], from, to))
}

pub extern "C" fn pay(frame: &mut Frame, allowance: i64, span: usize) -> Status {
    frame.serve(|m, code| m.pay(ALLOWANCE - allowance, code.spans[span]))
}

pub extern "C" fn discard(frame: &mut Frame, handle: i64) -> Status {
    frame.serve(|m, _| {
        m.heap.discard(handle);
        true
    })
}
