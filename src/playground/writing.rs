//! The gallery, the editor, and the controls for a file's options.

use std::ops::Range;

use serde_json::{Value, json};

use super::{Answer, Question, Refusal, problem, solving};
use crate::diagnostic::{Diagnostic, Sources};
use crate::engines::reference::constant;
use crate::ir::{self, OptionInfo, Program, Size, TestStep};
use crate::language::built_in::{self, BuiltInLoader};
use crate::runtime::game::Game;
use crate::tools::editor::{Analysis, Colour, OWN, Sort, complete, utf16_length, utf16_offset};

pub fn gallery(question: &Question) -> Answer {
    let files = built_in::search(question.text("words")).into_iter();
    Ok(files.map(|file| json!({"name": file.name(), "heading": file.heading(), "summary": file.summary()})).collect())
}

/// A built-in file, with the input of its first test that has one, or else one that is made for it.
pub fn example(question: &Question) -> Answer {
    let file = built_in::find(question.text("name")).ok_or_else(|| {
        let error = Diagnostic::error("no-such-rules", "there is no such example");
        Refusal(problem(&error, &Sources::default()))
    })?;
    let rules = file.file().text;
    let own = Question(json!({"rules": rules, "seed": 1}));
    let program = own.backend()?.program;
    let tests = program.tests.iter().filter(|test| test.settings.is_empty());
    let given = tests.flat_map(|test| &test.steps).find_map(|step| match step {
        TestStep::Input(input) => Some(format!("{}\n", input.text).into()),
        _ => None,
    });
    let input = given.or_else(|| solving::generate(&own).ok()).unwrap_or("".into());
    Ok(json!({"rules": rules, "input": input}))
}

fn place(text: &str, bytes: Range<usize>) -> [usize; 2] {
    [bytes.start, bytes.end].map(|end| utf16_length(&text.as_bytes()[..end.min(text.len())]))
}

fn name_of(sort: Option<Sort>) -> &'static str {
    match sort {
        Some(Sort::Function) => "function",
        Some(Sort::Value) => "value",
        Some(Sort::Option) => "option",
        Some(Sort::Piece) => "piece",
        Some(Sort::Move) => "move",
        Some(Sort::Local) => "local",
        Some(Sort::Part) => "part",
        Some(Sort::BuiltInFunction | Sort::BuiltInValue) => "built-in",
        None => "keyword",
    }
}

pub fn analyse(question: &Question) -> Answer {
    let analysis = Analysis::new(question.file(), &BuiltInLoader);
    let text = analysis.text();
    let remarks = analysis.examined.problems.iter().map(|problem| {
        let remark = analysis.remark(problem);
        let (place, severity) = (place(text, remark.bytes), problem.severity.name());
        json!({"place": place, "severity": severity, "text": remark.text, "fix": remark.fix})
    });
    let (mut bytes_passed, mut units) = (0, 0);
    let mut advance = |to: usize| {
        units += utf16_length(&text.as_bytes()[std::mem::replace(&mut bytes_passed, to)..to]);
        units
    };
    let colours = analysis.colours().into_iter().map(|(bytes, colour)| {
        let name = match colour {
            Colour::Keyword => name_of(None),
            Colour::Comment => "comment",
            Colour::Text => "text",
            Colour::Number => "number",
            Colour::Name(sort) => name_of(Some(sort)),
        };
        json!([advance(bytes.start), advance(bytes.end), name])
    });
    Ok(json!({"remarks": remarks.collect::<Value>(), "colours": colours.collect::<Value>()}))
}

fn cursor(question: &Question) -> usize {
    utf16_offset(question.text("rules"), question.number("at") as usize)
}

pub fn completions(question: &Question) -> Answer {
    let (bytes, offers) = complete(question.file(), &BuiltInLoader, cursor(question));
    let offers = offers.into_iter().map(|own| {
        json!({"word": own.word, "sort": name_of(own.sort), "detail": own.detail, "help": own.help})
    });
    Ok(json!({"place": place(question.text("rules"), bytes), "offers": offers.collect::<Value>()}))
}

pub fn hover(question: &Question) -> Answer {
    let hover = Analysis::new(question.file(), &BuiltInLoader).hover(cursor(question));
    let hover = hover.map(|own| {
        let place = place(question.text("rules"), own.bytes);
        json!({"place": place, "code": own.code, "notes": own.notes, "drawing": own.drawing})
    });
    Ok(hover.into())
}

pub fn format(question: &Question) -> Answer {
    Ok(crate::language::format::format(question.text("rules"), OWN).ok().into())
}

/// It looks at the file with no option set, so that a setting which is refused can be changed.
pub fn describe(question: &Question) -> Answer {
    let backend = question.backend_with(Vec::new())?;
    let program = &*backend.program;
    let is_game =
        program.game.is_some() && !Game::new(&backend).is_err_and(|own| own.code == "not-a-game");
    let options = program.options.iter().filter(|option| is_game || option.from_input.is_none());
    Ok(json!({
        "isGame": is_game,
        "isPuzzle": program.run.is_some(),
        "tests": program.tests.len(),
        "options": options.map(|option| control(program, option)).collect::<Value>(),
    }))
}

fn control(program: &Program, option: &OptionInfo) -> Value {
    let allowed = option.allowed.as_ref().and_then(|values| {
        constant(&program.code, Size::UNIT, values, program.input_options().collect()).ok()
    });
    let (range, choices): (_, Option<Vec<String>>) = match &allowed {
        Some(ir::Value::Range(low, high)) => (Some([*low, *high]), None),
        Some(ir::Value::List(items)) => {
            (None, Some(items.iter().map(ir::Value::setting).collect()))
        }
        Some(ir::Value::Set(items)) => (None, Some(items.iter().map(ir::Value::setting).collect())),
        _ => (None, None),
    };
    let kind = match option.value {
        ir::Value::Bool(_) => "switch",
        ir::Value::Int(_) => "number",
        _ => "text",
    };
    let (name, value) = (&option.name, option.value.setting());
    json!({"name": name, "kind": kind, "value": value, "doc": option.doc, "range": range, "choices": choices, "isInInput": option.from_input.is_some()})
}
