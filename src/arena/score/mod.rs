//! `arena score`.

mod report;

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, bail};
use clap::{Args, value_parser};
use futures_util::future::try_join_all;
use labyrinth_arena::score::{Scorer, Scores};
use labyrinth_arena::{MAX_GAMES, Player, Program, Transport};
use labyrinth_daedalus::{GameSettings, MazeKind};
use labyrinth_icarus::Flavour;
use labyrinth_maze::formats::read_puzzles;
use labyrinth_maze::{Seed, Size, UnknownName};

use super::flags::{FormatFlags, TimeFlags};
use super::folder::{EntryFolder, FolderFlags};
use super::output::describe_faults;
use crate::{choices, system, terminal};
use report::Report;

/// An outside bot shares this many games among the built-in mazes, but plays at least one run on each.
const BOT_GAMES_IN_ALL: u64 = 3_000;

#[derive(Debug, Args)]
#[command(after_help = [choices::mazes_help(), choices::flavours_help()].join("\n\n"))]
pub(super) struct Flags {
    /// Folders with a labyrinth.toml, which are built and run in the sandbox, as in a tournament
    dir: Vec<PathBuf>,
    /// Flavours, with commas between, or `all` [default: samedirection]
    #[arg(short, long, value_name = "NAMES", value_delimiter = ',')]
    ia: Vec<String>,
    /// The command of an outside bot; give it again for another
    #[arg(long, value_name = "COMMAND")]
    bot: Vec<String>,
    /// The bots read standard input and print their moves, in place of HTTP
    #[arg(long, requires = "bot")]
    stdio: bool,
    /// Play real games with the bots, since they learn from where treasures were
    #[arg(long, requires = "bot")]
    learns: bool,
    /// Mazes, with commas between, or `all` [default: prim]
    #[arg(short = 'z', long, value_name = "NAMES", value_delimiter = ',')]
    maze: Vec<String>,
    /// Files of games, each scored like a kind of maze
    #[arg(long, value_name = "FILE", num_args = 1..)]
    maze_file: Vec<PathBuf>,
    /// Play exactly this many games of each player on each maze
    #[arg(short, long, short_alias = 't', alias = "times", value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    games: Option<u64>,
    /// Otherwise play until the 95% interval is within this many steps. The cap is 500,000 games, 5,000 where
    /// either side learns, and 500 to 1,000 for an outside bot. A file is played once [default: 0.3, in proportion
    /// above 150 rooms]
    #[arg(long, value_name = "STEPS", value_parser = precision, conflicts_with = "games")]
    precision: Option<f64>,
    /// Repeat a run [default: a fresh one, which is printed]
    #[arg(long)]
    seed: Option<u64>,
    /// The width of the mazes
    #[arg(short = 'x', long, default_value_t = Size::CONTEST.width())]
    width: u32,
    /// The height of the mazes
    #[arg(short = 'y', long, default_value_t = Size::CONTEST.height())]
    height: u32,
    /// The step limit, and the cost of an unsolved game [default: 500, in proportion above 150 rooms]
    #[arg(short, long, value_name = "STEPS")]
    max_steps: Option<u32>,
    /// Open this share of dead ends into loops, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, allow_negative_numbers = true)]
    braid: f64,
    #[command(flatten)]
    format: FormatFlags,
    #[command(flatten)]
    time: TimeFlags,
    #[command(flatten)]
    folder: FolderFlags,
}

fn precision(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|steps| (1e-6..1e9).contains(steps)).ok_or("give a number of steps above 0")
}

pub(super) fn run(flags: &Flags) -> anyhow::Result<()> {
    let mazes = mazes(flags)?;
    let folders = system::block_on(try_join_all(flags.dir.iter().map(|path| EntryFolder::open(path))))?;
    let (names, players): (Vec<_>, Vec<_>) = players(flags, &folders)?.into_iter().unzip();
    let seed = flags.seed.map_or_else(Seed::secret, Seed::new);
    let progress = terminal::progress(mazes.len() as u64, "mazes");
    let builtin_mazes = mazes.iter().filter(|(_, settings)| settings.list().is_none()).count() as u64;
    let bot_cap = Scorer::DEFAULT_BOT_CAP.min(BOT_GAMES_IN_ALL / builtin_mazes.max(1));
    let default_precision =
        mazes.iter().map(|(_, settings)| Scorer::default_precision(settings)).fold(0.0, f64::max);
    let mut columns = Vec::new();
    for (maze, settings) in mazes {
        // By its name, so that a maze gets the same games whatever is scored beside it.
        let own_seed = seed.derive(if settings.list().is_some() { "file" } else { &maze }, 0);
        let mut scorer = Scorer::new(own_seed)
            .with_games(flags.games)
            .with_bot_cap(bot_cap)
            .with_limits(flags.time.limits());
        if let Some(precision) = flags.precision {
            scorer = scorer.with_precision(precision);
        }
        let games = AtomicU64::new(0);
        let scores = scorer.score(&players, &settings, || {
            let played = games.fetch_add(1, Ordering::Relaxed);
            if played.is_multiple_of(64) {
                progress.set_message(format!("({played} games)"));
            }
        })?;
        if let Some((name, row)) =
            names.iter().zip(&scores.rows).find(|(_, row)| row.conduct.failed_to_start())
        {
            bail!(describe_faults(name, &row.conduct.faults, &row.conduct.log));
        }
        columns.push((maze, scores));
        progress.inc(1);
    }
    drop(progress);

    let report = Report::new(&names, &columns, seed);
    match flags.format {
        FormatFlags { json: true, .. } => super::output::print_json(&report)?,
        FormatFlags { csv: true, .. } => report.print_csv()?,
        _ => report.print(flags.games.is_none().then_some(flags.precision.unwrap_or(default_precision)))?,
    }
    report_faults(&names, &columns)
}

