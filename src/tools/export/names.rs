//! Gives everything a name of its own that C++ allows, and the rule file's name where it can.

use rustc_hash::{FxHashMap, FxHashSet};

/// Keywords up to C++20, macros in lower case that compilers and C libraries define, and the names
/// that every export has.
const RESERVED: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char \
    char8_t char16_t char32_t class co_await co_return co_yield compl concept const const_cast \
    consteval constexpr constinit continue decltype default delete do double dynamic_cast else enum \
    explicit export extern false float for friend goto if inline int long mutable namespace new \
    noexcept not not_eq nullptr operator or or_eq private protected public register \
    reinterpret_cast requires return short signed sizeof static static_assert static_cast struct \
    switch template this thread_local throw true try typedef typeid typename typeof union unsigned \
    using virtual void volatile wchar_t while xor xor_eq \
    assert environ errno i386 linux major minor offsetof stderr stdin stdout sun unix \
    answer_input caller is_missing outcome resume rules std waiting_for";

pub struct Names {
    taken: FxHashSet<String>,
    /// The rule file has these, so nothing else may take them first.
    wanted: FxHashSet<String>,
    /// The last number that was added to each name.
    numbers: FxHashMap<String, usize>,
}

/// Older compilers take only ASCII. Names in capitals, or that start with `_`, may be macros.
fn valid(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("_");
    match name.as_bytes() {
        [] => "unnamed".into(),
        [b'0'..=b'9', ..] => format!("n{name}"),
        [b'A'..=b'Z', b'A'..=b'Z' | b'0'..=b'9' | b'_', ..] => name + "_",
        _ => name,
    }
}

impl Names {
    pub fn new<'n>(
        library: impl Iterator<Item = &'n str>,
        wanted: impl Iterator<Item = &'n str>,
    ) -> Names {
        let taken = RESERVED.split(' ').chain(library).map(String::from).collect();
        Names { taken, wanted: wanted.map(valid).collect(), numbers: FxHashMap::default() }
    }

    /// For something that the rule file names.
    pub fn own(&mut self, name: &str) -> String {
        let name = valid(name);
        if self.taken.insert(name.clone()) { name } else { self.numbered(name) }
    }

    pub fn helper(&mut self, name: &str) -> String {
        let name = valid(name);
        if self.wanted.contains(&name) { self.numbered(name) } else { self.own(&name) }
    }

    fn numbered(&mut self, name: String) -> String {
        let number = self.numbers.entry(name.clone()).or_insert(1);
        loop {
            *number += 1;
            let name = format!("{}_{number}", name.trim_end_matches('_'));
            if !self.wanted.contains(&name) && self.taken.insert(name.clone()) {
                return name;
            }
        }
    }
}
