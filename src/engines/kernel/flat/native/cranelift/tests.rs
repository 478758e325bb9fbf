use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use super::{Native, compile};
use crate::diagnostic::Span;
use crate::engines::kernel::flat::code::{Calc, Code, Fact, Instr, Label, Reg, Test};
use crate::engines::kernel::store::heap::{Body, View};
use crate::engines::kernel::store::layout::{Layout, Part};
use crate::engines::kernel::store::machine::{ALLOWANCE, Machine, kernel};
use crate::ir::{Fuel, Size};
use crate::support::simd::Isa;

const EDGES: [i64; 12] =
    [i64::MIN, i64::MIN + 1, -7, -2, -1, 0, 1, 2, 64, 1_000_000_007, 1 << 32, i64::MAX];
const GLOBALS: usize = 3;
/// The parameters, and two more registers.
const A: Reg = Reg(0);
const B: Reg = Reg(1);
const X: Reg = Reg(2);
const Y: Reg = Reg(3);
const FAILED: Label = Label(0);

fn blank() -> Code {
    Code {
        constants: vec![None; 4],
        labels: 3,
        params: vec![A, B],
        spans: vec![Span::default()],
        ..Code::default()
    }
}

fn register(code: &mut Code, constant: Option<i64>) -> Reg {
    code.constants.push(constant);
    Reg(code.constants.len() as u32 - 1)
}

fn finish(code: &mut Code, results: &[Reg], resume: Option<Label>, isa: Isa) -> Native {
    code.instrs.push(Instr::Stop(Some(results.into())));
    code.cold_from = code.instrs.len();
    code.instrs.extend([Instr::Label(FAILED), Instr::Stop(None)]);
    compile(code, resume, isa, GLOBALS).unwrap()
}

fn run(
    native: &Native,
    code: &Code,
    m: &mut Machine,
    given: &[i64],
    resumed: bool,
) -> Option<Vec<i64>> {
    let (mut registers, mut results) = (given.to_vec(), vec![0; code.constants.len()]);
    registers.resize(code.constants.len(), 0);
    native.run(code, m, &registers, resumed, &mut { ALLOWANCE }, &mut results).then_some(results)
}

/// Makes a function of two words from instructions that leave their result in `X`.
fn function(
    mut code: Code,
    instrs: &[Instr],
) -> impl Fn(&mut Machine, i64, i64) -> Option<i64> + use<> {
    code.instrs = instrs.to_vec();
    let native = finish(&mut code, &[X], None, Isa::best());
    move |m, a, b| run(&native, &code, m, &[a, b], false).map(|results| results[0])
}

fn machine() -> Machine {
    Machine::new(Size::UNIT, GLOBALS)
}

fn list(m: &mut Machine, words: &[i64]) -> i64 {
    let layout = Layout { parts: vec![Part::Number], width: 1, handles: Vec::new() };
    m.heap.add(Body::List(words.to_vec(), Rc::new(layout)))
}

/// Tries an operation on all pairs of edge values, with each side in a register and as a constant.
/// Where the operation jumps to its label, its result keeps the value `SKIPPED`.
fn check(
    instr: impl Fn(Reg, Reg, Reg, Label) -> Instr,
    expected: impl Fn(i64, i64) -> Option<i64>,
) {
    const SKIPPED: i64 = 12345;
    let mut code = blank();
    let skipped = register(&mut code, Some(SKIPPED));
    let constants = EDGES.map(|edge| register(&mut code, Some(edge)));
    let mut pairs = vec![(A, B)];
    for (&one, &other) in constants.iter().zip(constants.iter().rev()) {
        pairs.extend([(A, one), (one, B), (one, other), (constants[0], one)]);
    }
    let results: Vec<_> = pairs.iter().map(|_| register(&mut code, None)).collect();
    for (&(left, right), &to) in pairs.iter().zip(&results) {
        let next = Label(code.labels as u32);
        code.labels += 1;
        code.instrs.extend([
            Instr::Copy { to, from: skipped },
            instr(to, left, right, next),
            Instr::Label(next),
        ]);
    }
    let baseline = finish(&mut code, &results, None, Isa::available()[0]);
    let mut m = machine();
    for native in [baseline, compile(&code, None, Isa::best(), GLOBALS).unwrap()] {
        for given in EDGES.iter().flat_map(|&a| EDGES.map(|b| [a, b])) {
            let value =
                |reg: Reg| code.constants[reg.0 as usize].unwrap_or_else(|| given[reg.0 as usize]);
            for (&(left, right), found) in
                pairs.iter().zip(run(&native, &code, &mut m, &given, false).unwrap())
            {
                let (a, b) = (value(left), value(right));
                assert_eq!(
                    found,
                    expected(a, b).unwrap_or(SKIPPED),
                    "{:?} of {a}, {b}",
                    instr(X, left, right, FAILED)
                );
            }
        }
    }
}

#[test]
fn operations_match_their_definitions() {
    use Calc::*;
    let arithmetic = [Add, Subtract, Multiply, Quotient, Least, Greatest];
    let bitwise = [And, Or, Xor, Without, ShiftUp, ShiftDown, ShiftSigned, Ones, TrailingZeros];
    for op in arithmetic.into_iter().chain(bitwise) {
        check(|to, left, right, _| Instr::Calc { op, to, left, right }, |a, b| Some(op.of(a, b)));
    }
}

