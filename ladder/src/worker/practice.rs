//! Practice games, whose replays are public and whose logs go to the bot's owner.

use labyrinth_arena::Method;
use labyrinth_arena::job::{GameLog, Job, JobEvent, JobResult, PairingResult, Task};
use labyrinth_rules::{Note, Role};
use serde::{Deserialize, Serialize};

use super::builds::Bot;
use super::failure::Failure;
use super::{Worker, play};
use crate::error::{Context, Result};
use crate::ids::EntryId;
use crate::settings::Settings;
use crate::standings::Roster;
use crate::store::entries::Practice;

/// The same for all bots, so that any two can be watched in one maze.
const SEED: u64 = 2;
const GAMES: u64 = 10;
/// How many bytes of notes are stored for one pairing, besides those of its worst game.
const NOTE_BYTES: usize = 100_000;

/// The practice games against one built-in, as they are stored.
#[derive(Serialize, Deserialize)]
pub(crate) struct PracticePairing {
    pub opponent: String,
    pub method: Method,
    pub games: Vec<GameLog>,
}

/// One bot's practice, just played.
struct Practised {
    practice: Practice,
    /// The last fault that ended the bot, if such a fault came in every pairing.
    lasting_fault: Option<String>,
}

impl Worker {
    /// For an entry that did not practise before it was accepted, such as a built-in.
    pub(super) async fn practise(&self, settings: &Settings, entry: EntryId) -> Result<()> {
        let Some(entry) = self.store.entry(entry).await? else { return Ok(()) };
        let bot = self.bot(settings, &entry).await?;
        let practised = self.play_practice(settings, entry.role, &entry.name, bot).await?;
        self.store.save_practice(entry.id, &practised.practice).await
    }

    /// The last test of a new version. One that breaks down in every pairing is refused.
    pub(super) async fn first_practice(
        &self,
        settings: &Settings,
        role: Role,
        bot: &Bot,
        log: &mut String,
    ) -> Result<Practice, Failure> {
        let Practised { practice, lasting_fault } =
            self.play_practice(settings, role, "", Some(bot.clone())).await?;
        let Some(fault) = lasting_fault else { return Ok(practice) };
        let cause = format!(
            "The {} broke down in every practice pairing: {fault}\nRead the log, and try `arena score` on its folder.",
            role.title()
        );
        *log += &practice.log;
        Err(Failure::refused(cause))
    }

    /// Plays `bot`, or without one the built-in `name`.
    async fn play_practice(
        &self,
        settings: &Settings,
        role: Role,
        name: &str,
        bot: Option<Bot>,
    ) -> Result<Practised> {
        let roster = Roster::new(self.store.builtin_entries().await?, settings);
        let (mut pairings, mut log, mut fatal_faults) = (Vec::new(), String::new(), Vec::new());
        for opponent in roster.house_for(role) {
            let (icarus, daedalus) = role.pair((name, bot.clone()), (opponent.name.as_str(), None));
            let task = Task::Pairing(
                play::icarus_spec(icarus.0, icarus.1),
                play::daedalus_spec(daedalus.0, daedalus.1),
            );
            let mut job = play::job(task, settings.rules, SEED);
            job.games = GAMES;
            let (result, games) = play_keeping_games(&job).await?;
            let (own_faults, _) = role.pair(&result.icarus, &result.daedalus);
            fatal_faults.extend(own_faults.fatal_fault().map(ToString::to_string));
            log += &format!("== Practice of the {} against {}\n", role.title(), opponent.name);
            log += &format!("{} games, {} unsolved\n", result.games(), result.unsolved);
            log += &play::describe(role, own_faults);
            let mut pairing =
                PracticePairing { opponent: opponent.name.clone(), method: result.method, games };
            pairing.limit_notes(role);
            pairings.push(pairing);
        }
        let lasting_fault = if fatal_faults.len() == pairings.len() { fatal_faults.pop() } else { None };
        Ok(Practised {
            practice: Practice { games_json: serde_json::to_string(&pairings)?, log },
            lasting_fault,
        })
    }
}

impl PracticePairing {
    fn limit_notes(&mut self, role: Role) {
        let (worst, mut bytes) = (self.worst_game(role).map(|(number, _)| number), 0);
        for game in self.games.iter_mut().filter(|game| Some(game.summary.number) != worst) {
            bytes += game.notes.iter().map(|note| size_of::<Note>() + note.text.len()).sum::<usize>();
            if bytes > NOTE_BYTES && !game.notes.is_empty() {
                let text =
                    "(The notes of this game were too long to keep. The worst game has its own.)".to_owned();
                game.notes = vec![Note { step: 0, text }];
            }
        }
    }

    /// The number of the game that went worst for the bot of `role`, and how bad it was.
    pub fn worst_game(&self, role: Role) -> Option<(u64, f64)> {
        let badness = |game: &GameLog| role.pair(game.summary.cost, -game.summary.cost).0;
        self.games.iter().map(|game| (game.summary.number, badness(game))).max_by(|a, b| a.1.total_cmp(&b.1))
    }
}

async fn play_keeping_games(job: &Job) -> Result<(PairingResult, Vec<GameLog>)> {
    let (mut running, mut games) = (job.start().context("a practice game could not be played")?, Vec::new());
    loop {
        match running.next().await.context("a practice game could not be played")? {
            JobEvent::Games(more) => games.extend(more),
            JobEvent::Finished(JobResult::Pairing(result)) => return Ok((*result, games)),
            _ => {}
        }
    }
}
