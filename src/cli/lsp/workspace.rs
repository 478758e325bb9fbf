//! The documents that the editor has open, and the rule files round them.

use std::collections::{HashMap, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::Value;
use tempfile::TempDir;

use crate::cli::files::{DiskLoader, read_rules};
use crate::language::built_in::is_built_in;
use crate::language::check::{Loader, RuleFile};
use crate::support::halt::Flag;
use crate::tools::editor::Analysis;

/// The entries of folders that one search for rule files looks at.
const SEARCHED_ENTRIES: usize = 20_000;
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_');

/// One version of an open file.
pub struct Document {
    pub uri: String,
    pub version: Value,
    /// Its lines end in a plain `\n`.
    pub file: RuleFile,
    pub line_end: &'static str,
    /// Raised when there is a newer version.
    pub halt: Flag,
    /// `None` if that came first.
    pub analysis: OnceLock<Option<Analysis>>,
}

impl Document {
    pub fn new(uri: &str, version: Value, text: &str) -> Document {
        let name = path_of(uri).map_or(uri.to_owned(), |path| name_of(&path));
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let file = RuleFile { name, text: text.replace("\r\n", "\n").replace('\r', "\n") };
        let (halt, analysis) = Default::default();
        Document { uri: uri.to_owned(), version, file, line_end, halt, analysis }
    }

    /// The same text, yet to be analysed.
    pub fn afresh(&self) -> Document {
        Document {
            line_end: self.line_end,
            ..Document::new(&self.uri, self.version.clone(), &self.file.text)
        }
    }
}

#[derive(Clone, Default)]
pub struct Workspace {
    pub documents: HashMap<String, Arc<Document>>,
    folders: Vec<PathBuf>,
    /// Holds the built-in files that the editor has been sent to.
    copies: Arc<OnceLock<Option<TempDir>>>,
}

impl Loader for Workspace {
    fn load(&self, target: &str, from: &str) -> Result<RuleFile, String> {
        DiskLoader.load(target, from).map(|file| self.as_edited(file))
    }
}

impl Workspace {
    pub fn take_folders(&mut self, params: &Value) {
        let folders = params["workspaceFolders"].as_array().into_iter().flatten();
        let uris = folders.map(|folder| &folder["uri"]).chain([&params["rootUri"]]);
        self.folders = uris.filter_map(|uri| path_of(uri.as_str()?)).collect();
        self.folders.dedup();
    }

    fn document(&self, name: &str) -> Option<&Document> {
        self.documents.values().find(|own| own.file.name == name).map(Arc::as_ref)
    }

    /// A file from the disk under its one true name, with its unsaved changes.
    fn as_edited(&self, file: RuleFile) -> RuleFile {
        if is_built_in(&file.name) {
            return file;
        }
        let name = name_of(Path::new(&file.name));
        self.document(&name).map_or(RuleFile { name, ..file }, |own| own.file.clone())
    }

    /// Those that are open, beside this one, or in the editor's folders.
    pub fn rule_files(&self, near: &Document) -> Vec<RuleFile> {
        let mut files: Vec<RuleFile> =
            self.documents.values().map(|own| own.file.clone()).collect();
        let beside = path_of(&near.uri).and_then(|path| Some(path.parent()?.to_owned()));
        let mut waiting: VecDeque<PathBuf> =
            beside.into_iter().chain(self.folders.clone()).collect();
        let mut left = SEARCHED_ENTRIES;
        while let Some(folder) = waiting.pop_front() {
            for entry in fs::read_dir(&folder).into_iter().flatten().flatten().take(left) {
                let (path, is_hidden) =
                    (entry.path(), entry.file_name().as_encoded_bytes().starts_with(b"."));
                left -= 1;
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    let is_searched =
                        !is_hidden && self.folders.iter().any(|own| path.starts_with(own));
                    waiting.extend(is_searched.then_some(path));
                } else if path.extension().is_some_and(|own| own == "rules") && path.is_file() {
                    let file = read_rules(&path).ok().map(|file| self.as_edited(file));
                    files.extend(file.filter(|file| files.iter().all(|own| own.name != file.name)));
                }
            }
        }
        files
    }

    /// A built-in file is first copied to where the editor can open it.
    pub fn uri(&self, name: &str, text: &str) -> Option<String> {
        if let Some(document) = self.document(name) {
            return Some(document.uri.clone());
        } else if !is_built_in(name) {
            return Some(uri_of(Path::new(name)));
        }
        let path = self.copies.get_or_init(|| TempDir::new().ok()).as_ref()?.path().join(name);
        if !path.exists() {
            fs::write(&path, text).ok()?;
            // Changes to it would be lost.
            let mut permissions = path.metadata().ok()?.permissions();
            permissions.set_readonly(true);
            fs::set_permissions(&path, permissions).ok()?;
        }
        Some(uri_of(&path))
    }

    /// Threads may still hold the folder when the process ends.
    pub fn remove_copies(&self) {
        let Some(Some(folder)) = self.copies.get() else { return };
        // Windows may refuse to remove a file that is read-only. The folder is not.
        if let (Ok(entries), Ok(own)) = (fs::read_dir(folder), fs::metadata(folder)) {
            entries
                .flatten()
                .for_each(|copy| drop(fs::set_permissions(copy.path(), own.permissions())));
        }
        drop(fs::remove_dir_all(folder));
    }
}

/// Windows puts `\\?\` before a canonical path, and then takes no `..` or `/` in it.
fn name_of(path: &Path) -> String {
    let name = path.canonicalize().as_deref().unwrap_or(path).display().to_string();
    name.replace(r"\\?\UNC\", r"\\").replace(r"\\?\", "")
}

fn path_of(uri: &str) -> Option<PathBuf> {
    let path = percent_decode_str(uri.strip_prefix("file://")?).decode_utf8().ok()?;
    Some(match path.as_bytes() {
        [b'/', _, b':', ..] if cfg!(windows) => path[1..].into(),
        [b'/', ..] => path.as_ref().into(),
        _ => format!("//{path}").into(),
    })
}

fn uri_of(path: &Path) -> String {
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let start = match path.as_bytes() {
        [b'/', b'/', ..] => "file:",
        [b'/', ..] => "file://",
        _ => "file:///",
    };
    format!("{start}{}", utf8_percent_encode(&path, ESCAPED))
}
