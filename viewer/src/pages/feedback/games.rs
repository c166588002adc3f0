//! The games that an entry's page replays.

use labyrinth_arena::Fault;
use labyrinth_arena::job::StoredGame;
use labyrinth_arena::ranking::PairingReport;
use labyrinth_arena::tournament::{GameOrder, Results, TournamentError};
use labyrinth_rules::Role;

use crate::pages::embed::Replay;
use crate::pages::tournament::replayable_games;

/// The page replays this many games against each of this many opponents.
const REPLAYED_GAMES: usize = 3;
const REPLAYED_OPPONENTS: usize = 5;
/// Games that never began cost most, so those to replay can come after many others.
const SEARCHED_GAMES: u32 = 20_000;

/// The first fault that stopped an entry in the middle of a pairing.
pub(super) struct Breakdown<'a> {
    pub(super) pairing: &'a PairingReport,
    pub(super) fault: &'a Fault,
    /// The end of what the entry printed in that pairing.
    pub(super) log: String,
    /// The game of the fault, or the one before it if that never began.
    game: StoredGame,
}

impl<'a> Breakdown<'a> {
    /// Looks through `pairings` in their order.
    pub(super) async fn find(
        results: &Results,
        side: Role,
        pairings: &[&'a PairingReport],
    ) -> Result<Option<Self>, TournamentError> {
        for &pairing in pairings {
            let Some(fault) = pairing.faults(side).iter().find(|fault| fault.kind.is_fatal()) else {
                continue;
            };
            let Some(number) = fault.game else { continue };
            for number in [number, number - 1] {
                let game = results.game(pairing.id, number).await?;
                if let Some(game) = game.filter(|game| game.summary.outcome.is_some()) {
                    let logs = results.logs(pairing.id).await?;
                    let log = logs.map(|logs| side.pair(logs.icarus, logs.daedalus).0).unwrap_or_default();
                    return Ok(Some(Self { pairing, fault, log, game }));
                }
            }
        }
        Ok(None)
    }

    pub(super) const fn game_number(&self) -> u64 {
        self.game.summary.number
    }
}

/// The HTML of Replay, unless there is no game. It opens on the game of the `breakdown`. Then come the worst games
/// of the worst `pairings`: the costliest for an Icarus, and the cheapest for a Daedalus.
pub(super) async fn replay(
    results: &Results,
    tournament: &str,
    side: Role,
    pairings: &[&PairingReport],
    breakdown: Option<&Breakdown<'_>>,
) -> Result<Option<String>, TournamentError> {
    let (order, sign) = match side {
        Role::Icarus => (GameOrder::Costliest, -1.0),
        Role::Daedalus => (GameOrder::Cheapest, 1.0),
    };
    let mut played: Vec<_> = pairings.iter().filter(|pairing| replayable_games(pairing) > 0).collect();
    let score = |pairing: &PairingReport| sign * pairing.mean.unwrap_or(0.0);
    played.sort_by(|one, other| score(one).total_cmp(&score(other)));

    let mut replay = Replay::new(tournament);
    if let Some(breakdown) = breakdown {
        add(&mut replay, side, breakdown.pairing, vec![breakdown.game.clone()]);
        played.retain(|pairing| pairing.id != breakdown.pairing.id);
    }
    for pairing in played.into_iter().take(REPLAYED_OPPONENTS) {
        let summaries = results.games(pairing.id, order, 0, SEARCHED_GAMES).await?;
        let mut games = Vec::new();
        for summary in summaries.iter().filter(|summary| summary.outcome.is_some()).take(REPLAYED_GAMES) {
            games.extend(results.game(pairing.id, summary.number).await?);
        }
        games.sort_by_key(|game| game.summary.number);
        add(&mut replay, side, pairing, games);
    }
    Ok((!replay.is_empty()).then(|| replay.body()))
}

fn add(replay: &mut Replay, side: Role, pairing: &PairingReport, games: Vec<StoredGame>) {
    let Some(method) = pairing.method else { return };
    match side {
        Role::Icarus => replay.add_with_notes(&pairing.icarus, &pairing.daedalus, method, games),
        Role::Daedalus => replay.add(&pairing.icarus, &pairing.daedalus, method, games),
    }
}
