//! The flags of `maze`.

use std::num::NonZeroU32;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use labyrinth_maze::{Algorithm, Room, Size};

const EXAMPLES: &str = "Examples:
  maze 10x10 -a wilson -s
  maze 30x20 --heat -s -o maze.png
  maze 15x10 -a prim --count 500 -o games.mazes
  maze solve contest.maz
  maze solve picture.jpg -o solved.png
  maze sheet -o puzzles.pdf --count 12 --per-page 2";

pub(super) const DEFAULT_SIZE: &str = "25x25";

/// Generate, solve, measure and draw mazes
#[derive(Debug, Parser)]
#[command(
    name = "maze",
    version,
    args_conflicts_with_subcommands = true,
    args_override_self = true,
    after_help = format!("{}\n\n{EXAMPLES}", algorithms_help()),
)]
pub(super) struct Flags {
    #[command(subcommand)]
    pub command: Option<MazeCommand>,
    #[command(flatten)]
    pub generate: GenerateFlags,
}

#[derive(Debug, Subcommand)]
pub(super) enum MazeCommand {
    /// Draw the shortest route from the start to the nearest goal
    Solve(FileFlags),
    /// Write a maze file in another format
    Convert(FileFlags),
    /// Count dead ends and loops, and measure routes, in a file or in new mazes
    Stats(StatsFlags),
    /// Make a PDF of puzzles to print, with their solutions
    Sheet(super::sheet::SheetFlags),
}

#[derive(Debug, Args)]
pub(super) struct GenerateFlags {
    /// Width by height, each up to 10000
    #[arg(value_name = "WIDTHxHEIGHT", default_value = DEFAULT_SIZE, value_parser = size)]
    pub size: Size,
    #[command(flatten)]
    pub spec: SpecFlags,
    /// Mark the shortest route from top-left to bottom-right
    #[arg(short, long)]
    pub solve: bool,
    #[command(flatten)]
    pub output: OutputFlags,
    #[command(flatten, next_help_heading = "Studio")]
    pub studio: super::studio::StudioFlags,
}

#[derive(Debug, Args)]
pub(super) struct SpecFlags {
    /// How to build the maze [default: dfs]
    #[arg(short, long, value_name = "NAME", value_parser = algorithm)]
    pub algorithm: Option<Algorithm>,
    /// Open this share of dead ends into loops, from 0 to 1
    #[arg(long, value_name = "SHARE", value_parser = share, allow_negative_numbers = true)]
    pub braid: Option<f64>,
    /// The same seed gives the same mazes [default: a random one]
    #[arg(long, allow_negative_numbers = true)]
    pub seed: Option<u64>,
    /// How many mazes to build [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    pub count: Option<u64>,
}

#[derive(Debug, Args)]
pub(super) struct OutputFlags {
    /// Write to this file, in the format of its extension. Several pictures get numbered files
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// What to write, whatever the extension [default: text, or tiles for a tile grid]
    #[arg(short, long, ignore_case = true)]
    pub format: Option<FormatName>,
    /// In a picture, the pixels from one room to the next [default: 32, less in large mazes]
    #[arg(long, value_name = "PIXELS", alias = "cell-size")]
    pub cell: Option<u32>,
    /// In a picture, tint each room by its distance from the start
    #[arg(long, aliases = ["heatmap", "heat-map"])]
    pub heat: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum FormatName {
    #[value(alias = "txt")]
    Text,
    Unicode,
    Mazes,
    Num,
    Maz,
    Json,
    Tiles,
    Csv,
    #[value(alias = "pixel")]
    Pixels,
    Svg,
    Png,
    Gif,
}

#[derive(Debug, Args)]
pub(super) struct FileFlags {
    /// A drawing, a grid of tiles, a picture or another maze file; - is standard input
    pub file: PathBuf,
    #[command(flatten)]
    pub read: ReadFlags,
    #[command(flatten)]
    pub output: OutputFlags,
}

#[derive(Debug, Args)]
pub(super) struct ReadFlags {
    /// Take only the Nth maze of the file, counted from 1
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub pick: Option<u32>,
    /// Start in this room or tile instead, counted from 0,0 at the top-left; in a picture without a grid, at this pixel
    #[arg(long, value_name = "X,Y", value_parser = room)]
    pub start: Option<Room>,
    /// End in this room or tile instead; repeat it for several goals
    #[arg(long, value_name = "X,Y", value_parser = room)]
    pub goal: Vec<Room>,
    /// Take the start and the goal from a convention instead
    #[arg(long, value_name = "NAME", ignore_case = true)]
    pub ends: Option<Ends>,
    /// The symbols that are walls in a tile grid, such as 0 or '#~'; in a picture, dark or light
    #[arg(long, value_name = "SYMBOLS", allow_hyphen_values = true)]
    pub wall: Option<String>,
    /// The width of a tile: in pixels in a picture, and in characters in text
    #[arg(long, value_name = "N")]
    pub tile_size: Option<NonZeroU32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum Ends {
    Corners,
    Micromouse,
}

#[derive(Debug, Args)]
#[command(arg_required_else_help = true)]
pub(super) struct StatsFlags {
    /// A maze file (- is standard input), or the size of new mazes [default with -a: 25x25]
    #[arg(value_name = "FILE|WIDTHxHEIGHT", required_unless_present = "algorithm")]
    pub subject: Option<PathBuf>,
    #[command(flatten)]
    pub spec: SpecFlags,
    #[command(flatten)]
    pub read: ReadFlags,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

fn algorithms_help() -> String {
    let lines = Algorithm::all().map(|each| format!("\n  {each:16} {}", each.summary()));
    format!("Algorithms:{}", lines.collect::<String>())
}

pub(super) fn size(text: &str) -> Result<Size, String> {
    let is_number = |side: &str| !side.is_empty() && side.bytes().all(|byte| byte.is_ascii_digit());
    let sides = text.split_once(['x', 'X', '×']).map(|(width, height)| (width.trim(), height.trim()));
    match sides.filter(|&(width, height)| is_number(width) && is_number(height)) {
        Some((width, height)) => match (width.parse(), height.parse()) {
            (Ok(width), Ok(height)) => Size::new(width, height).map_err(|error| error.to_string()),
            _ => Err(format!("too large: width and height can be at most {}", Size::MAX_SIDE)),
        },
        None if text.starts_with(|first: char| first.is_ascii_digit() || "xX".contains(first)) => {
            Err("give width and height as two whole numbers, such as 10x10".to_owned())
        }
        None => {
            Err("give a size such as 10x10, or first of all a command: solve, convert, stats or sheet"
                .to_owned())
        }
    }
}

pub(super) fn algorithm(name: &str) -> Result<Algorithm, String> {
    if name.trim().eq_ignore_ascii_case("adaptive") {
        return Err("adaptive is not an algorithm, but a Daedalus that learns on which mazes Icarus does \
                    worst: run it with `daedalus --maze adaptive`"
            .to_owned());
    }
    name.parse::<Algorithm>().map_err(|error| error.to_string())
}

pub(super) fn share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("give a share from 0 to 1, such as 0.5")
}

fn room(text: &str) -> Result<Room, &'static str> {
    let read = |(x, y): (&str, &str)| Some(Room::new(x.trim().parse().ok()?, y.trim().parse().ok()?));
    text.split_once(',').and_then(read).ok_or("give a column and a row, such as 0,15")
}
