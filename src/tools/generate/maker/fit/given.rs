//! The values that a recipe has put in the input.

use std::collections::BTreeMap;

use super::{Fitter, Flaw};
use crate::diagnostic::Span;
use crate::ir::{Grid, Item, Text, Value, VarId, Window};
use crate::tools::generate::draft::allowed::Allowed;
use crate::tools::generate::survey::Survey;

#[derive(Clone, Default)]
pub struct Given(BTreeMap<VarId, Value>);

impl Given {
    /// A list also decides the name that counts it.
    pub fn insert(&mut self, var: VarId, value: Value, survey: &Survey) {
        if let Some(&counter) = survey.counters.get(&var) {
            self.0.insert(counter, Value::Int(value.as_list().len() as i64));
        }
        self.0.insert(var, value);
    }

    pub fn value(&self, var: VarId) -> Option<&Value> {
        self.0.get(&var)
    }

    pub fn all(&self) -> impl Iterator<Item = (&VarId, &Value)> {
        self.0.iter()
    }
}

fn refusal(span: Span) -> Flaw {
    Flaw::Impossible(span, "the recipe's value is not among those that `gen` has for this")
}

impl Fitter<'_, '_> {
    /// The number that stands for a value in a draft.
    pub(super) fn number(
        &self,
        item: &Item,
        value: &Value,
        allowed: &Allowed,
        span: Span,
    ) -> Result<i64, Flaw> {
        let among = |texts: &[Text]| {
            texts.iter().position(|own| matches!(value, Value::Text(text) if text == own))
        };
        let place = match item {
            Item::Cell(_) => self.size.index(value.as_cell()),
            Item::Choice(choices) => choices.iter().position(|(_, own)| own == value),
            Item::Word => among(&self.maker.survey.words),
            Item::Line => among(&self.maker.survey.lines),
            Item::Number(_) | Item::Literal(_) => None,
        };
        let number = match item {
            Item::Number(_) => Some(value.as_int()),
            _ => place.map(|place| place as i64),
        };
        number.filter(|&number| allowed.contains(number)).ok_or(refusal(span))
    }

    /// The codes of a named grid, if a recipe has set it.
    pub(super) fn given_codes(
        &self,
        grid: &Grid,
        window: Window,
        allowed: &Allowed,
        span: Span,
    ) -> Result<Option<Vec<i64>>, Flaw> {
        let Some(given) = grid.target.and_then(|var| self.given.value(var)) else {
            return Ok(None);
        };
        let code = |place| {
            let cell = window.cell(place);
            let value = match given {
                Value::Map(words) => words.get(&Value::Cell(cell)).cloned(),
                Value::Field(codes) => {
                    self.size.index(cell).and_then(|place| *codes.get(place)?).map(Value::Int)
                }
                _ => None,
            };
            let item = grid.words.as_ref().unwrap_or(&Item::Number(None));
            self.number(item, &value.ok_or(refusal(span))?, allowed, span)
        };
        (0..window.size.cells()).map(code).collect::<Result<_, _>>().map(Some)
    }
}
