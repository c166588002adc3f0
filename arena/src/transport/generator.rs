//! A Daedalus that prints mazes in the `.mazes` format, and exits.

use std::io;
use std::time::Duration;

use labyrinth_maze::{Maze, Puzzle, Room, Seed, Size};
use labyrinth_sandbox::Channel;

use super::lines::{LineTooLong, Lines};
use crate::fault::Failure;
use crate::program::{Clock, LaunchValues, RunningProgram};
use crate::{FaultKind, FaultLog, Program, TimeLimits};

/// Room for the six numbers before the walls, or for a comment.
const LINE_MARGIN: usize = 1024;
/// How long a generator gets to exit after it has closed its output.
const GRACE: Duration = Duration::from_secs(1);

/// Runs a generator for `count` mazes of `size`. There are none if it has a fatal fault.
pub(crate) async fn generate_mazes(
    program: &Program,
    count: u64,
    (size, seed): (Size, Seed),
    max_steps: u32,
    limits: TimeLimits,
) -> io::Result<(Vec<Maze>, FaultLog)> {
    let values = LaunchValues { times: count, max_steps, mazes: Some((size, seed)) };
    let mut clock = Clock::new(limits);
    let mut running = match RunningProgram::start(program, Channel::Stdio, values, &mut clock).await {
        Ok(running) => running,
        Err(Failure::Program(fault)) => return Ok((Vec::new(), FaultLog::not_started(fault, String::new()))),
        Err(Failure::System(error)) => return Err(error),
    };
    let read = read_mazes(&mut running, &mut clock, count, size).await;
    let mut log = FaultLog { started: !clock.is_starting(), ..FaultLog::default() };
    let mazes = match read {
        Ok(mazes) => mazes,
        Err(Failure::Program(fault)) => {
            log.add(fault, 0);
            Vec::new()
        }
        Err(Failure::System(error)) => return Err(error),
    };
    running.stop(&mut log).await;
    Ok((mazes, log))
}

async fn read_mazes(
    running: &mut RunningProgram,
    clock: &mut Clock,
    count: u64,
    size: Size,
) -> Result<Vec<Maze>, Failure> {
    // Dropping its input closes it.
    let (_, output) = running.process().take_pipes().expect("a process on stdio has pipes");
    let mut lines = Lines::new(output, size.area() + LINE_MARGIN);
    let mut mazes = Vec::new();
    let mut line_number = 0_u64;
    while (mazes.len() as u64) < count {
        let Some(line) = clock.time(lines.next()).await? else {
            let mut fault = match running.wait_for(GRACE).await {
                Some(ending) => ending.into_fault(),
                None => FaultKind::ExitedEarly.because("it closed its output"),
            };
            fault.detail += &format!(", having printed {} of {count} mazes", mazes.len());
            return Err(fault.into());
        };
        clock.contacted();
        line_number += 1;
        let bad_maze = |cause| FaultKind::BadMaze.because(format_args!("line {line_number}: {cause}"));
        let line = line.map_err(|LineTooLong| bad_maze(format!("it is too long for a maze of {size}")))?;
        if !line.is_empty() && !line.starts_with('#') {
            mazes.push(parse_maze(&line, size).map_err(bad_maze)?);
            running.count_message();
            clock.earn(size.area() as u64);
            clock.next_game();
        }
    }
    Ok(mazes)
}

fn parse_maze(line: &str, agreed: Size) -> Result<Maze, String> {
    let puzzle = line.parse::<Puzzle>().map_err(|error| error.to_string())?;
    let (maze, size) = (puzzle.maze(), puzzle.maze().size());
    if size != agreed {
        return Err(format!("the maze is {size}, and {agreed} was asked for"));
    }
    let corner = Room::new(0, 0);
    let distances = maze.distances(corner);
    match size.rooms().find(|&room| distances.to(room).is_none()) {
        Some(room) => Err(format!("the maze is not connected: {room} can't be reached from {corner}")),
        None => Ok(maze.clone()),
    }
}
