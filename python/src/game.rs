//! A game, and the questions about it. Their answers go to Python as JSON text.

use std::time::Duration;

use gridrule::{Agent, Error, Experiment, Outcome};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde_json::Value as Json;

use crate::batch::{Batch, bytes_of};
use crate::errors::exception;
use crate::waiting::long;

/// It never changes, so one thread can study it while another plays on.
#[pyclass(frozen, module = "gridrule._core")]
pub struct Game(pub gridrule::Game);

/// The games, the seed, the agents, the playouts and the most plies.
type Asked = (Option<u64>, u64, Vec<String>, u32, Option<u32>);

fn experiment(asked: Asked) -> PyResult<Experiment> {
    let (mut own, agents) = (Experiment::default(), asked.2);
    (own.games, own.seed, own.playouts, own.max_plies) = (asked.0, asked.1, asked.3, asked.4);
    let agent = |name: String| match &*name {
        "random" => Ok(Agent::Random),
        "mcts" => Ok(Agent::Mcts),
        _ => Err(PyValueError::new_err(format!("an agent is 'random' or 'mcts', not '{name}'"))),
    };
    own.agents = agents.into_iter().map(agent).collect::<PyResult<_>>()?;
    Ok(own)
}

fn duration(seconds: Option<f64>) -> PyResult<Option<Duration>> {
    let time = seconds.map(Duration::try_from_secs_f64).transpose();
    time.map_err(|_| PyValueError::new_err("give a number of seconds, such as 10 or 0.5"))
}

fn reported(py: Python, work: impl FnOnce() -> Result<Json, Error> + Send) -> PyResult<String> {
    Ok(long(py, work)?.to_string())
}

fn parsed(text: &str) -> Json {
    serde_json::from_str(text).unwrap_or_default()
}

#[pymethods]
impl Game {
    fn moves(&self) -> PyResult<Vec<String>> {
        self.0.clone().moves().map_err(exception)
    }

    fn after(&self, moves: &str) -> PyResult<Game> {
        let mut game = self.0.clone();
        game.play(moves).map(|()| Game(game)).map_err(exception)
    }

    /// In the order of the moves.
    fn actions(&self) -> PyResult<Vec<Option<usize>>> {
        let each = |moves: Vec<_>| moves.into_iter().map(|own| self.0.action(own)).collect();
        self.0.legal_moves().and_then(each).map_err(exception)
    }

    fn record(&self) -> PyResult<Vec<String>> {
        self.0.record().map_err(exception)
    }

    fn players(&self) -> Vec<&str> {
        self.0.players()
    }

    fn mover(&self) -> &str {
        self.0.mover()
    }

    fn result(&self) -> Option<String> {
        self.0.outcome().map(|outcome| match outcome {
            Outcome::Winner(name) => name,
            Outcome::Draw => "draw".to_owned(),
            _ => "lost".to_owned(),
        })
    }

    fn shape(&self) -> Vec<usize> {
        self.0.shape()
    }

    fn codes<'py>(&self, py: Python<'py>) -> Bound<'py, pyo3::types::PyByteArray> {
        bytes_of(py, self.0.codes().into_iter().map(i64::to_ne_bytes))
    }

    fn pieces(&self) -> Vec<&str> {
        self.0.board().concat()
    }

    fn text(&self) -> String {
        self.0.to_string()
    }

    fn svg(&self) -> String {
        self.0.svg()
    }

    fn suggest(
        &self,
        py: Python,
        playouts: Option<u32>,
        seconds: Option<f64>,
        seed: u64,
    ) -> PyResult<Option<String>> {
        let time = duration(seconds)?;
        long(py, || self.0.suggest(playouts, time, seed)?.map(|own| self.0.write(own)).transpose())
    }

    fn simulate(&self, py: Python, asked: Asked) -> PyResult<String> {
        let experiment = experiment(asked)?;
        reported(py, || self.0.simulate(&experiment))
    }

    fn compare(&self, py: Python, variant: &Game, asked: Asked) -> PyResult<String> {
        let experiment = experiment(asked)?;
        reported(py, || self.0.compare(&variant.0, &experiment))
    }

    fn solve(&self, py: Python, seconds: Option<f64>, megabytes: u64) -> PyResult<String> {
        let time = duration(seconds)?;
        reported(py, || self.0.solve(time, megabytes))
    }

    fn batch(&self, py: Python, games: usize, seed: u64, max_moves: u32) -> PyResult<Batch> {
        let batch = py.detach(|| self.0.batch(games, seed, max_moves)).map_err(exception)?;
        Ok(Batch::new(batch, &self.0))
    }

    fn plan_parts(&self, asked: Asked, playouts: Vec<u32>) -> PyResult<(Vec<u32>, u64, u64)> {
        self.0.plan_parts(&experiment(asked)?, &playouts).map_err(exception)
    }

    fn play_part(&self, py: Python, asked: Asked, first: u64, end: u64) -> PyResult<String> {
        let experiment = experiment(asked)?;
        reported(py, || self.0.play_part(&experiment, first..end))
    }

    #[staticmethod]
    fn games_in_part(part: &str) -> Option<u64> {
        gridrule::Game::games_in_part(&parsed(part))
    }

    fn join_parts(
        &self,
        asked: Asked,
        playouts: Vec<u32>,
        parts: Vec<Vec<String>>,
    ) -> PyResult<String> {
        let parts: Vec<Vec<Json>> =
            parts.iter().map(|own| own.iter().map(|part| parsed(part)).collect()).collect();
        let rows = self.0.join_parts(&experiment(asked)?, &playouts, &parts);
        Ok(Json::from(rows.map_err(exception)?).to_string())
    }
}
