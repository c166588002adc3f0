//! From a job to its result.

use std::fmt::Display;
use std::io;
use std::ops::Range;
use std::time::Duration;

use labyrinth_daedalus::GameSettings;
use labyrinth_maze::Seed;

use super::running::GameSender;
use super::{IcarusSpec, Job, JobError, JobResult, PairingResult, Task};
use crate::audit::{AuditError, Auditor, PlacementWatch, Subject};
use crate::check::{try_check_bot, try_check_server};
use crate::play::{
    Daedalus, DaedalusSpec, MazeOrder, PlayedGame, PrepareError, RUN_GAMES, Run, split_into_runs,
};
use crate::{FaultLog, MAX_GAMES, Method, Player};

fn invalid(cause: impl Display) -> JobError {
    JobError::Invalid(cause.to_string())
}

pub(super) async fn play(job: &Job, games: &mut GameSender) -> Result<JobResult, JobError> {
    if job.version > Job::VERSION {
        return Err(invalid(format_args!("it has version {}: upgrade Labyrinth", job.version)));
    }
    if !(1..=MAX_GAMES).contains(&job.games) {
        return Err(invalid(format_args!("games must be from 1 to {MAX_GAMES}")));
    }
    let (size, seed) =
        (GameSettings::playable_size(job.width, job.height).map_err(invalid)?, Seed::new(job.seed));
    let order = MazeOrder { size, max_steps: job.max_steps, count: job.games, seed, limits: job.limits };
    Ok(match &job.task {
        Task::Pairing(icarus, daedalus) => {
            JobResult::Pairing(Box::new(pairing(job, icarus, daedalus, order, games).await?))
        }
        Task::Generate(daedalus) => match prepare(daedalus, order).await? {
            Ok(generator) => JobResult::Mazes(generator.lines().join("\n").into()),
            Err(log) => JobResult::AuditFailed(log),
        },
        Task::Audit(daedalus) if daedalus.family().is_some() => JobResult::NotAudited,
        Task::Audit(daedalus) => match prepare(daedalus, order).await? {
            Ok(daedalus) => audit(daedalus, order).await?,
            Err(log) => JobResult::AuditFailed(log),
        },
        Task::CheckIcarus(program) => {
            program.check_as_icarus().map_err(invalid)?;
            try_check_bot(program, seed.derive("check", 0), job.limits).await?.into()
        }
        Task::CheckDaedalus(program) => {
            program.check_as_daedalus().map_err(invalid)?;
            try_check_server(program, size, seed.derive("check", 0), job.limits).await?.into()
        }
    })
}

/// The inner error is the log of a Daedalus who has failed. That is a result, and no error of the job.
async fn prepare(daedalus: &DaedalusSpec, order: MazeOrder) -> Result<Result<Daedalus, FaultLog>, JobError> {
    match daedalus.prepare(order).await {
        Ok(daedalus) => Ok(Ok(daedalus)),
        Err(PrepareError::Failed(log)) => Ok(Err(log)),
        Err(PrepareError::Invalid(cause)) => Err(JobError::Invalid(cause)),
        Err(PrepareError::System(error)) => Err(error.into()),
    }
}

async fn pairing(
    job: &Job,
    icarus: &IcarusSpec,
    daedalus: &DaedalusSpec,
    order: MazeOrder,
    games: &mut GameSender,
) -> Result<PairingResult, JobError> {
    let player = match icarus {
        IcarusSpec::Builtin(name) => Player::builtin(name.parse().map_err(invalid)?),
        IcarusSpec::Program(program) => Player::outside(program.clone(), false).map_err(invalid)?,
        IcarusSpec::Unavailable(log) => {
            return Ok(PairingResult { icarus: log.clone(), ..PairingResult::new(Method::Games) });
        }
    };
    match prepare(daedalus, order).await? {
        Ok(daedalus) => Ok(play_runs(job, &player, &daedalus, order, games).await?),
        Err(log) => all_void(log, order, games),
    }
}

/// The games and the maze seed of each run. A pairing is one run, unless it is long enough for several habits.
fn runs(daedalus: &Daedalus, games: u64, seed: Seed) -> Vec<(Range<u64>, Seed)> {
    let Some(family) = daedalus.settings.family().filter(|&family| Job::has_several_habits(family, games))
    else {
        return vec![(0..games, seed.derive("mazes", 0))];
    };
    // A seed for each family, so that their habits are independent.
    let with_seed =
        |run: Range<u64>| (run.clone(), Run::habit_seed(seed.derive(family.name(), 0), run.start));
    split_into_runs(0..games, RUN_GAMES).into_iter().map(with_seed).collect()
}

async fn play_runs(
    job: &Job,
    player: &Player,
    daedalus: &Daedalus,
    MazeOrder { size, seed, .. }: MazeOrder,
    sender: &mut GameSender,
) -> io::Result<PairingResult> {
    let mut result = PairingResult::new(daedalus.method(player));
    let mut watch = daedalus.server.is_some().then(|| PlacementWatch::new(size));
    for (games, maze_seed) in runs(daedalus, job.games, seed) {
        let (first, stop_at, mut limits) = (games.start, games.end, job.limits);
        limits.budget = limits.budget.map(|budget| budget.saturating_sub(result.icarus.pace.budget_used()));
        let run = Run {
            player,
            daedalus,
            games,
            stop_at,
            seed,
            maze_seed,
            real_games: false,
            limits,
            restarts: job.restarts,
            notes: sender.note_keeping(),
        };
        let add_game = |played: PlayedGame| {
            result.add(&played, daedalus.listed_games(), daedalus.has_habit());
            sender.add(&played);
            if let Some(watch) = &mut watch {
                watch.add(played);
            }
        };
        let logs = run.play(add_game).await?;
        result.icarus.append(logs.icarus, first);
        result.daedalus.append(logs.daedalus, first);
    }
    result.loss_cost = daedalus.loss_cost(player, result.unsolved);
    result.placement = watch.and_then(PlacementWatch::finish);
    result.has_other_size =
        daedalus.settings.list().into_iter().flatten().any(|game| game.maze().size() != size);
    Ok(result)
}

fn all_void(log: FaultLog, order: MazeOrder, games: &mut GameSender) -> Result<PairingResult, JobError> {
    let max_steps =
        GameSettings::default().with_max_steps(order.max_steps).map_err(invalid)?.max_steps(order.size);
    let game = PlayedGame::never_began(max_steps, log.fatal_fault().map(|fault| fault.kind));
    let mut result = PairingResult { daedalus: log, ..PairingResult::new(Method::Games) };
    for _ in 0..order.count {
        result.add(&game, None, false);
        games.add(&game);
    }
    Ok(result)
}

async fn audit(daedalus: Daedalus, order: MazeOrder) -> Result<JobResult, JobError> {
    let subject = daedalus.server.map_or(Subject::Builtin(daedalus.settings), Subject::Program);
    let auditor = Auditor::new(order.seed.derive("audit", 0))
        .with_games(order.count)
        .with_duration(Duration::MAX)
        .with_size(Some(order.size))
        .with_max_steps(order.max_steps)
        .with_limits(order.limits);
    match auditor.audit(&subject, || {}).await {
        Ok(audit) => Ok(JobResult::Audit(audit)),
        Err(AuditError::Failed(log)) => Ok(JobResult::AuditFailed(log)),
        Err(AuditError::System(error)) => Err(error.into()),
        Err(AuditError::Client(error)) => Err(invalid(error)),
    }
}
