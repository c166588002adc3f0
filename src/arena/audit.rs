//! `arena audit`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::bail;
use clap::{ArgGroup, Args, value_parser};
use labyrinth_arena::audit::{Audit, AuditError, Auditor, Subject};
use labyrinth_arena::{MAX_GAMES, Program};
use labyrinth_daedalus::{GameSettings, MazeKind};
use labyrinth_maze::formats::read_puzzles;
use labyrinth_maze::{Seed, Size};
use labyrinth_plumbing::one_line;
use serde::Serialize;

use super::flags::TimeFlags;
use super::output::{describe_faults, print_json};
use crate::choices::seconds;
use crate::system;
use crate::terminal::{self, counted, say};

const FINDING: u8 = 1;
const FAILURE: u8 = 2;

#[derive(Debug, Args)]
#[command(group = ArgGroup::new("subject").required(true))]
#[command(after_help = "Exits with 0 if no bias is found, 1 for a finding, and 2 for any other failure.")]
pub(super) struct Flags {
    /// The command of a server
    #[arg(long, value_name = "COMMAND", group = "subject")]
    server: Option<String>,
    /// The address of a running server, which is left running
    #[arg(long, group = "subject")]
    url: Option<String>,
    /// A built-in maze
    #[arg(short = 'z', long, value_name = "NAME", group = "subject")]
    maze: Option<MazeKind>,
    /// A file of games
    #[arg(long, value_name = "FILE", group = "subject")]
    maze_file: Option<PathBuf>,
    /// The most games to play; more find weaker bias [default: 2000]
    #[arg(short, long, value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    games: Option<u64>,
    /// Begin no game after this long [default: 45, or no limit with --games]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    duration: Option<Duration>,
    /// The step limit [default: 500, in proportion above 150 rooms]
    #[arg(short, long, value_name = "STEPS", value_parser = value_parser!(u32).range(1..=i64::from(GameSettings::MAX_STEP_LIMIT)))]
    max_steps: Option<u32>,
    /// The width that the mazes should have [default: 15 where one must be given, otherwise any]
    #[arg(short = 'x', long)]
    width: Option<u32>,
    /// The height that the mazes should have [default: 10 where one must be given, otherwise any]
    #[arg(short = 'y', long)]
    height: Option<u32>,
    /// Repeat an audit [default: a fresh one, which is printed]
    #[arg(long)]
    seed: Option<u64>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    time: TimeFlags,
}

pub(super) fn run(flags: &Flags) -> ExitCode {
    let seed = flags.seed.map_or_else(Seed::secret, Seed::new);
    let audit = match audit(flags, seed) {
        Ok(audit) => audit,
        Err(error) => {
            terminal::report(&error);
            return FAILURE.into();
        }
    };
    #[derive(Serialize)]
    struct Verdict<'a> {
        verdict: &'a str,
        #[serde(flatten)]
        audit: &'a Audit,
        seed: u64,
    }
    match if flags.json {
        print_json(&Verdict { verdict: audit.verdict(), audit: &audit, seed: seed.value() })
    } else {
        print(&audit, seed)
    } {
        Err(error) if terminal::report(&error) => FAILURE.into(),
        _ if audit.findings.is_empty() => ExitCode::SUCCESS,
        _ => FINDING.into(),
    }
}

fn audit(flags: &Flags, seed: Seed) -> anyhow::Result<Audit> {
    let size = GameSettings::playable_size(
        flags.width.unwrap_or(Size::CONTEST.width()),
        flags.height.unwrap_or(Size::CONTEST.height()),
    )?;
    let subject = match flags {
        Flags { server: Some(command), .. } => Subject::Program(Program::new(command)?),
        Flags { url: Some(url), .. } => Subject::Url(url.clone()),
        Flags { maze_file: Some(path), .. } => Subject::Builtin(GameSettings::listed(read_puzzles(path)?)?),
        Flags { maze, .. } => {
            Subject::Builtin(GameSettings::new(maze.unwrap_or_default(), size.width(), size.height())?)
        }
    };
    let games = flags.games.unwrap_or(Auditor::DEFAULT_GAMES);
    let default_duration = if flags.games.is_some() { Duration::MAX } else { Auditor::DEFAULT_DURATION };
    let auditor = Auditor::new(seed)
        .with_games(games)
        .with_duration(flags.duration.unwrap_or(default_duration))
        .with_max_steps(flags.max_steps)
        .with_limits(flags.time.limits());
    let auditor = auditor.with_size(flags.width.or(flags.height).map(|_| size));
    let progress = terminal::progress(games, "games");
    system::block_on(async {
        match auditor.audit(&subject, || progress.inc(1)).await {
            Err(AuditError::Failed(log)) => {
                bail!(describe_faults("the server", &log.faults, &log.log))
            }
            audited => Ok(audited?),
        }
    })
}

fn print(audit: &Audit, seed: Seed) -> anyhow::Result<()> {
    let games = counted(audit.distinct_games, "game");
    if audit.findings.is_empty() {
        say!(
            "Verdict: no bias found in {games}. The walls agreed and stayed put, and the mazes were enclosed."
        )?;
        if audit.detectable.is_empty() {
            say!(
                "These games could not have shown unfair placement: that needs more of them, all of one size."
            )?;
        } else {
            say!("Nine times in ten, these games would have shown a treasure that lies")?;
            audit
                .detectable
                .iter()
                .try_for_each(|each| say!("  {:.1} times too often {}", each.factor, each.bias))?;
            say!("A weaker bias, or one of another kind, may remain.")?;
        }
    } else {
        say!("Verdict: dishonest, on the evidence of {games}.")?;
        audit.findings.iter().try_for_each(|finding| say!("  {}", one_line(finding)))?;
    }
    if audit.games > audit.distinct_games {
        say!("After that the games repeated, and a repeat is no new evidence.")?;
    }
    if let Some((width, height)) = audit.size {
        say!("Every maze was taken to be {width}x{height}, the most that was seen.")?;
    }
    Ok(say!("Seed: {seed}")?)
}
