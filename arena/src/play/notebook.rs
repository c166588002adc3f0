//! What a stdio bot prints to standard error, sorted into its games and steps.

use std::collections::VecDeque;

use labyrinth_rules::{GameNotes, Note};
use labyrinth_sandbox::Log;

/// A marked log drops its oldest games while it is longer than this. The latest game always stays.
const MARKED_LOG_BYTES: usize = 16 * 1024;

/// What becomes of a bot's notes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NoteKeeping {
    /// They are only in its log.
    Off,
    /// Each game has its notes.
    InGames,
    /// Each game has its notes, and the log names the game and the step of each. The run begins with the game
    /// of this number.
    MarkedInLog { first_game: u64 },
}

pub(super) struct Notebook {
    keeping: NoteKeeping,
    game: GameNotes,
    /// The marked text of the latest games that had notes.
    marked_games: VecDeque<String>,
}

impl Notebook {
    pub(super) fn new(keeping: NoteKeeping) -> Self {
        Self { keeping, game: GameNotes::default(), marked_games: VecDeque::new() }
    }

    pub(super) fn is_open(&self) -> bool {
        self.keeping != NoteKeeping::Off
    }

    /// Adds what the bot printed before it answered at `step`.
    pub(super) fn add(&mut self, step: u32, output: Log) {
        self.game.add(step, &text_of(output));
    }

    /// Adds what the bot printed before its launch ended. `step` is `None` after its last game.
    pub(super) fn add_last_words(&mut self, step: Option<u32>, output: Log) {
        let text = text_of(output);
        match (step, self.marked_games.back_mut()) {
            _ if text.is_empty() => {}
            (Some(step), _) => self.game.add_past_limit(step, &text),
            (None, Some(last_game)) => *last_game += &marked("After the last game", &text),
            (None, None) => {}
        }
    }

    /// The notes of the game that has just ended. `index` counts the games of the run from 0.
    pub(super) fn finish_game(&mut self, index: u64) -> Vec<Note> {
        let notes = std::mem::take(&mut self.game).into_notes();
        if let NoteKeeping::MarkedInLog { first_game } = self.keeping
            && !notes.is_empty()
        {
            let game = first_game + index;
            let mark = |note: &Note| marked(&format!("Game {game}, step {}", note.step), &note.text);
            self.marked_games.push_back(notes.iter().map(mark).collect());
            let mut bytes: usize = self.marked_games.iter().map(String::len).sum();
            while bytes > MARKED_LOG_BYTES && self.marked_games.len() > 1 {
                bytes -= self.marked_games.pop_front().map_or(0, |oldest| oldest.len());
            }
        }
        notes
    }

    /// The log with its games and steps, if that was asked for and there were notes.
    pub(super) fn into_marked_log(self) -> Option<String> {
        (!self.marked_games.is_empty()).then(|| self.marked_games.into_iter().collect())
    }
}

fn text_of(Log { text, bytes, .. }: Log) -> String {
    if bytes > text.len() as u64 {
        return format!("(This note had {bytes} bytes. Only its end is kept.)\n{text}");
    }
    text
}

fn marked(heading: &str, text: &str) -> String {
    format!("-- {heading}\n{}\n", text.trim_end())
}
