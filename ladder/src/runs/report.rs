//! What a practice run tells its author. The database keeps its JSON, so a new field needs a default.

use labyrinth_arena::score::Costs;
use labyrinth_arena::{Estimate, FaultLog};
use labyrinth_rules::{Record, Role, StepBreakdown};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::error_line;
use super::set::{self, Meeting, Played, own_log};
use crate::ids::RunId;
use crate::settings::{Rules, Settings};

/// How much of the end of a program's output is kept, in bytes.
const LOG_END: usize = 8192;
/// Equal costs can differ by this much once they have been stored.
const ROUNDING: f64 = 1e-9;

#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub(crate) struct Report {
    /// The plain average of the opponents' means. There is none unless it has met them all.
    pub mean: Option<f64>,
    /// The half-width of its 95% interval. Much of it allows for lost games that so few games may miss.
    pub ci95: Option<f64>,
    /// The comparison with the account's last run in this role that has a mean.
    pub change: Option<Change>,
    /// Each opponent that it has met.
    pub opponents: Vec<OpponentScore>,
    /// The steps of an average game, by use: `new_rooms`, `ruled_out_rooms` (new rooms that can't hold the
    /// treasure), `walking_back`, `detours` (what a shortest known route would have saved) and `lost_games`.
    /// `bumps` into walls cost nothing.
    #[schema(value_type = Option<Object>)]
    pub steps: Option<StepBreakdown>,
    /// For an Icarus, the game that lost most to detours or to not being won. For a Daedalus, his easiest maze.
    pub worst_game: Option<WorstGame>,
    /// Why it could not be built, or broke down.
    pub error: Option<RunError>,
    /// What went wrong without stopping it.
    pub warnings: Vec<String>,
    /// The end of what it printed, around the error or else against the opponent of the worst game.
    pub log: String,
}

/// How a run differs from an earlier one, game by game in the same mazes.
#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct Change {
    /// The earlier run.
    run: RunId,
    /// Its mean.
    before: f64,
    /// How many more steps a game takes now.
    difference: f64,
    /// The half-width of the difference's 95% interval.
    ci95: Option<f64>,
    verdict: Verdict,
}