/// Shows each player's faults from one maze: the first with a fatal fault, if there is one.
fn report_faults(names: &[String], columns: &[(String, Scores)]) -> anyhow::Result<()> {
    let mut has_failed = false;
    for (player, name) in names.iter().enumerate() {
        let logs = columns.iter().map(|(maze, scores)| (maze, &scores.rows[player].conduct));
        let worst =
            logs.filter(|(_, log)| !log.faults.is_empty()).min_by_key(|(_, log)| log.fatal_fault().is_none());
        if let Some((maze, log)) = worst {
            terminal::note(describe_faults(&format!("{name} on {maze}"), &log.faults, &log.log));
            has_failed |= log.fatal_fault().is_some();
        }
    }
    if has_failed {
        bail!("a bot failed, and each game that it left cost the step limit: `arena check` shows more");
    }
    Ok(())
}

fn players(flags: &Flags, folders: &[EntryFolder]) -> anyhow::Result<Vec<(String, Player)>> {
    let mut players = Vec::new();
    for (path, folder) in flags.dir.iter().zip(folders) {
        let name = path.display().to_string();
        let role =
            folder.manifest.icarus.as_ref().with_context(|| format!("{name} has no [icarus] to score"))?;
        let program = system::block_on(folder.build(role, &flags.folder))?;
        players.push((name, Player::outside(program, role.learns.unwrap_or(false))?));
    }
    let transport = if flags.stdio { Transport::Stdio } else { Transport::Http };
    for command in &flags.bot {
        players.push((
            command.clone(),
            Player::outside(Program::new(command)?.with_transport(transport), flags.learns)?,
        ));
    }
    let flavours =
        if flags.ia.is_empty() { vec![Flavour::default()] } else { chosen(&flags.ia, Flavour::all())? };
    players.extend(flavours.into_iter().map(|flavour| (flavour.to_string(), Player::builtin(flavour))));
    Ok(players)
}

fn mazes(flags: &Flags) -> anyhow::Result<Vec<(String, GameSettings)>> {
    let braidable = MazeKind::all().filter(|&kind| flags.braid == 0.0 || kind != MazeKind::Adaptive);
    let kinds = if flags.maze.is_empty() && flags.maze_file.is_empty() {
        vec![MazeKind::default()]
    } else {
        chosen(&flags.maze, braidable)?
    };
    let mut mazes = Vec::new();
    for kind in kinds {
        mazes.push((kind.to_string(), GameSettings::new(kind, flags.width, flags.height)?));
    }
    for path in flags.maze_file.iter().flat_map(|path| split_at_commas(path)) {
        let name = path.display().to_string();
        mazes.push((name.clone(), GameSettings::listed(read_puzzles(&path)?).context(name)?));
    }
    mazes
        .into_iter()
        .map(|(name, settings)| Ok((name, settings.braided(flags.braid)?.with_max_steps(flags.max_steps)?)))
        .collect()
}

/// Files can be listed like names, unless the comma is part of a real file's name.
fn split_at_commas(path: &Path) -> Vec<PathBuf> {
    match path.to_str() {
        Some(list) if !path.exists() => list.split(',').map(PathBuf::from).collect(),
        _ => vec![path.to_owned()],
    }
}

/// What `names` stand for, each once.
fn chosen<T: FromStr<Err = UnknownName> + PartialEq>(
    names: &[String],
    all: impl Iterator<Item = T> + Clone,
) -> Result<Vec<T>, UnknownName> {
    let mut chosen = Vec::new();
    for name in names {
        let named =
            if name.trim().eq_ignore_ascii_case("all") { all.clone().collect() } else { vec![name.parse()?] };
        for each in named {
            if !chosen.contains(&each) {
                chosen.push(each);
            }
        }
    }
    Ok(chosen)
}
