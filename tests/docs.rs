//! Runs every command and example in the README and the pages under `docs/`.
//!
//! - `console`: each `$ command` runs in the page's scratch folder, and must print the lines after
//!   it. A line `...` matches any lines, and `[..]` any text within a line.
//! - `file=NAME` in an info string: the block is written to that file.
//! - `sh`: only `cargo` and `git` commands, which are not run.
//! - `pycon`: left to the tests in `python/`.
//! - `rules`, `input`, `output`: run on both engines, and under `--trace`.
//! - `rules table` and `input table`: the board for each `| Expression | Prints |` table.

#![cfg(unix)]

mod common;

use std::fs;
use std::path::Path;
use std::process::Command;

use common::{BINARY, ENGINES, Folder, execute, files_in, project};

macro_rules! pages {
    ($($test:ident: $path:literal,)*) => {
        const PAGES: &[&str] = &[$($path),*];
        $(#[test] fn $test() { check_page($path, false) })*
    };
}

pages! {
    readme: "README.md",
    architecture: "docs/architecture.md",
    authoring: "docs/authoring.md",
    computer: "docs/computer.md",
    games: "docs/games.md",
    counterexamples: "docs/counterexamples.md",
    editors: "docs/editors.md",
    errors: "docs/errors.md",
    export: "docs/export.md",
    setters: "docs/setters.md",
    students: "docs/students.md",
    input: "docs/input.md",
    install: "docs/install.md",
    language: "docs/language.md",
    library: "docs/library.md",
    limits: "docs/limits.md",
    pencil: "docs/pencil.md",
    performance: "docs/performance.md",
    playground: "docs/playground.md",
    python: "docs/python.md",
    recipes: "docs/recipes.md",
    tutorial: "docs/tutorial.md",
    variants: "docs/variants.md",
}

/// A `console` block that names one of these runs only in the test below.
const OTHER_TOOLS: [&str; 3] = ["python3", "javac", "g++"];

fn needs_other_tools(text: &str) -> bool {
    let mut commands = text.lines().filter(|line| line.starts_with("$ "));
    commands.any(|command| OTHER_TOOLS.iter().any(|tool| command.contains(tool)))
}

#[test]
#[ignore = "needs python3, javac and g++"]
fn examples_in_other_languages() {
    for path in PAGES {
        if needs_other_tools(&fs::read_to_string(project().join(path)).unwrap()) {
            check_page(path, true);
        }
    }
}

#[test]
fn no_page_is_left_out() {
    for page in files_in(&project().join("docs"), "md") {
        let name = page.strip_prefix(project()).unwrap().to_str().unwrap();
        assert!(PAGES.contains(&name), "add {name} to `pages!`");
    }
}

#[test]
fn wildcards_match_only_what_they_should() {
    let matches = |expected: &str, actual: &str| lines_match(&lines(expected), &lines(actual));
    assert!(matches("a\n...\nd", "a\nb\nc\nd") && matches("a\n...", "a"));
    assert!(matches("took [..] ms, [..] in all", "took 3 ms, 4 ms in all"));
    assert!(!matches("a\n...\nd", "a\nb") && !matches("a", "a\nb") && !matches("a\nb", "a"));
    assert!(!matches("a[..]", "a\nb") && !matches("a[..]c", "abcd") && !matches("ab[..]b", "ab"));
}

enum Part<'t> {
    Block { info: Vec<&'t str>, body: String },
    Row { expression: String, prints: String },
}

/// The fenced blocks and the rows of example tables, each with its line number.
fn parts(text: &str) -> Vec<(usize, Part<'_>)> {
    let (mut parts, mut in_table) = (Vec::new(), false);
    let mut lines = (1..).zip(text.lines());
    while let Some((number, line)) = lines.next() {
        let bare = line.trim_start();
        in_table = line.starts_with("| Expression | Prints |") || in_table && line.starts_with('|');
        if bare.starts_with("```") {
            let (indent, info) = (&line[..line.len() - bare.len()], bare.trim_start_matches('`'));
            let fence = &bare[..bare.len() - info.len()];
            let inside = lines.by_ref().map(|(_, line)| line).take_while(|l| l.trim() != fence);
            let body = inside.map(|l| l.strip_prefix(indent).unwrap_or(l).to_owned() + "\n");
            let info = info.split_whitespace().collect();
            parts.push((number, Part::Block { info, body: body.collect() }));
        } else if in_table && !line.starts_with("| Expression") && !line.starts_with("|-") {
            let row = line.replace("\\|", "\0");
            let mut cells = row.split('|').skip(1);
            let mut cell = || cells.next().unwrap().trim().trim_matches('`').replace('\0', "|");
            parts.push((number, Part::Row { expression: cell(), prints: cell() }));
        }
    }
    parts
}

fn check_page(path: &str, has_other_tools: bool) {
    let text = fs::read_to_string(project().join(path)).unwrap();
    let folder = Folder::with(&[]);
    for name in ["examples", "rules"] {
        copy(&project().join(name), &folder.path().join(name));
    }
    let mut page = Page { folder, table: Default::default(), rules: None, input: String::new() };
    let mut failures = Vec::new();
    for (line, part) in parts(&text) {
        if !has_other_tools && matches!(&part, Part::Block { body, .. } if needs_other_tools(body))
        {
            continue;
        }
        failures.extend(page.check(part).into_iter().map(|why| format!("{path}:{line}: {why}")));
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n\n"));
}

struct Page {
    folder: Folder,
    /// The rules and the input on which a table's expressions are printed.
    table: (String, String),
    /// The example that the next `output` block belongs to.
    rules: Option<String>,
    input: String,
}

impl Page {
    fn check(&mut self, part: Part) -> Vec<String> {
        let (info, body) = match part {
            Part::Block { info, body } => (info, body),
            Part::Row { expression, prints } => {
                let rules = format!("{}run {{ print {expression} }}\n", self.table.0);
                return self.example(&rules, &self.table.1, &format!("{prints}\n"));
            }
        };
        if let Some(name) = info.iter().find_map(|word| word.strip_prefix("file=")) {
            let path = self.folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, &body).unwrap();
        }
        match info[..] {
            ["console"] => return self.console(&body),
            ["sh"] => {
                let is_untested = |line: &&str| {
                    let first = line.split_whitespace().find(|word| !word.contains('='));
                    !matches!(first, None | Some("cargo" | "git" | "#"))
                };
                let untested = body.lines().filter(is_untested);
                return untested.map(|line| format!("`{line}` needs a `console` block")).collect();
            }
            ["bash" | "shell" | "zsh", ..] => return vec!["use a `console` block".into()],
            ["rules", "table"] => self.table.0 = body,
            ["input", "table"] => self.table.1 = body,
            ["rules"] => (self.rules, self.input) = (Some(body), String::new()),
            ["input"] => self.input = body,
            ["output"] => match self.rules.take() {
                Some(rules) => return self.example(&rules, &self.input, &body),
                None => return vec!["this output has no `rules` block before it".into()],
            },
            _ => {}
        }
        Vec::new()
    }

    fn example(&self, rules: &str, input: &str, output: &str) -> Vec<String> {
        fs::write(self.folder.path().join("example.rules"), rules).unwrap();
        let failure = |engine| {
            let ran = self.folder.gridrule(&["run", "example.rules", "--engine", engine], input);
            let printed = ran.stdout + &ran.stderr;
            (printed != output || ran.status != Some(0))
                .then(|| format!("on the {engine} engine, expected\n{output}but got\n{printed}"))
        };
        let traced = self.folder.gridrule(&["run", "example.rules", "--trace"], input);
        let trace_failure = (traced.status != Some(0)).then(|| format!("traced: {traced:?}"));
        ENGINES.into_iter().filter_map(failure).chain(trace_failure).collect()
    }

    fn console(&self, body: &str) -> Vec<String> {
        let Some(body) = body.strip_prefix("$ ") else {
            return vec!["a `console` block starts with `$ `".into()];
        };
        let failure = |exchange: &str| {
            let exchange = exchange.replace("\\\n", " ");
            let (command, expected) = exchange.split_once('\n').unwrap_or((&exchange, ""));
            let (printed, status) = self.shell(command);
            let (expected_lines, printed_lines) = (lines(expected), lines(&printed));
            // A command may fail only where the page shows what it says.
            let worst = if expected_lines.iter().all(|&line| line == "...") { 0 } else { 2 };
            let is_right = lines_match(&expected_lines, &printed_lines)
                && status.is_some_and(|status| status <= worst);
            (!is_right).then(|| {
                format!(
                    "$ {command}\nexpected\n{expected}\nbut got status {status:?} and\n{printed}"
                )
            })
        };
        body.split("\n$ ").filter_map(failure).collect()
    }

    fn shell(&self, command: &str) -> (String, Option<i32>) {
        let binaries = Path::new(BINARY).parent().unwrap().display();
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &format!("exec 2>&1\n{command}")])
            .current_dir(self.folder.path())
            .env("PATH", format!("{binaries}:{}", std::env::var("PATH").unwrap_or_default()))
            .env("NO_COLOR", "1");
        let ran = execute(&mut shell, "");
        (ran.stdout, ran.status)
    }
}

fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        fs::create_dir(to).unwrap();
        for entry in fs::read_dir(from).unwrap() {
            let name = entry.unwrap().file_name();
            copy(&from.join(&name), &to.join(&name));
        }
    } else {
        fs::copy(from, to).unwrap();
    }
}

/// Without the blanks that a page cannot show.
fn lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

fn lines_match(expected: &[&str], actual: &[&str]) -> bool {
    match (expected, actual) {
        (["...", rest @ ..], _) => (0..=actual.len()).any(|at| lines_match(rest, &actual[at..])),
        ([pattern, rest @ ..], [line, more @ ..]) => {
            line_matches(pattern, line) && lines_match(rest, more)
        }
        _ => expected.is_empty() && actual.is_empty(),
    }
}

fn line_matches(pattern: &str, line: &str) -> bool {
    let Some((start, rest)) = pattern.split_once("[..]") else { return pattern == line };
    line.strip_prefix(start).is_some_and(|tail| {
        (0..=tail.len()).any(|at| tail.get(at..).is_some_and(|tail| line_matches(rest, tail)))
    })
}
