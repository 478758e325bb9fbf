//! Finds out by experiment which files a program uses in place of standard input and output.
//!
//! A file is the input if the program's behaviour depends on what it holds. That is true of a
//! table too, so the program must also answer rightly from it, or the file must look like an input.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use super::mishap::missing_file;
use super::process::{End, Ran, Runner};
use super::program::{Program, is_data};
use super::scratch::Scratch;
use super::series::{OPENING, Series};
use super::wiring::{Wiring, deliver, most_output};
use crate::engines::backend::Backend;
use crate::support::sort;
use crate::tools::generate::{Sample, is_input, lines};

/// These are tried even if nothing points to them.
const USUAL_NAMES: [&str; 2] = ["input.txt", "sample_input.txt"];
/// Parts of the names of files that hold an answer, and of those that do not.
const ANSWER_WORDS: [&str; 3] = ["out", "ans", "result"];
const LOG_WORDS: [&str; 3] = ["log", "debug", "err"];
/// The most files that are tried on the first input, and on the later ones.
const CANDIDATES: usize = 8;
const FAVOURITES: usize = 2;
/// The most inputs that are tried, each with another answer.
const INPUTS: usize = 8;
const TIMEOUTS: usize = 4;

/// `None` if the program uses no file in place of a stream, or none that can be found.
pub fn find_files(
    program: &Program,
    runner: &Runner,
    backend: &Backend,
    series: &mut Series,
) -> Option<Wiring> {
    let (scratch, first) = (Scratch::new(program).ok()?, series.get(0).ok()?);
    let mut probe = Probe { program, runner, scratch, on_empty: HashMap::new(), timeouts: 0 };
    let plain = probe.run(None, &first.text, &first).ok()?;
    let is_settled = plain.ran.has_read_input && (plain.is_right || !plain.ran.has_exited());
    let found = match is_settled {
        true => None,
        false => probe.find_input(&plain, backend, series).ok().flatten(),
    };
    let (input, answer) = match found {
        Some((input, seen)) => (Some(input), seen.answer_file),
        // What stopped it may be missing from the copy only, so it is tried where it is.
        None if !plain.ran.has_read_input && !plain.ran.has_succeeded() => return None,
        None => (None, plain.answer_file),
    };
    (input.is_some() || answer.is_some()).then_some(Wiring::Files {
        scratch: probe.scratch,
        input,
        answer,
    })
}

struct Probe<'p> {
    program: &'p Program,
    runner: &'p Runner,
    scratch: Scratch,
    /// What the program did when each file was empty.
    on_empty: HashMap<PathBuf, Ran>,
    timeouts: usize,
}

/// One run. If it has an `answer_file`, that file's text stands in `ran.stdout`.
struct Seen {
    ran: Ran,
    answer_file: Option<PathBuf>,
    is_right: bool,
}

/// A file that may be the input. The order of the fields is the order in which files are tried.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Clues {
    /// The program said that it could not find the file.
    is_missed: bool,
    /// The code has a relative path that fits the file.
    is_named: bool,
    is_mentioned: bool,
    has_name_of_input: bool,
    holds_input: bool,
    has_name_of_code: bool,
    exists: bool,
}

