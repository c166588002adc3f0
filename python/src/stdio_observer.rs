//! The observations of a bot, made from the surveys that the arena sends.

use labyrinth_maze::Walls;
use pyo3::prelude::*;

use crate::arrays::{self, Observed, walls_from_flags};
use crate::observer::{Mode, Observer};
use crate::value_error;

#[pyclass(module = "labyrinth_gym._native")]
pub(crate) struct StdioObserver {
    mode: Mode,
    observer: Observer,
}

#[pymethods]
impl StdioObserver {
    #[new]
    fn new(observation: &str, radius: Option<u32>) -> PyResult<Self> {
        let mode = Mode::new(observation, radius, None)?;
        Ok(Self { mode, observer: Observer::new(mode, Walls::ALL) })
    }

    #[getter]
    fn observation_shape(&self) -> Option<Vec<usize>> {
        self.mode.shape()
    }

    fn wake(&mut self, walls: [bool; 4]) {
        self.observer = Observer::new(self.mode, walls_from_flags(walls));
    }

    /// The name of the action's direction. If a wall is in the way, notes the bump and returns `None`.
    fn try_move(&mut self, action: &Bound<'_, PyAny>) -> PyResult<Option<&'static str>> {
        let direction = arrays::direction(action)?;
        if self.observer.walls().has(direction) {
            self.observer.bump(direction);
            return Ok(None);
        }
        Ok(Some(direction.name()))
    }

    fn moved(&mut self, action: &Bound<'_, PyAny>, walls: [bool; 4]) -> PyResult<()> {
        self.observer.step(arrays::direction(action)?, walls_from_flags(walls), false).map_err(value_error)
    }

    fn observe<'py>(&self, py: Python<'py>) -> PyResult<Observed<'py>> {
        arrays::observe(py, self.mode, &self.observer)
    }
}
