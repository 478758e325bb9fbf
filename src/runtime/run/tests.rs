//! Whether a batch is shared between threads follows from its work alone.

use std::sync::Arc;

use super::*;
use crate::engines::backend::EngineKind;
use crate::language::built_in::BuiltInLoader;
use crate::language::check::{Request, RuleFile, compile};
use crate::support::threads::Threads;

/// The output of each share of 81 cases, each of which loops so many times.
fn shares(turns: u32, threads: usize) -> Vec<String> {
    let text =
        "input { cases; n }\nrun { var odd = 0; repeat n { odd = 1 - odd ** 3 }; print case }";
    let file = RuleFile { name: "test.rules".into(), text: text.into() };
    let program = Arc::new(compile(file, &BuiltInLoader, Request::default()).unwrap());
    let threads = Threads::AtMost(threads.try_into().unwrap());
    let backend = Backend { threads, ..Backend::new(program.clone(), EngineKind::Kernel) };
    let input = format!("81\n{}", format!("{turns}\n").repeat(81));
    let source = Source::new("input", input.as_bytes());
    let mut batch = Batch::default();
    Reader::new(&backend, program.input.as_ref().unwrap(), source).read(&mut batch).unwrap();
    let answers = answer(&mut Worker::new(&backend), &batch, Options::default());
    answers.into_iter().map(|answers| String::from_utf8(answers.output).unwrap()).collect()
}

/// The comparison of the engines relies on these figures to reach the threads.
#[test]
fn only_much_work_is_shared() {
    let expected: String = (1..=81).map(|case| format!("{case}\n")).collect();
    for (turns, threads, count) in [(20_000, 2, 5), (20_000, 1, 1), (100, 2, 1)] {
        let shares = shares(turns, threads);
        assert_eq!((shares.len(), shares.concat()), (count, expected.clone()));
    }
}
