//! Walls, actions and observations as Python values. Every array is new, since users keep them.

use labyrinth_maze::{Direction, Walls, find_by_name};
use numpy::{PyArray1, PyArray2, PyArrayDyn, PyArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple};
use pyo3::{IntoPyObjectExt, intern};

use crate::observer::{Mode, Observer};
use crate::value_error;

const ACTIONS: &str = "an action is 0 (up), 1 (right), 2 (down) or 3 (left)";

/// An observation, and its `info`.
pub(crate) type Observed<'py> = (Bound<'py, PyAny>, Bound<'py, PyDict>);

/// 1 for each wall, in the order of the actions.
pub(crate) fn wall_flags(walls: Walls) -> [i8; 4] {
    Direction::ALL.map(|side| i8::from(walls.has(side)))
}

/// The inverse of [`wall_flags`].
pub(crate) fn walls_from_flags(flags: [bool; 4]) -> Walls {
    Direction::ALL.into_iter().filter(|&side| flags[side as usize]).collect()
}

pub(crate) fn direction_from_number(action: i64) -> PyResult<Direction> {
    let direction = usize::try_from(action).ok().and_then(|index| Direction::ALL.get(index));
    direction.copied().ok_or_else(|| value_error(format_args!("{ACTIONS}, not {action}")))
}

/// Reads a number, or the name of a direction.
pub(crate) fn direction(action: &Bound<'_, PyAny>) -> PyResult<Direction> {
    if let Ok(name) = action.cast::<PyString>() {
        let directions = Direction::ALL.map(|direction| (direction.name(), direction));
        return find_by_name("action", name.to_str()?, directions).map_err(value_error);
    }
    let number = action.extract().map_err(|_| PyTypeError::new_err(format!("{ACTIONS}, not {action:?}")))?;
    direction_from_number(number)
}

pub(crate) fn observe<'py>(py: Python<'py>, mode: Mode, observer: &Observer) -> PyResult<Observed<'py>> {
    let observation = match mode.shape() {
        Some(shape) => filled(py, &shape, |array| observer.write(array))?,
        None => observer.sentence().into_bound_py_any(py)?,
    };
    Ok((observation, info(py, PyArray1::from_slice(py, &observer.action_mask()), observer.steps())?))
}

/// Like [`observe`], with a row for each observer. Sentences come as a tuple, as Gymnasium batches them.
pub(crate) fn observe_all<'py>(
    py: Python<'py>,
    mode: Mode,
    observers: &[&Observer],
) -> PyResult<Observed<'py>> {
    let observations = match mode.shape() {
        Some(shape) => filled(py, &[&[observers.len()], &shape[..]].concat(), |array| {
            let rows = array.chunks_exact_mut(shape.iter().product());
            py.detach(|| rows.zip(observers).for_each(|(row, observer)| observer.write(row)));
        })?,
        None => PyTuple::new(py, observers.iter().map(|observer| observer.sentence()))?.into_any(),
    };
    let masks: Vec<_> = observers.iter().map(|observer| observer.action_mask()).collect();
    let masks: Bound<PyArray2<_>> =
        PyArray1::from_slice(py, masks.as_flattened()).reshape([masks.len(), 4])?;
    let steps = PyArray1::from_iter(py, observers.iter().map(|observer| i64::from(observer.steps())));
    Ok((observations, info(py, masks, steps)?))
}

fn filled<'py>(
    py: Python<'py>,
    shape: &[usize],
    fill: impl FnOnce(&mut [i8]),
) -> PyResult<Bound<'py, PyAny>> {
    let array = PyArrayDyn::zeros(py, shape, false);
    fill(array.readwrite().as_slice_mut()?);
    Ok(array.into_any())
}

fn info<'py>(
    py: Python<'py>,
    action_mask: impl IntoPyObject<'py>,
    steps: impl IntoPyObject<'py>,
) -> PyResult<Bound<'py, PyDict>> {
    let info = PyDict::new(py);
    info.set_item(intern!(py, "action_mask"), action_mask)?;
    info.set_item(intern!(py, "steps"), steps)?;
    Ok(info)
}
