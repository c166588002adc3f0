//! `labyrinth_gym._native`: the rules and the mazes, for the Python code in `package/`.
//!
//! Nothing here is public to users. `_native.pyi` has the Python types.

mod agents;
mod arrays;
mod environment;
mod environments;
mod map_view;
mod mazes;
mod observer;
mod options;
mod record_file;
mod sentence;
mod stdio_observer;

use std::fmt::Display;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::agents::{AgentSeries, agent_estimate, agent_families};
    #[pymodule_export]
    use crate::environments::Environments;
    #[pymodule_export]
    use crate::mazes::{generate, read_mazes, solve};
    #[pymodule_export]
    use crate::stdio_observer::StdioObserver;
}

fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}
