//! A diagnostic for editors. `docs/errors.md` lists the keys.

use serde_json::{Value, json};

use super::{Diagnostic, Sources, Span};

pub fn to_json(diagnostic: &Diagnostic, sources: &Sources) -> Value {
    let label = |(span, message): &(Span, String)| {
        let (line, column) = sources.position(span.file, span.start as usize);
        let (end_line, end_column) = sources.position(span.file, span.end as usize);
        json!({
            "file": sources.name(span.file),
            "line": line,
            "column": column,
            "end_line": end_line,
            "end_column": end_column,
            "message": message,
        })
    };
    json!({
        "severity": diagnostic.severity.name(),
        "code": diagnostic.code,
        "message": diagnostic.message,
        "help": diagnostic.help,
        "labels": diagnostic.labels.iter().map(label).collect::<Vec<_>>(),
    })
}
