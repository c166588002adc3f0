//! One Icarus against one Daedalus, with the arena between them to count the steps.
//!
//! A [`Player`] and a [`Daedalus`] describe the two sides, and `Run::play` plays them.

mod daedalus;
mod local;
mod method;
mod notebook;
mod opponent;
mod played;
mod player;
mod referee;
mod relay;
mod relayed_game;
mod restarts;
mod run;
mod server;

pub use daedalus::{Daedalus, DaedalusSpec, MazeOrder, PrepareError};
pub(crate) use local::Scoring;
pub use method::Method;
pub(crate) use notebook::NoteKeeping;
pub(crate) use opponent::Opponent;
pub(crate) use played::{History, PlayedGame, with_treasure_of_walk};
pub use player::Player;
pub(crate) use referee::{Observer, Referee};
pub(crate) use relay::{Relay, ServerSource};
pub(crate) use run::{RETRY_DELAYS, Run, RunRules, split_into_runs};
pub use run::{RUN_GAMES, games_of_family};
pub(crate) use server::{LaunchedServer, move_path};
