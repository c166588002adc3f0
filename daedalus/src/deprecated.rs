//! Earlier names of public items. Programs that use them keep working.

use labyrinth_maze::MazeSpec;

use crate::{Game, GameSettings, GameSource, GameState};

// A type alias would break `use DesignError::*`.
#[deprecated = "renamed to `GameSettingsError`"]
pub use crate::GameSettingsError as DesignError;

/// The earlier name of [`GameSource`].
#[deprecated = "renamed to `GameSource`"]
pub type Dealer = GameSource;

/// The earlier name of [`GameSettings`].
#[deprecated = "renamed to `GameSettings`"]
pub type Design = GameSettings;

/// The earlier name of [`GameState`].
#[deprecated = "renamed to `GameState`"]
pub type Umpire = GameState;

impl GameSettings {
    /// The earlier name of [`maze_spec`](Self::maze_spec).
    #[deprecated = "renamed to `maze_spec`"]
    pub fn recipe(&self) -> Option<MazeSpec> {
        self.maze_spec()
    }
}

impl GameSource {
    /// The earlier name of [`next_game`](Self::next_game).
    #[deprecated = "renamed to `next_game`"]
    pub fn deal(&mut self) -> Game {
        self.next_game()
    }

    /// The earlier name of [`game_number`](Self::game_number).
    #[deprecated = "renamed to `game_number`"]
    pub const fn dealt(&self) -> u64 {
        self.game_number()
    }

    /// The earlier name of [`settings`](Self::settings).
    #[deprecated = "renamed to `settings`"]
    pub const fn design(&self) -> &GameSettings {
        self.settings()
    }
}

#[cfg(feature = "server")]
pub(crate) mod server {
    use axum::Router;
    use tokio::net::TcpListener;
    use tokio_util::sync::CancellationToken;

    use crate::Answer;
    use crate::server::{WalkProgress, listen_reporting_invalid};

    /// The earlier name of [`WalkProgress`].
    #[deprecated = "renamed to `WalkProgress`"]
    pub type Walk = WalkProgress;

    impl WalkProgress {
        /// The earlier name of [`continues_after`](Self::continues_after).
        #[deprecated = "renamed to `continues_after`"]
        pub fn goes_on_after(&mut self, answer: Answer) -> bool {
            self.continues_after(answer)
        }
    }

    /// The earlier name of [`listen_reporting_invalid`].
    #[deprecated = "renamed to `listen_reporting_invalid`"]
    pub async fn listen_noting_strays(
        listener: TcpListener,
        routes: Router,
        stop: CancellationToken,
        on_invalid: impl Fn(String) + Clone + Send + Sync + 'static,
    ) {
        listen_reporting_invalid(listener, routes, stop, on_invalid).await;
    }
}
