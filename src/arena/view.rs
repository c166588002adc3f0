//! `arena view`, and the pages that `arena report` writes: records and tournaments in a browser.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use clap::{Args, value_parser};
use labyrinth_arena::course::Platform;
use labyrinth_arena::tournament::Results;
use labyrinth_plumbing::decode_text;
use labyrinth_rules::RecordFile;
use labyrinth_viewer::pages::{self, PublishError};

use super::flags::TOURNAMENT_FILE;
use crate::terminal::{self, note, say};
use crate::{browser, system};

/// How much of a file is read to tell what it is.
const HEAD_BYTES: u64 = 64 * 1024;

#[derive(Debug, Args)]
pub(super) struct Flags {
    /// A tournament or its store, or a file that `--record` wrote
    #[arg(default_value = TOURNAMENT_FILE)]
    file: PathBuf,
    /// The port of the pages; 0 picks a free one
    #[arg(short, long, default_value_t = 0)]
    port: u16,
    /// Open a record at this player
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    player: Option<String>,
    /// Open a record at this game, counted from 1; with several players it needs --player
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    game: Option<u64>,
}

pub(super) fn run(Flags { file, port, player, game }: &Flags) -> anyhow::Result<()> {
    if is_tournament(file) {
        if player.is_some() || game.is_some() {
            let flag = if player.is_some() { "--player" } else { "--game" };
            bail!("{flag} is for a record, and {} is a tournament", file.display());
        }
        return system::block_on(async {
            let results = Results::open(file).await?;
            let shown = browser::show(pages::tournament(results.clone(), &title(file)), *port).await;
            results.close().await;
            shown
        });
    }
    let record = open_record(file)?;
    let mut path = String::new();
    if player.is_some() || game.is_some() {
        path = path_of_game(&record, player.as_deref(), game.unwrap_or(1))?;
    }
    system::block_on(browser::show_at(pages::record(record), *port, &path))
}

/// The address at which Replay shows a game of `player`, or of the record's only player.
fn path_of_game(record: &RecordFile, player: Option<&str>, game: u64) -> anyhow::Result<String> {
    let players = record.players();
    let index = match player {
        Some(name) => players
            .iter()
            .position(|recorded| recorded.name == name)
            .with_context(|| format!("the record has no player {name:?}: `arena report` lists them"))?,
        None if players.len() == 1 => 0,
        None => bail!(
            "the record has {} players: choose one with --player. `arena report` lists them",
            players.len()
        ),
    };
    let games = players[index].games.len() as u64;
    if game > games {
        bail!("there is no game {game}: the last game of {:?} is {games}", players[index].name);
    }
    Ok(format!("/?run={}&game={game}", index + 1))
}

/// Opens a record, and warns of the lines that are left out.
pub(super) fn open_record(file: &Path) -> anyhow::Result<RecordFile> {
    let record = RecordFile::open(file)?;
    for warning in record.warnings() {
        note(format_args!("warning: {}: {warning}", file.display()));
    }
    Ok(record)
}

/// Whether `file` is a tournament or its store, and not a record. The content decides. If it is missing or
/// looks like neither, the extension decides which reader explains what is wrong.
fn is_tournament(file: &Path) -> bool {
    let head = read_head(file).unwrap_or_default();
    if head.starts_with("SQLite format 3\0") {
        return true;
    }
    let lines = || head.lines().map(str::trim_start);
    if lines().any(starts_json_object) {
        return false;
    }
    let is_toml = |line: &str| line.starts_with('[') || line.contains('=');
    let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
    lines().any(is_toml) || extension == "toml" || extension == "sqlite"
}

/// Whether `file` has the lines of a record. Unlike `view`, `report` takes anything else for a tournament.
pub(super) fn is_record(file: &Path) -> bool {
    let head = read_head(file).unwrap_or_default();
    let mut lines = head.lines().map(str::trim_start);
    let has_record_name = file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("jsonl"));
    !is_tournament(file) && (has_record_name || lines.any(starts_json_object))
}

/// A line of TOML can begin with `{` too, but its first key is followed by `=` and not by `:`.
fn starts_json_object(line: &str) -> bool {
    line.starts_with('{') && line.matches([':', '=']).next() == Some(":")
}

fn read_head(file: &Path) -> io::Result<String> {
    let mut head = Vec::new();
    // To open a pipe could block for ever.
    if file.is_file() {
        File::open(file)?.take(HEAD_BYTES).read_to_end(&mut head)?;
    }
    Ok(decode_text(&head).into_owned())
}

pub(super) async fn publish(file: &Path, folder: &Path) -> anyhow::Result<()> {
    let results = Results::open(file).await?;
    let games = results.report().await?.pairings.iter().map(|pairing| pairing.games + pairing.void).sum();
    let bar = terminal::progress(games, "games");
    let published = until_interrupted(pages::publish(&results, &title(file), folder, || bar.inc(1))).await;
    bar.finish_and_clear();
    results.close().await;
    published?;
    Ok(say!("Wrote {}", folder.join("index.html").display())?)
}

pub(super) async fn write_feedback(
    file: &Path,
    folder: &Path,
    platform: Option<Platform>,
) -> anyhow::Result<()> {
    let results = Results::open(file).await?;
    let written = until_interrupted(pages::write_feedback(&results, &title(file), folder, platform)).await;
    results.close().await;
    let written = written?;
    for page in &written.pages {
        say!("Wrote {}", page.display())?;
    }
    if let Some(deadline) = written.open_until {
        note(format_args!(
            "note: the pages replay no games, since work can be handed in until {deadline}. Write them again after that"
        ));
    }
    if let Some(platform) = platform {
        for student in &written.unreachable {
            note(format_args!(
                "note: {platform} can't hand a page to {student:?}, who has no file in its download"
            ));
        }
        note(format_args!("Pack {} as a zip file, and upload that to the assignment", folder.display()));
    }
    Ok(())
}

/// Drops `writing` at Ctrl-C, which makes it remove its temporary files.
async fn until_interrupted<T>(writing: impl Future<Output = Result<T, PublishError>>) -> anyhow::Result<T> {
    let interruption = system::interruption()?;
    tokio::select! {
        written = writing => Ok(written?),
        () = interruption => bail!("interrupted: nothing was written"),
    }
}

fn title(file: &Path) -> String {
    file.file_stem().unwrap_or_default().display().to_string()
}
