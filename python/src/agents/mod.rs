//! The suite `agents`, as a language model plays it: in sentences, and with a budget of replies.

mod estimate;
mod series;

use labyrinth_daedalus::Family;
use pyo3::prelude::*;

pub(crate) use estimate::agent_estimate;
pub(crate) use series::AgentSeries;

use crate::value_error;

/// Each family, with the most games that it gets. A backtracker needs about 400 replies for them.
/// Like the mazes, these numbers belong to the suite's version.
const FAMILIES: [(&str, u64); 5] = [
    ("agents-1/small", 40),
    ("agents-1/rooms", 30),
    ("agents-1/loops", 20),
    ("agents-1/rings", 16),
    ("agents-1/habit", 12),
];

/// The name of each family, and whether it has a habit.
#[pyfunction]
pub(crate) fn agent_families() -> PyResult<Vec<(&'static str, bool)>> {
    FAMILIES.iter().map(|&(name, _)| Ok((name, family_and_games(name)?.0.has_habit()))).collect()
}

fn family_and_games(name: &str) -> PyResult<(Family, u64)> {
    let games = labyrinth_maze::find_by_name("family", name, FAMILIES).map_err(value_error)?;
    Ok((name.parse().map_err(value_error)?, games))
}