#[test]
fn comparisons_match_their_definitions() {
    use Test::*;
    for test in [Equal, NotEqual, Less, AtLeast, Below, NotBelow] {
        check(
            |to, left, right, _| Instr::Compare { test, to, left, right },
            |a, b| Some(test.holds(a, b).into()),
        );
    }
}

#[test]
fn an_overflow_jumps_and_writes_nothing() {
    let checked =
        |op| move |to, left, right, overflow| Instr::Checked { op, to, left, right, overflow };
    check(checked(Calc::Add), i64::checked_add);
    check(checked(Calc::Subtract), i64::checked_sub);
    check(checked(Calc::Multiply), i64::checked_mul);
}

#[test]
fn made_up_handles_and_indexes_stay_in_bounds() {
    let load = function(blank(), &[Instr::Load { to: X, object: A, at: B, outside: FAILED }]);
    let store = function(blank(), &[Instr::Store { object: A, at: B, from: B, outside: FAILED }]);
    let global = function(blank(), &[Instr::Put { at: A, from: B }, Instr::Get { to: X, at: A }]);
    let m = &mut machine();
    let only = list(m, &[10, 20]);
    for (handle, at) in EDGES.iter().flat_map(|&handle| EDGES.map(|at| (handle, at))) {
        // A new heap has 32 views.
        let is_inside = handle & (31 * size_of::<View>() as i64) == only && (0..2).contains(&at);
        assert_eq!(store(m, handle, at).is_some(), is_inside);
        assert_eq!(load(m, handle, at), is_inside.then_some(at));
        assert_eq!(global(m, handle, at), Some(at));
        assert_eq!(m.globals()[(handle as usize).min(GLOBALS - 1)], at);
    }
}

#[test]
fn pushes_and_pops_move_all_their_words_or_none() {
    let push = function(blank(), &[Instr::Push { object: A, from: [B, A].into(), full: FAILED }]);
    let pop = function(blank(), &[Instr::Pop { object: A, to: [X, Y].into(), empty: FAILED }]);
    let m = &mut machine();
    let stack = list(m, &[1, 2, 3]);
    assert_eq!(push(m, stack, 7), None);
    assert_eq!([pop(m, stack, 0), pop(m, stack, 0)], [Some(2), None]);
    assert!(push(m, stack, 7).is_some());
    assert_eq!(m.heap.list(stack).0, [1, 7, stack]);
}

#[test]
fn a_kernel_may_move_the_views_and_the_last_release_frees() {
    let mut code = blank();
    let make = kernel(|m, from, to| {
        (0..100).for_each(|_| to[0] = list(m, from));
        Ok(())
    });
    code.kernels.push((make, Span::default()));
    let call = Instr::Kernel { kernel: 0, from: [A, B].into(), to: [Y].into(), failed: FAILED };
    let used = Instr::Fact { fact: Fact::Used, to: X, object: Y };
    let made =
        function(code, &[call, Instr::Retain(Y), Instr::Release(Y), used, Instr::Release(Y)]);
    let m = &mut machine();
    assert_eq!(made(m, 5, 6), Some(2));
    let [before, last] = [99, 100].map(|slot| slot * size_of::<View>() as i64);
    assert!(matches!(m.heap.body(last), Body::Free));
    assert_eq!(m.heap.list(before).0, [5, 6]);
}

#[test]
fn a_panic_in_a_kernel_reaches_the_caller() {
    let mut code = blank();
    code.kernels.push((kernel(|_, _, _| panic!("from the kernel")), Span::default()));
    let call = function(
        code,
        &[Instr::Kernel { kernel: 0, from: [].into(), to: [X].into(), failed: FAILED }],
    );
    let panic = catch_unwind(AssertUnwindSafe(|| call(&mut machine(), 0, 0))).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"from the kernel"));
}

#[test]
fn a_loop_can_be_resumed_and_stops_when_the_budget_is_spent() {
    let (mut code, resume) = (blank(), Label(1));
    let one = register(&mut code, Some(1));
    code.instrs = vec![
        Instr::Calc { op: Calc::Add, to: Y, left: B, right: B },
        Instr::Copy { to: X, from: one },
        Instr::Label(resume),
        Instr::Spend { ticks: 100, span: 0, resume, failed: FAILED },
        Instr::Calc { op: Calc::Add, to: X, left: X, right: Y },
        Instr::Calc { op: Calc::Subtract, to: A, left: A, right: one },
        Instr::Branch { test: Test::AtLeast, left: A, right: one, then: resume },
    ];
    let native = finish(&mut code, &[X], Some(resume), Isa::best());
    let m = &mut machine();
    assert_eq!(run(&native, &code, m, &[1000, 3, 50, 7], false).unwrap()[0], 6001);
    assert_eq!(run(&native, &code, m, &[1000, 3, 50, 7], true).unwrap()[0], 7050);
    m.fuel = Fuel::new(1000);
    assert_eq!(run(&native, &code, m, &[1_000_000], false), None);
}
