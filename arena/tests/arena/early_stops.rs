//! Simulations which show that stopping at a clear verdict keeps its error rate.

use labyrinth_arena::Player;
use labyrinth_arena::play::{DaedalusSpec, MazeOrder};
use labyrinth_arena::score::{Baseline, Column, Gap, NamedPlayer, ScoreProgress, ScoreRequest};
use labyrinth_icarus::Flavour;
use labyrinth_maze::{Seed, Size};

use crate::intervals::{DROPPERS, Dropper, SOUND};

/// The gap of the first player to the second, and whether play stopped early.
fn compare(flavours: [Flavour; 2], seed: u64) -> (Gap, bool) {
    let (seed, limits) = (Seed::new(seed), Default::default());
    let spec = DaedalusSpec::Builtin { maze: "void".to_owned(), braid: 0.0 };
    let order = MazeOrder { size: Size::new(3, 3).unwrap(), max_steps: Some(60), count: 0, seed, limits };
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let column = runtime.block_on(Column::new(String::new(), Vec::new(), &spec, order)).unwrap();
    let named =
        |flavour| NamedPlayer { name: String::new(), player: Player::builtin(flavour), words: Vec::new() };
    let request = ScoreRequest {
        seed,
        games: None,
        precision: None,
        real_games: true,
        limits,
        keeps_records: false,
        needs_all_games: false,
        suite: None,
        players: flavours.map(named).into(),
        columns: vec![column],
        baseline: Some(Baseline::Player(1)),
    };
    let sheet = request.play(&ScoreProgress::default()).unwrap();
    (sheet.table(0..1).lines[0].against_baseline.unwrap(), sheet.stopped_early)
}

#[test]
fn equal_players_are_called_different_no_more_often_than_without_looks() {
    for players in [SOUND, DROPPERS] {
        let results: Vec<_> = (0..300).map(|seed| compare(players, seed)).collect();
        let different = results.iter().filter(|(gap, _)| gap.significant).count();
        let stopped = results.iter().filter(|(_, stopped_early)| *stopped_early).count();
        assert!(different <= 18 && stopped <= 2, "{different} different, {stopped} stopped");
    }
}

#[test]
fn a_far_worse_player_is_found_early() {
    let worse = Flavour::custom::<Dropper<150, 0>>("worse", false);
    for seed in 0..20 {
        let (gap, stopped_early) = compare([worse, SOUND[1]], seed);
        assert!(stopped_early && gap.significant && gap.mean > 0.0, "{gap:?}");
    }
}
