//! The numbers of the input that the user has given a value.

use super::Generator;
use crate::diagnostic::{Diagnostic, listed, nearest};
use crate::ir::{Item, all_steps};
use crate::support::sort;

impl Generator<'_> {
    /// A pin on a list, or inside a `repeat`, holds for each of its items.
    pub fn pinned(mut self, pins: &[(String, i64)]) -> Result<Self, Diagnostic> {
        let maker = &mut self.search.maker;
        let (code, input) = (&maker.survey.program.code, maker.survey.input);
        let reads = all_steps(&input.steps).into_iter().flat_map(|step| step.reads());
        let numbers = reads.filter(|read| matches!(read.item, Item::Number(_)));
        let numbers: Vec<_> = numbers.filter_map(|read| read.target).collect();
        for (name, value) in pins {
            if pins.iter().any(|other| other.0 == *name && other.1 != *value) {
                let error =
                    Diagnostic::error("bad-option", format!("`{name}` is pinned to two values"));
                return Err(error.help("give one `--pin` for each number"));
            }
            let named: Vec<_> =
                numbers.iter().filter(|&&var| code.var(var).name == *name).collect();
            maker.pins.extend(named.iter().map(|&&var| (var, *value)));
            if named.is_empty() {
                let mut names: Vec<&str> =
                    numbers.iter().map(|&var| &*code.var(var).name).collect();
                sort::ascending(&mut names);
                names.dedup();
                let help = match nearest(name, names.iter().copied()) {
                    _ if name == "cases" => "`--cases` sets the number of cases".to_owned(),
                    Some(near) => format!("did you mean `{near}`?"),
                    None if names.is_empty() => {
                        "it names no number; `--set` changes an option".to_owned()
                    }
                    None => format!(
                        "it reads {}",
                        listed(names.iter().map(|own| format!("`{own}`")), "and")
                    ),
                };
                let error =
                    Diagnostic::error("bad-option", format!("the input has no number `{name}`"));
                return Err(error.at(input.span, "in this block").help(help));
            }
        }
        Ok(self)
    }
}