impl Probe<'_> {
    fn find_input(
        &mut self,
        plain: &Seen,
        backend: &Backend,
        series: &mut Series,
    ) -> io::Result<Option<(PathBuf, Seen)>> {
        let mut candidates = self.candidates(&plain.ran, backend);
        candidates.retain(|(_, clues)| clues.is_named || !plain.ran.has_read_input);
        let (mut answers, mut has_worked) = (HashSet::new(), plain.ran.has_succeeded());
        for index in 0..OPENING {
            let Ok(sample) = series.get(index) else { break };
            if !answers.insert(sample.answer.clone()) {
                continue;
            }
            for (path, clues) in &candidates {
                let seen = self.run(Some(path), &sample.text, &sample)?;
                has_worked |= seen.ran.has_succeeded();
                let is_cured = index == 0 && seen.is_right && !plain.is_right;
                if is_cured && !seen.ran.has_read_input
                    || (seen.is_right || self.is_credible(clues, &seen.ran))
                        && self.depends_on(path, &seen, &sample)?
                {
                    return Ok(Some((path.clone(), seen)));
                }
            }
            if plain.ran.has_read_input || !has_worked || answers.len() == INPUTS {
                break;
            }
            candidates.truncate(FAVOURITES);
        }
        Ok(None)
    }

    /// Whether a failure with the input in this file may be held against the program.
    fn is_credible(&self, clues: &Clues, ran: &Ran) -> bool {
        let is_pointed_at = clues.is_missed || clues.is_named;
        let is_only_choice = is_pointed_at && self.program.data_names.len() <= 1;
        !ran.has_read_input
            && (clues.is_named || self.program.fixed_path().is_none())
            && (clues.has_name_of_input
                || clues.holds_input
                || is_only_choice && (ran.has_succeeded() || self.program.may_replace_stdin()))
    }

    /// Whether emptying the file changes what the program does, other than by chance.
    fn depends_on(&mut self, path: &Path, seen: &Seen, sample: &Sample) -> io::Result<bool> {
        if !self.on_empty.contains_key(path) {
            let ran = self.run(Some(path), "", sample)?.ran;
            self.on_empty.insert(path.to_owned(), ran);
        }
        Ok(!is_alike(&seen.ran, &self.on_empty[path])
            && (seen.is_right
                || is_alike(&self.run(Some(path), "", sample)?.ran, &self.on_empty[path])
                || is_alike(&self.run(Some(path), &sample.text, sample)?.ran, &seen.ran)))
    }

    /// Runs the program with `text` in the file, or on standard input, and then tidies up.
    fn run(&mut self, file: Option<&Path>, text: &str, sample: &Sample) -> io::Result<Seen> {
        if self.timeouts == TIMEOUTS || self.runner.interruption.has_come() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let (scratch, most) = (&self.scratch, most_output(sample));
        let before = file.and_then(|path| scratch.take(path, usize::MAX));
        // A guessed name may be one that no file can have, and then the program finds none.
        let stdin = deliver(scratch, file, text).unwrap_or("\n");
        let mut ran = self.runner.run(scratch.command(self.program), stdin, most, None)?;
        self.timeouts += usize::from(matches!(ran.end, End::TimedOut));
        if let Some(path) = file {
            scratch.take(path, 0);
            before.map(|bytes| scratch.put(path, &bytes[..])).transpose()?;
        }
        let written = scratch.written().into_iter().filter_map(|path| {
            let output = scratch.take(&path, most)?;
            let may_be_answer = match lines(&ran.stdout).is_empty() {
                true => !name_has(&path, &LOG_WORDS) && output != text.as_bytes(),
                false => name_has(&path, &ANSWER_WORDS),
            };
            (may_be_answer || sample.difference(&output).is_none()).then_some((Some(path), output))
        });
        let outputs = written.chain([(None, ran.stdout.clone())]);
        let answer_file;
        (answer_file, ran.stdout) = outputs
            .max_by_key(|(path, text)| likeness(path.as_deref(), text, sample))
            .unwrap_or_default();
        let is_right = ran.has_succeeded() && sample.difference(&ran.stdout).is_none();
        Ok(Seen { ran, answer_file, is_right })
    }

    /// The likeliest first.
    fn candidates(&self, plain: &Ran, backend: &Backend) -> Vec<(PathBuf, Clues)> {
        let program = self.program;
        let missed = missing_file(plain).map(|name| {
            program.absolute(self.scratch.original(Path::new(&name)).unwrap_or(name.into()))
        });
        let names = program.data_names.iter().map(String::as_str);
        let names: Vec<_> = names.filter(|&name| Some(name) != program.fixed_path()).collect();
        let named: Vec<_> = names.iter().flat_map(|name| program.places(name)).collect();
        let usual = USUAL_NAMES.iter().flat_map(|name| program.places(name));
        let guesses = missed.iter().chain(&named).cloned().chain(usual);
        let mut seen: HashSet<_> = program.code.iter().cloned().collect();
        let mut candidates = Vec::new();
        for path in guesses.chain(self.scratch.files.iter().cloned()) {
            let copy = self.scratch.path(&path);
            if !seen.insert(path.clone()) || copy.is_dir() {
                continue;
            }
            let is_missed = missed.as_ref() == Some(&path);
            let holds_input = fs::metadata(&copy).is_ok_and(|found| found.len() > 0)
                && File::open(&copy).is_ok_and(|file| is_input(backend, BufReader::new(file)));
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_bare = path.extension().is_none() && name_has(&path, &["input"]);
            if !(is_missed || is_data(&path) || is_bare || holds_input && program.mentions(&name)) {
                continue;
            }
            let mut stems = program.code.iter().filter_map(|code| code.file_stem()?.to_str());
            let clues = Clues {
                is_missed,
                is_named: named.contains(&path) || names.iter().any(|name| path.ends_with(name)),
                is_mentioned: program.mentions(&name),
                has_name_of_input: has_name_of_input(&path),
                holds_input,
                has_name_of_code: stems.any(|stem| name.contains(stem)),
                exists: copy.exists(),
            };
            candidates.push((path, clues));
        }
        sort::by(&mut candidates, |(_, a), (_, b)| b.cmp(a));
        candidates.truncate(CANDIDATES);
        candidates
    }
}

fn name_has(path: &Path, words: &[&str]) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    words.iter().any(|word| name.contains(word))
}

fn has_name_of_input(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut words = name.split(|c: char| !c.is_ascii_alphabetic());
    name.contains("input") || words.any(|word| word == "in" || word == "inp")
}

/// How much an output looks like the answer. It has no `file` if it is standard output.
fn likeness(file: Option<&Path>, text: &[u8], sample: &Sample) -> impl Ord + use<> {
    let has_text = !lines(text).is_empty();
    (
        sample.difference(text).is_none(),
        has_text,
        text.iter().zip(&sample.answer).take_while(|(given, right)| given == right).count(),
        // If all are empty, the file was opened for an answer that never came.
        file.is_none() == has_text,
        file.is_some_and(|path| name_has(path, &ANSWER_WORDS)),
    )
}

fn is_alike(a: &Ran, b: &Ran) -> bool {
    // The numbers in a message may be times, addresses and the like.
    let message = |ran: &Ran| -> Vec<u8> {
        ran.stderr.iter().copied().filter(u8::is_ascii_alphabetic).collect()
    };
    a.end == b.end
        && (!a.has_exited()
            || a.stdout == b.stdout && (a.has_succeeded() || message(a) == message(b)))
}
