//! `maze solve` and `maze convert`: mazes from a file.

use std::io;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use labyrinth_maze::{MarkedMaze, formats};
use labyrinth_viewer::pictures::Kind;

use super::flags::{FileFlags, ReadFlags};
use super::output::{Output, OutputKind, Solution};
use super::progress;
use crate::terminal::{self, counted};

/// Reading fewer bytes than this is over before a spinner could be seen.
const LARGE_FILE: u64 = 10_000_000;

pub(super) fn run(flags: &FileFlags, solve: bool) -> anyhow::Result<()> {
    let output = Output::new(&flags.output, if solve { Solution::Captioned } else { Solution::Hidden })?;
    ensure!(
        output.kind != OutputKind::Picture(Kind::Gif),
        "a GIF shows a new maze being built, and a file doesn't say how its maze was: use png or svg"
    );
    let mazes = read(&flags.file, &flags.read)?;
    let count = mazes.len() as u64;
    mazes.iter().try_for_each(|marked| output.check(marked.size(), 1))?;
    if let Err(error) = output.check(mazes[0].size(), count) {
        bail!("{error}, or take one of the file's {count} with --pick N");
    }
    let lossy = match output.kind {
        OutputKind::Data(format) if !format.keeps_start_and_goal(&mazes[0]) => Some(format.name()),
        _ => None,
    };

    let bar = progress::rooms(rooms(&mazes));
    let solved = (1_u64..).zip(mazes).map(|(number, marked)| {
        let route = solve.then(|| marked.solve()).transpose().with_context(|| match count {
            1 => name(&flags.file),
            _ => format!("{}: maze {number}", name(&flags.file)),
        })?;
        Ok((marked, route))
    });
    output.write(solved, &bar)?;
    if let Some(format) = lossy {
        terminal::note(format_args!(
            "note: the {format} format holds only walls, so the start is now bottom-left and the goal the centre"
        ));
    }
    Ok(())
}

/// The mazes of a file that the flags choose. There is at least one.
pub(super) fn read(file: &Path, flags: &ReadFlags) -> anyhow::Result<Vec<MarkedMaze>> {
    let _spinner =
        file.metadata().is_ok_and(|file| file.len() >= LARGE_FILE).then(|| progress::busy("reading"));
    let mut mazes =
        if file == "-" { formats::read_from(io::stdin(), &name(file)) } else { formats::read_mazes(file) }?;
    if let Some(number) = flags.pick.map(|number| number as usize) {
        let held = counted(mazes.len() as u64, "maze");
        ensure!(number <= mazes.len(), "{} holds {held}, so --pick can't take maze {number}", name(file));
        mazes = vec![mazes.swap_remove(number - 1)];
    }
    mazes.into_iter().map(|marked| override_ends(marked, flags)).collect()
}

/// Applies `--start` and `--goal`.
pub(super) fn override_ends(marked: MarkedMaze, flags: &ReadFlags) -> anyhow::Result<MarkedMaze> {
    let start = flags.start.unwrap_or(marked.start());
    marked.with_start(start).context("--start")?.with_goals(flags.goal.clone()).context("--goal")
}

pub(super) fn rooms(mazes: &[MarkedMaze]) -> u64 {
    mazes.iter().map(|marked| marked.size().area() as u64).sum()
}

fn name(file: &Path) -> String {
    if file == "-" { "standard input".to_owned() } else { file.display().to_string() }
}
