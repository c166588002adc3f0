//! One Icarus against one Daedalus, with the arena between them to count the steps.

mod local;
mod opponent;
mod played;
mod referee;
mod relay;
mod relayed_game;
mod server;
mod walk_check;

use std::io;

use labyrinth_icarus::Icarus;
use labyrinth_maze::Seed;

pub(crate) use local::{largest_size, play_in_process};
pub(crate) use opponent::Opponent;
pub(crate) use played::{History, PlayedGame};
pub(crate) use referee::{Observer, Referee};
pub(crate) use relay::{Relay, ServerSource};
pub(crate) use server::{LaunchedServer, move_path};
pub(crate) use walk_check::WalkCheck;

use crate::{FaultKind, FaultLog, Player, TimeLimits};

/// What both sides of a pairing must keep to.
#[derive(Clone, Copy)]
pub(crate) struct PairingRules {
    pub(crate) games: u64,
    pub(crate) limits: TimeLimits,
    /// How often a program that is gone is started again.
    pub(crate) restarts: u32,
}

impl PairingRules {
    /// Whether a program is started again, after it was launched `launches` times.
    fn allows_restart(&self, log: &FaultLog, launches: u32) -> bool {
        let is_out_of_time = log.faults.iter().any(|fault| fault.kind == FaultKind::TimeBudget);
        log.started && launches <= self.restarts && !is_out_of_time
    }
}

/// Plays `rules.games` games, whatever either side does, and gives each to `on_game` in order.
/// Returns the faults of Icarus. An error is a failure of ours.
pub(crate) async fn play(
    player: &Player,
    seed: Seed,
    opponent: &mut Opponent,
    rules: PairingRules,
    mut on_game: impl FnMut(PlayedGame),
) -> io::Result<FaultLog> {
    match player {
        Player::Builtin(flavour) => {
            let mut icarus = Icarus::new(*flavour, seed);
            for _ in 0..rules.games {
                on_game(opponent.play(&mut icarus).await);
                // Games in process never wait, and must still notice when they are cancelled.
                tokio::task::yield_now().await;
            }
            Ok(FaultLog::builtin())
        }
        Player::Outside { program, .. } => Referee::new(opponent, rules, &mut on_game).run(program).await,
    }
}
