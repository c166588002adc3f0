//! What a player wrote down during a game.

use serde::{Deserialize, Serialize};

/// The text that a player wrote while he chose a move, such as a bot's standard error.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    /// The number of moves that he had made before.
    pub step: u32,
    /// The text, which may have several lines.
    pub text: String,
}

/// The notes of one game, as they are collected. There is at most one for each step.
#[derive(Clone, Debug, Default)]
pub struct GameNotes {
    notes: Vec<Note>,
    bytes: usize,
}

impl GameNotes {
    /// The most text that [`add`](Self::add) keeps of one game.
    pub const MAX_BYTES: usize = 256 * 1024;

    /// Adds `text` to the note of `step`. The first text that passes [`MAX_BYTES`](Self::MAX_BYTES) is replaced
    /// by a line that says so, and later ones are dropped.
    pub fn add(&mut self, step: u32, text: &str) {
        if self.bytes > Self::MAX_BYTES {
            return;
        }
        self.bytes += text.len();
        if self.bytes <= Self::MAX_BYTES {
            self.add_past_limit(step, text);
        } else {
            let limit = Self::MAX_BYTES / 1024;
            self.add_past_limit(
                step,
                &format!("(A game keeps {limit} KB of notes. The rest is left out.)\n"),
            );
        }
    }

    /// Adds `text` to the note of `step`, however much is kept already. It is for the last words of a crash.
    pub fn add_past_limit(&mut self, step: u32, text: &str) {
        match self.notes.last_mut() {
            _ if text.is_empty() => {}
            Some(note) if note.step == step => note.text += text,
            _ => self.notes.push(Note { step, text: text.to_owned() }),
        }
    }

    /// The notes, in the order of their steps.
    pub fn into_notes(self) -> Vec<Note> {
        self.notes
    }
}
