//! One game of a score again, and the command that asks for it.

use std::ops::RangeInclusive;

use anyhow::{Context, bail};
use labyrinth_arena::play::RUN_GAMES;
use labyrinth_arena::score::{Cell, GameLocation, NamedPlayer, Row, ScoreRequest};
use labyrinth_arena::{FaultLog, Method};
use labyrinth_maze::Seed;
use labyrinth_plumbing::{one_line, printable};
use labyrinth_rules::{RecordFile, Recorder};
use labyrinth_viewer::pages;

use super::faults::{has_fatal_fault, has_spoilt_games};
use super::{Flags, append_records};
use crate::arena::steps;
use crate::terminal::{note, say};
use crate::{browser, system};

pub(super) fn run(
    flags: &Flags,
    request: &ScoreRequest,
    game: u64,
    recorder: Option<Recorder>,
) -> anyhow::Result<()> {
    let ([player], [column]) = (request.players.as_slice(), request.columns.as_slice()) else {
        bail!("--replay needs one player and one kind of maze");
    };
    let flags = &flags.replay;
    let run = flags.run.clone().unwrap_or_else(|| default_run(game));
    let location = GameLocation::new(game, run.clone())
        .with_context(|| format!("game {game} is not in a run of games {} to {}", run.start(), run.end()))?;
    if game > *run.start() {
        note(format_args!(
            "Playing games {} to {game}, since a player remembers the earlier ones",
            run.start()
        ));
    }
    let row = request.scorer(column).replay(&player.player, column.daedalus(), &location)?;
    if let Some(mut recorder) = recorder {
        append_records(&mut recorder, &player.name, &row)?;
    }

    print_output(&player.name, &row.bot_log)?;
    print_output(column.name(), &row.server_log)?;
    print_game(game, player, &row)?;
    if flags.watch {
        return watch(&player.name, &row);
    }
    if has_fatal_fault(&row) || has_spoilt_games(&row) {
        bail!("it failed again");
    }
    Ok(())
}

fn print_output(name: &str, log: &FaultLog) -> anyhow::Result<()> {
    if !log.log.is_empty() {
        let lines: Vec<_> = log.log.lines().map(|line| printable(&line.replace('\t', "    "))).collect();
        say!("The output of {}:\n{}\n", one_line(name), lines.join("\n"))?;
    }
    for fault in &log.faults {
        say!("{}\n", one_line(&format!("{name}: {fault}")))?;
    }
    Ok(())
}

fn print_game(game: u64, player: &NamedPlayer, row: &Row) -> anyhow::Result<()> {
    let how = match row.method {
        Method::Games if row.unsolved == 0 => "was won",
        Method::Games => "was lost",
        _ => "was a walk, in which only the last new room wins",
    };
    say!(
        "Game {game} {how}. It cost {:.2} steps.",
        row.steps.worst().map_or(0.0, |(_, steps)| steps.total())
    )?;
    if let Some(record) = row.records.first() {
        say!(
            "Maze:  {}\nMoves: {}",
            record.maze,
            if record.moves.is_empty() { "none" } else { &record.moves }
        )?;
    }
    say!()?;
    Ok(steps::print_table(row.steps.worst().map(|(_, steps)| (player.name.as_str(), steps)))?)
}

fn watch(player: &str, row: &Row) -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("replay.jsonl");
    append_records(&mut Recorder::open(&path)?, player, row)?;
    system::block_on(browser::show(pages::record(RecordFile::open(&path)?), 0))
}

fn default_run(game: u64) -> RangeInclusive<u64> {
    let first = (game - 1) / RUN_GAMES * RUN_GAMES + 1;
    first..=first + RUN_GAMES - 1
}

/// Makes the commands that play games of one score again.
#[derive(Clone, Copy)]
pub(super) struct ReplayCommands<'a> {
    pub(super) flags: &'a Flags,
    pub(super) seed: Seed,
}

impl ReplayCommands<'_> {
    pub(super) fn of_games(self, cell: Cell<'_>, games: &[u64]) -> Vec<String> {
        let mut commands = Vec::new();
        for location in games.iter().filter_map(|&game| cell.row.locate(game)) {
            let (game, run) = (location.game(), location.run());
            // A folder must come before --maze-file, which would take it for another file.
            let mut words = [&cell.player.words, cell.column.words()].concat();
            words.extend(["--replay".to_owned(), game.to_string()]);
            if run != default_run(game) {
                words.extend(["--run".to_owned(), format!("{}-{}", run.start(), run.end())]);
            }
            commands.push(score_command(self.flags, self.seed, words));
        }
        commands
    }
}

/// `arena score` with `words`, the seed, and the flags that decide how programs are run.
pub(super) fn score_command(flags: &Flags, seed: Seed, mut words: Vec<String>) -> String {
    let has_folder = flags.dir.iter().any(|folder| words.contains(&super::path_word(folder)));
    words.extend(["--seed".to_owned(), seed.to_string()]);
    words.extend(flags.real_games.then(|| "--real-games".to_owned()));
    words.extend(flags.time.words());
    if has_folder {
        words.extend(flags.folder.words());
    }
    let words = ["arena", "score"].into_iter().chain(words.iter().map(String::as_str));
    // It fails only for a NUL byte, which no argument can have.
    shlex::try_join(words).unwrap_or_default()
}
