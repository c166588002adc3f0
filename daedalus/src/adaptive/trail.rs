//! What one game shows about the player.

use crate::{Game, Outcome};

pub(super) struct Trail {
    /// The steps that each new room took, in the order of entering.
    pub(super) paces: Vec<u32>,
    /// He never found the treasure.
    pub(super) trapped: bool,
    /// He took more steps than a depth-first walk can need, or gave up.
    pub(super) wasted: bool,
    /// He did so before he had walked round any loop.
    pub(super) wasted_before_any_loop: bool,
}

impl Trail {
    pub(super) fn of(game: &Game) -> Self {
        let size = game.puzzle().maze().size();
        let start = size.index(game.puzzle().start());
        let mut entered_from = vec![None; size.area()];
        entered_from[start] = Some(start);
        let outcome = game.state().outcome();
        let mut trail = Self {
            paces: Vec::new(),
            trapped: outcome != Some(Outcome::Victory),
            wasted: false,
            wasted_before_any_loop: false,
        };
        let (mut previous, mut last_new, mut looped) = (start, 0, false);
        for (step, room) in (0..).zip(game.path().map(|room| size.index(room))).skip(1) {
            if entered_from[room].is_none() {
                entered_from[room] = Some(previous);
                trail.paces.push(step - std::mem::replace(&mut last_new, step));
            }
            looped |= entered_from[room] != Some(previous) && entered_from[previous] != Some(room);
            if step as usize > 2 * trail.paces.len() {
                trail.wasted = true;
                trail.wasted_before_any_loop |= !looped;
            }
            previous = room;
        }
        trail.wasted |= outcome == Some(Outcome::Abandoned);
        trail
    }
}
