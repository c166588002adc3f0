//! The jobs that a tournament consists of, and the keys under which the store keeps them.

use labyrinth_daedalus::Family;
use labyrinth_maze::{Seed, Size};
use serde::{Deserialize, Serialize};

use super::entry::Entry;
use super::participant::{Kind, Participant};
use crate::job::{Job, Task};
use crate::play::DaedalusSpec;
use crate::{TimeLimits, Transport};

/// The settings of a tournament that decide its results.
#[derive(Clone, Copy, Debug)]
pub(super) struct Settings {
    /// None stands for [`Job::default_games`].
    pub(super) games: Option<u64>,
    pub(super) audit_games: u64,
    pub(super) size: Size,
    pub(super) max_steps: Option<u32>,
    pub(super) limits: TimeLimits,
    pub(super) restarts: Option<u32>,
}

/// The settings that matter only to outside programs.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct ProgramLimits {
    limits: TimeLimits,
    /// 0 also stands for the default. `Run` tells the two apart.
    restarts: u32,
}

/// One version of one entry.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Identity {
    pub(super) entry: Entry,
    /// A digest of its code, its maze file, or how it plays.
    pub(super) contents: String,
}

/// A job as the store keeps it: a result counts only for the very same JSON.
///
/// Unlike a [`Job`], it has no path of this machine, so a tournament's folder can be moved.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct JobKey {
    pub(super) games: u64,
    pub(super) seed: u64,
    width: u32,
    height: u32,
    pub(super) max_steps: Option<u32>,
    policy: Option<ProgramLimits>,
    /// A pairing has both sides. An audit or a check has one.
    pub(super) icarus: Option<Identity>,
    pub(super) daedalus: Option<Identity>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) is_check: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    has_several_habits: bool,
}

/// One job of a [`Plan`], by the indexes of its entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PlannedJob {
    /// Runs a generator. It comes before his pairings, which all get the same mazes.
    Generate {
        daedalus: usize,
    },
    Pairing {
        icarus: usize,
        daedalus: usize,
    },
    Audit {
        daedalus: usize,
    },
    CheckIcarus {
        icarus: usize,
    },
    CheckDaedalus {
        daedalus: usize,
    },
}

/// A tournament whose entries are ready to play.
#[derive(Debug)]
pub(super) struct Plan {
    pub(super) settings: Settings,
    pub(super) seed: Seed,
    pub(super) icarus: Vec<Participant>,
    pub(super) daedalus: Vec<Participant>,
}

impl Plan {
    /// Every job, in the order of play.
    pub(super) fn planned_jobs(&self) -> Vec<PlannedJob> {
        let (bots, builders) = (0..self.icarus.len(), 0..self.daedalus.len());
        let (generators, others): (Vec<_>, Vec<_>) = builders.clone().partition(|&index| {
            matches!(&self.daedalus[index].kind, Kind::Program(program) if program.transport() == Transport::Generator)
        });
        let mut planned_jobs: Vec<_> =
            generators.into_iter().map(|daedalus| PlannedJob::Generate { daedalus }).collect();
        for icarus in bots.clone() {
            let team = self.icarus[icarus].identity.entry.team.as_ref();
            let is_opponent =
                |&index: &usize| team.is_none() || team != self.daedalus[index].identity.entry.team.as_ref();
            planned_jobs.extend(
                builders.clone().filter(is_opponent).map(|daedalus| PlannedJob::Pairing { icarus, daedalus }),
            );
        }
        // A family needs no audit: its habit is part of the task.
        let audited = others.into_iter().filter(|&index| self.family(index).is_none());
        planned_jobs.extend(audited.map(|daedalus| PlannedJob::Audit { daedalus }));
        let is_program = |participant: &Participant| matches!(participant.kind, Kind::Program(..));
        planned_jobs.extend(
            bots.filter(|&index| is_program(&self.icarus[index]))
                .map(|icarus| PlannedJob::CheckIcarus { icarus }),
        );
        planned_jobs.extend(
            builders
                .filter(|&index| is_program(&self.daedalus[index]))
                .map(|daedalus| PlannedJob::CheckDaedalus { daedalus }),
        );
        planned_jobs
    }

