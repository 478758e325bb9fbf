//! Runs the `gridrule` binary as a user would.

// Each test crate uses only some of these.
#![allow(dead_code)]

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

pub const BINARY: &str = env!("CARGO_BIN_EXE_gridrule");
pub const ENGINES: [&str; 2] = ["kernel", "reference"];

/// The command that starts gridrule. `GRIDRULE_EMULATOR` names a program to run it under, such as
/// `qemu-aarch64` when the tests are built for another processor.
pub fn binary() -> Command {
    let Some(emulator) = std::env::var_os("GRIDRULE_EMULATOR") else { return Command::new(BINARY) };
    let mut command = Command::new(emulator);
    command.arg(BINARY);
    command
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ran {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    /// The output of a command that must succeed with nothing on standard error.
    #[track_caller]
    pub fn clean(self) -> String {
        assert_eq!((self.status, self.stderr.as_str()), (Some(0), ""), "{}", self.stdout);
        self.stdout
    }

    /// The message of a command that must exit with 1.
    #[track_caller]
    pub fn error(self) -> String {
        assert_eq!(self.status, Some(1), "{self:?}");
        self.stderr
    }
}

pub fn execute(command: &mut Command, input: impl AsRef<[u8]>) -> Ran {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().expect("the command starts");
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    let output = std::thread::scope(|scope| {
        // The command may exit without reading it all.
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ran { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

pub fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Runs in the project's root.
pub fn gridrule(args: &[&str], input: impl AsRef<[u8]>) -> Ran {
    execute(binary().args(args).current_dir(project()), input)
}

/// A temporary folder to run in.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        for (name, text) in files {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn gridrule(&self, args: &[&str], input: impl AsRef<[u8]>) -> Ran {
        execute(binary().args(args).current_dir(self.path()), input)
    }
}

/// Runs `rules` on both engines, which must agree.
#[track_caller]
pub fn run_both(rules: &str, input: &str) -> Ran {
    let folder = Folder::with(&[("test.rules", rules)]);
    let [kernel, reference] =
        ENGINES.map(|engine| folder.gridrule(&["run", "test.rules", "--engine", engine], input));
    assert_eq!(kernel, reference, "the engines differ");
    kernel
}

/// The values of `GRIDRULE_SIMD` that this processor can run.
pub fn instruction_sets() -> &'static [&'static str] {
    static FOUND: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let works = |simd: &&str| {
            let mut command = binary();
            command.args(["run", "boj-9663-n-queens"]).env("GRIDRULE_SIMD", simd);
            execute(&mut command, "4").stdout == "2\n"
        };
        ["portable", "avx2", "avx512", "neon"].into_iter().filter(works).collect()
    });
    assert!(FOUND.contains(&"portable"));
    assert!(FOUND.contains(&"neon") || !cfg!(target_arch = "aarch64"));
    &FOUND
}

/// A path in the folder of outside data. A test that uses it is `#[ignore]`d, and `.ci/run` runs it.
pub fn shared(path: &str) -> PathBuf {
    let full = project().join("../shared").join(path);
    assert!(full.exists(), "{} is missing", full.display());
    full
}

/// The files in `folder` with this extension, in order.
pub fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<PathBuf> =
        paths.filter(|path| path.extension().is_some_and(|own| own == extension)).collect();
    paths.sort();
    paths
}
