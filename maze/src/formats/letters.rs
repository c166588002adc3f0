//! The letters that mark a start or a goal.

use super::ends::{Chosen, Ends};
use crate::Room;

/// In order of preference.
const STARTS: &[u8] = b"SAP";
const GOALS: &[u8] = b"GEBFX";
/// The other letters are a drawn path or a kind of floor when they stand in several rooms.
const REPEATABLE: &[u8] = b"GE";

pub(super) fn is_mark(letter: u8) -> bool {
    let letter = letter.to_ascii_uppercase();
    STARTS.contains(&letter) || GOALS.contains(&letter)
}

/// The rooms in which each letter stands, in any case.
#[derive(Default)]
pub(super) struct Letters([Vec<Room>; 26]);

impl Letters {
    /// `letter` is an ASCII letter.
    pub(super) fn add(&mut self, letter: u8, room: Room) {
        let letter = letter.to_ascii_uppercase();
        let rooms = &mut self.0[usize::from(letter - b'A')];
        if (rooms.len() < 2 || REPEATABLE.contains(&letter)) && rooms.last() != Some(&room) {
            rooms.push(room);
        }
    }

    /// For a capital letter. The list is cut off after two rooms, unless the letter is [`REPEATABLE`].
    pub(super) fn rooms(&self, letter: u8) -> &[Room] {
        &self.0[usize::from(letter - b'A')]
    }

    pub(super) fn remove(&mut self, letter: u8) {
        self.0[usize::from(letter - b'A')].clear();
    }

    pub(super) fn has_only_marks(&self) -> bool {
        (b'A'..=b'Z').all(|letter| is_mark(letter) || self.rooms(letter).is_empty())
    }

    pub(super) fn into_ends(mut self) -> Ends {
        // A, B, C and so on are labels.
        let alphabet = self.0.iter().take_while(|rooms| !rooms.is_empty()).count();
        if alphabet >= 3 {
            self.0[..alphabet].iter_mut().for_each(Vec::clear);
        }
        let is_single = |letter: u8| self.rooms(letter).len() == 1;
        let is_goal =
            |letter: u8| is_single(letter) || REPEATABLE.contains(&letter) && self.rooms(letter).len() > 1;
        let (start, goal) = match STARTS.iter().copied().find(|&letter| is_single(letter)) {
            Some(b'A') if is_single(b'B') => (Some(b'A'), Some(b'B')),
            // Entrance and exit.
            None if is_single(b'E') && is_single(b'X') => (Some(b'E'), Some(b'X')),
            start => (start, GOALS.iter().copied().find(|&letter| is_goal(letter))),
        };
        let reason = |letter: u8| format!("marked {}", char::from(letter));
        let mut ends = Ends {
            start: start.map(|letter| Chosen::new(self.rooms(letter)[0], reason(letter))),
            goals: goal.map(|letter| Chosen::new(self.rooms(letter).to_vec(), reason(letter))),
            ..Ends::default()
        };
        if self.rooms(b'S').len() > 1 {
            ends.notes
                .push("S appears more than once, so it is not the start: choose with --start".to_owned());
        }
        ends
    }
}
