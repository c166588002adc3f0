//! The jobs that a tournament consists of, and the keys under which the store keeps them.

use labyrinth_maze::{Seed, Size};
use serde::{Deserialize, Serialize};

use super::entry::Entry;
use super::participant::{Kind, Participant};
use crate::job::{DaedalusSpec, Job, Task};
use crate::{TimeLimits, Transport};

/// The settings of a tournament that decide its results.
#[derive(Clone, Copy, Debug)]
pub(super) struct Settings {
    pub(super) games: u64,
    pub(super) audit_games: u64,
    pub(super) size: Size,
    pub(super) max_steps: Option<u32>,
    pub(super) policy: Policy,
}

/// The settings that matter only to outside programs.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Policy {
    pub(super) limits: TimeLimits,
    pub(super) restarts: u32,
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
    max_steps: Option<u32>,
    policy: Option<Policy>,
    /// A pairing has both sides. An audit or a check has one.
    pub(super) icarus: Option<Identity>,
    pub(super) daedalus: Option<Identity>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_check: bool,
}

/// One job of a [`Plan`], by the indexes of its entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Item {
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
    pub(super) fn items(&self) -> Vec<Item> {
        let (bots, builders) = (0..self.icarus.len(), 0..self.daedalus.len());
        let (generators, others): (Vec<_>, Vec<_>) = builders.clone().partition(|&index| {
            matches!(&self.daedalus[index].kind, Kind::Program(program, _) if program.transport() == Transport::Generator)
        });
        let mut items: Vec<_> = generators.into_iter().map(|daedalus| Item::Generate { daedalus }).collect();
        for icarus in bots.clone() {
            let team = self.icarus[icarus].identity.entry.team.as_ref();
            let is_opponent =
                |&index: &usize| team.is_none() || team != self.daedalus[index].identity.entry.team.as_ref();
            items.extend(
                builders.clone().filter(is_opponent).map(|daedalus| Item::Pairing { icarus, daedalus }),
            );
        }
        let audited = others.into_iter().filter(|&index| !self.daedalus[index].is_suite_family());
        items.extend(audited.map(|daedalus| Item::Audit { daedalus }));
        let is_program = |participant: &Participant| matches!(participant.kind, Kind::Program(..));
        items.extend(
            bots.filter(|&index| is_program(&self.icarus[index])).map(|icarus| Item::CheckIcarus { icarus }),
        );
        items.extend(
            builders
                .filter(|&index| is_program(&self.daedalus[index]))
                .map(|daedalus| Item::CheckDaedalus { daedalus }),
        );
        items
    }

    /// The Icarus and the Daedalus of `item`, where it has them.
    pub(super) fn sides(&self, item: Item) -> [Option<&Participant>; 2] {
        match item {
            Item::Pairing { icarus, daedalus } => {
                [Some(&self.icarus[icarus]), Some(&self.daedalus[daedalus])]
            }
            Item::CheckIcarus { icarus } => [Some(&self.icarus[icarus]), None],
            Item::Generate { daedalus } | Item::Audit { daedalus } | Item::CheckDaedalus { daedalus } => {
                [None, Some(&self.daedalus[daedalus])]
            }
        }
    }

    /// The games of `item` that count toward a run's progress.
    pub(super) const fn games(&self, item: Item) -> u64 {
        match item {
            Item::Generate { .. } | Item::Pairing { .. } => self.settings.games,
            Item::Audit { .. } => self.settings.audit_games,
            Item::CheckIcarus { .. } | Item::CheckDaedalus { .. } => 0,
        }
    }

    pub(super) fn key(&self, item: Item) -> JobKey {
        let [icarus, daedalus] =
            self.sides(item).map(|side| side.map(|participant| participant.identity.clone()));
        let has_outside_program =
            [&icarus, &daedalus].into_iter().flatten().any(|identity| identity.entry.is_outside());
        JobKey {
            games: self.games(item),
            seed: self.seed.value(),
            width: self.settings.size.width(),
            height: self.settings.size.height(),
            max_steps: self.settings.max_steps,
            // A new time limit is no reason to play built-in entries again.
            policy: has_outside_program.then_some(self.settings.policy),
            icarus,
            daedalus,
            is_check: matches!(item, Item::CheckIcarus { .. } | Item::CheckDaedalus { .. }),
        }
    }

    /// `generated` has what each generator gave when it ran.
    pub(super) fn job(&self, item: Item, generated: &[Option<DaedalusSpec>]) -> Job {
        let program = |participant: &Participant| participant.program().expect("only programs are checked");
        let task = match item {
            Item::Pairing { icarus, daedalus } => {
                let daedalus =
                    generated[daedalus].clone().unwrap_or_else(|| self.daedalus[daedalus].daedalus_spec());
                Task::Pairing(self.icarus[icarus].icarus_spec(), daedalus)
            }
            Item::Generate { daedalus } | Item::Audit { daedalus } => {
                Task::Audit(self.daedalus[daedalus].daedalus_spec())
            }
            Item::CheckIcarus { icarus } => Task::CheckIcarus(program(&self.icarus[icarus])),
            Item::CheckDaedalus { daedalus } => Task::CheckDaedalus(program(&self.daedalus[daedalus])),
        };
        Job {
            games: self.games(item).max(1),
            width: self.settings.size.width(),
            height: self.settings.size.height(),
            max_steps: self.settings.max_steps,
            limits: self.settings.policy.limits,
            restarts: self.settings.policy.restarts,
            ..Job::new(task, self.seed.value())
        }
    }
}
