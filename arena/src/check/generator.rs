//! A few mazes from a generator.

use std::io;

use labyrinth_maze::{Seed, Size};
use labyrinth_protocol::DEFAULT_MAX_STEPS;

use super::{Checklist, Status};
use crate::transport::generate_mazes;
use crate::{FaultKind, Program, TimeLimits};

const STARTS: &str = "starts, and prints";
const IS_VALID: &str = "each line is a connected maze of the size that was asked for";
const COUNTS: &str = "prints as many mazes as it is asked to, in time";

const MAZES: u64 = 10;

pub(super) async fn check_generator(
    program: &Program,
    size: Size,
    seed: Seed,
    limits: TimeLimits,
) -> io::Result<Checklist> {
    let mut list = Checklist::new(&[STARTS, IS_VALID, COUNTS]);
    let (_, log) =
        generate_mazes(program, MAZES, (size, seed.derive("generator", 0)), DEFAULT_MAX_STEPS, limits)
            .await?;
    match log.fatal_fault() {
        Some(fault) if !log.started => list.fail(STARTS, fault),
        Some(fault) if fault.kind == FaultKind::BadMaze => list.fail(IS_VALID, fault),
        Some(fault) => list.fail(COUNTS, fault),
        None => [IS_VALID, COUNTS].into_iter().for_each(|rule| list.pass(rule)),
    }
    list.expect(STARTS, log.started, Status::Failed, "it printed nothing");
    list.log = log;
    Ok(list)
}

/// The rules that a generator has broken if it has a fault of this `kind`.
pub(super) const fn broken_by(kind: FaultKind) -> &'static [&'static str] {
    match kind {
        FaultKind::BadMaze => &[IS_VALID],
        kind if kind.is_fatal() => &[COUNTS],
        _ => &[],
    }
}
