//! The Daedalus of a pairing, built in or outside.

use std::io;

use labyrinth_daedalus::GameSource;
use labyrinth_icarus::Icarus;
use labyrinth_maze::Direction;
use labyrinth_rules::{Answer, GameState, Refusal};

use super::local::{LocalGame, Scoring, play_in_process};
use super::played::PlayedGame;
use super::relay::Relay;
use crate::FaultLog;

pub(crate) enum Opponent {
    Local(Box<Local>),
    Relay(Box<Relay>),
}

pub(crate) struct Local {
    source: GameSource,
    scoring: Scoring,
    game: Option<LocalGame>,
}

impl From<Relay> for Opponent {
    fn from(relay: Relay) -> Self {
        Self::Relay(Box::new(relay))
    }
}

impl Opponent {
    pub(crate) fn local(source: GameSource, scoring: Scoring) -> Self {
        Self::Local(Box::new(Local { source, scoring, game: None }))
    }

    /// Whether he can still begin a game.
    pub(crate) fn is_available(&self) -> bool {
        match self {
            Self::Local(_) => true,
            Self::Relay(relay) => relay.is_available(),
        }
    }

    /// The highest step limit that a game can have.
    pub(crate) fn max_steps(&self) -> u32 {
        match self {
            Self::Local(local) => local.source.settings().max_steps(local.source.settings().largest_size()),
            Self::Relay(relay) => relay.max_steps(),
        }
    }

    /// Begins a game. If Daedalus fails at that, there is no [`state`](Self::state).
    pub(crate) async fn begin_game(&mut self) {
        match self {
            Self::Local(local) => local.game = Some(LocalGame::new(&mut local.source, local.scoring)),
            Self::Relay(relay) => relay.begin_game().await,
        }
    }

    pub(crate) fn state(&self) -> Option<&GameState> {
        match self {
            Self::Local(local) => local.game.as_ref().map(LocalGame::state),
            Self::Relay(relay) => relay.state(),
        }
    }

    pub(crate) async fn step(&mut self, direction: Option<Direction>) -> Answer {
        match self {
            Self::Local(local) => match &mut local.game {
                Some(game) => game.step(direction),
                None => Answer::Refused(Refusal::NotAwake),
            },
            Self::Relay(relay) => relay.try_move(direction).await,
        }
    }

    /// Ends the game that has begun. If none has, Icarus loses the next one without playing it.
    pub(crate) fn finish_game(&mut self) -> PlayedGame {
        match self {
            Self::Local(local) => {
                let has_begun = local.game.is_some();
                let game =
                    local.game.take().unwrap_or_else(|| LocalGame::new(&mut local.source, local.scoring));
                PlayedGame { has_begun, ..game.finish(&mut local.source) }
            }
            Self::Relay(relay) => relay.finish_game(),
        }
    }

    /// One whole game against a flavour.
    pub(crate) async fn play(&mut self, icarus: &mut Icarus) -> PlayedGame {
        match self {
            Self::Local(local) => play_in_process(icarus, &mut local.source, local.scoring),
            Self::Relay(relay) => {
                relay.begin_game().await;
                if let Some(walls) = relay.state().map(GameState::walls) {
                    icarus.play_remote(walls, &mut **relay).await;
                }
                relay.finish_game()
            }
        }
    }

    /// Stops an outside server, and returns its log. An error is a failure of ours, after which no game of the pairing is valid.
    pub(crate) async fn close(self) -> io::Result<Option<FaultLog>> {
        match self {
            Self::Local(_) => Ok(None),
            Self::Relay(relay) => relay.close().await.map(Some),
        }
    }
}
