//! Where the finished games of all sessions go: the totals and the record.

use std::collections::HashSet;

use labyrinth_protocol::Tally;
use labyrinth_rules::{Game, Record, RecordError, Recorder};

#[derive(Debug)]
pub(super) struct FinishedGames {
    pub(super) totals: Tally,
    /// The first failure to write the record.
    pub(super) failure: Option<RecordError>,
    recorder: Option<Recorder>,
    /// The players in the record. It is read only when a player gives no name.
    players: Option<HashSet<String>>,
}

impl FinishedGames {
    pub(super) fn new(recorder: Option<Recorder>) -> Self {
        Self { totals: Tally::default(), failure: None, recorder, players: None }
    }

    pub(super) fn record(&mut self, player: &str, number: u64, game: &Game) {
        let Some(recorder) = &mut self.recorder else { return };
        if let Some(players) = &mut self.players {
            players.insert(player.to_owned());
        }
        if let Err(error) = recorder.append(&Record::new(player, number, game)) {
            self.failure.get_or_insert(error);
        }
    }

    /// `name`, with a number added if the record has a player of that name already.
    /// This keeps apart the bots that give no name of their own.
    pub(super) fn unused_name(&mut self, name: &str) -> String {
        let Some(recorder) = &self.recorder else { return name.to_owned() };
        let players = self.players.get_or_insert_with(|| recorder.players());
        let mut unused = name.to_owned();
        let mut number = players.len();
        while players.contains(&unused) {
            number += 1;
            unused = format!("{name} #{number}");
        }
        unused
    }
}
