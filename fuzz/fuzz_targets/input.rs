//! The fast reader, given the input in small reads, agrees with logos given it whole.
//!
//! The first byte chooses the rules, and the second the length of a read.

#![no_main]

#[path = "../../tests/robust/forms.rs"]
mod forms;

use std::sync::LazyLock;

use gridrule::{EngineKind, Rules};

static RULES: LazyLock<Vec<[Rules; 2]>> = LazyLock::new(|| {
    let both = |form: &forms::Form| {
        let rules = Rules::compile("form.rules", form.rules).unwrap();
        [rules.clone(), rules.with_engine(EngineKind::Reference)]
    };
    forms::ALL.iter().map(both).collect()
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [form, step, input @ ..] = data else { return };
    let [fast, logos] = &RULES[usize::from(*form) % RULES.len()];
    let expected = forms::answer(logos, input, usize::MAX);
    assert_eq!(forms::answer(fast, input, usize::from(*step) + 1), expected);
});
