//! `maze sheet`: puzzles to print.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::ensure;
use clap::Args;
use labyrinth_maze::pictures::sheet::{Difficulty, Paper, Sheet};
use labyrinth_maze::{Algorithm, MazeSpec, Seed, Size};

use super::destination::{is_standard_output, write_to};
use super::flags;

/// Each puzzle shows its seed, so one that nobody chose is kept short.
const SEEDS: u64 = 1_000_000_000;

#[derive(Debug, Args)]
pub(super) struct SheetFlags {
    /// Width by height [default: 20x20, or 10x10 if easy and 30x30 if hard]
    #[arg(value_name = "WIDTHxHEIGHT", value_parser = flags::size)]
    size: Option<Size>,
    /// The PDF file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How many puzzles
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u64,
    /// How many puzzles on a page, up to 12
    #[arg(long, value_name = "N", default_value_t = 1)]
    per_page: u32,
    /// easy, medium or hard: by the number of wrong turns along the solution
    #[arg(long, value_name = "LEVEL")]
    difficulty: Option<Difficulty>,
    /// a4 or letter
    #[arg(long, value_name = "NAME", default_value = "a4")]
    paper: Paper,
    /// The title of each page
    #[arg(long, value_name = "TEXT", default_value = "Mazes")]
    title: String,
    /// How to build the mazes
    #[arg(short, long, value_name = "NAME", default_value = "wilson", value_parser = flags::algorithm)]
    algorithm: Algorithm,
    /// Open this share of dead ends into loops, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = flags::share, allow_negative_numbers = true)]
    braid: f64,
    /// The same seed gives the same sheet [default: a random one]
    #[arg(long, allow_negative_numbers = true)]
    seed: Option<u64>,
}

pub(super) fn run(flags: &SheetFlags) -> anyhow::Result<()> {
    if let Some(extension) = flags.output.as_ref().and_then(|path| path.extension()) {
        ensure!(extension.eq_ignore_ascii_case("pdf"), "a sheet is a PDF: name a file that ends in .pdf");
    }
    let path = flags.output.as_deref().filter(|path| !is_standard_output(path));
    ensure!(path.is_some() || !io::stdout().is_terminal(), "a terminal can't show a PDF: add -o puzzles.pdf");

    let size = flags.size.unwrap_or(flags.difficulty.unwrap_or(Difficulty::Medium).usual_size());
    let seed = Seed::new(flags.seed.unwrap_or_else(|| Seed::secret().value() % SEEDS));
    let mut sheet = Sheet::new(MazeSpec::new(flags.algorithm, size).braided(flags.braid), seed)
        .count(flags.count)
        .per_page(flags.per_page)
        .paper(flags.paper)
        .title(&flags.title);
    if let Some(difficulty) = flags.difficulty {
        sheet = sheet.difficulty(difficulty);
    }
    let pdf = sheet.to_pdf()?;
    write_to(path, |out| Ok(out.write_all(&pdf)?))?;
    if flags.seed.is_none() {
        super::generate::print_seed(seed);
    }
    Ok(())
}
