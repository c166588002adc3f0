//! `arena score`.

mod columns;
mod flags;
mod play;
mod players;
mod replay;
mod report;
mod saved;
mod text;

use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, bail};
use futures_util::future::try_join_all;
use labyrinth_arena::FaultLog;
use labyrinth_arena::score::Row;
use labyrinth_daedalus::Suite;
use labyrinth_maze::{Seed, UnknownName};
use labyrinth_rules::Recorder;

use super::flags::FormatFlags;
use super::folder::EntryFolder;
use super::output::{describe_faults, one_line, print_json};
use crate::system;
use crate::terminal::note;
use columns::Column;
pub(super) use flags::Flags;
use play::ColumnScores;
use players::{Baseline, NamedPlayer};
use report::Report;
use saved::{SaveFile, SavedScore};

/// Who plays on what, as the flags ask.
struct Plan<'a> {
    flags: &'a Flags,
    seed: Seed,
    games: Option<u64>,
    suite: Option<Suite>,
    players: Vec<NamedPlayer>,
    columns: Vec<Column>,
    baseline: Option<Baseline>,
}

pub(super) fn run(flags: &Flags) -> anyhow::Result<()> {
    let folders = system::block_on(try_join_all(flags.dir.iter().map(|path| EntryFolder::open(path))))?;
    let plan = Plan::new(flags, &folders)?;
    let save_file = flags.save.as_deref().map(SaveFile::create).transpose()?;
    let recorder = flags.record.as_deref().map(Recorder::open).transpose()?;
    if let Some(game) = flags.replay.replay {
        return replay::run(&plan, game, recorder);
    }
    let (scores, was_interrupted) = play::play(&plan)?;
    if let Some(description) = describe_failed_start(&plan, &scores) {
        bail!(description);
    }

    // The files come first, since printing ends when the reader closes a pipe.
    let recorded = recorder.map(|mut recorder| record(&plan, &scores, &mut recorder)).transpose();
    let has_failed = rows(&plan, &scores).any(|(_, _, row)| has_fatal_fault(row));
    let saved = match save_file {
        Some(file) if !was_interrupted && !has_failed => file.write(&SavedScore::new(&plan, &scores)),
        Some(_) => {
            note("note: a score that is not complete is not saved");
            Ok(())
        }
        None => Ok(()),
    };
    let report = Report::new(&plan, &scores, was_interrupted);
    match flags.format {
        FormatFlags { json: true, .. } => print_json(&report)?,
        FormatFlags { csv: true, .. } => report.print_csv()?,
        _ => text::print(&report, &plan)?,
    }
    report_faults(&plan, &scores);
    recorded.and(saved)?;
    if was_interrupted {
        bail!("interrupted: this is the score of the games so far");
    }
    if rows(&plan, &scores).any(|(_, _, row)| has_spoilt_games(&row.server_log)) {
        bail!("a server failed, and each game that it spoilt counts as 0 steps");
    }
    if has_failed {
        bail!("a bot failed, and each game that it left cost the step limit");
    }
    Ok(())
}

impl<'a> Plan<'a> {
    fn new(flags: &'a Flags, folders: &[EntryFolder]) -> anyhow::Result<Self> {
        let (players, baseline) = players::from_flags(flags, folders)?;
        let saved = baseline.as_ref().and_then(Baseline::saved);
        let seed = match (flags.seed, saved) {
            (Some(seed), Some(saved)) if seed != saved.seed => {
                bail!("the baseline was played with the seed {}: leave out --seed", saved.seed)
            }
            (seed, saved) => seed.or(saved.map(|saved| saved.seed)).map_or_else(Seed::secret, Seed::new),
        };
        let games = flags.games.or(saved.and_then(|saved| saved.games));
        let has_daedalus_folder = folders.iter().any(|folder| folder.manifest.icarus.is_none());
        let (columns, suite) = match saved {
            Some(saved)
                if !(flags.mazes.names_mazes() || flags.mazes.adjusts_mazes() || has_daedalus_folder) =>
            {
                saved.columns().context("the baseline is damaged, or is of a later release")?
            }
            _ => (columns::from_flags(flags, folders, seed, games)?, flags.mazes.suite),
        };
        for column in &columns {
            if column.is_server() && (flags.save.is_some() || flags.record.is_some() || flags.replay.watch) {
                bail!("a server does not show its mazes, so its games can't be saved, recorded or watched");
            }
            if saved.is_some_and(|saved| saved.rows(column).is_none()) {
                bail!(
                    "the baseline did not play these games of {}: leave out the flags that choose mazes",
                    one_line(&column.description.name)
                );
            }
        }
        Ok(Self { flags, seed, games, suite, players, columns, baseline })
    }
}

