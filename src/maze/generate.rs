//! `maze` by itself: new mazes.

use std::io::{self, IsTerminal};

use anyhow::ensure;
use indicatif::ProgressBar;
use labyrinth_maze::formats::Format;
use labyrinth_maze::{MarkedMaze, MazeSpec, Seed, Size};
use labyrinth_viewer::pictures::Kind;

use super::flags::{GenerateFlags, RecipeFlags};
use super::output::{Form, Output, Solution};
use super::progress;
use crate::terminal;

/// The mazes that the flags ask for.
pub(super) struct Batch {
    pub recipe: MazeSpec,
    pub seed: Seed,
    pub count: u64,
}

impl Batch {
    pub fn new(flags: &RecipeFlags, size: Size) -> anyhow::Result<Self> {
        let construction = flags.algorithm.map_or_else(|| "dfs".parse(), Ok)?;
        let most = construction.most_rooms();
        ensure!(
            size.area() <= most,
            "{construction} is slow, and builds at most {most} rooms, where {size} has {}: choose a smaller maze or another algorithm",
            size.area()
        );
        Ok(Self {
            recipe: MazeSpec::new(construction, size).braided(flags.braid.unwrap_or(0.0)),
            seed: flags.seed.map_or_else(Seed::secret, Seed::new),
            count: flags.count.unwrap_or(1),
        })
    }

    pub fn rooms(&self) -> u64 {
        self.recipe.size().area() as u64 * self.count
    }

    /// The maze at `index`, from corner to corner. `progress` hears of the rooms built so far.
    pub fn course(&self, index: u64, progress: impl FnMut(usize)) -> MarkedMaze {
        MarkedMaze::corner_to_corner(self.recipe.maze_with_progress(self.seed_at(index), progress))
    }

    /// The first maze is that of the seed itself, however many follow.
    fn seed_at(&self, index: u64) -> Seed {
        if index == 0 { self.seed } else { self.seed.derive("maze", index) }
    }

    /// Tells a person at a terminal how to get the same mazes again.
    pub fn tell_seed(&self, flags: &RecipeFlags) {
        if flags.seed.is_none() && io::stderr().is_terminal() {
            terminal::note(format_args!("Seed: {}", self.seed));
        }
    }
}

pub(super) fn run(flags: &GenerateFlags) -> anyhow::Result<()> {
    let batch = Batch::new(&flags.recipe, flags.size)?;
    let output = Output::new(&flags.output, if flags.solve { Solution::Drawn } else { Solution::Hidden })?;
    output.check(flags.size, batch.count)?;
    if output.form == Form::Picture(Kind::Gif) {
        output.animate(&batch.recipe, batch.seed)?;
    } else {
        let bar = progress::rooms(batch.rooms());
        let courses = (0..batch.count).map(|index| {
            let course = build(&batch, index, output.form, &bar);
            let way = flags.solve.then(|| course.solve()).transpose()?;
            Ok((course, way))
        });
        output.write(courses, &bar)?;
    }
    batch.tell_seed(&flags.recipe);
    Ok(())
}

fn build(batch: &Batch, index: u64, form: Form, bar: &ProgressBar) -> MarkedMaze {
    let before = index * batch.recipe.size().area() as u64;
    let progress = |rooms: usize| bar.set_position(before + rooms as u64);
    if form == Form::Data(Format::Mazes) {
        // These are games for Daedalus to serve, so start and treasure lie where he would put them.
        batch.recipe.puzzle_with_progress(batch.seed_at(index), progress).into()
    } else {
        batch.course(index, progress)
    }
}
