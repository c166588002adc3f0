//! One whole game over HTTP.

use std::time::Duration;

use futures_util::future::BoxFuture;
use labyrinth_maze::Direction;
use labyrinth_protocol::{DEFAULT_MAX_STEPS, MAX_WALK, Reply, Tally};

use super::{Client, ClientError};
use crate::Icarus;

/// With a step delay, spectators get this long to see a finished game.
const PAUSE_AFTER_GAME: Duration = Duration::from_millis(1500);

impl Client {
    /// Plays one game to its end, and returns it as totals to add to others.
    pub fn play<'a>(&'a mut self, icarus: &'a mut Icarus) -> BoxFuture<'a, Result<Tally, ClientError>> {
        Box::pin(async move {
            let tally = self.search(icarus).await?;
            if self.step_delay.is_some() {
                tokio::time::sleep(PAUSE_AFTER_GAME).await;
            }
            Ok(tally)
        })
    }

    async fn search(&mut self, icarus: &mut Icarus) -> Result<Tally, ClientError> {
        let (mut walls, server_limit) = self.awake().await?;
        let limit = self.max_steps.into_iter().chain(server_limit).min().unwrap_or(DEFAULT_MAX_STEPS);
        icarus.awake(walls);
        let (mut steps, mut route) = (0, Vec::new());
        'game: while steps < limit {
            icarus.plan()?.clone_into(&mut route);
            let mut walked = 0;
            while walked < route.len() {
                let allowed = (route.len() - walked).min((limit - steps) as usize).min(MAX_WALK);
                if allowed == 0 {
                    break 'game;
                }
                let (reply, moved) = self.advance(&route[walked..walked + allowed]).await?;
                walked += moved;
                steps += moved as u32;
                if steps == 0 && reply.is_already_won() {
                    icarus.lost();
                    return Ok(Tally::won(0));
                }
                if reply.error {
                    self.confirm_loss(reply, route[walked]).await?;
                    break 'game;
                }
                if reply.victory {
                    // A treasure in a room already visited counts as a win, but Icarus can't learn from it.
                    if walked == route.len() {
                        icarus.won()
                    } else {
                        icarus.lost()
                    }
                    return Ok(Tally::won(steps));
                }
                walls = reply.survey.into();
                icarus.check(walked, walls).map_err(ClientError::Contradiction)?;
            }
            icarus.arrive(walls).map_err(ClientError::Contradiction)?;
        }
        icarus.lost();
        Ok(Tally::lost(limit))
    }

    /// Sends as many of `moves` as one request can carry. Returns how many were made.
    async fn advance(&mut self, moves: &[Direction]) -> Result<(Reply, usize), ClientError> {
        if let Some(step_delay) = self.step_delay {
            tokio::time::sleep(step_delay).await;
        } else if moves.len() > 1 && self.tries_walk {
            if let Some(reply) = self.walk(moves).await? {
                let moved = reply.moved.unwrap_or(0);
                return Ok((reply, moved));
            }
            self.tries_walk = false;
        }
        let reply = self.step(moves[0]).await?;
        let moved = usize::from(!reply.error);
        Ok((reply, moved))
    }

    /// A server may refuse a move through a door only at its step limit, and must then end the game at the next move.
    async fn confirm_loss(&mut self, refusal: Reply, door: Direction) -> Result<(), ClientError> {
        if refusal.is_wall() {
            return Err(ClientError::FalseDoor(door));
        }
        let message = refusal.message.clone();
        let last = if refusal.victory { refusal } else { self.step(door).await? };
        if last.error && last.victory { Ok(()) } else { Err(ClientError::Refused(message)) }
    }
}
