//! Runs one `test` block of an open document. A failure stays marked until the next edit.

use serde_json::json;

use super::requests::{Answer, Question};
use super::{notify, publish};
use crate::engines::backend::EngineKind;
use crate::tools::draw::uncoloured;
use crate::tools::testing::{Failure, Suite};

/// Its arguments are the document and the name of the test.
pub const RUN_TEST: &str = "gridrule.runTest";

pub fn run_test(Question { params, document, analysis, workspace }: &Question) -> Answer {
    let name = params["arguments"][1].as_str().filter(|_| params["command"] == RUN_TEST);
    let name = name.ok_or("I do not know this command")?;
    let mut suite = Suite::new(document.file.clone(), workspace, &[], EngineKind::default())
        .map_err(|_| "mend the errors in the file first")?;
    let index = suite.backend.program.tests.iter().position(|test| test.name.text == name);
    let index = index.ok_or_else(|| format!("there is no test \"{name}\""))?;
    let mut problems = Vec::new();
    let result = suite.run(index, &mut |problem| problems.push(problem));
    let has_passed = result.is_ok();
    let message = match result {
        Ok(()) => json!({"type": 3, "message": format!("Passed: {name}")}),
        Err(Failure { mut problem, details }) => {
            let message = format!("Failed: {name}: {}", problem.message);
            let details = Some(uncoloured(details.trim_end())).filter(|own| !own.is_empty());
            let help: Vec<String> = problem.help.take().into_iter().chain(details).collect();
            problems.push(problem.help(help.join("\n")));
            json!({"type": 1, "message": message})
        }
    };
    if !crate::support::halt::is_halted() {
        publish(document, analysis, &problems, workspace);
        notify("window/showMessage", message);
    }
    Ok(has_passed.into())
}
