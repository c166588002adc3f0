//! Reading a maze file as the flags ask, and saying how it was read.

use std::collections::HashSet;
use std::io;
use std::path::Path;

use anyhow::{Context, ensure};
use labyrinth_maze::formats::{Contents, FreeRoute, FreeSpace, LoadedMaze, Reader};
use labyrinth_maze::{MarkedMaze, Room};

use super::flags::{Ends, ReadFlags};
use super::progress;
use crate::terminal::{self, counted};

/// Reading fewer bytes than this is over before a spinner could be seen.
const LARGE_FILE: u64 = 10_000_000;
const MAX_GOALS_SHOWN: usize = 4;

/// The mazes of a file that the flags choose. There is at least one.
///
/// How they were read goes to standard error, since scripts read standard output.
pub(super) fn choose(contents: Contents, file: &Path, flags: &ReadFlags) -> anyhow::Result<Vec<MarkedMaze>> {
    let mut loaded = contents.into_mazes().with_context(|| name(file))?;
    if let Some(number) = flags.pick.map(|number| number as usize) {
        let held = counted(loaded.len() as u64, "maze");
        ensure!(number <= loaded.len(), "{} holds {held}, so --pick can't take maze {number}", name(file));
        loaded = vec![loaded.swap_remove(number - 1)];
    }
    let is_single = loaded.len() == 1;
    let mut said = HashSet::new();
    let mut mazes = Vec::with_capacity(loaded.len());
    for LoadedMaze { maze, format, start_reason, goal_reason, mut notes, unclear_ends, .. } in loaded {
        notes.retain(|note| !is_settled(note, flags));
        if let Some(doubt) = unclear_ends.filter(|_| !are_ends_given(flags)) {
            print_notes(&notes);
            return Err(doubt).with_context(|| name(file));
        }
        let maze = override_ends(maze, flags).inspect_err(|_| print_notes(&notes))?;
        let ends_reason = flags.ends.map(|_| "as --ends says");
        let start_reason = flags.start.map(|_| "as --start says").or(ends_reason).unwrap_or(&start_reason);
        let goal_reason =
            flags.goal.first().map(|_| "as --goal says").or(ends_reason).unwrap_or(&goal_reason);
        let report = if is_single {
            let unit = if maze.maze().is_tile_grid() { "tiles" } else { "rooms" };
            let (size, start, goals) = (maze.size(), maze.start(), list(maze.goals()));
            format!(
                "Format: {format}; {size} {unit}\nStart:  {start}, {start_reason}\nGoal:   {goals}, {goal_reason}"
            )
        } else {
            format!("Format: {format}\nStart:  {start_reason}\nGoal:   {goal_reason}")
        };
        // A file of many mazes gets each text once.
        if said.insert(report.clone()) {
            terminal::note(report);
        }
        notes.retain(|note| said.insert(note.clone()));
        print_notes(&notes);
        mazes.push(maze);
    }
    Ok(mazes)
}

/// The way through a picture without a grid. How it was read goes to standard error.
pub(super) fn solve_free_space(
    space: &FreeSpace,
    file: &Path,
    flags: &ReadFlags,
) -> anyhow::Result<FreeRoute> {
    terminal::note(format_args!("Format: {}", space.format()));
    ensure!(
        flags.pick.is_none_or(|number| number == 1),
        "{} holds 1 maze, so --pick can't take another",
        name(file)
    );
    ensure!(
        flags.ends.is_none(),
        "--ends needs rooms or tiles: give the ends in pixels, with --start and --goal"
    );
    let route = space.solve(flags.start, &flags.goal);
    if let Ok(FreeRoute { ends: [(start, start_reason), (goal, goal_reason)], .. }) = &route {
        terminal::note(format_args!(
            "Start:  pixel {start}, {start_reason}\nGoal:   pixel {goal}, {goal_reason}"
        ));
    }
    print_notes(space.notes());
    route.with_context(|| name(file))
}

pub(super) fn open(file: &Path, flags: &ReadFlags) -> anyhow::Result<Contents> {
    let _spinner =
        file.metadata().is_ok_and(|file| file.len() >= LARGE_FILE).then(|| progress::busy("reading"));
    let mut reader = Reader::new().keep_unclear_ends();
    if let Some(wall) = &flags.wall {
        reader = reader.wall(wall);
    }
    if let Some(size) = flags.tile_size {
        reader = reader.tile_size(size);
    }
    Ok(if file == "-" { reader.open_stream(io::stdin(), &name(file)) } else { reader.open_file(file) }?)
}

/// Whether the note is about the start and the goal, and the flags already set both.
fn is_settled(note: &str, flags: &ReadFlags) -> bool {
    are_ends_given(flags) && (note.contains("--ends") || note.contains("--start"))
}

fn are_ends_given(flags: &ReadFlags) -> bool {
    flags.ends.is_some() || flags.start.is_some() && !flags.goal.is_empty()
}

fn print_notes(notes: &[String]) {
    notes.iter().for_each(|note| terminal::note(format_args!("note: {note}")));
}

fn list(goals: &[Room]) -> String {
    let mut names: Vec<_> = goals.iter().take(MAX_GOALS_SHOWN).map(Room::to_string).collect();
    if goals.len() > MAX_GOALS_SHOWN {
        names.push(format!("{} more", goals.len() - MAX_GOALS_SHOWN));
    }
    names.join(" or ")
}

/// Applies `--ends`, `--start` and `--goal`.
pub(super) fn override_ends(marked: MarkedMaze, flags: &ReadFlags) -> anyhow::Result<MarkedMaze> {
    let marked = match flags.ends {
        None => marked,
        Some(Ends::Corners) => MarkedMaze::corner_to_corner(marked.maze().clone()),
        Some(Ends::Micromouse) => {
            ensure!(
                !marked.maze().is_tile_grid(),
                "--ends micromouse is not for tile grids: use --start and --goal"
            );
            MarkedMaze::micromouse(marked.maze().clone())
        }
    };
    let start = flags.start.unwrap_or(marked.start());
    marked.with_start(start).context("--start")?.with_goals(flags.goal.clone()).context("--goal")
}

/// The work of going through these mazes, for a progress bar.
pub(super) fn total_area(mazes: &[MarkedMaze]) -> u64 {
    mazes.iter().map(|marked| marked.size().area() as u64).sum()
}

pub(super) fn name(file: &Path) -> String {
    if file == "-" { "standard input".to_owned() } else { file.display().to_string() }
}
