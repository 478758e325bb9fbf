//! The rule files under `rules/`, which are part of the binary.

use crate::diagnostic::nearest;
use crate::language::check::{Loader, RuleFile};
use crate::language::syntax::file_doc;
use crate::support::sort;

const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/built_in.rs"));

/// Starts the name of a built-in file in messages.
const PREFIX: &str = "built-in ";

/// A file is listed under the first heading whose path it starts with.
const GROUPS: [(&str, &str); 9] = [
    ("rules/games/", "Games"),
    ("rules/pencil/", "Pencil puzzles"),
    ("rules/puzzles/aoc-", "Advent of Code"),
    ("rules/puzzles/atcoder-", "AtCoder"),
    ("rules/puzzles/boj-", "Baekjoon Online Judge"),
    ("rules/puzzles/leetcode-", "LeetCode"),
    ("rules/puzzles/programmers-", "Programmers"),
    ("rules/puzzles/swea-", "SW Expert Academy"),
    ("rules/puzzles/", "Other puzzles"),
];
const UNGROUPED: &str = "To start with";

#[derive(Clone, Copy)]
pub struct BuiltIn {
    /// The path in the project, such as `rules/games/hex.rules`.
    pub path: &'static str,
    pub text: &'static str,
}

pub fn all() -> impl Iterator<Item = BuiltIn> {
    FILES.iter().map(|&(path, text)| BuiltIn { path, text })
}

/// The file that `name` means, with or without its folders and `.rules`.
pub fn find(name: &str) -> Option<BuiltIn> {
    let name = name.replace('\\', "/");
    let wanted = format!("/{}.rules", name.strip_suffix(".rules").unwrap_or(&name));
    all().find(|file| format!("/{}", file.path).ends_with(&wanted))
}

/// The files whose names start with `start`. If that ends with a problem's whole number, those with
/// longer numbers are left out.
pub fn starting_with(start: &str) -> Vec<BuiltIn> {
    let with =
        |start: &str| all().filter(|file| file.name().starts_with(start)).collect::<Vec<_>>();
    let ends_in_number = start.ends_with(|last: char| last.is_ascii_digit());
    let numbered = if ends_in_number { with(&format!("{start}-")) } else { Vec::new() };
    if numbered.is_empty() && !start.is_empty() { with(start) } else { numbered }
}

/// The files with all these words in their name or description, in the order in which they are listed.
pub fn search(words: &str) -> Vec<BuiltIn> {
    let mut files: Vec<_> = all().filter(|file| file.mentions(words)).collect();
    sort::by_key(&mut files, |file| (file.group(), file.number()));
    files
}

/// What to tell someone who asked for rules that do not exist.
pub fn advice(name: &str) -> String {
    let stem = name.rsplit(['/', '\\']).next().unwrap_or(name).trim_end_matches(".rules");
    let near = find(stem).map(BuiltIn::name).or_else(|| nearest(stem, all().map(BuiltIn::name)));
    let guess = near.map_or(String::new(), |near| format!("did you mean `{near}`? "));
    format!("{guess}There is no such file, and `gridrule list` shows the built-in rules")
}

pub fn is_built_in(file_name: &str) -> bool {
    file_name.starts_with(PREFIX)
}

impl BuiltIn {
    /// The name without folders or extension, such as `hex`.
    pub fn name(self) -> &'static str {
        self.path.rsplit('/').next().unwrap_or(self.path).trim_end_matches(".rules")
    }

    /// What it is listed under.
    pub fn heading(self) -> &'static str {
        self.group().map_or(UNGROUPED, |group| GROUPS[group].1)
    }

    /// The first line of its description.
    pub fn summary(self) -> String {
        file_doc(self.text).lines().next().unwrap_or_default().to_owned()
    }

    fn group(self) -> Option<usize> {
        GROUPS.iter().position(|(path, _)| self.path.starts_with(path))
    }

    /// The number after the judge's name, by which 2206 comes before 14500.
    fn number(self) -> Option<u32> {
        self.name().split('-').nth(1)?.parse().ok()
    }

    /// Spaces in the description are ignored, since Korean titles are typed with and without them.
    fn mentions(self, words: &str) -> bool {
        let text =
            format!("{}\n{}", self.name(), file_doc(self.text).replace(' ', "")).to_lowercase();
        words.to_lowercase().split_whitespace().all(|word| text.contains(word))
    }

    pub fn file(self) -> RuleFile {
        RuleFile {
            name: format!("{PREFIX}{}.rules", self.name()),
            text: self.text.replace("\r\n", "\n"),
        }
    }
}

/// Lets rules extend the built-in files and nothing else.
pub struct BuiltInLoader;

impl Loader for BuiltInLoader {
    fn load(&self, target: &str, _: &str) -> Result<RuleFile, String> {
        find(target).map(BuiltIn::file).ok_or_else(|| advice(target))
    }
}
