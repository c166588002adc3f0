//! The browser pages, as routes to serve with [`labyrinth_daedalus::server::listen`].
//!
//! The pages' files are embedded. The routes under `/api` belong to the pages, and may change with them.

mod assets;
mod bundle;
mod error;
mod flavours;
mod library;
mod play;
mod publish;
mod record;
mod standings;
mod studio;
mod tape;
mod tournament;
mod watch;
mod work;

use axum::Router;
use labyrinth_arena::tournament::Results;
use labyrinth_daedalus::server::Daedalus;

pub use publish::{PublishError, publish};
pub use record::{RecordFile, RecordFileError};
pub use studio::{Cells, Studio, TooLarge};
pub use watch::Visibility;

#[allow(deprecated)]
pub use crate::deprecated::Sight;
use assets::Page;

/// Watch and Play, for [`Daedalus::serve`].
pub fn game(daedalus: &Daedalus, sight: Visibility) -> Router {
    let data = watch::routes(daedalus.clone(), sight).merge(play::routes(daedalus.clone(), sight));
    assets::site(&[Page::WATCH, Page::PLAY], data)
}

/// Replay, of the games in a record.
pub fn record(record: RecordFile) -> Router {
    assets::site(&[Page::REPLAY], library::routes(record))
}

/// The Studio.
pub fn studio(studio: Studio) -> Router {
    assets::site(&[Page::STUDIO], studio::routes(studio))
}

/// The Leaderboard and Replay of a tournament, which may still be running.
pub fn tournament(results: Results, title: &str) -> Router {
    let contest = tournament::Contest { title: title.to_owned(), results };
    assets::site(&Page::TOURNAMENT, tournament::routes(contest))
}