/// `unclear` means that luck could explain the difference.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Verdict {
    Better,
    Worse,
    Same,
    Unclear,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct OpponentScore {
    name: String,
    games: u64,
    unsolved: u64,
    mean: f64,
    /// Its interval allows for one comparison with each opponent.
    change: Option<Change>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct WorstGame {
    opponent: String,
    /// A line of a record file, with the maze and the moves. `arena view` shows a file that holds it.
    #[schema(value_type = Object)]
    pub record: Record,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct RunError {
    message: String,
    /// The file that the log points to, if any.
    file: Option<String>,
    /// The line in that file, from 1.
    line: Option<u32>,
}

/// What each game of a whole run cost.
#[derive(Serialize, Deserialize)]
pub(crate) struct RunCosts {
    rules: Rules,
    opponents: Vec<String>,
    costs: Vec<Costs>,
}

impl RunError {
    /// `files` are the paths of the author's own files, to which `log` may point.
    pub fn new(message: String, log: &str, files: &[String]) -> Self {
        let (file, line) = error_line::find(log, files).unzip();
        Self { message, file: file.map(str::to_owned), line }
    }
}

impl RunCosts {
    /// There are none unless every opponent was met.
    pub fn of(played: &Played, settings: &Settings, role: Role) -> Option<Self> {
        let opponents = set::opponents(settings, role).to_vec();
        let costs: Vec<_> = played.meetings.iter().map(|meeting| meeting.row.costs.clone()).collect();
        (costs.len() == opponents.len()).then_some(Self { rules: settings.rules, opponents, costs })
    }
}

impl Report {
    /// Of a run that has played no game.
    pub fn failed(message: String, log: &str, files: &[String]) -> Self {
        Self { error: Some(RunError::new(message, log, files)), log: end_of(log), ..Self::default() }
    }

    pub fn new(played: &Played, settings: &Settings, role: Role, files: &[String]) -> Self {
        let mut report = Self { steps: average_steps(&played.meetings), ..Self::default() };
        for Meeting { opponent, row } in &played.meetings {
            let (name, mean) = (opponent.clone(), row.estimate.mean());
            report.opponents.push(OpponentScore {
                name,
                games: row.games,
                unsolved: row.unsolved,
                mean,
                change: None,
            });
        }
        let costs: Vec<_> = played.meetings.iter().map(|meeting| &meeting.row.costs).collect();
        if let Some(score) =
            Costs::average(&costs).filter(|_| costs.len() == set::opponents(settings, role).len())
        {
            (report.mean, report.ci95) = (Some(score.mean()), score.ci95());
        }
        if let Some((meeting, record)) = worst_game(&played.meetings, role) {
            report.worst_game =
                Some(WorstGame { opponent: meeting.opponent.clone(), record: record.clone() });
            report.log = end_of(&own_log(role, &meeting.row).log);
        }
        for meeting in &played.meetings {
            let place = format!("Against {}", meeting.opponent);
            report.add_faults(&place, own_log(role, &meeting.row), files);
        }
        if let Some(log) = &played.failed_generator {
            report.add_faults("Before the first game", log, files);
            // A bad maze does not end a program, but it does end the run.
            if report.error.is_none() {
                let message = report.warnings.pop().unwrap_or_else(|| "It printed no mazes.".to_owned());
                (report.error, report.log) = (Some(RunError::new(message, "", files)), end_of(&log.log));
            }
        }
        report.add_remarks_on_speed(played, settings, role);
        report
    }

    /// The first fault that ends the program is the error. Of the others, the first opponent's are warnings.
    fn add_faults(&mut self, place: &str, log: &FaultLog, files: &[String]) {
        if self.warnings.is_empty() {
            let harmless = log.faults.iter().filter(|fault| !fault.kind.is_fatal());
            self.warnings.extend(harmless.map(|fault| format!("{place}: {fault}")));
        }
        if let (None, Some(fault)) = (&self.error, log.fatal_fault()) {
            self.error = Some(RunError::new(format!("{place}: {fault}"), &log.log, files));
            self.log = end_of(&log.log);
        }
    }

    fn add_remarks_on_speed(&mut self, played: &Played, settings: &Settings, role: Role) {
        if let Some(budget) = settings.rules.time_limits().budget_per_move {
            let mut paces = played.meetings.iter().map(|meeting| own_log(role, &meeting.row).pace);
            let slowness = paces.find_map(|pace| pace.too_slow_for(budget));
            self.warnings
                .extend(slowness.map(|text| format!("It would run out of time in ranked games: it {text}.")));
        }
        if played.is_shortened {
            self.warnings
                .push("It is slow, so it played fewer games than the built-ins beside it.".to_owned());
        }
    }

    /// Adds the changes since the run `earlier`, unless the settings have given that one other games.
    pub fn compare(&mut self, role: Role, now: &RunCosts, (run, earlier): (RunId, RunCosts)) {
        if (now.rules, &now.opponents) != (earlier.rules, &earlier.opponents) {
            return;
        }
        let change = |own: &[&Costs], others: &[&Costs], comparisons| {
            let (difference, before) = (Costs::difference(own, others)?, Costs::average(others)?.mean());
            Some(Change {
                run,
                before,
                difference: difference.mean(),
                ci95: difference.ci95_among(comparisons),
                verdict: verdict(role, difference, comparisons),
            })
        };
        let (own, others): (Vec<_>, Vec<_>) = now.costs.iter().zip(&earlier.costs).unzip();
        self.change = change(&own, &others, 1);
        for (index, opponent) in self.opponents.iter_mut().enumerate() {
            opponent.change = change(&own[index..=index], &others[index..=index], own.len());
        }
    }

    /// Applies `clean` to each text that quotes the program.
    pub fn clean_texts(&mut self, clean: impl Fn(&str) -> String) {
        let message = self.error.as_mut().map(|error| &mut error.message);
        for text in self.warnings.iter_mut().chain(message).chain([&mut self.log]) {
            *text = clean(text);
        }
    }
}

fn verdict(role: Role, difference: Estimate, comparisons: usize) -> Verdict {
    if difference.mean().abs() < ROUNDING {
        Verdict::Same
    } else if !difference.is_significant_among(comparisons) {
        Verdict::Unclear
    } else if (difference.mean() < 0.0) == (role == Role::Icarus) {
        Verdict::Better
    } else {
        Verdict::Worse
    }
}

fn average_steps(meetings: &[Meeting]) -> Option<StepBreakdown> {
    let mut sum = StepBreakdown::default();
    for meeting in meetings {
        sum += meeting.row.steps.mean()?;
    }
    (!meetings.is_empty()).then(|| sum.scaled(1.0 / meetings.len() as f64))
}

/// A server shows no whole mazes, so its games have no records.
fn worst_game(meetings: &[Meeting], role: Role) -> Option<(&Meeting, &Record)> {
    let mut worst = meetings.first()?;
    if role == Role::Daedalus {
        // A flavour walks through every room, so the shortest walk is that of the easiest maze.
        return Some((worst, worst.row.records.iter().min_by_key(|record| record.moves.len())?));
    }
    for meeting in meetings {
        if meeting.row.steps.has_worse_game_than(&worst.row.steps) {
            worst = meeting;
        }
    }
    let (number, _) = worst.row.steps.worst()?;
    Some((worst, worst.row.records.iter().find(|record| record.game == number)?))
}

fn end_of(log: &str) -> String {
    log[log.ceil_char_boundary(log.len().saturating_sub(LOG_END))..].trim_end().to_owned()
}
