//! One Icarus against one Daedalus, with the arena between them to count the steps.

mod bot;
mod referee;
mod relay;
mod table;

use std::io;

use labyrinth_icarus::Icarus;
use labyrinth_maze::Seed;

pub(crate) use referee::{Referee, Spectator};
pub(crate) use relay::Remote;
pub(crate) use table::Table;

use crate::program::Load;
use crate::trial::Played;
use crate::{FaultLog, Player, TimeLimits};

/// What both sides of a pairing are held to.
#[derive(Clone, Copy)]
pub(crate) struct Rules<'a> {
    pub(crate) games: u64,
    pub(crate) limits: TimeLimits,
    /// How often a program that is gone is started again.
    pub(crate) restarts: u32,
    pub(crate) load: &'a Load,
}

/// Plays `rules.games` games at `table`, whatever either side does, and gives each to `keep` in order.
pub(crate) async fn play<E>(
    player: &Player,
    seed: Seed,
    table: &mut Table<'_>,
    rules: Rules<'_>,
    mut keep: impl AsyncFnMut(Played) -> Result<(), E>,
) -> Result<FaultLog, E> {
    match player {
        Player::Builtin(flavour) => {
            let mut icarus = Icarus::new(*flavour, seed);
            for _ in 0..rules.games {
                keep(table.play(&mut icarus).await).await?;
                // Games in process never wait, and must still notice Ctrl-C.
                tokio::task::yield_now().await;
            }
            Ok(FaultLog::builtin())
        }
        Player::Outside { program, .. } => Referee::new(table, rules, &mut ()).run(program, keep).await,
    }
}

/// Runs `task` on this thread, where a move costs least.
pub(crate) fn block_on<T>(task: impl Future<Output = T>) -> io::Result<T> {
    Ok(tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(task))
}
