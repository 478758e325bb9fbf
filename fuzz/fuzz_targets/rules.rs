//! Any bytes are compiled, or refused with errors that can be drawn. What is compiled answers an input
//! and starts a game alike on both engines.
//!
//! A zero byte parts the rules from the input.

#![no_main]

mod engines;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (file, input) =
        data.split_at(data.iter().position(|&byte| byte == 0).unwrap_or(data.len()));
    let rules = match gridrule::Rules::compile("fuzzed.rules", file) {
        Ok(rules) => rules,
        Err(error) => {
            let is_harmful = |c: char| c.is_control() && c != '\n' && c != '\t';
            return assert!(!error.to_string().contains(is_harmful));
        }
    };
    let both = engines::both(rules);
    engines::agree(&both, |rules| {
        let mut output = Vec::new();
        let warning = rules.run(input.get(1..).unwrap_or_default(), &mut output);
        (String::from_utf8_lossy(&output).into_owned(), warning)
    });
    engines::agree(&both, |rules| rules.game().and_then(|mut game| game.moves()));
});
