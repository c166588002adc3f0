//! What one game shows about the player.

use labyrinth_rules::{Game, Outcome};

pub(super) struct Observation {
    /// The steps that each new room took, in the order of entering.
    pub(super) steps_per_room: Vec<u32>,
    /// Icarus never found the treasure.
    pub(super) lost: bool,
    /// Icarus took more steps than a depth-first walk can need, or gave up.
    pub(super) wasted: bool,
    /// The extra steps came before he had walked round any loop.
    pub(super) wasted_before_any_loop: bool,
}

impl Observation {
    pub(super) fn of(game: &Game) -> Self {
        let size = game.puzzle().maze().size();
        let start = size.index(game.puzzle().start());
        let mut entered_from = vec![None; size.area()];
        entered_from[start] = Some(start);
        let outcome = game.state().outcome();
        let mut observation = Self {
            steps_per_room: Vec::new(),
            lost: outcome != Some(Outcome::Victory),
            wasted: false,
            wasted_before_any_loop: false,
        };
        let (mut previous, mut last_new, mut looped) = (start, 0, false);
        for (step, room) in (0..).zip(game.path().map(|room| size.index(room))).skip(1) {
            if entered_from[room].is_none() {
                entered_from[room] = Some(previous);
                observation.steps_per_room.push(step - std::mem::replace(&mut last_new, step));
            }
            looped |= entered_from[room] != Some(previous) && entered_from[previous] != Some(room);
            if step as usize > 2 * observation.steps_per_room.len() {
                observation.wasted = true;
                observation.wasted_before_any_loop |= !looped;
            }
            previous = room;
        }
        observation.wasted |= outcome == Some(Outcome::Abandoned);
        observation
    }
}
