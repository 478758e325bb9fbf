//! `gridrule lsp`. It carries an editor's questions to [`crate::tools::editor`].
//!
//! This thread only reads messages and keeps the texts. Each analysis and each request has a
//! thread of its own, which an edit stops, so no rule file can stall the server or end it.
//!
//! - [`workspace`]: the open documents, and the files on disk.
//! - [`requests`]: the answer to each request.
//! - [`positions`]: lines and columns.
//! - [`run_test`]: runs a `test` block.

mod positions;
mod requests;
mod run_test;
mod workspace;

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde_json::{Value, json};

use super::report::{Exit, Outcome, say};
use crate::diagnostic::Diagnostic;
use crate::support::halt::{Flag, is_halted, under};
use crate::support::stack;
use crate::tools::editor::Analysis;
use requests::Question;
use workspace::{Document, Workspace};

#[derive(clap::Args)]
pub struct Args {
    /// Some editors pass this. There is no other way to connect
    #[arg(long, hide = true)]
    stdio: bool,
}

#[derive(Default)]
struct Server {
    workspace: Workspace,
    /// The tests that may still be running.
    running: HashMap<RequestId, Weak<AtomicUsize>>,
    is_shut_down: bool,
}

impl Args {
    pub fn execute(self) -> Outcome {
        let (mut server, mut input) = (Server::default(), io::stdin().lock());
        loop {
            match Message::read(&mut input) {
                Ok(Some(Message::Request(request))) => server.request(request),
                Ok(Some(Message::Notification(own))) if own.method == "exit" => break,
                Ok(Some(Message::Notification(own))) => {
                    server.notice(&own.method, &own.params).unwrap_or_default()
                }
                Ok(Some(Message::Response(_))) => {}
                Err(error) if error.kind() == ErrorKind::InvalidData => {
                    say("warning: I passed over a message that I cannot read");
                }
                Ok(None) | Err(_) => break,
            }
        }
        server.workspace.remove_copies();
        if server.is_shut_down { Ok(()) } else { Err(Exit::Failed) }
    }
}

/// If the editor has gone, the next read ends the server.
fn send(message: impl Into<Message>) {
    drop(message.into().write(&mut io::stdout().lock()));
}

fn notify(method: &str, params: Value) {
    send(Notification { method: method.to_owned(), params });
}

fn refuse(id: RequestId, code: ErrorCode, message: &str) {
    send(Response::new_err(id, code as i32, message.to_owned()));
}

/// `finish` gets `None` if the work was stopped, or met a bug.
fn in_background<T>(
    halt: Flag,
    work: impl FnOnce() -> T + Send + 'static,
    finish: impl FnOnce(Option<T>) + Send + 'static,
) {
    let started = std::thread::Builder::new().stack_size(stack::THREAD).spawn(move || {
        let unless_halted = || catch_unwind(AssertUnwindSafe(work)).ok().filter(|_| !is_halted());
        finish(under(Some(halt), unless_halted));
    });
    started.inspect_err(|error| say(&format!("warning: I cannot start a thread: {error}"))).ok();
}

/// Shows a document's problems, and some more, unless it has changed meanwhile.
fn publish(document: &Document, analysis: &Analysis, more: &[Diagnostic], workspace: &Workspace) {
    let problems = analysis.examined.problems.iter().chain(more);
    let diagnostics: Vec<Value> =
        problems.map(|problem| requests::diagnostic(problem, analysis, workspace)).collect();
    // The lock keeps a newer list from overtaking this one.
    let _output = io::stdout().lock();
    if document.halt.load(Relaxed) == 0 {
        let (uri, version) = (&document.uri, &document.version);
        let params = json!({"uri": uri, "version": version, "diagnostics": diagnostics});
        notify("textDocument/publishDiagnostics", params);
    }
}

