//! The answer to each request, in the protocol's terms.

use std::ops::Range;

use serde_json::{Map, Value, json};

use super::positions::Lines;
use super::run_test::{RUN_TEST, run_test};
use super::workspace::{Document, Workspace};
use crate::diagnostic::{Diagnostic, Severity, Span};
use crate::tools::editor::{Analysis, Colour, Heading, Place, Sort, complete, utf16_length};

pub struct Question<'q> {
    pub params: Value,
    pub document: &'q Document,
    pub analysis: &'q Analysis,
    pub workspace: Workspace,
}

/// The error is shown to the user.
pub type Answer = Result<Value, String>;

const TOKEN_TYPES: [&str; 10] = [
    "keyword",
    "comment",
    "string",
    "number",
    "function",
    "variable",
    "parameter",
    "enumMember",
    "method",
    "property",
];
const TOKEN_MODIFIERS: [&str; 2] = ["readonly", "defaultLibrary"];

/// The protocol's token type, bits of [`TOKEN_MODIFIERS`], kind of completion and kind of symbol.
fn kinds(sort: Option<Sort>) -> (&'static str, usize, u8, u8) {
    match sort {
        Some(Sort::Function) => ("function", 0, 3, 12),
        Some(Sort::BuiltInFunction) => ("function", 2, 3, 12),
        Some(Sort::Value) => ("variable", 0, 6, 13),
        Some(Sort::BuiltInValue) => ("variable", 3, 21, 14),
        Some(Sort::Option) => ("variable", 1, 21, 14),
        Some(Sort::Local) => ("parameter", 0, 6, 13),
        Some(Sort::Piece) => ("enumMember", 0, 20, 22),
        Some(Sort::Move) => ("method", 0, 2, 6),
        Some(Sort::Part) => ("property", 0, 10, 7),
        None => ("keyword", 0, 14, 3),
    }
}

pub fn capabilities() -> Value {
    let legend = json!({"tokenTypes": TOKEN_TYPES, "tokenModifiers": TOKEN_MODIFIERS});
    json!({
        "serverInfo": {"name": "gridrule", "version": env!("CARGO_PKG_VERSION")},
        "capabilities": {
            "textDocumentSync": {"openClose": true, "change": 1},
            "codeActionProvider": true,
            "codeLensProvider": {},
            "completionProvider": {"triggerCharacters": ["."]},
            "definitionProvider": true,
            "documentFormattingProvider": true,
            "documentSymbolProvider": true,
            "executeCommandProvider": {"commands": [RUN_TEST]},
            "hoverProvider": true,
            "referencesProvider": true,
            "renameProvider": {"prepareProvider": true},
            "semanticTokensProvider": {"legend": legend, "full": true},
        },
    })
}

pub fn handler(method: &str) -> Option<fn(&Question) -> Answer> {
    Some(match method {
        "textDocument/codeAction" => |own| Ok(own.actions().into()),
        "textDocument/codeLens" => |own| Ok(own.lenses().into()),
        "textDocument/completion" => |own| Ok(own.completions().into()),
        "textDocument/definition" => {
            |own| Ok(own.locations(own.analysis.definition(own.offset())).into())
        }
        "textDocument/documentSymbol" => {
            |own| Ok(outline(own.analysis.outline(), &own.lines()).into())
        }
        "textDocument/formatting" => |own| Ok(own.formatting().into()),
        "textDocument/hover" => |own| Ok(own.hover().into()),
        "textDocument/prepareRename" => {
            |own| Ok(own.lines().range(own.analysis.renamable(own.offset())?.bytes()))
        }
        "textDocument/references" => |own| Ok(own.references().into()),
        "textDocument/rename" => |own| own.rename(),
        "textDocument/semanticTokens/full" => |own| Ok(json!({"data": own.tokens()})),
        "workspace/executeCommand" => run_test,
        _ => return None,
    })
}

pub fn diagnostic(problem: &Diagnostic, analysis: &Analysis, workspace: &Workspace) -> Value {
    let (remark, written) = (analysis.remark(problem), &analysis.examined.written);
    let related = remark.related.iter().filter_map(|(span, message)| {
        let (name, text) = written.files().nth(span.file.0 as usize)?;
        let range = Lines::of(text).range(span.bytes());
        Some(json!({"location": {"uri": workspace.uri(name, text)?, "range": range}, "message": message}))
    });
    json!({
        "range": Lines::of(analysis.text()).range(remark.bytes.clone()),
        "severity": if problem.severity == Severity::Error { 1 } else { 2 },
        "code": problem.code,
        "source": "gridrule",
        "message": remark.text,
        "relatedInformation": related.collect::<Vec<_>>(),
    })
}

fn outline(headings: Vec<Heading>, lines: &Lines) -> Vec<Value> {
    let symbol = |heading: Heading| {
        json!({
            "name": heading.title,
            "kind": kinds(heading.sort).3,
            "range": lines.range(heading.whole.bytes()),
            "selectionRange": lines.range(heading.name.bytes()),
            "children": outline(heading.inner, lines),
        })
    };
    headings.into_iter().map(symbol).collect()
}

/// Text from the rules may hold backticks, so the fence has more.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}

