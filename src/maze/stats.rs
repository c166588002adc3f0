//! `maze stats`: the measures of one maze, or their means over several.

use std::path::Path;

use anyhow::{anyhow, ensure};
use labyrinth_maze::{MarkedMaze, Maze, Seed, Size, Statistics};
use serde_json::{Value, json};

use super::flags::{self, StatsFlags};
use super::generate::Batch;
use super::{input, progress};
use crate::terminal::{counted, say};

/// Sample walks through mazes with loops cover about this many rooms in all.
const ROOMS_WALKED: u64 = 2_000_000;
const MAX_WALKS: u64 = 4000;

pub(super) fn run(flags: &StatsFlags) -> anyhow::Result<()> {
    let subject = flags.subject.as_deref().unwrap_or(Path::new(flags::DEFAULT_SIZE));
    let size = flags::size(&subject.to_string_lossy());
    let spec = &flags.spec;
    let is_size =
        |name: &str| name.contains(['x', 'X']) && name.chars().all(|each| "0123456789xX".contains(each));
    if spec.algorithm.is_some() || (subject.to_str().is_some_and(is_size) && !subject.exists()) {
        ensure!(size.is_ok() || !subject.exists(), "-a measures new mazes: give either -a or a file");
        ensure!(flags.read.pick.is_none(), "--pick is for a file, not for new mazes");
        ensure!(
            flags.read.wall.is_none() && flags.read.tile_size.is_none(),
            "--wall and --tile-size are for a file, not for new mazes"
        );
        let size = size.map_err(|cause| anyhow!("{} is not a size: {cause}", subject.display()))?;
        let batch = Batch::new(spec, size)?;
        let mazes =
            (0..batch.count).map(|index| input::override_ends(batch.maze(index, |_| ()), &flags.read));
        measure(mazes, batch.rooms(), batch.seed)?.print(flags.json)?;
        batch.print_seed(spec);
        Ok(())
    } else {
        ensure!(
            spec.braid.is_none() && spec.count.is_none(),
            "--braid and --count are for new mazes, not for a file"
        );
        let mazes = input::choose(input::open(subject, &flags.read)?, subject, &flags.read)?;
        let rooms = input::total_area(&mazes);
        measure(mazes.into_iter().map(Ok), rooms, Seed::new(spec.seed.unwrap_or(0)))?.print(flags.json)
    }
}

fn measure(
    mazes: impl Iterator<Item = anyhow::Result<MarkedMaze>>,
    rooms: u64,
    seed: Seed,
) -> anyhow::Result<Totals> {
    let one = mazes.size_hint().1 == Some(1);
    let bar = if one && rooms >= progress::MIN_ROOMS {
        progress::busy("measuring")
    } else {
        progress::rooms(rooms)
    };
    let walks = (ROOMS_WALKED / rooms).clamp(1, MAX_WALKS) as usize;
    let mut totals = Totals::default();
    for marked in mazes {
        let marked = marked?;
        totals.add(marked.maze(), &Statistics::measure(&marked, walks, seed.derive("walks", totals.mazes)));
        bar.inc(marked.size().area() as u64);
    }
    Ok(totals)
}

#[derive(Default)]
struct Totals {
    mazes: u64,
    /// None if the sizes differ.
    size: Option<Size>,
    rooms: u64,
    dead_ends: u64,
    loops: u64,
    unreachable: u64,
    longest_way: u64,
    longest_way_unsure: bool,
    solvable: u64,
    solution: u64,
    score: f64,
    fair_score: f64,
    scores_sampled: bool,
}

impl Totals {
    fn add(&mut self, maze: &Maze, measured: &Statistics) {
        let size = maze.size();
        self.size = Some(size).filter(|_| self.mazes == 0 || self.size == Some(size));
        self.mazes += 1;
        self.rooms += maze.room_count() as u64;
        self.dead_ends += measured.dead_ends as u64;
        self.loops += measured.loops as u64;
        self.unreachable += measured.unreachable as u64;
        self.longest_way += u64::from(measured.longest_way);
        self.longest_way_unsure |= !measured.longest_way_exact;
        self.solvable += u64::from(measured.solution.is_some());
        self.solution += u64::from(measured.solution.unwrap_or(0));
        self.score += measured.score;
        self.fair_score += measured.fair_score;
        self.scores_sampled |= !measured.scores_exact;
    }

    fn print(&self, json: bool) -> anyhow::Result<()> {
        if json {
            return Ok(say!("{:#}", self.json())?);
        }
        Ok(self.rows().iter().try_for_each(|(label, value)| say!("{:20} {value}", format!("{label}:")))?)
    }

    fn json(&self) -> Value {
        let mean = |total: u64, count: u64| match count {
            0 => Value::Null,
            _ if total.is_multiple_of(count) => json!(total / count),
            _ => json!(total as f64 / count as f64),
        };
        json!({
            "version": 1,
            "mazes": self.mazes,
            "width": self.size.map(Size::width),
            "height": self.size.map(Size::height),
            "rooms": mean(self.rooms, self.mazes),
            "dead_ends": mean(self.dead_ends, self.mazes),
            "dead_end_share": self.dead_ends as f64 / self.rooms as f64,
            "loops": mean(self.loops, self.mazes),
            "unreachable_rooms": mean(self.unreachable, self.mazes),
            "longest_way": mean(self.longest_way, self.mazes),
            "longest_way_exact": !self.longest_way_unsure,
            "solution_length": mean(self.solution, self.solvable),
            "unsolvable": self.mazes - self.solvable,
            "backtracking_score": self.score / self.mazes as f64,
            "backtracking_score_any_start": self.fair_score / self.mazes as f64,
            "backtracking_score_exact": !self.scores_sampled,
        })
    }

    fn rows(&self) -> [(&'static str, String); 7] {
        let mazes = self.mazes as f64;
        let decimals = usize::from(self.mazes > 1);
        let mean = |total: u64| format!("{:.decimals$}", total as f64 / mazes);
        let steps = |total: u64, count: u64| match self.mazes {
            1 => counted(total, "step"),
            _ => format!("{:.1} steps", total as f64 / count as f64),
        };
        let size = self.size.map_or("several sizes".to_owned(), |size| size.to_string());
        let solution = match (self.solvable, self.mazes - self.solvable) {
            (0, _) => "none: the goal can't be reached".to_owned(),
            (solvable, 0) => steps(self.solution, solvable),
            (solvable, others) => {
                format!("{}; in {others} the goal can't be reached", steps(self.solution, solvable))
            }
        };
        let at_least = if self.longest_way_unsure { "at least " } else { "" };
        let about = if self.scores_sampled { "about " } else { "" };
        let (score, fair_score) = (self.score / mazes, self.fair_score / mazes);
        [
            match self.mazes {
                1 => ("Size", format!("{size}, {}", counted(self.rooms, "room"))),
                count => ("Means of", format!("{count} mazes of {size}")),
            },
            (
                "Dead ends",
                format!(
                    "{} ({:.1}% of rooms)",
                    mean(self.dead_ends),
                    100.0 * self.dead_ends as f64 / self.rooms as f64
                ),
            ),
            ("Loops", mean(self.loops)),
            ("Unreachable rooms", mean(self.unreachable)),
            ("Longest way", format!("{at_least}{}", steps(self.longest_way, self.mazes))),
            ("Solution length", solution),
            (
                "Backtracking Icarus",
                format!("{about}{score:.1} steps from the start, {fair_score:.1} from a random room"),
            ),
        ]
    }
}
