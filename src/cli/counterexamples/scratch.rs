//! A temporary copy of the folders of the user's program, in which files may be changed freely.
//!
//! A file's copy has the file's whole path under the temporary folder, so relative paths, `..` and
//! paths beside a script all lead where they did. It holds no links, through which a write could
//! reach an original. Paths that go in and come out are those of the originals.

use std::collections::{HashSet, VecDeque};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf, Prefix};
use std::process::Command;
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

use super::program::Program;
use crate::support::sort;

/// Neighbouring files are copied nearest first, within these bounds, since a folder may be a home.
const ENTRIES: usize = 2000;
const FILE_BYTES: u64 = 8 << 20;
const TOTAL_BYTES: u64 = 64 << 20;

pub struct Scratch {
    root: TempDir,
    /// The files that were copied, nearest first.
    pub files: Vec<PathBuf>,
}

/// Every copy is given this date, so that a file with another has been written by the program.
fn long_ago() -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000)
}

impl Scratch {
    pub fn new(program: &Program) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        builder.prefix(".gridrule");
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let mut scratch = Self { root: builder.tempdir()?, files: Vec::new() };
        let named = program.data_names.iter().flat_map(|name| program.places(name));
        let needed = program.code.iter().cloned().chain(named).filter(|path| path.is_file());
        let (mut seen, mut spare) = (HashSet::new(), TOTAL_BYTES);
        for path in needed.filter(|path| seen.insert(path.clone())) {
            scratch.copy(path);
        }
        for folder in &program.folders {
            fs::create_dir_all(scratch.path(folder))?;
        }
        let is_wanted = |folder: &Path| !is_hidden(folder) && !is_cache(folder);
        for (path, found) in walk(&program.folders, is_wanted).take(ENTRIES) {
            if found.is_dir() {
                // The program can most likely do without a folder that cannot be made.
                let _ = fs::create_dir_all(scratch.path(&path));
            } else if found.len() <= FILE_BYTES.min(spare) && seen.insert(path.clone()) {
                spare -= found.len();
                scratch.copy(path);
            }
        }
        Ok(scratch)
    }

    /// A file that cannot be read is left out, as the program could not read it either.
    fn copy(&mut self, path: PathBuf) {
        let copied = File::open(&path).and_then(|mut original| {
            let copy = self.put(&path, &mut original)?;
            #[cfg(unix)]
            {
                use std::os::unix::fs::PermissionsExt;
                let mode = original.metadata()?.permissions().mode();
                copy.set_permissions(PermissionsExt::from_mode(mode & 0o700 | 0o600))?;
            }
            Ok(copy)
        });
        self.files.extend(copied.is_ok().then_some(path));
    }

    /// Where the copy of an absolute path is.
    pub fn path(&self, original: &Path) -> PathBuf {
        let mut path = self.root.path().to_owned();
        for part in original.components() {
            match part {
                Component::Normal(name) => path.push(name),
                Component::Prefix(prefix) => {
                    if let Prefix::Disk(letter) | Prefix::VerbatimDisk(letter) = prefix.kind() {
                        path.push(char::from(letter).to_string());
                    }
                }
                _ => {}
            }
        }
        path
    }

    /// The reverse of `path`. The program may spell the temporary folder's own path differently.
    pub fn original(&self, copy: &Path) -> Option<PathBuf> {
        let mut parts = copy.iter();
        parts.find(|&part| Some(part) == self.root.path().file_name())?;
        let root = match cfg!(windows) {
            true => format!("{}:\\", parts.next()?.display()),
            false => "/".to_owned(),
        };
        Some(Path::new(&root).join(parts.as_path()))
    }

    pub fn put(&self, path: &Path, mut content: impl Read) -> io::Result<File> {
        let path = self.path(path);
        fs::create_dir_all(path.with_file_name(""))?;
        let mut file = File::create(path)?;
        io::copy(&mut content, &mut file)?;
        file.set_modified(long_ago())?;
        Ok(file)
    }

    /// Removes a file, and gives its first `most` bytes if it was there.
    pub fn take(&self, path: &Path, most: usize) -> Option<Vec<u8>> {
        let (path, mut bytes) = (self.path(path), Vec::new());
        File::open(&path).ok()?.take(most as u64).read_to_end(&mut bytes).ok()?;
        fs::remove_file(path).ok()?;
        Some(bytes)
    }

    /// The text files that the program has made or changed.
    pub fn written(&self) -> Vec<PathBuf> {
        let is_text = |path: &Path| {
            let mut start = Vec::new();
            File::open(path).and_then(|file| file.take(256).read_to_end(&mut start)).is_ok()
                && !start.contains(&0)
        };
        walk(&[self.root.path().to_owned()], |folder| !is_cache(folder))
            .filter(|(_, found)| found.is_file() && found.modified().ok() != Some(long_ago()))
            .filter(|(path, _)| is_text(path))
            .filter_map(|(path, _)| self.original(&path))
            .collect()
    }

    /// The user's command, made to run in the copy.
    pub fn command(&self, program: &Program) -> Command {
        let (executable, here) = (Path::new(&program.command[0]), self.path(program.here()));
        let original = program.absolute(executable);
        let is_copied = |code: &PathBuf| code.with_extension("") == original.with_extension("");
        let mut command = Command::new(match executable.components().count() {
            1 => executable.to_owned(),
            _ if program.code.iter().any(is_copied) => self.path(&original),
            _ => original,
        });
        for argument in &program.command[1..] {
            let original = program.absolute(argument);
            let is_copied = self.files.contains(&original) || program.folders.contains(&original);
            match is_copied && Path::new(argument).is_absolute() {
                true => command.arg(self.path(&original)),
                false => command.arg(argument),
            };
        }
        command.env("PWD", &here).current_dir(here);
        command
    }
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Build tools such as cargo mark their folders so, and can fill them again.
fn is_cache(folder: &Path) -> bool {
    folder.join("CACHEDIR.TAG").exists()
}

/// The files and folders under `roots`, level by level.
fn walk(
    roots: &[PathBuf],
    is_wanted: impl Fn(&Path) -> bool,
) -> impl Iterator<Item = (PathBuf, fs::Metadata)> {
    let (mut waiting, roots) = (VecDeque::from(roots.to_vec()), roots.to_vec());
    let list_next = move || {
        let entries = fs::read_dir(waiting.pop_front()?).into_iter().flatten().flatten();
        let mut found: Vec<_> = entries
            .take(ENTRIES)
            .filter_map(|entry| Some((entry.path(), fs::metadata(entry.path()).ok()?)))
            .filter(|(path, found)| found.is_file() || found.is_dir() && is_wanted(path))
            .collect();
        sort::by(&mut found, |a, b| a.0.cmp(&b.0));
        let folders = found.iter().filter(|(path, found)| found.is_dir() && !roots.contains(path));
        waiting.extend(folders.map(|(path, _)| path.clone()));
        Some(found)
    };
    std::iter::from_fn(list_next).flatten()
}
