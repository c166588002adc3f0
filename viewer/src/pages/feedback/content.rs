//! What one entry's page says. It is written as HTML here, so that it also reads where scripts are off.

use askama::Template;
use labyrinth_arena::check::{Status, is_broken_by};
use labyrinth_arena::course::Grade;
use labyrinth_arena::job::CheckResult;
use labyrinth_arena::ranking::{PairingReport, Report, Standing};
use labyrinth_arena::tournament::{Results, TournamentError};
use labyrinth_rules::Role;

use super::games::{self, Breakdown};
use crate::pages::entry::Entry;

#[derive(Template)]
#[template(path = "feedback.html")]
pub(super) struct Feedback<'a> {
    tournament: &'a str,
    report: &'a Report,
    side: Role,
    standing: &'a Standing,
    entry: Entry,
    grade: &'a Grade,
    out_of: f64,
    /// How many entries of its side have a rank.
    ranked: usize,
    /// How many others have the same rank.
    tied: usize,
    best_mean: Option<f64>,
    pairings: Vec<OwnPairing<'a>>,
    faults: Vec<Note<'a>>,
    logs: Vec<Note<'a>>,
    checks: Vec<CheckResult>,
    breakdown: Option<Breakdown<'a>>,
    /// The HTML of Replay, unless the entry began no game.
    replay: Option<String>,
}

/// One pairing. It leaves out the opponent's faults, since their details can quote what the opponent printed.
struct OwnPairing<'a> {
    opponent: &'a str,
    mean: String,
    solved: u64,
    games: u64,
    remark: Option<&'static str>,
    /// What it counts as, if that is not its mean.
    capped_at: Option<f64>,
}

/// The text of a fault or a log, with every opponent against whom it was exactly the same.
struct Note<'a> {
    text: String,
    opponents: Vec<&'a str>,
}

