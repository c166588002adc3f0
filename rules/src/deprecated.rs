//! Earlier names of public items. Programs that use them keep working.

use labyrinth_maze::{Direction, Room};

use crate::{Answer, Game, GameState, Refusal};

impl Refusal {
    /// The earlier name of [`GameOver`](Self::GameOver).
    #[deprecated = "renamed to `GameOver`"]
    #[expect(non_upper_case_globals, reason = "it stands for a variant")]
    pub const LetGo: Self = Self::GameOver;
}

impl Game {
    /// The earlier name of [`state`](Self::state).
    #[deprecated = "renamed to `state`"]
    pub const fn umpire(&self) -> &GameState {
        self.state()
    }

    /// The earlier name of [`path`](Self::path).
    #[deprecated = "renamed to `path`"]
    pub fn trail(&self) -> impl Iterator<Item = Room> + '_ {
        self.path()
    }

    /// The earlier name of [`step_with`](Self::step_with).
    #[deprecated = "renamed to `step_with`"]
    pub fn step_seeking(
        &mut self,
        direction: Option<Direction>,
        is_treasure: impl FnOnce(Room) -> bool,
    ) -> Answer {
        self.step_with(direction, is_treasure)
    }
}
