//! What the user's command and its files tell about a program before it runs.
//!
//! All of it is guesswork, which only says what to try. Runs of the program decide.

use std::collections::BTreeSet;
use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use crate::support::sort;

const DATA_EXTENSIONS: [&str; 6] = ["txt", "in", "inp", "out", "ans", "dat"];
const CODE_EXTENSIONS: [&str; 19] = [
    "py", "c", "cc", "cpp", "class", "java", "jar", "kt", "js", "mjs", "ts", "rb", "pl", "go",
    "sh", "bat", "cmd", "ps1", "exe",
];
/// The most files of code that are read, the most of each, and the longest that counts as a script.
const CODE_FILES: usize = 32;
const CODE_BYTES: u64 = 16 << 20;
const SCRIPT_BYTES: usize = 1 << 16;
const NAME_BYTES: usize = 260;

/// Every path here is absolute.
pub struct Program {
    pub command: Vec<OsString>,
    /// The current folder, then those that the command names or has its code in.
    pub folders: Vec<PathBuf>,
    /// The executable, scripts and classes that the command names, and those that they name.
    pub code: Vec<PathBuf>,
    /// The data files that the command and the code mention, as they are written there.
    pub data_names: BTreeSet<String>,
    texts: Vec<Vec<u8>>,
}

impl Program {
    pub fn examine(command: &[OsString]) -> Self {
        let mut program = Self {
            command: command.to_vec(),
            folders: vec![env::current_dir().unwrap_or_default()],
            code: Vec::new(),
            data_names: BTreeSet::new(),
            texts: Vec::new(),
        };
        for argument in &command[1..] {
            program.take_argument(argument);
        }
        program.take_executable(Path::new(&command[0]));
        let mut next = 0;
        while let Some(path) = program.code.get(next).filter(|_| next < CODE_FILES) {
            let mut text = Vec::new();
            // A file that cannot be read gives no clues, and running it will say why.
            let _ = File::open(path).and_then(|file| file.take(CODE_BYTES).read_to_end(&mut text));
            program.take_text(text);
            next += 1;
        }
        program
    }

    pub fn here(&self) -> &Path {
        &self.folders[0]
    }

    pub fn absolute(&self, path: impl AsRef<Path>) -> PathBuf {
        without_dots(&self.here().join(path))
    }

    /// The files that a relative name may mean.
    pub fn places(&self, name: &str) -> impl Iterator<Item = PathBuf> {
        self.folders.iter().map(move |folder| without_dots(&folder.join(name)))
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.texts.iter().any(|text| memchr::memmem::find(text, word.as_bytes()).is_some())
    }

    /// Rust and Go store their strings end to end, so that no whole name can be told there.
    pub fn may_use_files(&self) -> bool {
        !self.data_names.is_empty() || self.mentions(".txt")
    }

    pub fn may_replace_stdin(&self) -> bool {
        ["stdin = open", "stdin=open", "setIn", "freopen"].iter().any(|idiom| self.mentions(idiom))
    }

    /// A data file that the code names by its full path, which no copy can stand in for.
    pub fn fixed_path(&self) -> Option<&str> {
        let is_argument = |name: &str| self.command.iter().any(|word| word == name);
        let mut names = self.data_names.iter().map(String::as_str);
        names.find(|name| Path::new(name).has_root() && !is_argument(name))
    }

    /// An argument may be a file, a module, a class, a class path or a line for a shell.
    fn take_argument(&mut self, argument: &OsString) {
        for path in env::split_paths(argument).chain([argument.into()]) {
            let path = self.absolute(path);
            if path.is_dir() {
                self.add_folder(path);
            } else if path.is_file() && !is_data(&path) {
                self.add_code(path);
            }
        }
        self.take_text(argument.as_encoded_bytes().to_vec());
    }

    /// An interpreter is not the user's code, and must be run from where it is installed.
    fn take_executable(&mut self, word: &Path) {
        let path = self.absolute(word);
        let search_path = env::var_os("PATH").unwrap_or_default();
        let is_installed = word.components().count() == 1
            || !path.starts_with(self.here())
                && env::split_paths(&search_path).any(|folder| path.parent() == Some(&folder));
        if !is_installed && !self.code.iter().any(|file| has_extension(file, &CODE_EXTENSIONS)) {
            let spellings = [path.clone(), path.with_extension(env::consts::EXE_EXTENSION)];
            if let Some(path) = spellings.into_iter().find(|path| path.is_file()) {
                self.add_code(path);
            }
        }
    }

