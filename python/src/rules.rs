//! A compiled rule file.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;

use gridrule::Error;
use pyo3::prelude::*;

use crate::errors::{exception, texts};
use crate::game::Game;
use crate::waiting::{asking, long};

#[pyclass(frozen, module = "gridrule._core")]
pub struct Rules(gridrule::Rules);

/// The input, the right answer, the output, the exception and the objection of `accept`.
type Counterexample = (String, String, String, Option<Py<PyAny>>, Option<String>);

fn compiled(
    py: Python,
    compile: impl FnOnce() -> Result<gridrule::Rules, Error> + Send,
) -> PyResult<Rules> {
    long(py, compile).map(Rules)
}

fn named<T: Copy>(pairs: &[(String, T)]) -> Vec<(&str, T)> {
    pairs.iter().map(|(name, value)| (&**name, *value)).collect()
}

fn borrowed(pairs: &[(String, String)]) -> Vec<(&str, &str)> {
    pairs.iter().map(|(name, value)| (&**name, &**value)).collect()
}

#[pymethods]
impl Rules {
    #[staticmethod]
    fn open(py: Python, path: PathBuf) -> PyResult<Rules> {
        compiled(py, || gridrule::Rules::open(path))
    }

    #[staticmethod]
    fn compile(py: Python, name: &str, text: &[u8]) -> PyResult<Rules> {
        compiled(py, || gridrule::Rules::compile(name, text))
    }

    #[staticmethod]
    fn built_in(py: Python, name: &str) -> PyResult<Rules> {
        compiled(py, || gridrule::Rules::built_in(name))
    }

    #[staticmethod]
    fn of_files(py: Python, files: Vec<(String, String)>) -> PyResult<Rules> {
        compiled(py, || gridrule::Rules::of_files(&borrowed(&files)))
    }

    fn files(&self) -> Vec<(&str, &str)> {
        self.0.files()
    }

    fn with_options(&self, py: Python, options: Vec<(String, String)>) -> PyResult<Rules> {
        compiled(py, || self.0.clone().with_options(&borrowed(&options)))
    }

    fn with_limits(&self, budget: Option<u64>, threads: Option<NonZeroUsize>) -> Rules {
        let rules = self.0.clone().with_threads(threads);
        Rules(budget.into_iter().fold(rules, gridrule::Rules::with_budget))
    }

    fn run(&self, py: Python, input: &[u8]) -> PyResult<(String, Vec<String>)> {
        let mut output = Vec::new();
        let warning = long(py, || self.0.run(input, &mut output))?;
        Ok((String::from_utf8_lossy(&output).into(), texts(warning)))
    }

    fn generate(
        &self,
        py: Python,
        seed: u64,
        pins: Vec<(String, i64)>,
        cases: Option<NonZeroU64>,
        is_largest: bool,
    ) -> PyResult<(String, Vec<String>)> {
        long(py, || {
            let mut inputs = self.0.inputs(seed, &named(&pins))?;
            Ok((inputs.generate(cases, is_largest)?, texts(inputs.warnings())))
        })
    }

    /// `solution` gives what was printed, and the exception that ended it if one did.
    fn stress(
        &self,
        py: Python,
        seed: u64,
        pins: Vec<(String, i64)>,
        runs: u64,
        solution: Py<PyAny>,
    ) -> PyResult<(Option<Counterexample>, Vec<String>)> {
        type Ran = (String, Option<Py<PyAny>>);
        let search = |ask: &dyn Fn(&str) -> Option<Ran>| {
            let mut inputs = self.0.inputs(seed, &named(&pins))?;
            let found = inputs.stress(runs, |input| match ask(input) {
                Some((output, None)) => Ok(output),
                ran => Err(ran.unwrap_or_default()),
            })?;
            let found = found.map(|own| {
                let (output, crash) = own.output.map_or_else(|ran| ran, |output| (output, None));
                (own.input, own.answer, output, crash, own.objection.map(|own| own.to_string()))
            });
            Ok((found, texts(inputs.warnings())))
        };
        asking(py, search, |input| Python::attach(|py| solution.call1(py, (input,))?.extract(py)))
    }

    fn game(&self, position: Option<&str>, turn: Option<&str>) -> PyResult<Game> {
        let game = match (position, turn) {
            (None, None) => self.0.game(),
            _ => self.0.game_from(position, turn),
        };
        game.map(Game).map_err(exception)
    }
}