    /// The Icarus and the Daedalus of `planned`, where it has them.
    pub(super) fn sides(&self, planned: PlannedJob) -> [Option<&Participant>; 2] {
        match planned {
            PlannedJob::Pairing { icarus, daedalus } => {
                [Some(&self.icarus[icarus]), Some(&self.daedalus[daedalus])]
            }
            PlannedJob::CheckIcarus { icarus } => [Some(&self.icarus[icarus]), None],
            PlannedJob::Generate { daedalus }
            | PlannedJob::Audit { daedalus }
            | PlannedJob::CheckDaedalus { daedalus } => [None, Some(&self.daedalus[daedalus])],
        }
    }

    fn family(&self, daedalus: usize) -> Option<Family> {
        self.daedalus[daedalus].identity.entry.family()
    }

    /// The games of `planned` that count toward a run's progress.
    pub(super) fn games(&self, planned: PlannedJob) -> u64 {
        match planned {
            PlannedJob::Generate { daedalus } | PlannedJob::Pairing { daedalus, .. } => {
                self.settings.games.unwrap_or_else(|| Job::default_games(self.family(daedalus)))
            }
            PlannedJob::Audit { .. } => self.settings.audit_games,
            PlannedJob::CheckIcarus { .. } | PlannedJob::CheckDaedalus { .. } => 0,
        }
    }

    pub(super) fn key(&self, planned: PlannedJob) -> JobKey {
        let [icarus, daedalus] =
            self.sides(planned).map(|side| side.map(|participant| participant.identity.clone()));
        let has_outside_program =
            [&icarus, &daedalus].into_iter().flatten().any(|identity| identity.entry.is_outside());
        let (games, Settings { limits, restarts, .. }) = (self.games(planned), self.settings);
        let family = daedalus.as_ref().and_then(|identity| identity.entry.family());
        JobKey {
            games,
            has_several_habits: family.is_some_and(|family| Job::has_several_habits(family, games)),
            seed: self.seed.value(),
            width: self.settings.size.width(),
            height: self.settings.size.height(),
            max_steps: self.settings.max_steps,
            // A new time limit is no reason to play built-in entries again.
            policy: has_outside_program.then_some(ProgramLimits { limits, restarts: restarts.unwrap_or(0) }),
            icarus,
            daedalus,
            is_check: matches!(planned, PlannedJob::CheckIcarus { .. } | PlannedJob::CheckDaedalus { .. }),
        }
    }

    /// `generated` has what each generator gave when it ran.
    pub(super) fn job(&self, planned: PlannedJob, generated: &[Option<DaedalusSpec>]) -> Job {
        let program = |participant: &Participant| participant.program().expect("only programs are checked");
        let task = match planned {
            PlannedJob::Pairing { icarus, daedalus } => {
                let daedalus =
                    generated[daedalus].clone().unwrap_or_else(|| self.daedalus[daedalus].daedalus_spec());
                Task::Pairing(self.icarus[icarus].icarus_spec(), daedalus)
            }
            PlannedJob::Generate { daedalus } => Task::Generate(self.daedalus[daedalus].daedalus_spec()),
            PlannedJob::Audit { daedalus } => Task::Audit(self.daedalus[daedalus].daedalus_spec()),
            PlannedJob::CheckIcarus { icarus } => Task::CheckIcarus(program(&self.icarus[icarus])),
            PlannedJob::CheckDaedalus { daedalus } => Task::CheckDaedalus(program(&self.daedalus[daedalus])),
        };
        Job {
            games: self.games(planned).max(1),
            width: self.settings.size.width(),
            height: self.settings.size.height(),
            max_steps: self.settings.max_steps,
            limits: self.settings.limits,
            restarts: self.settings.restarts,
            ..Job::new(task, self.seed.value())
        }
    }
}
