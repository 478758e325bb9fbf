//! The fast reader, given the input in small reads, agrees with logos given it whole.
//!
//! The first byte chooses the rules, and the second the length of a read.

#![no_main]

mod engines;
#[path = "../../tests/robust/forms.rs"]
mod forms;

use std::sync::LazyLock;

use gridrule::Rules;

static RULES: LazyLock<Vec<[Rules; 2]>> = LazyLock::new(|| {
    let form =
        |form: &forms::Form| engines::both(Rules::compile("form.rules", form.rules).unwrap());
    forms::ALL.iter().map(form).chain(engines::built_in(include_str!("../puzzles.txt"))).collect()
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [form, step, input @ ..] = data else { return };
    let [fast, logos] = &RULES[usize::from(*form) % RULES.len()];
    let step = usize::from(*step) + 1;
    engines::alike([forms::answer(fast, input, step), forms::answer(logos, input, usize::MAX)]);
});
