//! Any bytes are either compiled and planned, or refused with errors that can be drawn.

#![no_main]

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if let Err(error) = gridrule::Rules::compile("fuzzed.rules", file) {
        assert!(!error.to_string().contains(|c: char| c.is_control() && c != '\n' && c != '\t'));
    }
});
