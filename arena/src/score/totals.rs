//! What is kept of the games of one player.

use std::ops::Range;

use labyrinth_rules::{Analysis, Game, Note, Record, StepBreakdown};
use serde::{Deserialize, Serialize};

use super::{Scorer, StepSummary, bound};
use crate::play::{Daedalus, History, PlayedGame, with_treasure_of_walk};
use crate::{FaultLog, Method};

/// The records of one player on one kind of maze keep this much of his notes.
const RECORDED_NOTE_MEGABYTES: usize = 16;

/// The games of one run, or of several in order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Totals {
    /// The index of the game that `costs` begins with.
    first: u64,
    pub(super) costs: Vec<Option<f64>>,
    pub(super) unsolved: u64,
    pub(super) has_unplayed_games: bool,
    pub(super) moves: u64,
    /// The sum of the least that anyone can score in each game, and the games for which that is known.
    pub(super) best_possible: (f64, u64),
    pub(super) steps: StepSummary,
    pub(super) records: Vec<Record>,
    note_bytes: usize,
    pub(super) runs: Vec<Range<u64>>,
    pub(super) icarus: Faults,
    pub(super) daedalus: Faults,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Faults {
    pub(super) log: FaultLog,
    /// For each fault, the number of a game up to which its run must be played to show it.
    pub(super) games: Vec<u64>,
}

impl Totals {
    /// For the games of `run`, of which the first to be added has the index `first`.
    pub(super) fn new(run: Range<u64>, first: u64) -> Self {
        Self { first, runs: vec![run], ..Self::default() }
    }

    pub(super) fn add(&mut self, played: &PlayedGame, scorer: &Scorer, daedalus: &Daedalus, method: Method) {
        self.costs.push(Some(played.credit - played.luck));
        self.has_unplayed_games |= !played.has_begun;
        self.unsolved += u64::from(!played.solved);
        self.moves += played.moves().len() as u64;
        let number = self.first + self.costs.len() as u64;
        if number <= scorer.analysed_games {
            self.steps.add(number, analyse(played, method));
            self.steps.add_luck(played.luck);
        }
        let History::Local(game) = &played.history else { return };
        if let Some(best) = best_possible(game, daedalus) {
            self.best_possible = (self.best_possible.0 + best, self.best_possible.1 + 1);
        }
        if number <= scorer.recorded_games {
            let mut record = record(number, game, method);
            record.notes.clone_from(&played.notes);
            self.keep_record(record);
        }
    }

    fn keep_record(&mut self, mut record: Record) {
        self.note_bytes += record.notes.iter().map(|note| size_of::<Note>() + note.text.len()).sum::<usize>();
        if self.note_bytes > RECORDED_NOTE_MEGABYTES << 20 && !record.notes.is_empty() {
            let text = format!(
                "(Earlier games have used the {RECORDED_NOTE_MEGABYTES} MB for notes. `--replay {}` shows these.)",
                record.game
            );
            record.notes = vec![Note { step: 0, text }];
        }
        self.records.push(record);
    }

    /// Adds one later run. Its faults count their games from the start of that run.
    pub(super) fn append(&mut self, later: Self) {
        let run = &later.runs[0];
        self.icarus.append(later.icarus.log, run);
        self.daedalus.append(later.daedalus.log, run);
        self.costs.resize(later.first as usize, None);
        self.costs.extend(later.costs);
        self.unsolved += later.unsolved;
        self.has_unplayed_games |= later.has_unplayed_games;
        self.moves += later.moves;
        self.best_possible.0 += later.best_possible.0;
        self.best_possible.1 += later.best_possible.1;
        self.steps.append(&later.steps);
        for record in later.records {
            self.keep_record(record);
        }
        self.runs.extend(later.runs);
    }
}

impl Faults {
    fn append(&mut self, later: FaultLog, run: &Range<u64>) {
        let without_game = if later.started { run.end } else { run.start + 1 };
        self.log.append(later, run.start);
        for fault in &self.log.faults[self.games.len()..] {
            self.games.push(fault.game.unwrap_or(without_game));
        }
    }
}

fn best_possible(game: &Game, daedalus: &Daedalus) -> Option<f64> {
    let may_have_no_loops = daedalus.settings.maze_spec().is_some_and(|spec| spec.is_loop_free())
        || daedalus.settings.list().is_some();
    match daedalus.settings.family() {
        Some(_) => Some(bound::lower_bound(game)),
        None if daedalus.is_fair() && may_have_no_loops => bound::exact_best(game),
        None => None,
    }
}

fn analyse(played: &PlayedGame, method: Method) -> StepBreakdown {
    match &played.history {
        History::Local(game) if method == Method::Games => Analysis::of_game(game).steps(),
        History::Local(game) => {
            Analysis::of_game(game).steps_over_all_hiding_places(game.puzzle().maze().size().area())
        }
        History::Relayed(state, seen) if played.void.is_none() => Analysis::of_seen(state, seen).steps(),
        History::Relayed(..) | History::NeverBegan => {
            let mut steps = StepBreakdown::default();
            steps.lost_games = played.credit;
            steps
        }
    }
}

fn record(number: u64, game: &Game, method: Method) -> Record {
    let mut record = Record::new("", number, game);
    if method != Method::Games {
        record.maze = with_treasure_of_walk(game.puzzle().clone(), game.state().moves()).to_string();
        record.all_rooms = true;
    }
    record
}