impl Server {
    fn request(&mut self, Request { id, method, params }: Request) {
        let uri = params["textDocument"]["uri"].as_str().or(params["arguments"][0].as_str());
        let document = uri.and_then(|uri| self.workspace.documents.get(uri)).cloned();
        match (&*method, document) {
            _ if self.is_shut_down => {
                refuse(id, ErrorCode::InvalidRequest, "the server is shut down")
            }
            ("initialize", _) => {
                self.workspace.take_folders(&params);
                send(Response::new_ok(id, requests::capabilities()));
            }
            ("shutdown", _) => {
                self.is_shut_down = true;
                send(Response::new_ok(id, Value::Null));
            }
            (_, document) => match (requests::handler(&method), document) {
                (None, _) => refuse(id, ErrorCode::MethodNotFound, "I do not know this request"),
                (_, None) => refuse(id, ErrorCode::InvalidParams, "this document is not open"),
                (Some(handler), Some(document)) => {
                    let mut halt = document.halt.clone();
                    // A test goes on while its file is edited.
                    if method == "workspace/executeCommand" {
                        halt = Flag::default();
                        self.running.retain(|_, halt| halt.strong_count() > 0);
                        self.running.insert(id.clone(), Arc::downgrade(&halt));
                    }
                    let workspace = self.workspace.clone();
                    let answer = move || {
                        let analysis = document.analysis.wait().as_ref()?;
                        Some(handler(&Question {
                            params,
                            document: &document,
                            analysis,
                            workspace,
                        }))
                    };
                    in_background(halt, answer, |answer| match answer.flatten() {
                        Some(Ok(answer)) => send(Response::new_ok(id, answer)),
                        Some(Err(reason)) => refuse(id, ErrorCode::RequestFailed, &reason),
                        None => refuse(id, ErrorCode::ContentModified, "the work was stopped"),
                    });
                }
            },
        }
    }

    fn notice(&mut self, method: &str, params: &Value) -> Option<()> {
        let about = &params["textDocument"];
        let (uri, version) = (about["uri"].as_str(), about["version"].clone());
        let edited = match method {
            "textDocument/didOpen" => Document::new(uri?, version, about["text"].as_str()?),
            "textDocument/didChange" => {
                let text = params["contentChanges"].as_array()?.last()?["text"].as_str()?;
                Document::new(uri?, version, text)
            }
            "textDocument/didClose" => {
                self.workspace.documents.remove(uri?)?.halt.store(1, Relaxed);
                notify("textDocument/publishDiagnostics", json!({"uri": uri, "diagnostics": []}));
                return self.analyse_variants(uri);
            }
            "workspace/didChangeWatchedFiles" => return self.analyse_variants(None),
            "$/cancelRequest" => {
                let id = serde_json::from_value(params["id"].clone()).ok()?;
                return self.running.get(&id)?.upgrade().map(|halt| halt.store(1, Relaxed));
            }
            _ => return None,
        };
        self.analyse(edited);
        self.analyse_variants(uri)
    }

    /// Looks again at the documents that may extend one that has changed.
    fn analyse_variants(&mut self, changed: Option<&str>) -> Option<()> {
        let is_variant =
            |own: &&Arc<Document>| Some(&*own.uri) != changed && own.file.text.contains("extends");
        let variants: Vec<_> =
            self.workspace.documents.values().filter(is_variant).map(|own| own.afresh()).collect();
        variants.into_iter().for_each(|variant| self.analyse(variant));
        Some(())
    }

    fn analyse(&mut self, document: Document) {
        let document = Arc::new(document);
        let earlier = self.workspace.documents.insert(document.uri.clone(), document.clone());
        earlier.inspect(|earlier| earlier.halt.store(1, Relaxed));
        let (file, workspace) = (document.file.clone(), self.workspace.clone());
        let loader = workspace.clone();
        in_background(
            document.halt.clone(),
            move || Analysis::new(file, &loader),
            move |analysis| {
                if let Some(analysis) = document.analysis.get_or_init(|| analysis) {
                    publish(&document, analysis, &[], &workspace);
                }
            },
        );
    }
}