    fn take_text(&mut self, text: Vec<u8>) {
        self.data_names.extend(data_names(&text));
        if text.len() <= SCRIPT_BYTES && !text.contains(&0) {
            let script = String::from_utf8_lossy(&text);
            let words = script.split(|c: char| !c.is_alphanumeric() && !"_-./\\".contains(c));
            let words = words.filter(|word| word.contains(char::is_alphanumeric));
            // Two separators would start the name of another computer on Windows.
            let words = words.filter(|word| !word.starts_with(['/', '\\']));
            let mut words: Vec<_> = words.collect();
            sort::ascending(&mut words);
            words.dedup();
            for word in words {
                if let Some(path) = self.code_called(word) {
                    self.add_code(path);
                }
            }
        }
        self.texts.push(text);
    }

    fn code_called(&self, word: &str) -> Option<PathBuf> {
        let module = word.trim_start_matches(['.', '/', '\\']).replace('.', "/");
        let modules = [".py", "/__main__.py", ".class"].map(|ending| format!("{module}{ending}"));
        let is_code = word.starts_with("./") || has_extension(Path::new(word), &CODE_EXTENSIONS);
        let names = modules.iter().map(String::as_str).chain(is_code.then_some(word));
        names.flat_map(|name| self.places(name)).find(|path| path.is_file() && !is_data(path))
    }

    fn add_code(&mut self, path: PathBuf) {
        if !self.code.contains(&path) {
            self.add_folder(path.with_file_name(""));
            self.code.push(path);
        }
    }

    fn add_folder(&mut self, path: PathBuf) {
        if path.parent().is_some() && !self.folders.contains(&path) {
            self.folders.push(path);
        }
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|one| own.eq_ignore_ascii_case(one)))
}

/// `a.out` is what C compilers call a program.
pub fn is_data(path: &Path) -> bool {
    has_extension(path, &DATA_EXTENSIONS) && !path.ends_with("a.out")
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(plain.pop()),
            part => plain.push(part),
        }
    }
    plain
}

/// The strings in source text or compiled code that end as the name of a data file does.
fn data_names(text: &[u8]) -> impl Iterator<Item = String> {
    let pieces = text.split(|byte| byte.is_ascii_control() || b"\"'`<>|;=".contains(byte));
    pieces.filter(|piece| piece.len() <= NAME_BYTES && piece.contains(&b'.')).filter_map(|piece| {
        // A Java class has the length of each string before it.
        let has_length = usize::from(piece[0]) == piece.len() - 1;
        let name = std::str::from_utf8(&piece[usize::from(has_length)..]).ok()?.trim();
        let is_other = name.ends_with("System.in")
            || name.ends_with("System.out")
            || name.ends_with("a.out")
            || name.contains(".rs");
        // The prefix lets a bare ending count, as in `name + ".txt"`.
        let is_name = !is_other && is_data(Path::new(&format!("_{name}")));
        is_name.then(|| name.replace("\\\\", "\\"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_found_in_scripts_executables_and_classes() {
        let cases: [(&[u8], &[&str]); 6] = [
            (b"sys.stdin = open('sample_input (1).txt', 'r')", &["sample_input (1).txt"]),
            (br#"new File("res\\1.in"); out = System.out;"#, &[r"res\1.in"]),
            (b"./a.out < in.txt > out.txt", &["in.txt", "out.txt"]),
            (b"\0r\0input.txt\0%d\0", &["input.txt"]),
            (
                b"\x01\0\x23src/swea/d2/p2001/res/the_input.txt\x0c",
                &["src/swea/d2/p2001/res/the_input.txt"],
            ),
            (b"for x in xs: print(x.real)", &[]),
        ];
        for (text, names) in cases {
            assert_eq!(data_names(text).collect::<Vec<_>>(), names);
        }
    }
}
