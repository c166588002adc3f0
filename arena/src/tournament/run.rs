//! Playing the jobs that the store still lacks.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::pin::pin;
use std::time::SystemTime;

use futures_util::{StreamExt, stream};
use labyrinth_maze::Seed;
use labyrinth_rules::Role;
use tokio_util::sync::CancellationToken;

use super::commands::Commands;
use super::participant::{EntryFacts, Participant, real_path};
use super::plan::{Plan, PlannedJob};
use super::repositories::{Preparation, Repositories};
use super::store::{Reader, StoreResult, Writer, fact, lock, store_path};
use super::{Tournament, TournamentError};
use crate::job::{Job, JobError, JobEvent, JobResult};
use crate::play::{DaedalusSpec, RETRY_DELAYS};
use crate::runtime::block_on;

/// A step of a [`Run`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// This many more of [`Run::games`] are played.
    Games(u64),
    /// A pairing is finished and stored.
    Pairing,
}

/// What a [`Run`] does again, although the store has it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RunOptions {
    /// The names of entries that lose their results.
    pub again: Vec<String>,
    /// Whether all repositories are fetched again, in place of the commits that they were pinned to.
    pub update: bool,
    /// The names of entries that are fetched again. No other entry moves.
    pub fetch: Vec<String>,
}

/// The jobs that a tournament still has to play. It holds the store's lock until it is dropped.
#[derive(Debug)]
pub struct Run {
    plan: Plan,
    store: PathBuf,
    /// With their ids in the store.
    waiting: Vec<(i64, PlannedJob)>,
    /// For each Daedalus, what his generator gave in an earlier run.
    generated: Vec<Option<DaedalusSpec>>,
    pairings: u64,
    kept: u64,
    set_aside: u64,
    games: u64,
    _lock: File,
}

impl Run {
    /// Locks the store, fetches and builds repositories, and works out what is left to play.
    /// The entries named in `again` lose their results.
    pub fn prepare(tournament: &Tournament, again: &[String]) -> Result<Self, TournamentError> {
        Self::prepare_with(tournament, &RunOptions { again: again.to_vec(), ..RunOptions::default() }, |_| {})
    }

    /// Like [`prepare`](Self::prepare). `on_built` is told of each entry with a `repo`, once that
    /// is fetched and built, or has failed to.
    pub fn prepare_with(
        tournament: &Tournament,
        options: &RunOptions,
        on_built: impl Fn(&Preparation) + Sync,
    ) -> Result<Self, TournamentError> {
        Self::fetch_and_plan(tournament, options, &on_built)
    }

    fn fetch_and_plan(
        tournament: &Tournament,
        options: &RunOptions,
        on_built: &(dyn Fn(&Preparation) + Sync),
    ) -> Result<Self, TournamentError> {
        let again = &options.again;
        let participants = || tournament.icarus.iter().chain(&tournament.daedalus);
        if let Some(unknown) =
            again.iter().chain(&options.fetch).find(|name| !participants().any(|known| known.name() == *name))
        {
            return Err(TournamentError::UnknownEntry(unknown.clone()));
        }
        check_sandboxes(tournament)?;

        let prepare = async || {
            let path = store_path(&tournament.path);
            let last_run = path.metadata().and_then(|store| store.modified()).ok();
            let lock = lock_store(&path).await?;
            let store = Writer::open(&path).await?;
            let run = async {
                let plan = make_plan(tournament, &store, last_run, options, &on_built).await?;
                let facts = facts(tournament, &plan);
                Self::new(plan, &facts, again, &store, lock).await
            };
            let run = run.await;
            store.close().await;
            run
        };
        block_on(prepare).map_err(TournamentError::Worker)?
    }

    async fn new(
        plan: Plan,
        facts: &[(String, String)],
        again: &[String],
        store: &Writer,
        lock: File,
    ) -> StoreResult<Self> {
        let planned_jobs = plan.planned_jobs();
        // The key is the same for `restarts = 0` and for the default, which matters only after a fatal fault.
        let restarts = serde_json::json!(plan.settings.restarts).to_string();
        let restarts_changed = store.fact(fact::RESTARTS).await?.is_some_and(|before| before != restarts);
        let facts = &[facts, &[(fact::RESTARTS.to_owned(), restarts)]].concat();
        let is_kept = |place: usize, result: &JobResult| {
            let mut names = plan.sides(planned_jobs[place]).into_iter().flatten().map(Participant::name);
            let is_outdated = result.is_worth_retrying() || (restarts_changed && result.has_fatal_fault());
            !is_outdated && !names.any(|name| again.iter().any(|wanted| wanted == name))
        };
        let stored =
            store.set_jobs(planned_jobs.iter().map(|&planned| plan.key(planned)), facts, is_kept).await?;

        let mut run = Self {
            generated: vec![None; plan.daedalus.len()],
            plan,
            store: store.path().to_owned(),
            waiting: Vec::new(),
            pairings: 0,
            kept: 0,
            set_aside: store.count_other_pairings().await?,
            games: 0,
            _lock: lock,
        };
        for (planned, (id, result)) in planned_jobs.into_iter().zip(stored) {
            match (planned, result) {
                (PlannedJob::Pairing { .. }, Some(_)) => run.kept += 1,
                (PlannedJob::Generate { daedalus }, Some(result)) => {
                    run.generated[daedalus] = generated_mazes(result)
                }
                (_, Some(_)) => {}
                (_, None) => {
                    run.waiting.push((id, planned));
                    run.pairings += u64::from(matches!(planned, PlannedJob::Pairing { .. }));
                    run.games += run.plan.games(planned);
                }
            }
        }
        Ok(run)
    }

