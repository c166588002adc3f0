//! A real game whose luck can be measured, by the principle of deferred decisions.
//!
//! The treasure is equally likely to be in any of H hiding places. Daedalus does not choose the room. He
//! draws K from 1 to H, and the treasure is in the K-th hiding place that Icarus enters. At each new one the
//! chance is 1 in the number left, as in any other game, so Icarus can't tell the difference.
//! But the mean of K is known, so it tells how lucky he was.

use labyrinth_maze::{Direction, Rng, Seed};

use crate::{Answer, Game, GameState, Outcome};

/// A game whose treasure gets its room when Icarus finds it.
///
/// ```
/// use labyrinth_maze::{Direction, Seed};
/// use labyrinth_rules::{DeferredGame, Game};
///
/// let mut game = DeferredGame::new(Game::new("4 1 0 0 3 0 d557".parse()?, 500), Seed::new(7));
/// while game.state().outcome().is_none() {
///     game.step(Some(Direction::Right));
/// }
/// assert_eq!(game.extra_rooms(), f64::from(game.state().steps()) - 2.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct DeferredGame {
    game: Game,
    /// For each room, whether it is a hiding place that Icarus has not entered.
    is_left: Vec<bool>,
    /// H.
    places: usize,
    /// K.
    winning_place: usize,
    entered_places: usize,
    rng: Rng,
}

impl DeferredGame {
    /// Hides the treasure of a new `game` again, among the [hiding places](crate::Origin::hiding_places) of its
    /// origin, or else in any room but the start. Every player gets the same K from the same `seed`.
    ///
    /// # Panics
    ///
    /// If there is no hiding place. All of them must be in reach, too.
    pub fn new(game: Game, seed: Seed) -> Self {
        let size = game.puzzle().maze().size();
        let listed = game.origin().and_then(|origin| origin.hiding_places.as_ref());
        let mut is_left = vec![listed.is_none(); size.area()];
        for &room in listed.into_iter().flatten() {
            is_left[size.index(room)] = true;
        }
        is_left[size.index(game.position())] = false;
        let places = is_left.iter().filter(|&&is_left| is_left).count();
        let mut rng = seed.rng();
        Self { game, is_left, places, winning_place: 1 + rng.below(places), entered_places: 0, rng }
    }

    /// The moves, the limit and the outcome.
    pub const fn state(&self) -> &GameState {
        self.game.state()
    }

    /// Tries a move. `None` stands for a request that names no direction.
    pub fn step(&mut self, direction: Option<Direction>) -> Answer {
        let size = self.game.puzzle().maze().size();
        self.game.step_with(direction, |room| {
            self.entered_places += usize::from(std::mem::take(&mut self.is_left[size.index(room)]));
            self.entered_places == self.winning_place
        })
    }

    /// How many more rooms than on average lay before the treasure in his order of search. Whatever he does,
    /// and whenever he stops, the mean of this over all K is 0.
    pub fn extra_rooms(&self) -> f64 {
        // Of a game that is not won, only the K that were still possible are known.
        let twice_k =
            if self.is_won() { 2 * self.winning_place } else { self.entered_places + 1 + self.places };
        let extra_places = (twice_k as f64 - (self.places + 1) as f64) / 2.0;
        extra_places * self.is_left.len() as f64 / (self.places + 1) as f64
    }

    /// Ends the game, and gives it as an ordinary one. A treasure that was not found goes to a place that is left.
    pub fn finish(mut self) -> Game {
        let size = self.game.puzzle().maze().size();
        let treasure = if self.is_won() {
            self.game.position()
        } else {
            let left = size.rooms().filter(|&room| self.is_left[size.index(room)]);
            self.rng.pick(left).expect("the winning place is left")
        };
        self.game.move_treasure(treasure);
        self.game.abandon();
        self.game
    }

    fn is_won(&self) -> bool {
        self.state().outcome() == Some(Outcome::Victory)
    }
}
