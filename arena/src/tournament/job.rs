//! A pairing or an audit, complete in itself, so that any worker can claim and play it.

use std::path::Path;

use labyrinth_daedalus::{GameSettings, GameSource};
use labyrinth_maze::{Seed, Size};
use serde::{Deserialize, Serialize};

use super::TournamentError;
use super::entry::{Entry, Host};
use crate::audit::{Audit, AuditError, Auditor, Subject};
use crate::pairing::{self, Remote, Rules, Table};
use crate::program::Load;
use crate::stats::{Groups, group_of};
use crate::trial::Played;
use crate::{FaultKind, FaultLog, Method, TimeLimits};

/// A pairing's costs are kept as this many sums. Game k is in the same one for every entry, so
/// that rankings can pair them without reading a single game.
const GROUPS: u64 = 100;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Contestant {
    pub(super) entry: Entry,
    /// A digest of its code or its maze file.
    pub(super) contents: String,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Policy {
    pub(super) limits: TimeLimits,
    pub(super) restarts: u32,
}

/// Its JSON is its identity: results count only for the very same job.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Job {
    pub(super) games: u64,
    pub(super) seed: u64,
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) max_steps: Option<u32>,
    pub(super) policy: Option<Policy>,
    /// None for an audit.
    pub(super) icarus: Option<Contestant>,
    pub(super) daedalus: Contestant,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum JobResult {
    Pairing(Box<PairingResult>),
    Audit(Audit),
    AuditFailed(FaultLog),
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct PairingResult {
    pub(super) method: Method,
    pub(super) unsolved: u64,
    /// The costs of the games that are not void.
    pub(super) for_icarus: Groups,
    /// The costs of all games, a void one as 0.
    pub(super) for_daedalus: Groups,
    pub(super) icarus: FaultLog,
    pub(super) daedalus: FaultLog,
}

impl JobResult {
    /// Whether a command could not be run at all, which installing something may have cured.
    pub(super) fn is_worth_retrying(&self) -> bool {
        let cannot_start =
            |conduct: &FaultLog| conduct.faults.iter().any(|fault| fault.kind == FaultKind::CannotStart);
        match self {
            Self::Pairing(result) => cannot_start(&result.icarus) || cannot_start(&result.daedalus),
            Self::Audit(_) => false,
            Self::AuditFailed(conduct) => cannot_start(conduct),
        }
    }
}

impl Job {
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.icarus.iter().chain([&self.daedalus]).map(|each| each.entry.name.as_str())
    }

    /// Plays the job, with paths counted from `folder`. `keep` gets each game of a pairing.
    pub(super) async fn play(
        &self,
        folder: &Path,
        load: &Load,
        mut keep: impl AsyncFnMut(Played) -> Result<(), TournamentError>,
    ) -> Result<JobResult, TournamentError> {
        let changed = |contestant: &Contestant, cause: &dyn ToString| {
            TournamentError::Changed(contestant.entry.name.clone(), cause.to_string())
        };
        let size = Size::new(self.width, self.height).map_err(|error| changed(&self.daedalus, &error))?;
        let host = self
            .daedalus
            .entry
            .host(folder, size, self.max_steps)
            .map_err(|error| changed(&self.daedalus, &error))?;
        if matches!(host, Host::Design(_)) && host.contents() != self.daedalus.contents {
            return Err(changed(&self.daedalus, &"its file has other mazes now"));
        }
        let Policy { limits, restarts } = self.policy.unwrap_or_default();
        // No name goes into a seed, so that two equal entries get equal scores.
        let seed = Seed::new(self.seed);
        let Some(icarus) = &self.icarus else { return Ok(self.audit(host, size, limits, load).await) };
        let player = icarus.entry.player(folder).map_err(|error| changed(icarus, &error))?;

        let rules = Rules { games: self.games, limits, restarts, load };
        let (method, listed, mut table) = match host {
            Host::Design(design) => {
                let method = Method::choose(&player, &design);
                (
                    method,
                    design.list().map(<[_]>::len),
                    Table::local(GameSource::new(design, seed.derive("mazes", 0)), method),
                )
            }
            Host::Program(program) => {
                let max_steps = self.max_steps.unwrap_or_else(|| GameSettings::default_max_steps(size));
                (
                    Method::Games,
                    None,
                    Table::relay(
                        Remote::Program(program, size, seed.derive("server", 0)),
                        size,
                        max_steps,
                        rules,
                    )
                    .await,
                )
            }
        };
        let (mut for_icarus, mut for_daedalus, mut unsolved, mut game) =
            (Groups::default(), Groups::default(), 0, 0);
        let count = async |played: Played| {
            let group = group_of(game, listed, GROUPS);
            game += 1;
            if played.void.is_none() {
                for_icarus.add(group, played.cost);
                unsolved += u64::from(!played.solved);
            }
            for_daedalus.add(group, if played.void.is_none() { played.cost } else { 0.0 });
            keep(played).await
        };
        let icarus = pairing::play(&player, seed.derive("player", 0), &mut table, rules, count).await?;
        let daedalus = table.close().await;
        Ok(JobResult::Pairing(Box::new(PairingResult {
            method,
            unsolved,
            for_icarus,
            for_daedalus,
            icarus,
            daedalus,
        })))
    }

    async fn audit(&self, host: Host, size: Size, limits: TimeLimits, load: &Load) -> JobResult {
        let subject = match host {
            Host::Design(design) => Subject::Design(design),
            Host::Program(program) => Subject::Program(program),
        };
        let auditor = Auditor::new(Seed::new(self.seed).derive("audit", 0))
            .with_games(self.games)
            .with_size(Some(size))
            .with_limits(limits);
        match auditor.audit_under(&subject, load, || {}).await {
            Ok(audit) => JobResult::Audit(audit),
            Err(AuditError::Failed(conduct)) => JobResult::AuditFailed(conduct),
            Err(error) => JobResult::AuditFailed(FaultLog {
                faults: vec![FaultKind::CannotStart.because(error)],
                ..FaultLog::default()
            }),
        }
    }
}
