//! The flags of `arena score`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::{Args, value_parser};
use labyrinth_arena::MAX_GAMES;
use labyrinth_arena::tournament::Tournament;
use labyrinth_daedalus::Suite;

use crate::arena::flags::{FormatFlags, TimeFlags};
use crate::arena::folder::FolderFlags;
use crate::choices;

#[derive(Debug, Args)]
#[command(after_help = [choices::mazes_help(), choices::flavours_help()].join("\n\n"))]
pub(in crate::arena) struct Flags {
    /// Folders, repositories, archives or source files. They are built and run in the sandbox, as in a tournament
    pub(super) dir: Vec<PathBuf>,
    /// Flavours, with commas between, or `all` [default: samedirection]
    #[arg(short, long, value_name = "NAMES", value_delimiter = ',')]
    pub(super) ia: Vec<String>,
    /// The command of an outside bot; give it again for another
    #[arg(long, value_name = "COMMAND")]
    pub(super) bot: Vec<String>,
    /// The bots read standard input and print their moves, in place of HTTP
    #[arg(long, requires = "bot")]
    pub(super) stdio: bool,
    /// The bots learn from earlier games, so play several runs to see how much that varies
    #[arg(long, requires = "bot")]
    pub(super) learns: bool,
    /// Let flavours play real games as bots do, with the same treasures, in place of walks through all rooms
    #[arg(long)]
    pub(super) real_games: bool,
    /// Play exactly this many games of each player on each maze
    #[arg(short, long, short_alias = 't', alias = "times", value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    pub(super) games: Option<u64>,
    /// Otherwise play until the 95% interval is within this many steps. The cap is 500,000 games, 5,000 where
    /// either side learns, and 500 to 1,000 for an outside bot. A file is played once [default: 0.3, in proportion
    /// above 150 rooms]
    #[arg(long, value_name = "STEPS", value_parser = precision, conflicts_with_all = ["games", "suite"])]
    pub(super) precision: Option<f64>,
    /// Repeat a run [default: a fresh one, which is printed]
    #[arg(long)]
    pub(super) seed: Option<u64>,
    /// Compare every row with this player, or play the games of this saved score and compare with that. Play
    /// stops once the verdict is clear, unless you give --games, --precision or --save
    #[arg(long, value_name = "NAME|FILE")]
    pub(super) baseline: Option<String>,
    /// Keep the score in this file, for a later --baseline
    #[arg(long, value_name = "FILE")]
    pub(super) save: Option<PathBuf>,
    /// Add the games to this file, for `arena view` and `arena report`
    #[arg(long, value_name = "FILE")]
    pub(super) record: Option<PathBuf>,
    /// Begin anew, although the same command was interrupted
    #[arg(long)]
    pub(super) fresh: bool,
    /// How many copies of the players run at once. It changes no result [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u64).range(1..=Tournament::MAX_JOBS as u64))]
    pub(super) jobs: Option<u64>,
    #[command(flatten)]
    pub(super) format: FormatFlags,
    #[command(flatten)]
    pub(super) time: TimeFlags,
    #[command(flatten)]
    pub(super) mazes: MazeFlags,
    #[command(flatten)]
    pub(super) replay: ReplayFlags,
    #[command(flatten)]
    pub(super) folder: FolderFlags,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "What to play on")]
pub(super) struct MazeFlags {
    /// A set of mazes on which skill shows: `standard`, `quick` or `agents` [default: standard, unless you name mazes or
    /// their size]
    #[arg(long, value_name = "NAME", conflicts_with_all = [
        "maze", "maze_file", "generator", "server", "width", "height", "max_steps", "braid"
    ])]
    pub(super) suite: Option<Suite>,
    /// Mazes, with commas between, or `all`. A family of a suite is named like `standard/hall` [default: prim, if
    /// you give a size, a step limit or a braid]
    #[arg(short = 'z', long, value_name = "NAMES", value_delimiter = ',')]
    pub(super) maze: Vec<String>,
    /// Files of games, each scored like a kind of maze
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub(super) maze_file: Vec<PathBuf>,
    /// The command of a Daedalus who prints mazes; give it again for another
    #[arg(long, value_name = "COMMAND")]
    pub(super) generator: Vec<String>,
    /// The command of a Daedalus who is a server; give it again for another
    #[arg(long, value_name = "COMMAND")]
    pub(super) server: Vec<String>,
    /// The width of the mazes [default: 15]
    #[arg(short = 'x', long)]
    pub(super) width: Option<u32>,
    /// The height of the mazes [default: 10]
    #[arg(short = 'y', long)]
    pub(super) height: Option<u32>,
    /// The step limit, and the cost of an unsolved game [default: 500, in proportion above 150 rooms]
    #[arg(short, long, value_name = "STEPS")]
    pub(super) max_steps: Option<u32>,
    /// Open this share of dead ends into loops, from 0 to 1 [default: 0]
    #[arg(long, value_name = "SHARE", allow_negative_numbers = true)]
    pub(super) braid: Option<f64>,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "One game again")]
pub(super) struct ReplayFlags {
    /// Play this game of a score again, and show the bot's output. A score prints the whole command
    #[arg(
        long,
        value_name = "GAME",
        value_parser = value_parser!(u64).range(1..=MAX_GAMES),
        requires = "seed",
        conflicts_with_all = ["suite", "baseline", "save", "json", "csv"]
    )]
    pub(super) replay: Option<u64>,
    /// The games that the bot was started for. Those before GAME are played first [default: the 500 that hold it]
    #[arg(long, value_name = "FIRST-LAST", value_parser = game_range, requires = "replay")]
    pub(super) run: Option<RangeInclusive<u64>>,
    /// Show the game in a browser
    #[arg(long, requires = "replay")]
    pub(super) watch: bool,
}

impl MazeFlags {
    pub(super) const fn names_mazes(&self) -> bool {
        self.suite.is_some()
            || !(self.maze.is_empty()
                && self.maze_file.is_empty()
                && self.generator.is_empty()
                && self.server.is_empty())
    }

    /// The flags that adjust the mazes, as words of a command.
    pub(super) fn setting_words(&self) -> Vec<String> {
        let settings = [
            ("--width", self.width.map(|width| width.to_string())),
            ("--height", self.height.map(|height| height.to_string())),
            ("--braid", self.braid.map(|braid| braid.to_string())),
            ("--max-steps", self.max_steps.map(|steps| steps.to_string())),
        ];
        settings.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?])).flatten().collect()
    }

    pub(super) const fn adjusts_mazes(&self) -> bool {
        self.width.is_some() || self.height.is_some() || self.max_steps.is_some() || self.braid.is_some()
    }
}

fn precision(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|steps| (1e-6..1e9).contains(steps)).ok_or("give a number of steps above 0")
}

fn game_range(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let range = text.split_once('-').and_then(|(first, last)| Some(first.parse().ok()?..=last.parse().ok()?));
    range.ok_or("give two numbers of games, such as 1-500")
}
