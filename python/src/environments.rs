//! The environments behind a `LabyrinthEnv`, which has one, or a `LabyrinthVectorEnv`.

use labyrinth_daedalus::GameSettings;
use labyrinth_maze::MarkedMaze;
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::import_exception;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{self, Observed};
use crate::environment::{Environment, Saved, Status};
use crate::mazes::{MazeParts, Position, maze_parts};
use crate::observer::Mode;
use crate::options::{Options, largest_size, longest_game};
use crate::record_file::RecordFile;
use crate::value_error;

import_exception!(gymnasium.error, ResetNeeded);

const REWARD: f64 = -1.0;
const MAX_OBSERVATION_BYTES: usize = 1 << 28;

type Step<'py> = (Bound<'py, PyAny>, f64, bool, bool, Bound<'py, PyDict>);
type Flags<'py> = Bound<'py, PyArray1<bool>>;

#[pyclass(module = "labyrinth_gym._native")]
pub(crate) struct Environments {
    /// Kept for pickling.
    options: Py<PyAny>,
    settings: GameSettings,
    mode: Mode,
    count: usize,
    /// Empty until the first reset.
    environments: Vec<Environment>,
    record_file: Option<RecordFile>,
}

#[pymethods]
impl Environments {
    #[new]
    #[pyo3(signature = (options, count, saved_mazes=None))]
    fn new(options: Bound<'_, PyAny>, count: usize, saved_mazes: Option<Vec<String>>) -> PyResult<Self> {
        let chosen: Options = options.extract()?;
        let settings = chosen.settings(saved_mazes)?;
        let (width, height) = largest_size(&settings);
        let mode = Mode::new(&chosen.observation, chosen.radius, Some(width.max(height) - 1))?;
        let bytes = mode.shape().map_or(0, |shape| count.saturating_mul(shape.iter().product()));
        if bytes > MAX_OBSERVATION_BYTES {
            return Err(value_error(format_args!(
                "the observations of one step would take {} MiB, and at most {} are allowed: \
                 choose a smaller radius or fewer environments",
                bytes.div_ceil(1 << 20),
                MAX_OBSERVATION_BYTES >> 20
            )));
        }
        let record_file = chosen.record.map(|path| RecordFile::open(&path, chosen.player)).transpose()?;
        Ok(Self { options: options.unbind(), settings, mode, count, environments: Vec::new(), record_file })
    }

    #[getter]
    fn observation_shape(&self) -> Option<Vec<usize>> {
        self.mode.shape()
    }

    #[getter]
    fn largest_size(&self) -> (u32, u32) {
        largest_size(&self.settings)
    }

    #[getter]
    fn max_steps(&self) -> u32 {
        longest_game(&self.settings)
    }

    #[getter]
    const fn has_begun(&self) -> bool {
        !self.environments.is_empty()
    }

    /// Begins the first game of a seed, or else the next game, in each environment that `seeds` lists by
    /// its index. The first call must give every environment a seed.
    fn reset(&mut self, py: Python<'_>, seeds: Vec<(usize, Option<u64>)>) -> PyResult<()> {
        py.detach(|| {
            if !self.has_begun() {
                let begin =
                    |&(_, seed): &(_, Option<u64>)| Some(Environment::new(&self.settings, self.mode, seed?));
                let all: Vec<_> = seeds.iter().filter_map(begin).collect();
                self.environments = Some(all).filter(|all| all.len() == self.count).ok_or_else(not_begun)?;
                return Ok(());
            }
            for (index, seed) in seeds {
                let environment = &mut self.environments[index];
                if let Some(file) = self.record_file.as_mut().filter(|_| environment.is_unfinished()) {
                    file.append(environment)?;
                }
                match seed {
                    Some(seed) => *environment = Environment::new(&self.settings, self.mode, seed),
                    None => environment.begin_next_game(self.mode),
                }
            }
            Ok(())
        })
    }

