//! Ranked pairings and audits, and the standings of a final.

use labyrinth_arena::FaultLog;
use labyrinth_arena::job::{IcarusSpec, Job, JobResult, Task};
use labyrinth_arena::play::DaedalusSpec;
use labyrinth_rules::Role;
use rustc_hash::FxHashMap;

use super::Worker;
use super::builds::Bot;
use super::failure::Failure;
use crate::error::{Context, LadderError, Result, blocking};
use crate::ids::SeasonId;
use crate::life::{Entry, MAZE_FILE};
use crate::scheduler::is_final_played;
use crate::settings::{Rules, Settings};
use crate::standings::{Roster, Standings};
use crate::store::results::ResultKey;

/// How much of a program's output is kept from one job, in bytes.
const LOG_END: usize = 4096;

/// The same job as a tournament with these rules makes.
pub(super) fn job(task: Task, rules: Rules, seed: u64) -> Job {
    let games = if matches!(task, Task::Audit(_)) { Some(rules.audit_games) } else { rules.games };
    let mut job = Job::new(task, seed);
    job.games = games.map_or(job.games, u64::from);
    (job.width, job.height, job.max_steps) = (rules.width, rules.height, rules.max_steps);
    job.limits = rules.time_limits();
    job
}

/// One side's faults, and the end of its output.
pub(super) fn describe(role: Role, faults: &FaultLog) -> String {
    let mut text: String =
        faults.faults.iter().map(|fault| format!("Fault of the {}: {fault}\n", role.title())).collect();
    let output = &faults.log[faults.log.ceil_char_boundary(faults.log.len().saturating_sub(LOG_END))..];
    if !output.trim().is_empty() {
        text += &format!("The {} printed:\n{}\n", role.title(), output.trim_end());
    }
    text
}

/// `bot`, or without one the built-in flavour `name`.
pub(super) fn icarus_spec(name: &str, bot: Option<Bot>) -> IcarusSpec {
    match bot {
        Some(bot) => IcarusSpec::Program(bot.program),
        None => IcarusSpec::Builtin(name.to_owned()),
    }
}

/// `bot`, or without one the built-in maze `name`.
pub(super) fn daedalus_spec(name: &str, bot: Option<Bot>) -> DaedalusSpec {
    match bot {
        Some(bot) => DaedalusSpec::Program(bot.program),
        None => DaedalusSpec::Builtin { maze: name.to_owned(), braid: 0.0 },
    }
}

impl Worker {
    pub(super) async fn play(&self, settings: &Settings, key: ResultKey) -> Result<()> {
        let (icarus, daedalus) = (self.store.entry(key.icarus).await?, self.store.entry(key.daedalus).await?);
        let (Some(icarus), Some(daedalus)) = (icarus, daedalus) else { return Ok(()) };
        let task = if key.is_audit() {
            Task::preparing(self.daedalus_spec(settings, &daedalus).await?)
        } else {
            let audit = self.store.result(ResultKey::audit(key.board, daedalus.id)).await?;
            // Without one, the version was replaced meanwhile.
            let Some(audit) = audit else { return Ok(()) };
            let spec = match serde_json::from_str(&audit)? {
                JobResult::Mazes(mazes) => DaedalusSpec::Mazes(mazes),
                _ => self.daedalus_spec(settings, &daedalus).await?,
            };
            Task::Pairing(self.icarus_spec(settings, &icarus).await?, spec)
        };
        let board = self.store.board(key.board).await?;
        let result = job(task, board.rules, board.seed_for(&[&icarus, &daedalus]))
            .play()
            .await
            .context("a job could not be played")?;
        let sides = match &result {
            JobResult::Pairing(pairing) => {
                vec![(Role::Icarus, &pairing.icarus), (Role::Daedalus, &pairing.daedalus)]
            }
            JobResult::AuditFailed(faults) => vec![(Role::Daedalus, faults)],
            _ => Vec::new(),
        };
        let faulty = sides.into_iter().filter(|(_, faults)| !faults.faults.is_empty());
        let log: String = faulty.map(|(role, faults)| describe(role, faults)).collect();
        self.store
            .save_result(
                key,
                &serde_json::to_string(&result)?,
                Some(log.as_str()).filter(|log| !log.is_empty()),
            )
            .await
    }

    async fn icarus_spec(&self, settings: &Settings, entry: &Entry) -> Result<IcarusSpec> {
        Ok(icarus_spec(&entry.name, self.bot(settings, entry).await?))
    }

    async fn daedalus_spec(&self, settings: &Settings, entry: &Entry) -> Result<DaedalusSpec> {
        if let Some(season) = entry.season.filter(|_| entry.name == MAZE_FILE) {
            let games = self.store.maze_file(season).await?;
            return Ok(DaedalusSpec::Games(
                games.ok_or_else(|| LadderError::new("the assignment was deleted"))?.into(),
            ));
        }
        Ok(daedalus_spec(&entry.name, self.bot(settings, entry).await?))
    }

    /// None for a built-in. The entry has been built before, so a failure now is this worker's.
    pub(super) async fn bot(&self, settings: &Settings, entry: &Entry) -> Result<Option<Bot>> {
        let Some(hash) = &entry.source else { return Ok(None) };
        let cause = match self.builds.get(hash, settings).await {
            Ok(build) if build.bots[entry.role].is_some() => return Ok(build.bots[entry.role].clone()),
            Ok(_) => "Its code has no such role.".to_owned(),
            Err(Failure::Refused(refusal)) => refusal.organiser_note.unwrap_or(refusal.cause),
            Err(Failure::Ours(error)) => return Err(error),
        };
        Err(LadderError::new(format!(
            "this worker can't build the {} of {}. {cause}",
            entry.role.title(),
            entry.name
        )))
    }

    pub(super) async fn conclude(&self, season: SeasonId) -> Result<()> {
        let Some(season) = self.store.season(season).await? else { return Ok(()) };
        let mut results = FxHashMap::default();
        self.store
            .read_results_after(season.board, &mut 0, |stored| {
                results.insert(stored.key, serde_json::from_str(&stored.result)?);
                Ok(())
            })
            .await?;
        let players = self.store.players(&season).await?;
        let ranked: Vec<_> = players.iter().map(|entry| entry.id).collect();
        let roster = Roster::in_order(players);
        // If the players have changed since this order, the scheduler gives a new one when it is due.
        if is_final_played(season.board, &roster, &results.keys().copied().collect()) {
            let standings = blocking(move || Standings::final_of(&roster, &results, season.board)).await??;
            _ = self.store.finish_season(season.id, &ranked, &serde_json::to_string(&standings)?).await?;
        }
        Ok(())
    }
}
