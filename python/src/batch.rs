//! Many games side by side. Arrays cross as bytes, which NumPy wraps without a copy.

use gridrule::Status;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::errors::exception;
use crate::game::Game;

type Array<'py> = Bound<'py, PyByteArray>;

#[pyclass(module = "gridrule._core")]
pub struct Batch {
    batch: gridrule::Batch,
    players: usize,
    cells: usize,
}

pub fn bytes_of<const N: usize>(py: Python<'_>, items: impl Iterator<Item = [u8; N]>) -> Array<'_> {
    PyByteArray::new(py, Vec::from_iter(items).as_flattened())
}

impl Batch {
    pub fn new(batch: gridrule::Batch, game: &gridrule::Game) -> Batch {
        Batch { batch, players: game.players().len(), cells: game.shape().iter().product() }
    }

    fn games(&self) -> usize {
        self.batch.statuses().len()
    }
}

#[pymethods]
impl Batch {
    fn actions(&self) -> usize {
        self.batch.actions()
    }

    fn planes(&self) -> usize {
        self.batch.planes()
    }

    fn step(&mut self, py: Python, actions: &[u8]) -> PyResult<()> {
        let actions: Vec<i64> =
            actions.as_chunks().0.iter().map(|&own| i64::from_ne_bytes(own)).collect();
        py.detach(|| self.batch.step(&actions)).map_err(exception)
    }

    fn restart(&mut self, py: Python) -> PyResult<()> {
        py.detach(|| self.batch.restart()).map_err(exception)
    }

    fn observe<'py>(&self, py: Python<'py>, player: Option<usize>) -> PyResult<Array<'py>> {
        PyByteArray::new_with(py, self.games() * self.planes() * self.cells, |out| {
            py.detach(|| self.batch.observe(player, out)).map_err(exception)
        })
    }

    fn masks<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        PyByteArray::new_with(py, self.games() * self.actions(), |out| {
            self.batch.masks(out);
            Ok(())
        })
    }

    /// A game that has stopped has -1.
    fn movers<'py>(&self, py: Python<'py>) -> Array<'py> {
        let mover = |status| if let Status::ToMove(seat) = status { seat as i64 } else { -1 };
        bytes_of(py, self.batch.statuses().map(mover).map(i64::to_ne_bytes))
    }

    /// Each player's reward in each game, the games that have ended, and those that were cut short.
    fn results<'py>(&self, py: Python<'py>) -> (Array<'py>, Array<'py>, Array<'py>) {
        let mut rewards = vec![0f32; self.games() * self.players];
        let (mut ended, mut cut) = (vec![0; self.games()], vec![0; self.games()]);
        for (game, status) in self.batch.statuses().enumerate() {
            let rewards = &mut rewards[game * self.players..][..self.players];
            match status {
                Status::ToMove(_) => continue,
                Status::Won(_) | Status::Lost => rewards.fill(-1.0),
                _ => {}
            }
            if let Status::Won(seat) = status {
                rewards[seat] = 1.0;
            }
            (ended[game], cut[game]) =
                ((status != Status::Cut).into(), (status == Status::Cut).into());
        }
        let rewards = bytes_of(py, rewards.into_iter().map(f32::to_ne_bytes));
        (rewards, PyByteArray::new(py, &ended), PyByteArray::new(py, &cut))
    }

    fn random_actions<'py>(&mut self, py: Python<'py>) -> Array<'py> {
        bytes_of(py, self.batch.random_actions().into_iter().map(i64::to_ne_bytes))
    }

    fn game(&self, index: usize) -> PyResult<Game> {
        self.batch
            .game(index)
            .map(Game)
            .ok_or_else(|| PyIndexError::new_err("there is no such game"))
    }
}
