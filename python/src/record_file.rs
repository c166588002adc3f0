//! Episodes saved as a record.

use std::path::Path;

use labyrinth_rules::Recorder;

use pyo3::PyResult;
use pyo3::exceptions::PyOSError;

use crate::environment::Environment;

pub(crate) struct RecordFile {
    recorder: Recorder,
    player: String,
    games: u64,
}

impl RecordFile {
    pub(crate) fn open(path: &Path, player: String) -> PyResult<Self> {
        let recorder = Recorder::open(path).map_err(|error| PyOSError::new_err(error.to_string()))?;
        Ok(Self { recorder, player, games: 0 })
    }

    pub(crate) fn append(&mut self, environment: &Environment) -> PyResult<()> {
        self.games += 1;
        let record = environment.record(&self.player, self.games);
        self.recorder.append(&record).map_err(|error| PyOSError::new_err(error.to_string()))
    }
}