    /// Steps the first environment, and returns what `Env.step` does.
    fn step<'py>(&mut self, action: &Bound<'py, PyAny>) -> PyResult<Step<'py>> {
        let direction = arrays::direction(action)?;
        if self.get(0)?.status() != Status::Running {
            return Err(ResetNeeded::new_err("the episode has ended: call reset() before the next step()"));
        }
        let status = self.environments[0].step(direction);
        self.record_if_ended(0)?;
        let (observation, info) = self.observe(action.py())?;
        Ok((observation, REWARD, status == Status::Terminated, status == Status::Truncated, info))
    }

    /// Steps every environment, and returns the rewards, terminations and truncations. With `autoreset`,
    /// one whose episode has ended begins its next game instead.
    fn step_all<'py>(
        &mut self,
        actions: PyReadonlyArray1<'py, i64>,
        autoreset: bool,
    ) -> PyResult<(Bound<'py, PyArray1<f64>>, Flags<'py>, Flags<'py>)> {
        let py = actions.py();
        self.get(0)?;
        let actions = actions.as_slice()?.iter().map(|&action| arrays::direction_from_number(action));
        let directions = actions.collect::<PyResult<Vec<_>>>()?;
        if !autoreset
            && let Some(index) = self.environments.iter().position(|it| it.status() != Status::Running)
        {
            return Err(ResetNeeded::new_err(format!(
                "the episode of environment {index} has ended: call reset(options={{\"reset_mask\": ...}})"
            )));
        }
        let (mut rewards, mut statuses) = (vec![REWARD; self.count], vec![Status::Running; self.count]);
        py.detach(|| {
            for (index, direction) in directions.into_iter().enumerate() {
                let environment = &mut self.environments[index];
                if environment.status() == Status::Running {
                    statuses[index] = environment.step(direction);
                } else {
                    environment.begin_next_game(self.mode);
                    rewards[index] = 0.0;
                }
            }
            (0..self.count).try_for_each(|index| self.record_if_ended(index))
        })?;
        let flags = |wanted| PyArray1::from_iter(py, statuses.iter().map(|&status| status == wanted));
        Ok((rewards.into_pyarray(py), flags(Status::Terminated), flags(Status::Truncated)))
    }

    /// The observation and the info of the first environment.
    fn observe<'py>(&self, py: Python<'py>) -> PyResult<Observed<'py>> {
        arrays::observe(py, self.mode, self.get(0)?.observer())
    }

    /// The batched observations and infos of the environments at `indices`, or of all.
    #[pyo3(signature = (indices=None))]
    fn observe_all<'py>(&self, py: Python<'py>, indices: Option<Vec<usize>>) -> PyResult<Observed<'py>> {
        let observers: Vec<_> = match indices {
            Some(indices) => indices.iter().map(|&index| self.environments[index].observer()).collect(),
            None => self.environments.iter().map(Environment::observer).collect(),
        };
        arrays::observe_all(py, self.mode, &observers)
    }

    fn maze<'py>(&self, py: Python<'py>, index: usize) -> PyResult<MazeParts<'py>> {
        maze_parts(py, &MarkedMaze::from(self.get(index)?.game().puzzle().clone()))
    }

    fn position(&self, index: usize) -> PyResult<Position> {
        let room = self.get(index)?.game().position();
        Ok((room.x, room.y))
    }

    /// Whether Icarus has been in each room, row by row from the top.
    fn visited<'py>(&self, py: Python<'py>, index: usize) -> PyResult<Flags<'py>> {
        let game = self.get(index)?.game();
        let size = game.puzzle().maze().size();
        let mut visited = vec![false; size.area()];
        game.path().for_each(|room| visited[size.index(room)] = true);
        Ok(visited.into_pyarray(py))
    }

    /// Records the unfinished episodes as abandoned, and closes the record.
    fn close(&mut self) -> PyResult<()> {
        let Some(mut file) = self.record_file.take() else { return Ok(()) };
        self.environments.iter().filter(|it| it.is_unfinished()).try_for_each(|it| file.append(it))
    }

    /// A copy is for looking ahead, so its games stay out of the record.
    fn __deepcopy__(&self, memo: &Bound<'_, PyAny>) -> Self {
        Self {
            options: self.options.clone_ref(memo.py()),
            settings: self.settings.clone(),
            environments: self.environments.clone(),
            record_file: None,
            ..*self
        }
    }

    /// A pickle holds the mazes of a list too, since their file may change.
    fn __getnewargs__(&self, py: Python<'_>) -> (Py<PyAny>, usize, Option<Vec<String>>) {
        let mazes = self.settings.list().map(|puzzles| puzzles.iter().map(ToString::to_string).collect());
        (self.options.clone_ref(py), self.count, mazes)
    }

    fn __getstate__(&self) -> Vec<Saved> {
        self.environments.iter().map(Environment::save).collect()
    }

    fn __setstate__(&mut self, state: Vec<Saved>) -> PyResult<()> {
        let restored = state.into_iter().map(|saved| Environment::restore(&self.settings, self.mode, saved));
        self.environments = restored.collect::<Option<_>>().ok_or_else(|| {
            value_error("the pickle of this environment is damaged: make a new environment")
        })?;
        Ok(())
    }
}

impl Environments {
    fn get(&self, index: usize) -> PyResult<&Environment> {
        self.environments.get(index).ok_or_else(not_begun)
    }

    fn record_if_ended(&mut self, index: usize) -> PyResult<()> {
        match &mut self.record_file {
            Some(file) if self.environments[index].status() != Status::Running => {
                file.append(&self.environments[index])
            }
            _ => Ok(()),
        }
    }
}

fn not_begun() -> PyErr {
    ResetNeeded::new_err("no episode has begun: call reset() first")
}
