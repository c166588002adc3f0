//! How the arena talks to outside programs.
//!
//! A new transport for bots is a file with a [`BotTransport`], and a variant of [`Transport`]. The compiler
//! then shows each place that must know of it.

mod generator;
mod http_bot;
mod http_server;
mod lines;
mod stdio_bot;

use std::fmt;

use labyrinth_daedalus::server::{Request, Response};
use labyrinth_rules::GameState;
use labyrinth_sandbox::{Channel, Process};
use serde::{Deserialize, Deserializer, Serialize};

pub(crate) use generator::generate_mazes;
pub(crate) use http_bot::HttpBot;
pub(crate) use http_server::{HttpAnswer, HttpError, HttpServer};
pub(crate) use stdio_bot::StdioBot;

/// How the arena talks to an outside program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Transport {
    /// The protocol of 2015, for either side.
    #[default]
    Http,
    /// An Icarus reads a line of JSON, and prints a line of moves.
    Stdio,
    /// A Daedalus prints mazes and exits. The arena places Icarus and the treasure.
    Generator,
}

impl Transport {
    pub(crate) const fn is_for_icarus(self) -> bool {
        match self {
            Self::Http | Self::Stdio => true,
            Self::Generator => false,
        }
    }

    pub(crate) const fn is_for_daedalus(self) -> bool {
        match self {
            Self::Http | Self::Generator => true,
            Self::Stdio => false,
        }
    }

    pub(crate) const fn has_port(self) -> bool {
        match self {
            Self::Http => true,
            Self::Stdio | Self::Generator => false,
        }
    }
}

impl<'de> Deserialize<'de> for Transport {
    /// Reads its name in any letter case.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        let mut all = [Self::Http, Self::Stdio, Self::Generator].into_iter();
        all.find(|transport| name.eq_ignore_ascii_case(&transport.to_string()))
            .ok_or_else(|| serde::de::Error::unknown_variant(&name, &["http", "stdio", "generator"]))
    }
}

impl fmt::Display for Transport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Http => "http",
            Self::Stdio => "stdio",
            Self::Generator => "generator",
        })
    }
}

/// What arrives from a bot's transport.
pub(crate) enum BotMessage {
    /// The bot asks for something.
    Request(Request),
    /// The transport asks for it, since its bots do not begin games or end runs themselves.
    Automatic(Request),
    /// Something that is no request of the protocol.
    Invalid(String),
}

/// Carries the requests of one launch of a bot, and the responses to them. It knows no rule.
pub(crate) trait BotTransport {
    /// What the process must be started with.
    const CHANNEL: Channel;

    /// Connects to a bot that was asked to play `games` games.
    fn connect(process: &mut Process, games: u64) -> Self;

    /// Waits for the next message. It stays pending after the bot has exited, and is safe to cancel.
    async fn receive(&mut self) -> BotMessage;

    /// Answers the latest request. `game` is the state after it.
    fn respond(&mut self, response: Response, game: Option<&GameState>);

    /// Tells the bot that no game is left, if the response to its last request did not.
    async fn close(&mut self) {}

    /// Describes the latest move, which named no direction.
    fn describe_bad_move(&self) -> String;

    /// Whether a bot that ended without a message had taken the first one of ours.
    fn was_listening(&self) -> bool {
        false
    }

    /// The likely cause, if this transport knows one, of a bot that ended without a message.
    const UNHEARD_CAUSE: Option<&str> = None;

    /// The likely cause, if this transport knows one, of a bot that has gone silent.
    async fn explain_silence(&mut self) -> Option<String> {
        None
    }
}
