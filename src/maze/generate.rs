//! `maze` by itself: new mazes.

use std::io::{self, IsTerminal};

use anyhow::ensure;
use indicatif::ProgressBar;
use labyrinth_maze::formats::Format;
use labyrinth_maze::pictures::Kind;
use labyrinth_maze::{MarkedMaze, MazeSpec, Seed, Size};

use super::flags::{GenerateFlags, SpecFlags};
use super::output::{Output, OutputKind, Solution};
use super::progress;
use crate::terminal;

/// The mazes that the flags ask for.
pub(super) struct Batch {
    pub spec: MazeSpec,
    pub seed: Seed,
    pub count: u64,
}

impl Batch {
    pub fn new(flags: &SpecFlags, size: Size) -> anyhow::Result<Self> {
        let algorithm = flags.algorithm.map_or_else(|| "dfs".parse(), Ok)?;
        let most = algorithm.most_rooms();
        ensure!(
            size.area() <= most,
            "{algorithm} is slow, and builds at most {most} rooms, where {size} has {}: choose a smaller maze or another algorithm",
            size.area()
        );
        Ok(Self {
            spec: MazeSpec::new(algorithm, size).braided(flags.braid.unwrap_or(0.0)),
            seed: flags.seed.map_or_else(Seed::secret, Seed::new),
            count: flags.count.unwrap_or(1),
        })
    }

    pub fn rooms(&self) -> u64 {
        self.spec.size().area() as u64 * self.count
    }

    /// The maze at `index`, from corner to corner. `progress` is called with the number of rooms built.
    pub fn maze(&self, index: u64, progress: impl FnMut(usize)) -> MarkedMaze {
        MarkedMaze::corner_to_corner(self.spec.maze_with_progress(self.seed_at(index), progress))
    }

    /// The first maze is that of the seed itself, however many follow.
    fn seed_at(&self, index: u64) -> Seed {
        if index == 0 { self.seed } else { self.seed.derive("maze", index) }
    }

    /// Prints the seed, unless the user chose it.
    pub fn print_seed(&self, flags: &SpecFlags) {
        if flags.seed.is_none() {
            print_seed(self.seed);
        }
    }
}

/// Tells a person at a terminal how to get the same mazes again.
pub(super) fn print_seed(seed: Seed) {
    if io::stderr().is_terminal() {
        terminal::note(format_args!("Seed: {seed}"));
    }
}

pub(super) fn run(flags: &GenerateFlags) -> anyhow::Result<()> {
    let batch = Batch::new(&flags.spec, flags.size)?;
    let output = Output::new(&flags.output, if flags.solve { Solution::Drawn } else { Solution::Hidden })?;
    output.check_size(flags.size, false)?;
    output.check_count(flags.size, batch.count)?;
    if output.kind == OutputKind::Picture(Kind::Gif) {
        output.animate(&batch.spec, (0..batch.count).map(|index| batch.seed_at(index)), batch.count)?;
    } else {
        let bar = progress::rooms(batch.rooms());
        let mazes = (0..batch.count).map(|index| {
            let marked = build(&batch, index, output.kind, &bar);
            let route = flags.solve.then(|| marked.solve()).transpose()?;
            Ok((marked, route))
        });
        output.write(mazes, batch.count, &bar)?;
    }
    batch.print_seed(&flags.spec);
    Ok(())
}

fn build(batch: &Batch, index: u64, kind: OutputKind, bar: &ProgressBar) -> MarkedMaze {
    let before = index * batch.spec.size().area() as u64;
    let progress = |rooms: usize| bar.set_position(before + rooms as u64);
    if kind == OutputKind::Data(Format::Mazes) {
        // These are games for Daedalus to serve, so start and treasure lie where Daedalus would put them.
        batch.spec.puzzle_with_progress(batch.seed_at(index), progress).into()
    } else {
        batch.maze(index, progress)
    }
}
