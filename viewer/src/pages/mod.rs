//! The browser pages, as routes to serve with [`labyrinth_daedalus::server::listen`].
//!
//! The pages' files are embedded. The routes under `/api` belong to the pages, and may change with them.

mod assets;
mod blocking;
#[cfg(feature = "arena")]
pub mod embed;
#[cfg(feature = "arena")]
mod entry;
mod error;
#[cfg(feature = "arena")]
mod feedback;
mod flavours;
#[cfg(feature = "arena")]
mod output;
mod page;
#[cfg(feature = "arena")]
mod pairing_game;
mod play;
#[cfg(feature = "arena")]
mod publish;
mod record;
mod recording;
mod replay;
mod resources;
#[cfg(feature = "arena")]
mod standings;
mod static_data;
mod steps;
#[cfg(feature = "studio")]
mod studio;
#[cfg(feature = "arena")]
mod tournament;
#[cfg(test)]
mod typescript;
mod watch;

use axum::Router;
#[cfg(feature = "arena")]
use labyrinth_arena::tournament::Results;
use labyrinth_daedalus::server::Daedalus;
use labyrinth_rules::RecordFile;

#[cfg(feature = "arena")]
pub use feedback::{WrittenFeedback, write_feedback};
#[cfg(feature = "arena")]
pub use output::PublishError;
#[cfg(feature = "arena")]
pub use publish::publish;
#[cfg(feature = "studio")]
pub use studio::{Cells, Studio, TooLarge};
pub use watch::Visibility;

use page::Page;

/// Watch and Play, for [`Daedalus::serve`].
pub fn game(daedalus: &Daedalus, visibility: Visibility) -> Router {
    let api = watch::routes(daedalus.clone(), visibility).merge(play::routes(daedalus.clone(), visibility));
    page::site(&[Page::WATCH, Page::PLAY], api)
}

/// Replay, of the games in a record.
pub fn record(record: RecordFile) -> Router {
    page::site(&[Page::REPLAY], replay::routes(record))
}

/// The Studio.
#[cfg(feature = "studio")]
pub fn studio(studio: Studio) -> Router {
    page::site(&[Page::STUDIO], studio::routes(studio))
}

/// The Leaderboard and Replay of a tournament, which may still be running.
#[cfg(feature = "arena")]
pub fn tournament(results: Results, title: &str) -> Router {
    let source = tournament::TournamentSource { title: title.to_owned(), results };
    page::site(&Page::TOURNAMENT, tournament::routes(source))
}
