//! What each request does to a player's games. The game server and the arena both answer with this.

use labyrinth_maze::Direction;
use labyrinth_protocol::Score;
use labyrinth_rules::{Answer, GameState, Refusal};

use super::{Request, Response, WalkProgress};

/// One player's run of games, wherever they are played.
pub trait GameHost {
    /// Ends the current game, and begins the next if there is one.
    fn next_game(&mut self) -> impl Future<Output = ()>;

    /// The current game, also when it is over. There is none before the first, or after the last.
    fn state(&self) -> Option<&GameState>;

    /// Tries a move in the current game. `None` stands for a request that names no direction.
    fn step(&mut self, direction: Option<Direction>) -> impl Future<Output = Answer>;

    /// Ends the current game and the run, and returns the score.
    fn end_run(&mut self) -> impl Future<Output = Score>;
}

/// Applies `request` to `host`. There is no response to `/awake` when no game is left.
pub async fn dispatch(request: &Request, host: &mut impl GameHost) -> Option<Response> {
    Some(match request {
        Request::Awake => {
            host.next_game().await;
            let state = host.state()?;
            Response::Awake(state.walls(), state.max_steps())
        }
        Request::Move(direction) => Response::Move(host.step(*direction).await),
        Request::Walk(None) => Response::Walk(host.step(None).await, 0),
        Request::Walk(Some(moves)) => {
            let mut walk = WalkProgress::default();
            for &direction in moves {
                if !walk.continues_after(host.step(Some(direction)).await) {
                    break;
                }
            }
            walk.into()
        }
        Request::Neighbours => {
            Response::Neighbours(host.state().map_or(Answer::Refused(Refusal::NotAwake), GameState::look))
        }
        Request::Done => Response::Done(host.end_run().await),
    })
}
