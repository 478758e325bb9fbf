//! Runs one rule file on every engine, and shrinks it if they differ.

use std::ops::Range;
use std::process::Command;

use crate::common::{BINARY, Folder, Ran, execute, instruction_sets};

/// Stand-ins, one or two for each type, that the shrinker tries for a bracketed part.
const SIMPLEST: [&str; 10] =
    ["1", "cells", "black", "true", "false", "@a1", "E", "row", "[1]", "\"a\""];

#[derive(Clone)]
pub struct Trial {
    pub rules: String,
    pub input: String,
}

pub struct Difference {
    simd: &'static str,
    reference: Ran,
    kernel: Ran,
}

pub fn is_limit(ran: &Ran) -> bool {
    ran.stderr.contains("error[limit]")
}

/// An engine may meet a limit that the other does not, but not give other answers before it.
fn agree(a: &Ran, b: &Ran) -> bool {
    let is_cut_short = |a: &Ran, b: &Ran| is_limit(a) && b.stdout.starts_with(&a.stdout);
    [a, b].iter().all(|ran| matches!(ran.status, Some(0 | 1)))
        && (a == b || is_cut_short(a, b) || is_cut_short(b, a))
}

impl Trial {
    pub fn command(&self, args: &[&str], simd: &str) -> Ran {
        let folder = Folder::with(&[("test.rules", &self.rules)]);
        let mut command = Command::new(BINARY);
        command.args(args).arg("test.rules").current_dir(folder.path());
        execute(command.env("GRIDRULE_SIMD", simd).env("RUST_BACKTRACE", "0"), &self.input)
    }

    fn run(&self, engine: &str, simd: &str) -> Ran {
        self.command(&["run", "--engine", engine, "--threads=1", "--budget=400000"], simd)
    }

    fn compare(&self, sets: &[&'static str]) -> Result<Ran, Box<Difference>> {
        let reference = self.run("reference", "portable");
        for &simd in sets {
            let kernel = self.run("kernel", simd);
            if !agree(&reference, &kernel) {
                return Err(Box::new(Difference { simd, reference, kernel }));
            }
        }
        Ok(reference)
    }

    /// What the engines agree on, or a report on a small trial on which they do not.
    pub fn agreed(&self) -> Result<Ran, String> {
        self.compare(instruction_sets()).map_err(|difference| {
            let (Trial { rules, input }, difference) = self.clone().shrunk(difference);
            let Difference { simd, reference, kernel } = *difference;
            let same = reference
                .stdout
                .lines()
                .zip(kernel.stdout.lines())
                .take_while(|(a, b)| a == b)
                .count();
            let show = |ran: &Ran| {
                let line = ran.stdout.lines().nth(same).unwrap_or("");
                format!("{:?}, line {}: {line:.300}\n{}", ran.status, same + 1, ran.stderr)
            };
            format!("{rules}\n{input}\nreference: {}\n{simd}: {}", show(&reference), show(&kernel))
        })
    }

    fn shrunk(mut self, mut difference: Box<Difference>) -> (Trial, Box<Difference>) {
        let mut attempt = |this: &mut Trial, part: Range<usize>, with: &str| {
            let mut smaller = this.clone();
            smaller.rules.replace_range(part.clone(), with);
            let found = (with.len() < part.len()).then(|| smaller.compare(&[difference.simd]));
            let Some(Err(found)) = found else { return false };
            (*this, difference) = (smaller, found);
            true
        };
        for opener in ['\n', '\n', '('] {
            let mut from = 0;
            while let Some(start) = self.rules[from..].find(opener).map(|at| from + at) {
                let part = start..start + extent(&self.rules[start..]);
                let is_gone = opener == '\n' && attempt(&mut self, part.clone(), "");
                if opener == '(' && !self.rules[..start].ends_with(char::is_alphanumeric) {
                    let _ = SIMPLEST.iter().any(|with| attempt(&mut self, part.clone(), with));
                }
                from = start + usize::from(!is_gone);
            }
        }
        (self, difference)
    }
}

/// The length of the bracket that starts `text`, or of the step after the line end that does.
fn extent(text: &str) -> usize {
    let mut depth = 0;
    let end = text.bytes().enumerate().position(|(at, byte)| {
        depth += i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte));
        at > 0 && (depth < 0 || depth == 0 && (byte == b'\n' || text.starts_with('(')))
    });
    end.map_or(text.len(), |end| end + usize::from(text.starts_with('(')))
}
