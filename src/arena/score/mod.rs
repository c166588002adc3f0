//! `arena score`.

mod columns;
mod faults;
mod flags;
mod play;
mod players;
mod replay;
mod report;
mod resume;
mod text;

use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, bail};
use futures_util::future::try_join_all;
use labyrinth_arena::score::{Baseline, Cell, Journal, Row, SavedScore, ScoreRequest, ScoreSheet};
use labyrinth_maze::{Seed, UnknownName};
use labyrinth_plumbing::one_line;
use labyrinth_rules::Recorder;

use super::flags::FormatFlags;
use super::folder::EntryFolder;
use super::output::print_json;
use crate::system;
use crate::terminal::note;
pub(super) use flags::Flags;
use replay::ReplayCommands;
use report::ScoreReport;

pub(super) fn run(flags: &Flags) -> anyhow::Result<()> {
    let folders = system::block_on(try_join_all(flags.dir.iter().map(|path| EntryFolder::open(path))))?;
    let journal = resume::open(flags, &folders);
    let request = request(flags, &folders, journal.as_ref())?;
    let cannot_write = |path: &Path| format!("can't write {}", one_line(&path.display().to_string()));
    if let Some(path) = &flags.save {
        SavedScore::check_path(path).with_context(|| cannot_write(path))?;
    }
    let recorder = flags.record.as_deref().map(Recorder::open).transpose()?;
    if let Some(game) = flags.replay.replay {
        return replay::run(flags, &request, game, recorder);
    }
    let (sheet, was_interrupted) = play::play(&request, flags.jobs, journal)?;
    let replays = ReplayCommands { flags, seed: request.seed };
    if let Some(description) = faults::describe_failed_start(&sheet, replays) {
        bail!(description);
    }

    // The files come first, since printing ends when the reader closes a pipe.
    let recorded = recorder.map(|mut recorder| record(&sheet, &mut recorder)).transpose();
    let has_failed = sheet.cells().iter().any(|cell| faults::has_fatal_fault(cell.row));
    let mut saved = Ok(());
    match &flags.save {
        Some(_) if was_interrupted || has_failed => note("note: a score that is not complete is not saved"),
        Some(path) => saved = SavedScore::new(&sheet).write(path).with_context(|| cannot_write(path)),
        None => {}
    }
    let report = ScoreReport::new(&sheet, replays, was_interrupted);
    match flags.format {
        FormatFlags { json: true, .. } => print_json(&report)?,
        FormatFlags { csv: true, .. } => report.print_csv()?,
        _ => text::print(&report, &request)?,
    }
    faults::print(&sheet, replays);
    faults::warn_of_slow_programs(&sheet);
    recorded.and(saved)?;
    if was_interrupted {
        bail!("interrupted: this is the score of the games so far");
    }
    if sheet.cells().iter().any(|cell| faults::has_spoilt_games(cell.row)) {
        bail!("a server failed, and each game that it spoilt counts as 0 steps");
    }
    if has_failed {
        bail!("a bot failed, and each game that it left cost the step limit");
    }
    Ok(())
}

/// Who plays on what, as the flags ask.
fn request(
    flags: &Flags,
    folders: &[EntryFolder],
    journal: Option<&Journal>,
) -> anyhow::Result<ScoreRequest> {
    let has_daedalus_folder = folders.iter().any(|folder| folder.manifest().icarus.is_none());
    let chooses_mazes = flags.mazes.names_mazes() || flags.mazes.adjusts_mazes() || has_daedalus_folder;
    let is_standard = !chooses_mazes && flags.replay.replay.is_none();
    let suite = if is_standard { Some("standard".parse()?) } else { flags.mazes.suite };
    let (players, baseline) = players::from_flags(flags, folders, suite.is_some())?;
    let saved = match &baseline {
        Some(Baseline::Saved(saved, _)) => Some(saved),
        _ => None,
    };
    let seed = match (flags.seed, saved) {
        (Some(seed), Some(saved)) if seed != saved.seed => {
            bail!("the baseline was played with the seed {}: leave out --seed", saved.seed)
        }
        (seed, saved) => {
            let chosen = seed.or(saved.map(|saved| saved.seed)).map(Seed::new);
            chosen.or(journal.map(Journal::seed)).unwrap_or_else(Seed::secret)
        }
    };
    let games = flags.games.or(saved.and_then(|saved| saved.games));
    let (columns, suite) = match saved {
        Some(saved) if !chooses_mazes => system::block_on(async { Ok(saved.columns().await?) })?,
        _ => (columns::from_flags(flags, folders, suite, seed, games)?, suite),
    };
    for column in &columns {
        if column.is_server() && (flags.save.is_some() || flags.record.is_some() || flags.replay.watch) {
            bail!("a server does not show its mazes, so its games can't be saved, recorded or watched");
        }
        if saved.is_some_and(|saved| !saved.has_games_of(column)) {
            let name = one_line(column.name());
            bail!("the baseline did not play these games of {name}: leave out the flags that choose mazes");
        }
    }
    let (precision, limits, keeps_records) = (flags.precision, flags.time.limits(), flags.record.is_some());
    Ok(ScoreRequest {
        seed,
        games,
        real_games: flags.real_games,
        precision,
        limits,
        keeps_records,
        needs_all_games: flags.save.is_some(),
        suite,
        players,
        columns,
        baseline,
    })
}

fn record(sheet: &ScoreSheet<'_>, recorder: &mut Recorder) -> anyhow::Result<()> {
    let mut taken = recorder.players();
    for Cell { player, column, row } in sheet.cells() {
        let name = match sheet.request.columns.len() {
            1 => player.name.clone(),
            _ => format!("{} on {}", player.name, column.name()),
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
