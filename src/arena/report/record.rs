//! `arena report` on a record: where each player's steps went.

use std::path::Path;

use labyrinth_arena::course::csv_text;
use labyrinth_arena::score::StepSummary;
use labyrinth_rules::{RecordFile, StepBreakdown};
use serde::Serialize;

use crate::arena::flags::FormatFlags;
use crate::arena::output::{self, csv_number};
use crate::arena::{steps, view};
use crate::terminal::{counted, note, say};

#[derive(Serialize)]
struct RecordReport<'a> {
    players: Vec<PlayerSteps<'a>>,
}

#[derive(Serialize)]
struct PlayerSteps<'a> {
    icarus: &'a str,
    games: u64,
    mean: f64,
    #[serde(flatten)]
    steps: StepBreakdown,
    worst_game: WorstGame,
}

#[derive(Serialize)]
struct WorstGame {
    /// Its place among the player's games in the file, from 1.
    game: u64,
    steps: StepBreakdown,
    replay: String,
}

pub(super) fn print(file: &Path, format: &FormatFlags) -> anyhow::Result<()> {
    let record = view::open_record(file)?;
    let players = analyse(&record, file)?;
    match format {
        FormatFlags { json: true, .. } => output::print_json(&RecordReport { players }),
        FormatFlags { csv: true, .. } => print_csv(&players),
        _ => print_text(&players),
    }
}

fn analyse<'a>(record: &'a RecordFile, file: &Path) -> anyhow::Result<Vec<PlayerSteps<'a>>> {
    let (mut players, mut left_out) = (Vec::new(), 0);
    for player in record.players() {
        let (icarus, mut summary) = (player.name.as_str(), StepSummary::default());
        for (number, game) in (1..).zip(&player.games) {
            match record.read(game)?.steps() {
                Ok(steps) => summary.add(number, steps),
                Err(_) => left_out += 1,
            }
        }
        let (games, worst) = (summary.games(), summary.worst());
        let (Some(steps), Some((game, worst_steps))) = (summary.mean(), worst) else { continue };
        let words = [&file.display().to_string(), "--player", icarus, "--game", &game.to_string()];
        let replay = format!("arena view {}", shlex::try_join(words).unwrap_or_default());
        let worst_game = WorstGame { game, steps: worst_steps, replay };
        players.push(PlayerSteps { icarus, games, mean: steps.total(), steps, worst_game });
    }
    if players.is_empty() {
        anyhow::bail!("{}: none of its games follows the rules", file.display());
    } else if left_out > 0 {
        note(format_args!(
            "warning: {}: left out {} against the rules",
            file.display(),
            counted(left_out, "game")
        ));
    }
    Ok(players)
}

fn print_text(players: &[PlayerSteps<'_>]) -> anyhow::Result<()> {
    let rows = players
        .iter()
        .map(|each| vec![each.icarus.to_owned(), each.games.to_string(), format!("{:.2}", each.mean)]);
    output::print_table(&["Icarus", ">Games", ">Mean steps"], rows)?;
    say!()?;
    steps::print_table(players.iter().map(|each| (each.icarus, each.steps)))?;
    say!()?;
    for PlayerSteps { icarus, worst_game: worst, .. } in players {
        steps::print_worst_game(icarus, &format!("game {}", worst.game), worst.steps, &worst.replay)?;
    }
    Ok(())
}

fn print_csv(players: &[PlayerSteps<'_>]) -> anyhow::Result<()> {
    let rows = players.iter().map(|each| {
        let numbers = [each.mean].into_iter().chain(steps::parts(each.steps));
        let cells = [csv_text(each.icarus), each.games.to_string()].into_iter();
        cells.chain(numbers.map(Some).map(csv_number)).chain([each.worst_game.game.to_string()]).collect()
    });
    let headings = [
        "icarus",
        "games",
        "mean",
        "new_rooms",
        "walking_back",
        "detours",
        "ruled_out_rooms",
        "lost_games",
        "bumps",
        "worst_game",
    ];
    output::print_csv(&headings, rows)
}
