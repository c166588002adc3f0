//! From a job to its result.

use std::fmt::Display;
use std::io;
use std::time::Duration;

use labyrinth_daedalus::{GameSettings, GameSource};
use labyrinth_maze::{Puzzle, Seed, Size};

use super::running::GameSender;
use super::{DaedalusSpec, IcarusSpec, Job, JobError, JobResult, PairingResult, Task};
use crate::audit::{AuditError, Auditor, Subject};
use crate::check::{try_check_bot, try_check_server};
use crate::play::{self, Opponent, PairingRules, PlayedGame, Relay, ServerSource, WalkCheck, largest_size};
use crate::transport::{generate_mazes, place_fairly};
use crate::{FaultLog, MAX_GAMES, Method, Player, Program, Transport};

/// A Daedalus who is ready to play.
enum Daedalus {
    /// The arena builds the games. `log` is that of a generator, if they come from one.
    Local {
        settings: GameSettings,
        is_fair: bool,
        log: FaultLog,
    },
    Server(Program),
    /// He has failed before the first game.
    Failed(FaultLog),
}

/// A job whose settings have been checked.
struct Playable<'a> {
    job: &'a Job,
    seed: Seed,
    size: Size,
    max_steps: u32,
    rules: PairingRules,
}

fn invalid(cause: impl Display) -> JobError {
    JobError::Invalid(cause.to_string())
}

pub(super) async fn play(job: &Job, games: &mut GameSender) -> Result<JobResult, JobError> {
    let playable = Playable::new(job)?;
    let check_seed = playable.seed.derive("check", 0);
    Ok(match &job.task {
        Task::Pairing(icarus, daedalus) => {
            JobResult::Pairing(Box::new(playable.pairing(icarus, daedalus, games).await?))
        }
        Task::Audit(daedalus) if daedalus.is_suite_family() => JobResult::NotAudited,
        Task::Audit(daedalus) => playable.audit(daedalus).await?,
        Task::CheckIcarus(program) => {
            program.check_as_icarus().map_err(invalid)?;
            try_check_bot(program, check_seed, job.limits).await?.into()
        }
        Task::CheckDaedalus(program) => {
            program.check_as_daedalus().map_err(invalid)?;
            try_check_server(program, playable.size, check_seed, job.limits).await?.into()
        }
    })
}

impl<'a> Playable<'a> {
    fn new(job: &'a Job) -> Result<Self, JobError> {
        if job.version > Job::VERSION {
            return Err(invalid(format_args!("it has version {}: upgrade Labyrinth", job.version)));
        }
        if !(1..=MAX_GAMES).contains(&job.games) {
            return Err(invalid(format_args!("games must be from 1 to {MAX_GAMES}")));
        }
        let size = GameSettings::playable_size(job.width, job.height).map_err(invalid)?;
        let max_steps =
            GameSettings::default().with_max_steps(job.max_steps).map_err(invalid)?.max_steps(size);
        let rules = PairingRules { games: job.games, limits: job.limits, restarts: job.restarts };
        Ok(Self { job, seed: Seed::new(job.seed), size, max_steps, rules })
    }

    async fn pairing(
        &self,
        icarus: &IcarusSpec,
        daedalus: &DaedalusSpec,
        games: &mut GameSender,
    ) -> Result<PairingResult, JobError> {
        let player = match icarus {
            IcarusSpec::Builtin(name) => Player::builtin(name.parse().map_err(invalid)?),
            IcarusSpec::Program { program, learns } => {
                Player::outside(program.clone(), *learns).map_err(invalid)?
            }
            IcarusSpec::Unavailable(log) => {
                return Ok(PairingResult { icarus: log.clone(), ..PairingResult::new(Method::Games) });
            }
        };
        Ok(match self.prepare(daedalus).await? {
            Daedalus::Local { settings, is_fair, log } => {
                PairingResult { daedalus: log, ..self.play_local(&player, settings, is_fair, games).await? }
            }
            Daedalus::Server(program) => self.play_relayed(&player, program, games).await?,
            Daedalus::Failed(log) => self.all_void(log, games),
        })
    }

    async fn play_local(
        &self,
        player: &Player,
        settings: GameSettings,
        is_fair: bool,
        games: &mut GameSender,
    ) -> io::Result<PairingResult> {
        let method = if is_fair { Method::for_fair_mazes(player) } else { Method::Games };
        let source = GameSource::new(settings, self.seed.derive("mazes", 0));
        let (Method::Walk, Player::Outside { program, .. }) = (method, player) else {
            return self.play_source(player, source, method, |played| games.add(played)).await;
        };
        let mut check = WalkCheck::default();
        let on_walk = |played: &PlayedGame| {
            check.add_walk(played);
            games.add(played);
        };
        let walked = self.play_source(player, source.clone(), method, on_walk).await?;
        // A bot that failed has lost the rest of its games, and gets no second try.
        if walked.icarus.fatal_fault().is_some() {
            return Ok(walked);
        }
        let mut check_rules = self.rules;
        check_rules.limits.budget =
            self.rules.limits.budget.map(|budget| budget.saturating_sub(walked.icarus.play_time));
        let Some(mismatch) = check.run(program, source.clone(), check_rules).await? else {
            return Ok(walked);
        };
        games.restart();
        let mut result = self.play_source(player, source, Method::Games, |played| games.add(played)).await?;
        result.icarus.add(mismatch, 0);
        Ok(result)
    }