/// Every row that has a game, column by column.
fn rows<'a>(
    plan: &'a Plan<'_>,
    scores: &'a [ColumnScores],
) -> impl Iterator<Item = (&'a NamedPlayer, &'a Column, &'a Row)> + Clone {
    plan.columns.iter().zip(scores).flat_map(move |(column, scores)| {
        let rows = plan.players.iter().zip(&scores.rows);
        rows.filter_map(move |(player, row)| Some((player, column, row.as_ref()?)))
    })
}

fn has_fatal_fault(row: &Row) -> bool {
    row.bot_log.fatal_fault().is_some() || row.server_log.fatal_fault().is_some()
}

fn has_spoilt_games(server: &FaultLog) -> bool {
    use labyrinth_arena::FaultKind::{ClosedOutput, Flooded};
    server.faults.iter().any(|fault| !matches!(fault.kind, Flooded | ClosedOutput))
}

fn describe_failed_start(plan: &Plan<'_>, scores: &[ColumnScores]) -> Option<String> {
    rows(plan, scores).find_map(|(player, column, row)| {
        let (name, log, games) = match (row.server_log.failed_to_start(), row.bot_log.failed_to_start()) {
            (true, _) => (&column.description.name, &row.server_log, &row.server_fault_games),
            (_, true) => (&player.name, &row.bot_log, &row.fault_games),
            _ => return None,
        };
        Some(describe_with_replays(name, log, replay::commands(plan, player, column, row, games)))
    })
}

/// Shows each bot's faults from one maze, and each server's from one bot: the first with a fatal fault, if any.
fn report_faults(plan: &Plan<'_>, scores: &[ColumnScores]) {
    for shown in &plan.players {
        let faulty = rows(plan, scores)
            .filter(|&(player, _, row)| std::ptr::eq(player, shown) && !row.bot_log.faults.is_empty());
        if let Some((player, column, row)) =
            faulty.min_by_key(|(.., row)| row.bot_log.fatal_fault().is_none())
        {
            let title = format!("{} on {}", player.name, column.description.name);
            let commands = replay::commands(plan, player, column, row, &row.fault_games);
            note(describe_with_replays(&title, &row.bot_log, commands));
        }
    }
    for shown in &plan.columns {
        let faulty = rows(plan, scores)
            .filter(|&(_, column, row)| std::ptr::eq(column, shown) && !row.server_log.faults.is_empty());
        if let Some((player, column, row)) =
            faulty.min_by_key(|(.., row)| row.server_log.fatal_fault().is_none())
        {
            let title = format!("{} against {}", column.description.name, player.name);
            let commands = replay::commands(plan, player, column, row, &row.server_fault_games);
            note(describe_with_replays(&title, &row.server_log, commands));
        }
    }
}

/// The faults and the output of a program, and the command that shows each fault again.
fn describe_with_replays(title: &str, log: &FaultLog, commands: Vec<String>) -> String {
    let replays =
        log.faults.iter().zip(commands).map(|(fault, command)| {
            format!("\nTo see \"{}\" again: {}", fault.kind.label(), one_line(&command))
        });
    describe_faults(title, &log.faults, &log.log) + &replays.collect::<String>()
}

fn record(plan: &Plan<'_>, scores: &[ColumnScores], recorder: &mut Recorder) -> anyhow::Result<()> {
    let mut taken = recorder.players();
    for (player, column, row) in rows(plan, scores) {
        let name = match plan.columns.len() {
            1 => player.name.clone(),
            _ => format!("{} on {}", player.name, column.description.name),
        };
        let numbered = (2..).map(|number| format!("{name} #{number}"));
        let mut names = [name.clone()].into_iter().chain(numbered);
        let name = names.find(|name| taken.insert(name.clone())).expect("there is no end of names");
        append_records(recorder, &name, row)?;
        if (row.records.len() as u64) < row.games {
            note(one_line(&format!("note: the record has the first {} games of {name}", row.records.len())));
        }
    }
    Ok(())
}

fn append_records(recorder: &mut Recorder, player: &str, row: &Row) -> anyhow::Result<()> {
    for mut record in row.records.iter().cloned() {
        player.clone_into(&mut record.player);
        recorder.append(&record)?;
    }
    Ok(())
}

/// A path as a word that can't be taken for a flag.
fn path_word(path: &Path) -> String {
    let word = path.display().to_string();
    if word.starts_with('-') { format!("./{word}") } else { word }
}

/// What `names` stand for, each once.
fn chosen<T: FromStr<Err = UnknownName> + PartialEq>(
    names: &[String],
    all: impl Iterator<Item = T> + Clone,
) -> Result<Vec<T>, UnknownName> {
    let mut chosen = Vec::new();
    for name in names {
        let named =
            if name.trim().eq_ignore_ascii_case("all") { all.clone().collect() } else { vec![name.parse()?] };
        for each in named {
            if !chosen.contains(&each) {
                chosen.push(each);
            }
        }
    }
    Ok(chosen)
}
