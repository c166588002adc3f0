//! Going on with a score that was interrupted.

use labyrinth_arena::score::{Journal, ScoreIdentity};

use super::Flags;
use crate::arena::folder::{EntryFolder, user_cache_folder};
use crate::terminal::{counted, note};

/// The journal of this command, if an outside program plays in it.
pub(super) fn open(flags: &Flags, folders: &[EntryFolder]) -> Option<Journal> {
    let commands = [&flags.bot[..], &flags.mazes.server[..]].concat();
    if (commands.is_empty() && folders.is_empty()) || flags.replay.replay.is_some() {
        return None;
    }
    // All flags but those that only choose how fast it is played, and how it is shown.
    let Flags { dir, ia, bot, stdio, learns, real_games, games, precision, seed, baseline, .. } = flags;
    let mut words = vec![
        format!("{:?}", (dir, ia, bot, stdio, learns, real_games, games, precision, seed, baseline)),
        format!("{:?}", (flags.record.is_some(), &flags.time, &flags.mazes, &flags.folder)),
    ];
    words.extend(folders.iter().map(|folder| folder.hand_in.tree.hash.clone()));

    let folder = user_cache_folder()?.join("labyrinth/scores");
    let journal =
        Journal::open(&folder, &ScoreIdentity { words, commands }, flags.fresh).unwrap_or_else(|error| {
            note(format_args!("note: if this score is interrupted, it can't go on: {error}"));
            None
        })?;
    if journal.was_outdated() {
        note("A file has changed since this score was interrupted, so it begins anew");
    } else if journal.runs() > 0 {
        let runs = counted(journal.runs() as u64, "finished run");
        note(format_args!("Going on with the interrupted score, which has {runs}. --fresh begins anew"));
    }
    Some(journal)
}

pub(super) fn close(journal: Journal, is_complete: bool) {
    if !is_complete && journal.runs() > 0 {
        let runs = counted(journal.runs() as u64, "finished run");
        note(format_args!("Kept {runs}. The same command goes on from there"));
    } else if let Err(error) = journal.remove() {
        note(format_args!("note: can't delete the finished runs, so add --fresh next time: {error}"));
    }
}