impl Question<'_> {
    fn lines(&self) -> Lines<'_> {
        Lines::of(self.analysis.text())
    }

    fn offset(&self) -> usize {
        self.lines().offset(&self.params["position"])
    }

    fn edit(&self, bytes: Range<usize>, text: &str) -> Value {
        json!({"range": self.lines().range(bytes), "newText": text.replace('\n', self.document.line_end)})
    }

    fn locations(&self, places: impl IntoIterator<Item = Place>) -> Vec<Value> {
        let mut locations = Vec::new();
        for Place { file, bytes } in places {
            let (lines, uri) = (Lines::of(&file.text), self.workspace.uri(&file.name, &file.text));
            let own = bytes.into_iter().filter(|_| uri.is_some());
            locations.extend(own.map(|bytes| json!({"uri": uri, "range": lines.range(bytes)})));
        }
        locations
    }

    fn test_command(&self, name: &str, title: String) -> Value {
        json!({"title": title, "command": RUN_TEST, "arguments": [self.document.uri, name]})
    }

    fn lenses(&self) -> Vec<Value> {
        let lines = self.lines();
        let lens = |(name, span): (&str, Span)| {
            let range = lines.range(span.start as usize..span.start as usize);
            json!({"range": range, "command": self.test_command(name, "Run test".to_owned())})
        };
        self.analysis.tests().map(lens).collect()
    }

    /// Some editors have no lenses, so a test can be run from here too.
    fn actions(&self) -> Vec<Value> {
        let [start, end] =
            ["start", "end"].map(|key| self.lines().offset(&self.params["range"][key]));
        let touches = |bytes: &Range<usize>| bytes.start <= end && start <= bytes.end;
        let fixes = self.analysis.examined.problems.iter().filter_map(|problem| {
            let remark = Some(self.analysis.remark(problem)).filter(|own| touches(&own.bytes))?;
            let (title, text) = remark.fix?;
            Some(json!({
                "title": title,
                "kind": "quickfix",
                "isPreferred": true,
                "diagnostics": [diagnostic(problem, self.analysis, &self.workspace)],
                "edit": {"changes": {&self.document.uri: [self.edit(remark.bytes, &text)]}},
            }))
        });
        let tests = self.analysis.tests().filter(|(_, span)| touches(&span.bytes()));
        fixes
            .chain(tests.map(|(name, _)| self.test_command(name, format!("Run test \"{name}\""))))
            .collect()
    }

    fn completions(&self) -> Vec<Value> {
        let (bytes, offers) = complete(self.document.file.clone(), &self.workspace, self.offset());
        let range = self.lines().range(bytes);
        let items = offers.into_iter().enumerate().map(|(place, offer)| {
            json!({
                "label": offer.word,
                "kind": kinds(offer.sort).2,
                "detail": offer.detail,
                "documentation": {"kind": "markdown", "value": offer.help},
                "sortText": format!("{place:05}"),
                "textEdit": {"range": range, "newText": offer.word},
            })
        });
        items.collect()
    }

    fn formatting(&self) -> Vec<Value> {
        let old = self.analysis.text();
        let new = self.analysis.formatted().filter(|new| new != old);
        Vec::from_iter(new.map(|new| self.edit(0..old.len(), &new)))
    }

    fn hover(&self) -> Option<Value> {
        let hover = self.analysis.hover(self.offset())?;
        let mut parts = vec![fenced("gridrule", &hover.code)];
        parts.extend(hover.notes);
        parts.extend(hover.drawing.map(|drawing| fenced("text", &drawing)));
        let contents = json!({"kind": "markdown", "value": parts.join("\n\n")});
        Some(json!({"contents": contents, "range": self.lines().range(hover.bytes)}))
    }

    fn references(&self) -> Vec<Value> {
        let with_declarations = self.params["context"]["includeDeclaration"] == true;
        let others = self.workspace.rule_files(self.document);
        self.locations(self.analysis.references(
            self.offset(),
            with_declarations,
            (&self.workspace, &others),
        ))
    }

    fn rename(&self) -> Answer {
        let new = self.params["newName"].as_str().unwrap_or_default();
        let others = self.workspace.rule_files(self.document);
        let mut changes = Map::new();
        for place in
            self.locations(self.analysis.rename(self.offset(), new, (&self.workspace, &others))?)
        {
            let edits =
                changes.entry(place["uri"].as_str().unwrap_or_default()).or_insert(json!([]));
            edits
                .as_array_mut()
                .into_iter()
                .for_each(|own| own.push(json!({"range": place["range"], "newText": new})));
        }
        Ok(json!({"changes": changes}))
    }

    /// Five numbers for each, of which the first two count from the token before.
    fn tokens(&self) -> Vec<usize> {
        let (text, mut data, mut last) = (self.analysis.text().as_bytes(), Vec::new(), 0);
        for (bytes, colour) in self.analysis.colours() {
            let (kind, modifiers, ..) = match colour {
                Colour::Keyword => kinds(None),
                Colour::Comment => ("comment", 0, 0, 0),
                Colour::Text => ("string", 0, 0, 0),
                Colour::Number => ("number", 0, 0, 0),
                Colour::Name(sort) => kinds(Some(sort)),
            };
            let passed = &text[std::mem::replace(&mut last, bytes.start)..bytes.start];
            let on_line = passed.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
            let lines = memchr::memchr_iter(b'\n', passed).count();
            let kind = TOKEN_TYPES.iter().position(|&own| own == kind).unwrap_or(0);
            data.extend([
                lines,
                utf16_length(on_line),
                utf16_length(&text[bytes]),
                kind,
                modifiers,
            ]);
        }
        data
    }
}
