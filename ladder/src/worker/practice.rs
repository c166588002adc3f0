//! Practice games, whose replays are public and whose logs go to the bot's owner.

use labyrinth_arena::Method;
use labyrinth_arena::job::{GameLog, Job, JobEvent, JobResult, PairingResult, Task};
use labyrinth_rules::Role;
use serde::{Deserialize, Serialize};

use super::{Worker, play};
use crate::error::{LadderError, Result};
use crate::ids::EntryId;
use crate::settings::Settings;
use crate::standings::Roster;

/// The same for all bots, so that any two can be watched in one maze.
const SEED: u64 = 2;
const GAMES: u64 = 10;

/// The practice games against one built-in, as they are stored.
#[derive(Serialize, Deserialize)]
pub(crate) struct PracticePairing {
    pub opponent: String,
    pub method: Method,
    pub games: Vec<GameLog>,
}

impl Worker {
    pub(super) async fn practise(&self, settings: &Settings, entry: EntryId) -> Result<()> {
        let Some(entry) = self.store.entry(entry).await? else { return Ok(()) };
        let roster = Roster::new(self.store.builtin_entries().await?, settings);
        let (mut pairings, mut log) = (Vec::new(), String::new());
        for opponent in roster.sample_for(entry.role) {
            let (icarus, daedalus) = entry.role.pair(&entry, opponent);
            let task = Task::Pairing(
                self.icarus_spec(settings, icarus).await?,
                self.daedalus_spec(settings, daedalus).await?,
            );
            let mut job = play::job(task, settings.rules, SEED);
            job.games = GAMES;
            let (result, games) = play_keeping_games(&job).await?;
            let (own_faults, _) = entry.role.pair(&result.icarus, &result.daedalus);
            log += &format!("== Practice of the {} against {}\n", entry.role.title(), opponent.name);
            log += &format!("{} games, {} unsolved\n", result.games(), result.unsolved);
            log += &play::describe(entry.role, own_faults);
            pairings.push(PracticePairing { opponent: opponent.name.clone(), method: result.method, games });
        }
        self.store.save_practice(entry.id, &serde_json::to_string(&pairings)?, &log).await
    }
}

impl PracticePairing {
    /// The number of the game that went worst for the bot of `role`, and how bad it was.
    pub fn worst_game(&self, role: Role) -> Option<(u64, f64)> {
        let badness = |game: &GameLog| role.pair(game.summary.cost, -game.summary.cost).0;
        self.games.iter().map(|game| (game.summary.number, badness(game))).max_by(|a, b| a.1.total_cmp(&b.1))
    }
}

async fn play_keeping_games(job: &Job) -> Result<(PairingResult, Vec<GameLog>)> {
    let (mut running, mut games) = (job.start().map_err(LadderError::new)?, Vec::new());
    loop {
        match running.next().await.map_err(LadderError::new)? {
            JobEvent::Games(more) => games.extend(more),
            JobEvent::Finished(JobResult::Pairing(result)) => return Ok((*result, games)),
            _ => {}
        }
    }
}
