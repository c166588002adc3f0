//! The practice set: whom a run meets, and in how many games. It is the same in every run.

use std::time::Duration;

use labyrinth_arena::play::{DaedalusSpec, MazeOrder, PrepareError};
use labyrinth_arena::ranking::REFERENCE_ENTRIES;
use labyrinth_arena::score::{Column, NamedPlayer, Row, ScoreProgress, ScoreRequest, StopSignal};
use labyrinth_arena::{FaultKind, FaultLog, Player, Program};
use labyrinth_daedalus::{Family, GameSettings};
use labyrinth_maze::Seed;
use labyrinth_rules::Role;

use crate::error::{Context, LadderError, Result, blocking};
use crate::settings::Settings;

/// It is no secret. Ranked games have their board's seed. The editor's hints were measured with this one.
const SEED: u64 = 3;
const GAMES: u64 = 30;
/// A habit needs more games, so that learning it pays.
const GAMES_WITH_HABIT: u64 = 200;
const MIN_GAMES: u64 = 2;
/// Large mazes get fewer games, so that those against one opponent have at most this many rooms.
const MAX_ROOMS: u64 = 15_000;
/// A bot that needs more processor time for a move gets fewer games, in proportion.
const QUICK_MOVE: Duration = Duration::from_micros(500);
/// The processor time for the games against one opponent. A run goes before all other work, so it must end.
const BUDGET: Duration = Duration::from_secs(60);
const FAILED: &str = "a practice run could not be played";

/// Who practises.
#[derive(Clone, Copy)]
pub(crate) enum Contestant<'a> {
    Builtin(&'a str),
    Program(&'a Program),
}

/// The games against one opponent.
pub(crate) struct Meeting {
    pub opponent: String,
    pub row: Row,
}

/// What was played of the set.
#[derive(Default)]
pub(crate) struct Played {
    pub meetings: Vec<Meeting>,
    /// The log of a generator that printed no mazes to play in.
    pub failed_generator: Option<FaultLog>,
    /// Whether the bot was too slow for all games.
    pub is_shortened: bool,
}

impl Played {
    /// Whether the program's command could not be run at all.
    pub fn could_not_start(&self, role: Role) -> bool {
        let logs =
            self.meetings.iter().map(|meeting| own_log(role, &meeting.row)).chain(&self.failed_generator);
        logs.flat_map(|log| &log.faults).any(|fault| fault.kind == FaultKind::CannotStart)
    }
}

/// The built-ins that a contestant in `role` meets.
pub(crate) fn opponents(settings: &Settings, role: Role) -> &[String] {
    match role {
        Role::Icarus => &settings.mazes,
        Role::Daedalus => &settings.flavours[..settings.flavours.len().min(REFERENCE_ENTRIES)],
    }
}

/// Meets one opponent after another. It ends early if the rest would only repeat a failure.
/// Dropping the future stops the programs.
pub(crate) async fn play(settings: &Settings, role: Role, contestant: Contestant<'_>) -> Result<Played> {
    let (mut played, mut slowness) = (Played::default(), 1_u32);
    for opponent in opponents(settings, role) {
        let (icarus, daedalus) = role.pair(contestant, Contestant::Builtin(opponent));
        let daedalus = match daedalus {
            Contestant::Builtin(maze) => DaedalusSpec::Builtin { maze: maze.to_owned(), braid: 0.0 },
            Contestant::Program(program) => DaedalusSpec::Program(program.clone()),
        };
        let mut order = order(settings, opponent, daedalus.family())?;
        order.count = (order.count / u64::from(slowness)).max(MIN_GAMES);
        played.is_shortened |= slowness > 1;
        let column = match Column::new(opponent.clone(), Vec::new(), &daedalus, order).await {
            Ok(column) => column,
            Err(PrepareError::Failed(log)) => return Ok(Played { failed_generator: Some(log), ..played }),
            Err(error) => return Err(LadderError::caused_by(FAILED, error)),
        };
        let row = score(role, icarus, column, order).await?;
        let is_hopeless = own_log(role, &row).fatal_fault().is_some_and(|fault| {
            took_long(fault.kind) || (played.meetings.is_empty() && row.unsolved == row.games)
        });
        while row.bot_log.pace.too_slow_for(QUICK_MOVE * slowness).is_some() {
            slowness *= 2;
        }
        played.meetings.push(Meeting { opponent: opponent.clone(), row });
        if is_hopeless {
            break;
        }
    }
    Ok(played)
}

/// The faults and the output of the side that practises.
pub(super) fn own_log(role: Role, row: &Row) -> &FaultLog {
    role.pair(&row.bot_log, &row.server_log).0
}

const fn took_long(fault: FaultKind) -> bool {
    use FaultKind::{CpuTimeLimit, Hung, SlowStart, TimeBudget, TooSlow};
    matches!(fault, SlowStart | Hung | TooSlow | TimeBudget | CpuTimeLimit)
}

/// The mazes for the games against `opponent`.
fn order(settings: &Settings, opponent: &str, family: Option<Family>) -> Result<MazeOrder> {
    let rules = settings.rules;
    let size = GameSettings::playable_size(rules.width, rules.height).context(FAILED)?;
    let rooms = family.map_or(size, Family::size).area() as u64;
    let games = if family.is_some_and(Family::has_habit) { GAMES_WITH_HABIT } else { GAMES };
    let mut limits = rules.time_limits();
    limits.budget = Some(limits.budget.map_or(BUDGET, |budget| budget.min(BUDGET)));
    Ok(MazeOrder {
        size,
        max_steps: rules.max_steps,
        count: games.min(MAX_ROOMS / rooms).max(MIN_GAMES),
        // Each opponent gets other mazes, since an interval takes their results to be independent.
        seed: Seed::new(SEED).derive(opponent, 0),
        limits,
    })
}

struct StopOnDrop(StopSignal);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

async fn score(role: Role, icarus: Contestant<'_>, column: Column, order: MazeOrder) -> Result<Row> {
    let player = match icarus {
        Contestant::Builtin(name) => Player::builtin(name.parse().context(FAILED)?),
        Contestant::Program(program) => Player::outside(program.clone(), false).context(FAILED)?,
    };
    let request = ScoreRequest {
        seed: order.seed,
        games: Some(order.count),
        precision: None,
        // A flavour that is shown beside a bot then has the bot's luck.
        real_games: role == Role::Icarus,
        limits: order.limits,
        keeps_records: true,
        needs_all_games: false,
        suite: None,
        players: vec![NamedPlayer { name: String::new(), player, words: Vec::new() }],
        columns: vec![column],
        baseline: None,
    };
    let progress = ScoreProgress::default();
    let _stop = StopOnDrop(progress.stop.clone());
    let play = move || request.play(&progress).map(|sheet| sheet.cell(0, 0).map(|cell| cell.row.clone()));
    blocking(play).await?.context(FAILED)?.ok_or_else(|| LadderError::new(FAILED))
}
