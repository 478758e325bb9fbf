//! What the page in `playground/` asks of the core. `playground/src/core/protocol.ts` has the
//! form of each question and answer.
//!
//! A question carries all that it needs, so the page can stop a worker at any moment and start another.
//!
//! - [`writing`]: the editor, the gallery and the options.
//! - [`solving`] and [`painting`]: a judge's input.
//! - [`playing`] and [`comparing`]: a game.
//! - [`board`]: a board, laid out for drawing.
//! - [`binding`]: the functions that the module exports and imports.

mod binding;
mod board;
mod comparing;
mod painting;
mod playing;
mod solving;
mod writing;

use std::cell::RefCell;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::diagnostic::{Diagnostic, Sources, Style, render};
use crate::engines::backend::{Backend, EngineKind};
use crate::language::built_in::BuiltInLoader;
use crate::language::check::{Rejected, Request, RuleFile, compile};
use crate::tools::editor::{OWN, utf16_length};

/// A problem, as the page shows it.
struct Refusal(Value);

type Answer = Result<Value, Refusal>;
type Settings = Vec<(String, String)>;

fn problem(problem: &Diagnostic, sources: &Sources) -> Value {
    let own = problem.labels.iter().find(|(span, _)| span.file == OWN);
    let place = own.map(|(span, _)| {
        [span.start, span.end].map(|end| {
            utf16_length(sources.text(OWN).as_bytes().get(..end as usize).unwrap_or_default())
        })
    });
    json!({"message": problem.message, "drawn": render(problem, sources, Style::Plain).trim_end(), "place": place})
}

impl From<Rejected> for Refusal {
    fn from(Rejected { sources, errors }: Rejected) -> Self {
        Refusal(problem(&errors[0], &sources))
    }
}

/// For `map_err`.
fn refused(backend: &Backend) -> impl Fn(Diagnostic) -> Refusal {
    |own| Refusal(problem(&own, &backend.program.sources))
}

struct Question(Value);

thread_local! {
    /// The rules of the last question, which are most often those of the next.
    static LATEST: RefCell<Option<(String, Settings, Backend)>> = const { RefCell::new(None) };
}

impl Question {
    fn text(&self, key: &str) -> &str {
        self.0[key].as_str().unwrap_or_default()
    }

    fn number(&self, key: &str) -> u64 {
        self.0[key].as_u64().unwrap_or_default()
    }

    fn list(&self, key: &str) -> &[Value] {
        self.0[key].as_array().map_or(&[], Vec::as_slice)
    }

    fn file(&self) -> RuleFile {
        RuleFile { name: "the rules".to_owned(), text: self.text("rules").to_owned() }
    }

    fn settings(&self) -> Settings {
        let options = self.0["options"].as_object().into_iter().flatten();
        options
            .filter_map(|(name, value)| Some((name.clone(), value.as_str()?.to_owned())))
            .collect()
    }

    fn backend(&self) -> Result<Backend, Refusal> {
        self.backend_with(self.settings())
    }

    fn backend_with(&self, settings: Settings) -> Result<Backend, Refusal> {
        let file = self.file();
        LATEST.with_borrow_mut(|latest| match latest {
            Some((text, own, backend)) if *text == file.text && *own == settings => {
                Ok(backend.clone())
            }
            _ => {
                let program = compile(
                    file.clone(),
                    &BuiltInLoader,
                    Request { settings: &settings, query: None },
                )?;
                let backend = Backend::new(Arc::new(program), EngineKind::default());
                Ok(latest.insert((file.text, settings, backend)).2.clone())
            }
        })
    }

    /// The options that the input supplies are for games alone.
    fn backend_for_input(&self) -> Result<Backend, Refusal> {
        let program = self.backend()?.program;
        let mut settings = self.settings();
        settings.retain(|(name, _)| {
            program.options.iter().any(|own| own.name == *name && own.from_input.is_none())
        });
        self.backend_with(settings)
    }
}

fn answer(question: &[u8]) -> Value {
    let question = Question(serde_json::from_slice(question).unwrap_or_default());
    let answer = match question.text("ask") {
        "gallery" => writing::gallery,
        "example" => writing::example,
        "analyse" => writing::analyse,
        "complete" => writing::completions,
        "hover" => writing::hover,
        "format" => writing::format,
        "describe" => writing::describe,
        "run" => solving::answers,
        "trace" => solving::steps,
        "generate" => solving::generate,
        "test" => solving::tests,
        "export" => solving::cpp,
        "grids" => painting::grids,
        "position" => playing::position,
        "think" => playing::think,
        "compare" => comparing::compare,
        _ => |_: &Question| {
            Err(Refusal(json!({"message": "I cannot read this question", "drawn": ""})))
        },
    };
    match answer(&question) {
        Ok(value) => json!({"value": value}),
        Err(Refusal(problem)) => json!({"problem": problem}),
    }
}
