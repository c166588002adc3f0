//! `maze solve` and `maze convert`: mazes from a file.

use anyhow::{Context, bail, ensure};
use labyrinth_maze::formats::{Contents, FreeSpace};
use labyrinth_maze::pictures::Kind;

use super::flags::FileFlags;
use super::output::{self, Output, OutputKind, Solution};
use super::{input, progress};
use crate::terminal::{self, say};

pub(super) fn run(flags: &FileFlags, solve: bool) -> anyhow::Result<()> {
    let mut output = Output::new(&flags.output, if solve { Solution::Captioned } else { Solution::Hidden })?;
    ensure!(
        output.kind != OutputKind::Picture(Kind::Gif),
        "a GIF shows a new maze being built, and a file doesn't say how its maze was: use png or svg"
    );
    let contents = input::open(&flags.file, &flags.read)?;
    let picture = match &contents {
        Contents::FreeSpace(space) if solve => return solve_free_space(space, flags, &output),
        Contents::Mazes(mazes) if solve && output.is_plain_png() => mazes[0].picture.clone(),
        _ => None,
    };
    let mazes = input::choose(contents, &flags.file, &flags.read)?;
    if let Some(picture) = picture {
        let route = mazes[0].solve().with_context(|| input::name(&flags.file))?;
        return output.write_on_picture(
            picture.picture(),
            &picture.stroke(&route),
            &output::steps_caption(&route),
        );
    }
    if flags.output.format.is_none() && mazes.iter().all(|marked| marked.maze().is_tile_grid()) {
        output.prefer_tiles();
    }
    let count = mazes.len() as u64;
    mazes.iter().try_for_each(|marked| output.check_size(marked.size(), marked.maze().is_tile_grid()))?;
    if let Err(error) = output.check_count(mazes[0].size(), count) {
        bail!("{error}, or take one of the file's {count} with --pick N");
    }
    let loss = match output.kind {
        OutputKind::Data(format) if mazes.iter().all(|marked| format.keeps_start_and_goal(marked)) => None,
        OutputKind::Data(format) if format.is_tiles() => {
            Some("the start is also a goal, and its tile can show only the start".to_owned())
        }
        OutputKind::Data(format) => Some(format!(
            "the {} format holds only walls, so the start is now bottom-left and the goal the centre",
            format.name()
        )),
        OutputKind::Picture(_) => None,
    };

    let bar = progress::rooms(input::total_area(&mazes));
    let solved = (1_u64..).zip(mazes).map(|(number, marked)| {
        let route = solve.then(|| marked.solve()).transpose().with_context(|| match count {
            1 => input::name(&flags.file),
            _ => format!("{}: maze {number}", input::name(&flags.file)),
        })?;
        Ok((marked, route))
    });
    output.write(solved, count, &bar)?;
    if let Some(loss) = loss {
        terminal::note(format_args!("note: {loss}"));
    }
    Ok(())
}

fn solve_free_space(space: &FreeSpace, flags: &FileFlags, output: &Output) -> anyhow::Result<()> {
    const CAPTION: &str = "There is a way. It has no steps, since the picture has no square grid";
    let wants_nothing = flags.output.output.is_none() && flags.output.format.is_none();
    ensure!(
        wants_nothing || output.is_plain_png(),
        "{} has no square grid, so its way can only be drawn on it: use -o solved.png, without --cell or --heat",
        input::name(&flags.file)
    );
    let route = input::solve_free_space(space, &flags.file, &flags.read)?;
    if wants_nothing {
        return Ok(say!("{CAPTION}. To see it, add -o solved.png")?);
    }
    output.write_on_picture(space.picture(), &route.stroke, CAPTION)
}