impl<'a> Feedback<'a> {
    pub(super) async fn read(
        results: &Results,
        report: &'a Report,
        tournament: &'a str,
        (side, standing): (Role, &'a Standing),
        (grade, out_of): (&'a Grade, f64),
    ) -> Result<Self, TournamentError> {
        let (peers, opponents) = match side {
            Role::Icarus => (&report.icarus, &report.daedalus),
            Role::Daedalus => (&report.daedalus, &report.icarus),
        };
        let own: Vec<_> =
            report.pairings.iter().filter(|pairing| pairing.name(side) == standing.name).collect();
        let mut logs = own_logs(results, side, &own).await?;
        // After a failed build, the log of each pairing is the build log again.
        logs.retain(|log| log.text != standing.build_log);
        let (counted, others): (Vec<_>, Vec<_>) =
            own.iter().partition(|pairing| !is_left_out(pairing.name(side.other()), opponents));
        let breakdown = Breakdown::find(results, side, &[&counted[..], &others].concat()).await?;
        let ranked = peers.iter().filter(|peer| peer.rank.is_some());
        let tied = ranked.clone().filter(|peer| peer.rank == standing.rank && peer.name != standing.name);
        Ok(Self {
            tournament,
            report,
            side,
            standing,
            entry: Entry::new(side, standing, report),
            grade,
            out_of,
            ranked: ranked.clone().count(),
            tied: tied.count(),
            best_mean: ranked.clone().next().and_then(|best| best.mean),
            pairings: own.iter().map(|pairing| OwnPairing::new(side, pairing, standing, opponents)).collect(),
            faults: own_faults(side, &own),
            logs,
            checks: checks(side, standing, &own),
            replay: games::replay(results, tournament, side, &counted, breakdown.as_ref()).await?,
            breakdown,
        })
    }

    pub(super) fn hide_games(&mut self) {
        self.replay = None;
    }

    pub(super) const fn has_replay(&self) -> bool {
        self.replay.is_some()
    }

    fn mean(&self) -> String {
        format_mean(self.entry.mean, self.entry.ci95)
    }

    /// The mean on the organiser's own opponents, unless there are no others.
    fn house_score(&self) -> Option<String> {
        self.standing.entrants_mean?;
        Some(format_mean(Some(self.standing.house_mean?), self.standing.house_ci95))
    }

    /// The opponents that it has not met, with what each counts as.
    fn unplayed(&self) -> Vec<(&str, f64)> {
        let unplayed = self.standing.adjustments.iter().filter(|each| each.played.is_none());
        unplayed.filter_map(|each| Some((&*each.opponent, each.counted?))).collect()
    }

    /// The word for the result of a check, and the class of its badge.
    const fn status_badge(status: &Status) -> (&'static str, &'static str) {
        match status {
            Status::Passed => ("passed", ""),
            Status::Warning => ("warning", "bad"),
            Status::Failed => ("failed", "bad"),
            _ => ("not tried", "plain"),
        }
    }
}

impl<'a> OwnPairing<'a> {
    fn new(side: Role, pairing: &'a PairingReport, own: &Standing, opponents: &[Standing]) -> Self {
        let opponent = pairing.name(side.other());
        let adjustment = own.adjustments.iter().find(|each| &*each.opponent == opponent);
        let remark = if pairing.method.is_none() {
            Some("Not played yet.")
        } else if pairing.not_played.is_some() && pairing.faults(side).is_empty() {
            Some("Not played: the opponent never started.")
        } else if pairing.not_played.is_some() {
            Some("Not played: your entry did not start.")
        } else if is_left_out(opponent, opponents) {
            Some("Not counted: this opponent counts toward nobody's rank.")
        } else if side == Role::Daedalus && pairing.void > 0 {
            Some("Your entry spoilt further games. Each counts as 0 steps toward its rank.")
        } else {
            None
        };
        Self {
            opponent,
            mean: format_mean(pairing.mean, pairing.ci95),
            solved: pairing.solved,
            games: pairing.games,
            remark,
            capped_at: adjustment.filter(|each| each.played.is_some()).and_then(|each| each.counted),
        }
    }
}

fn is_left_out(opponent: &str, opponents: &[Standing]) -> bool {
    opponents.iter().any(|other| other.name == opponent && other.left_out.is_some())
}

/// The entry's checks, in which a rule has also failed if the entry broke it in one of its `pairings`.
fn checks(side: Role, standing: &Standing, pairings: &[&PairingReport]) -> Vec<CheckResult> {
    let mut checks = standing.checks.clone();
    for check in checks.iter_mut().filter(|check| check.status == Status::Passed) {
        let mut faults = pairings.iter().flat_map(|pairing| pairing.faults(side));
        if let Some(fault) = faults.find(|fault| is_broken_by(&check.rule, fault.kind)) {
            check.status = Status::Failed;
            check.evidence = vec![format!("A short test went well, but not the tournament: {fault}")];
        }
    }
    checks
}

fn own_faults<'a>(side: Role, pairings: &[&'a PairingReport]) -> Vec<Note<'a>> {
    let mut notes = Vec::new();
    for pairing in pairings {
        for fault in pairing.faults(side) {
            add_note(&mut notes, fault.to_string(), pairing.name(side.other()));
        }
    }
    notes
}

async fn own_logs<'a>(
    results: &Results,
    side: Role,
    pairings: &[&'a PairingReport],
) -> Result<Vec<Note<'a>>, TournamentError> {
    let mut notes = Vec::new();
    for pairing in pairings {
        let Some(logs) = results.logs(pairing.id).await? else { continue };
        let text = if side == Role::Icarus { logs.icarus } else { logs.daedalus };
        if !text.trim().is_empty() {
            add_note(&mut notes, text, pairing.name(side.other()));
        }
    }
    Ok(notes)
}

fn add_note<'a>(notes: &mut Vec<Note<'a>>, text: String, opponent: &'a str) {
    match notes.iter_mut().find(|note| note.text == text) {
        Some(note) => note.opponents.push(opponent),
        None => notes.push(Note { text, opponents: vec![opponent] }),
    }
}

fn format_mean(mean: Option<f64>, ci95: Option<f64>) -> String {
    match (mean, ci95) {
        (Some(mean), Some(ci95)) => format!("{mean:.1} ± {ci95:.1}"),
        (Some(mean), None) => format!("{mean:.1}"),
        (None, _) => "–".to_owned(),
    }
}
