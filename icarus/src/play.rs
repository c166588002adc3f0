//! The loop that plays one game, in process or against anything that answers moves.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use labyrinth_maze::{Direction, Walls};
use labyrinth_rules::{Answer, Game};

use crate::Icarus;

/// A game whose answers take time, such as one behind a network. See [`Icarus::play_remote`].
// An async closure would do the same, but the compiler can't prove that its future is `Send`.
pub trait RemoteGame {
    /// Makes one move.
    fn step(&mut self, direction: Direction) -> impl Future<Output = Answer>;
}

/// A function that answers each move at once.
struct Immediate<F>(F);

impl<F: FnMut(Direction) -> Answer> RemoteGame for Immediate<F> {
    async fn step(&mut self, direction: Direction) -> Answer {
        self.0(direction)
    }
}

impl Icarus {
    /// Plays `game` to its end, and learns from it.
    ///
    /// ```
    /// use labyrinth_icarus::{Flavour, Icarus};
    /// use labyrinth_maze::Seed;
    /// use labyrinth_rules::Game;
    ///
    /// let mut game = Game::new("4 1 0 0 3 0 d557".parse()?, 500);
    /// Icarus::new(Flavour::default(), Seed::new(7)).play(&mut game);
    /// assert_eq!(game.state().cost(), 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn play(&mut self, game: &mut Game) {
        self.awake(game.state().walls());
        let found = self.search(|direction| game.step(direction));
        self.learn(found);
        game.abandon();
    }

    /// Plays a game that begins between `walls`, and learns from it.
    pub async fn play_remote(&mut self, walls: Walls, game: &mut impl RemoteGame) {
        self.awake(walls);
        let found = self.search_async(game).await;
        self.learn(found);
    }

    /// Goes on with the current game until it ends, and returns whether he found the treasure.
    /// `step` makes each move. He learns nothing until [`won`](Self::won) or [`lost`](Self::lost).
    pub fn search(&mut self, step: impl FnMut(Direction) -> Answer) -> bool {
        let mut game = Immediate(step);
        let search = pin!(self.search_async(&mut game));
        match search.poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(found) => found,
            Poll::Pending => unreachable!("a synchronous step never waits"),
        }
    }

    async fn search_async(&mut self, game: &mut impl RemoteGame) -> bool {
        while let Ok(route) = self.plan() {
            let mut last_answer = None;
            for &direction in route {
                last_answer = Some(game.step(direction).await);
            }
            match last_answer {
                Some(Answer::Room(walls)) if self.arrive(walls).is_ok() => {}
                Some(Answer::Victory(_)) => return true,
                _ => break,
            }
        }
        false
    }

    fn learn(&mut self, found: bool) {
        if found { self.won() } else { self.lost() }
    }
}