    async fn play_source(
        &self,
        player: &Player,
        source: GameSource,
        method: Method,
        on_game: impl FnMut(&PlayedGame),
    ) -> io::Result<PairingResult> {
        let (listed, size) = (source.settings().list().map(<[_]>::len), largest_size(source.settings()));
        self.play_opponent(player, Opponent::local(source, method), method, listed, size, on_game).await
    }

    async fn play_relayed(
        &self,
        player: &Player,
        program: Program,
        games: &mut GameSender,
    ) -> io::Result<PairingResult> {
        let server = ServerSource::Program(Box::new(program), self.size, self.seed.derive("server", 0));
        let relay = Relay::open(server, self.size, self.max_steps, self.rules).await;
        self.play_opponent(player, relay.into(), Method::Games, None, self.size, |played| games.add(played))
            .await
    }

    /// `listed` is the length of the list that the games come from, and `size` that of the largest maze.
    async fn play_opponent(
        &self,
        player: &Player,
        mut opponent: Opponent,
        method: Method,
        listed: Option<usize>,
        size: Size,
        mut on_game: impl FnMut(&PlayedGame),
    ) -> io::Result<PairingResult> {
        let (mut result, mut index) = (PairingResult::new(method), 0);
        let add_game = |played: PlayedGame| {
            result.add(index, &played, listed);
            index += 1;
            on_game(&played);
        };
        result.icarus =
            play::play(player, self.seed.derive("player", 0), &mut opponent, self.rules, add_game).await?;
        let max_steps = opponent.max_steps();
        result.loss_cost =
            (result.unsolved > 0 || !player.always_wins(size.area(), max_steps)).then_some(max_steps);
        result.daedalus = opponent.close().await?;
        Ok(result)
    }

    fn all_void(&self, log: FaultLog, games: &mut GameSender) -> PairingResult {
        let game = PlayedGame::never_began(self.max_steps, log.fatal_fault().map(|fault| fault.kind));
        let mut result = PairingResult { daedalus: log, ..PairingResult::new(Method::Games) };
        for index in 0..self.job.games {
            result.add(index, &game, None);
            games.add(&game);
        }
        result
    }

    async fn audit(&self, daedalus: &DaedalusSpec) -> Result<JobResult, JobError> {
        let is_generator =
            matches!(daedalus, DaedalusSpec::Program(program) if program.transport() == Transport::Generator);
        let subject = match self.prepare(daedalus).await? {
            Daedalus::Local { settings, .. } if is_generator => {
                return Ok(JobResult::Mazes(to_lines(&settings).into()));
            }
            Daedalus::Local { settings, .. } => Subject::Builtin(settings),
            Daedalus::Server(program) => Subject::Program(program),
            Daedalus::Failed(log) => return Ok(JobResult::AuditFailed(log)),
        };
        let auditor = Auditor::new(self.seed.derive("audit", 0))
            .with_games(self.job.games)
            .with_duration(Duration::MAX)
            .with_size(Some(self.size))
            .with_max_steps(self.job.max_steps)
            .with_limits(self.job.limits);
        match auditor.audit(&subject, || {}).await {
            Ok(audit) => Ok(JobResult::Audit(audit)),
            Err(AuditError::Failed(log)) => Ok(JobResult::AuditFailed(log)),
            Err(AuditError::System(error)) => Err(error.into()),
            Err(AuditError::Client(error)) => Err(invalid(error)),
        }
    }

    async fn prepare(&self, daedalus: &DaedalusSpec) -> Result<Daedalus, JobError> {
        let mut log = FaultLog::builtin();
        let settings = match daedalus {
            DaedalusSpec::Unavailable(log) => return Ok(Daedalus::Failed(log.clone())),
            DaedalusSpec::Builtin { maze, braid } => {
                let settings =
                    GameSettings::new(maze.parse().map_err(invalid)?, self.job.width, self.job.height);
                settings.and_then(|settings| settings.braided(*braid))
            }
            DaedalusSpec::Games(lines) => GameSettings::listed(parse_puzzles(lines)?),
            DaedalusSpec::Mazes(lines) => {
                let mazes = parse_puzzles(lines)?.iter().map(|puzzle| puzzle.maze().clone()).collect();
                GameSettings::listed(place_fairly(mazes, self.seed).map_err(invalid)?)
            }
            DaedalusSpec::Program(program) => {
                program.check_as_daedalus().map_err(invalid)?;
                if program.transport() != Transport::Generator {
                    return Ok(Daedalus::Server(program.clone()));
                }
                let told = (self.size, self.seed.derive("generator", 0));
                let mazes;
                (mazes, log) =
                    generate_mazes(program, self.job.games, told, self.max_steps, self.job.limits).await?;
                if mazes.is_empty() {
                    return Ok(Daedalus::Failed(log));
                }
                GameSettings::listed(place_fairly(mazes, self.seed).map_err(invalid)?)
            }
        };
        let settings =
            settings.and_then(|settings| settings.with_max_steps(self.job.max_steps)).map_err(invalid)?;
        let is_fair =
            settings.is_fair() || matches!(daedalus, DaedalusSpec::Mazes(_) | DaedalusSpec::Program(_));
        Ok(Daedalus::Local { settings, is_fair, log })
    }
}

fn parse_puzzles(lines: &str) -> Result<Vec<Puzzle>, JobError> {
    lines.lines().map(str::parse).collect::<Result<_, _>>().map_err(invalid)
}

fn to_lines(settings: &GameSettings) -> String {
    settings.list().into_iter().flatten().map(|puzzle| format!("{puzzle}\n")).collect()
}