    /// The pairings that are left to play.
    pub const fn pairings(&self) -> u64 {
        self.pairings
    }

    /// The pairings whose results are already stored.
    pub const fn kept(&self) -> u64 {
        self.kept
    }

    /// The stored pairings that don't count, since they were played with other entries or settings.
    pub const fn set_aside(&self) -> u64 {
        self.set_aside
    }

    /// The games that are left to play, those of audits included.
    pub const fn games(&self) -> u64 {
        self.games
    }

    /// Plays `jobs` pairings at once, each on a thread of its own, until all are stored or `stop`
    /// is cancelled. A pairing that is cut short starts again whole in the next run.
    pub fn play(
        &self,
        jobs: usize,
        stop: &CancellationToken,
        progress: impl Fn(Progress) + Sync,
    ) -> Result<(), TournamentError> {
        self.play_until(jobs, stop, &progress)
    }

    fn play_until(
        &self,
        jobs: usize,
        stop: &CancellationToken,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<(), TournamentError> {
        let play = async || {
            let store = Writer::open(&self.store).await?;
            let played = stop.run_until_cancelled(self.play_all(&store, jobs.max(1), progress)).await;
            store.close().await;
            played.unwrap_or(Ok(()))
        };
        block_on(play).map_err(TournamentError::Worker)?
    }

    async fn play_all(&self, store: &Writer, jobs: usize, progress: &dyn Fn(Progress)) -> StoreResult<()> {
        let unfinished = store.unfinished_jobs().await?;
        let waiting = self.waiting.iter().copied().filter(|(id, _)| unfinished.contains(id));
        let (generators, others): (Vec<_>, Vec<_>) =
            waiting.partition(|(_, planned)| matches!(planned, PlannedJob::Generate { .. }));
        let mut generated = self.generated.clone();
        let mut changed_entry = None;
        for stage in [generators, others] {
            let known_mazes = generated.clone();
            let play = async |(id, planned)| {
                (planned, self.play_and_store(id, planned, &known_mazes, store, progress).await)
            };
            let mut results = pin!(stream::iter(stage).map(play).buffer_unordered(jobs));
            while let Some(result) = results.next().await {
                match result {
                    (PlannedJob::Generate { daedalus }, Ok(result)) => {
                        generated[daedalus] = generated_mazes(result)
                    }
                    (_, Ok(_)) => {}
                    // The other entries can still play.
                    (_, Err(error @ TournamentError::Changed(..))) => changed_entry = Some(error),
                    (_, Err(error)) => return Err(error),
                }
            }
        }
        changed_entry.map_or(Ok(()), Err)
    }

    async fn play_and_store(
        &self,
        id: i64,
        planned: PlannedJob,
        generated: &[Option<DaedalusSpec>],
        store: &Writer,
        progress: &dyn Fn(Progress),
    ) -> StoreResult<JobResult> {
        let job = self.plan.job(planned, generated);
        let mut delays = RETRY_DELAYS.into_iter();
        let result = loop {
            self.check_unchanged(planned)?;
            match (play_job(id, &job, store, progress).await?, delays.next()) {
                (Ok(result), _) => break result,
                (Err(JobError::System(_)), Some(delay)) => tokio::time::sleep(delay).await,
                (Err(error), _) => {
                    let names: Vec<_> = self
                        .plan
                        .sides(planned)
                        .into_iter()
                        .flatten()
                        .map(|side| format!("{:?}", side.name()))
                        .collect();
                    return Err(TournamentError::Job(names.join(" against "), error));
                }
            }
        };
        self.check_unchanged(planned)?;
        store.finish(id, &result).await?;
        progress(match planned {
            PlannedJob::Pairing { .. } => Progress::Pairing,
            _ => Progress::Games(self.plan.games(planned)),
        });
        Ok(result)
    }

    fn check_unchanged(&self, planned: PlannedJob) -> StoreResult<()> {
        for participant in self.plan.sides(planned).into_iter().flatten() {
            if let Some(file) = participant.changed_file() {
                let cause = format!("{} was written to", file.display());
                return Err(TournamentError::Changed(participant.name().to_owned(), cause));
            }
        }
        Ok(())
    }
}

/// What stands for a generator in his pairings: his mazes, or his failure.
fn generated_mazes(result: JobResult) -> Option<DaedalusSpec> {
    match result {
        JobResult::Mazes(mazes) => Some(DaedalusSpec::Mazes(mazes)),
        JobResult::AuditFailed(log) => Some(DaedalusSpec::Unavailable(log)),
        _ => None,
    }
}

/// Plays `job` once, and stores its games. The outer error is the store's.
async fn play_job(
    id: i64,
    job: &Job,
    store: &Writer,
    progress: &dyn Fn(Progress),
) -> StoreResult<Result<JobResult, JobError>> {
    store.clear_games(id).await?;
    let mut running = match job.start() {
        Ok(running) => running,
        Err(error) => return Ok(Err(error)),
    };
    loop {
        match running.next().await {
            Ok(JobEvent::Games(games)) => {
                progress(Progress::Games(games.len() as u64));
                store.add_games(id, games).await?;
            }
            Ok(JobEvent::Finished(result)) => return Ok(Ok(result)),
            Err(error) => return Ok(Err(error)),
        }
    }
}

/// Refuses a tournament that needs a sandbox which this machine can't make.
fn check_sandboxes(tournament: &Tournament) -> Result<(), TournamentError> {
    let mut checked = Vec::new();
    for participant in tournament.icarus.iter().chain(&tournament.daedalus) {
        let sandbox = participant.identity.entry.sandbox(tournament.folder());
        if let Some(sandbox) = sandbox.filter(|sandbox| !checked.contains(sandbox)) {
            sandbox
                .check()
                .map_err(|error| TournamentError::NoSandbox(participant.name().to_owned(), error))?;
            checked.push(sandbox);
        }
    }
    Ok(())
}

/// Takes the lock that keeps a second run out. A file that is no store of ours is refused first.
async fn lock_store(store: &Path) -> StoreResult<File> {
    let reader = Reader::new(store);
    let checked = reader.check().await;
    reader.close().await;
    match checked {
        Ok(()) | Err(TournamentError::NotRun(_)) => {}
        Err(error) => return Err(error),
    }
    lock(store)
}

/// Makes every entry ready to play, and hides from each what is not its own.
async fn make_plan(
    tournament: &Tournament,
    store: &Writer,
    last_run: Option<SystemTime>,
    options: &RunOptions,
    progress: impl Fn(&Preparation),
) -> StoreResult<Plan> {
    let seed = match tournament.seed {
        Some(seed) => seed,
        None => store.secret_seed().await?,
    };
    let (mut icarus, mut daedalus) = (tournament.icarus.clone(), tournament.daedalus.clone());
    let entry_paths = icarus.iter().chain(&daedalus).flat_map(|participant| &participant.own_paths);
    let secrets: Vec<_> = entry_paths.chain(&tournament.own_files()).map(|path| real_path(path)).collect();

    let bots = icarus.iter_mut().map(|bot| (Role::Icarus, bot));
    let builders = daedalus.iter_mut().map(|builder| (Role::Daedalus, builder));
    let mut participants: Vec<_> = bots.chain(builders).collect();
    let commands = Commands { tournament, store, last_run, secrets: &secrets };
    for (role, participant) in &mut participants {
        commands.prepare(*role, participant).await?;
        participant.facts.deadline = tournament.course.deadline_of(&participant.identity.entry);
        participant.facts.days_late = tournament.course.days_late(&participant.identity.entry, None);
    }
    Repositories { tournament, store, secrets: &secrets, options, started: SystemTime::now(), progress }
        .prepare(participants.into_iter())
        .await?;
    Ok(Plan { settings: tournament.settings, seed, icarus, daedalus })
}

/// What a report needs to know of this run, besides its jobs.
fn facts(tournament: &Tournament, plan: &Plan) -> Vec<(String, String)> {
    let mut facts = vec![
        (fact::FILE_DIGEST.to_owned(), tournament.digest.clone()),
        (fact::RUN_ID.to_owned(), Seed::secret().to_string()),
        (fact::FAIR_HIDING.to_owned(), tournament.ranking.fair_hiding.to_string()),
        (fact::COURSE.to_owned(), serde_json::json!(tournament.course).to_string()),
    ];
    for (side, participants) in [(Role::Icarus, &plan.icarus), (Role::Daedalus, &plan.daedalus)] {
        for (place, participant) in participants.iter().enumerate() {
            let own = EntryFacts { place, ..participant.facts.clone() };
            facts.push((fact::entry(side.word(), participant.name()), serde_json::json!(own).to_string()));
        }
    }
    facts
}
