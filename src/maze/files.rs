//! `maze solve` and `maze convert`: mazes from a file.

use std::io;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use labyrinth_maze::{MarkedMaze, formats};
use labyrinth_viewer::pictures::Kind;

use super::flags::{CourseFlags, FileFlags};
use super::output::{Form, Output, Solution};
use super::progress;
use crate::terminal::{self, counted};

/// Reading fewer bytes than this is over before a spinner could be seen.
const LARGE_FILE: u64 = 10_000_000;

pub(super) fn rewrite(flags: &FileFlags, solve: bool) -> anyhow::Result<()> {
    let output = Output::new(&flags.output, if solve { Solution::Captioned } else { Solution::Hidden })?;
    ensure!(
        output.form != Form::Picture(Kind::Gif),
        "a GIF shows a new maze being built, and a file doesn't say how its maze was: use png or svg"
    );
    let courses = read(&flags.file, &flags.course)?;
    let count = courses.len() as u64;
    courses.iter().try_for_each(|course| output.check(course.size(), 1))?;
    if let Err(error) = output.check(courses[0].size(), count) {
        bail!("{error}, or take one of the file's {count} with --pick N");
    }
    let lossy = match output.form {
        Form::Data(format) if !format.keeps_start_and_goal(&courses[0]) => Some(format.name()),
        _ => None,
    };

    let bar = progress::rooms(rooms(&courses));
    let solved = (1_u64..).zip(courses).map(|(number, course)| {
        let way = solve.then(|| course.solve()).transpose().with_context(|| match count {
            1 => name(&flags.file),
            _ => format!("{}: maze {number}", name(&flags.file)),
        })?;
        Ok((course, way))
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
pub(super) fn read(file: &Path, flags: &CourseFlags) -> anyhow::Result<Vec<MarkedMaze>> {
    let _spinner =
        file.metadata().is_ok_and(|file| file.len() >= LARGE_FILE).then(|| progress::busy("reading"));
    let mut courses =
        if file == "-" { formats::read_from(io::stdin(), &name(file)) } else { formats::read_mazes(file) }?;
    if let Some(number) = flags.pick.map(|number| number as usize) {
        let held = counted(courses.len() as u64, "maze");
        ensure!(number <= courses.len(), "{} holds {held}, so --pick can't take maze {number}", name(file));
        courses = vec![courses.swap_remove(number - 1)];
    }
    courses.into_iter().map(|course| place(course, flags)).collect()
}

/// Applies `--start` and `--goal`.
pub(super) fn place(course: MarkedMaze, flags: &CourseFlags) -> anyhow::Result<MarkedMaze> {
    let start = flags.start.unwrap_or(course.start());
    course.with_start(start).context("--start")?.with_goals(flags.goal.clone()).context("--goal")
}

pub(super) fn rooms(courses: &[MarkedMaze]) -> u64 {
    courses.iter().map(|course| course.size().area() as u64).sum()
}

fn name(file: &Path) -> String {
    if file == "-" { "standard input".to_owned() } else { file.display().to_string() }
}
