//! A record file as the source of Replay.

use std::sync::Arc;

use labyrinth_icarus::Flavour;
use labyrinth_rules::{Analysis, RecordFile, RecordedGame};

use super::error::PageError;
use super::recording::Recording;
use super::replay::{Catalogue, GameDetail, GameQuery, GameRow, GameSet, Order, ReplaySource};
use super::{blocking, flavours};

const MAX_SAME_MAZE_GAMES: usize = 100;

impl ReplaySource for RecordFile {
    async fn catalogue(&self) -> Result<Catalogue, PageError> {
        let game_sets = (1..).zip(self.players()).map(|(id, player)| {
            let score = player.tally.score();
            let player = player.name.clone();
            GameSet { id, player, daedalus: None, games: score.games, mean: score.mean, ci95: score.ci95 }
        });
        Ok(Catalogue {
            title: self.path().file_name().unwrap_or_default().display().to_string(),
            warnings: self.warnings().to_vec(),
            game_sets: game_sets.collect(),
            flavours: Flavour::all().map(Flavour::name).collect(),
        })
    }

    async fn rows(
        self: Arc<Self>,
        set: i64,
        order: Order,
        first: u64,
        limit: u32,
    ) -> Result<Vec<GameRow>, PageError> {
        blocking::run(move || {
            let mut games: Vec<_> = (1..).zip(games_of(&self, set)?).collect();
            match order {
                Order::Worst => games.sort_by(|(_, one), (_, other)| other.cost.total_cmp(&one.cost)),
                Order::Best => games.sort_by(|(_, one), (_, other)| one.cost.total_cmp(&other.cost)),
                Order::Number => {}
            }
            let page = games.iter().skip(first as usize).take(limit as usize);
            let row = |&(game, entry): &(u64, &RecordedGame)| GameRow {
                game,
                cost: Some(entry.cost),
                solved: entry.solved,
            };
            Ok(page.map(row).collect())
        })
        .await
    }

    async fn game(self: Arc<Self>, query: GameQuery) -> Result<GameDetail, PageError> {
        blocking::run(move || {
            let entry = nth(games_of(&self, query.set)?, query.game)
                .ok_or_else(|| PageError::not_found(format!("This player has no game {}", query.game)))?;
            let record = self.read(entry).map_err(PageError::internal)?;
            let mut game = record
                .replay()
                .map_err(|error| PageError::damaged(format!("This game's line is {error}")))?;
            let all_rooms = record.all_rooms && query.flavour.is_none();
            let mut notes = record.notes;
            if let Some(name) = query.flavour {
                notes.clear();
                game = flavours::play(name.parse().map_err(PageError::bad_request)?, &game);
            }
            let cost = Some(if all_rooms { entry.cost } else { game.state().cost().into() });
            Ok(GameDetail {
                recording: Recording::with_maze(&game),
                steps: Analysis::of_game(&game).into(),
                cost,
                all_rooms,
                fault: None,
                same_maze: games_in_same_maze(&self, entry),
                notes,
            })
        })
        .await
    }
}

/// The item with this number, counted from 1.
fn nth<T>(items: &[T], number: impl TryInto<usize>) -> Option<&T> {
    items.get(number.try_into().ok()?.checked_sub(1)?)
}

fn games_of(file: &RecordFile, id: i64) -> Result<&[RecordedGame], PageError> {
    let player = nth(file.players(), id).map(|player| &player.games[..]);
    player.ok_or_else(|| PageError::not_found(format!("The record has no player {id}")))
}

/// For each player, the first other game in the maze of `game`.
fn games_in_same_maze(file: &RecordFile, game: &RecordedGame) -> Vec<(i64, u64)> {
    let mut found = Vec::new();
    for (id, player) in (1..).zip(file.players()) {
        let index = player.games.iter().position(|other| other.shares_maze_with(game));
        found.extend(index.map(|index| (id, index as u64 + 1)));
    }
    found.truncate(MAX_SAME_MAZE_GAMES);
    found
}
