//! The Daedalus of a pairing, built in or outside.

use labyrinth_daedalus::{Answer, GameSettings, GameSource, GameState, Refusal};
use labyrinth_icarus::Icarus;
use labyrinth_maze::{Direction, Size};

use super::Rules;
use super::relay::{Relay, Remote};
use crate::trial::{self, Played, Trial};
use crate::{FaultLog, Method};

pub(crate) enum Table<'a> {
    Local(Box<Local>),
    Relay(Box<Relay<'a>>),
}

pub(crate) struct Local {
    dealer: GameSource,
    method: Method,
    trial: Option<Trial>,
}

impl<'a> Table<'a> {
    /// An outside Daedalus, whose mazes must fit in `bounds`.
    pub(crate) async fn relay(remote: Remote, bounds: Size, max_steps: u32, rules: Rules<'a>) -> Self {
        Self::Relay(Box::new(Relay::open(remote, bounds, max_steps, rules).await))
    }

    pub(crate) fn local(dealer: GameSource, method: Method) -> Self {
        Self::Local(Box::new(Local { dealer, method, trial: None }))
    }

    /// Whether any game can still be played.
    pub(crate) fn is_open(&self) -> bool {
        match self {
            Self::Local(_) => true,
            Self::Relay(relay) => relay.is_open(),
        }
    }

    /// The highest step limit that a game can have.
    pub(crate) fn max_steps(&self) -> u32 {
        match self {
            Self::Local(local) => highest_limit(local.dealer.settings()),
            Self::Relay(relay) => relay.max_steps(),
        }
    }

    /// Begins a game. If Daedalus fails at that, there is no [`umpire`](Self::umpire).
    pub(crate) async fn awake(&mut self) {
        match self {
            Self::Local(local) => local.trial = Some(Trial::deal(&mut local.dealer, local.method)),
            Self::Relay(relay) => relay.awake().await,
        }
    }

    pub(crate) fn state(&self) -> Option<&GameState> {
        match self {
            Self::Local(local) => local.trial.as_ref().map(Trial::state),
            Self::Relay(relay) => relay.state(),
        }
    }

    pub(crate) async fn step(&mut self, direction: Option<Direction>) -> Answer {
        match self {
            Self::Local(local) => {
                local.trial.as_mut().map_or(Answer::Refused(Refusal::NotAwake), |trial| trial.step(direction))
            }
            Self::Relay(relay) => relay.step(direction).await,
        }
    }

    /// Ends the game that has begun. If none has, Icarus forfeits the next.
    pub(crate) fn finish(&mut self) -> Played {
        match self {
            Self::Local(local) => {
                let trial =
                    local.trial.take().unwrap_or_else(|| Trial::deal(&mut local.dealer, local.method));
                trial.finish(&mut local.dealer)
            }
            Self::Relay(relay) => relay.finish(),
        }
    }

    /// One whole game of a built-in flavour.
    pub(crate) async fn play(&mut self, icarus: &mut Icarus) -> Played {
        match self {
            Self::Local(local) => trial::play(icarus, &mut local.dealer, local.method),
            Self::Relay(relay) => relay.play(icarus).await,
        }
    }

    pub(crate) async fn close(self) -> FaultLog {
        match self {
            Self::Local(_) => FaultLog::builtin(),
            Self::Relay(relay) => relay.close().await,
        }
    }
}

fn highest_limit(design: &GameSettings) -> u32 {
    let listed = design.list().into_iter().flatten().map(|puzzle| puzzle.maze().size());
    let largest = listed.chain(design.kind().map(|(_, size)| size)).max_by_key(|size| size.area());
    design.max_steps(largest.unwrap_or(Size::CONTEST))
}
