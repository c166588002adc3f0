use std::fmt::Write;

use labyrinth_arena::Player;
use labyrinth_arena::score::Scorer;
use labyrinth_arena::tournament::{Run, Tournament};
use labyrinth_daedalus::{GameSettings, GameSource, MazeKind};
use labyrinth_icarus::{Flavour, Icarus};
use labyrinth_maze::{Algorithm, Seed};
use labyrinth_protocol::Tally;
use tokio_util::sync::CancellationToken;

use crate::{best_of, timed};

const SEED: Seed = Seed::new(1);

/// The time of a step, the rules included, against that of the rules alone.
pub fn think() {
    for (width, height, games) in [(15, 10, 500), (200, 200, 3)] {
        for flavour in Flavour::all() {
            let on_maze = |algorithm| {
                let mut source = GameSource::new(
                    GameSettings::new(MazeKind::Fixed(algorithm), width, height).unwrap(),
                    SEED,
                );
                let unplayed: Vec<_> = (0..games).map(|_| source.next_game()).collect();
                let mut played = Vec::new();
                let [thinking] = best_of(
                    if flavour.learns() { 1 } else { 3 },
                    [&mut || {
                        let mut icarus = Icarus::new(flavour, SEED);
                        played = unplayed.clone();
                        timed(|| played.iter_mut().for_each(|game| icarus.play(game)))
                    }],
                );
                let [rules] = best_of(
                    3,
                    [&mut || {
                        let replays = unplayed.clone().into_iter().zip(&played);
                        timed(|| {
                            replays.for_each(|(mut game, played)| {
                                played
                                    .state()
                                    .moves()
                                    .iter()
                                    .for_each(|&step| _ = std::hint::black_box(game.step(step)))
                            })
                        })
                    }],
                );
                let steps: f64 = played.iter().map(|game| f64::from(game.state().steps())).sum();
                (thinking / steps, thinking / rules, algorithm)
            };
            let (each, ratio, maze) =
                Algorithm::all().map(on_maze).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
            println!(
                "  {width}x{height} {flavour}: at worst {each:.2} µs a step, {ratio:.0} times the rules alone ({maze})"
            );
        }
    }
}

pub fn score() {
    let precision = Scorer::DEFAULT_PRECISION;
    let (mut walks, mut tally) = (0, Tally::default());
    let [walking] = best_of(
        5,
        [&mut || {
            timed(|| {
                walks = Scorer::new(SEED)
                    .score(&[Player::builtin(Flavour::default())], &GameSettings::default(), || {})
                    .unwrap()
                    .rows[0]
                    .games
            })
        }],
    );
    let (mut source, mut icarus) =
        (GameSource::new(GameSettings::default(), SEED), Icarus::new(Flavour::default(), SEED));
    let [playing] = best_of(
        1,
        [&mut || {
            timed(|| {
                while tally.games() % 1000 > 0 || tally.score().ci95.is_none_or(|ci95| ci95 > precision) {
                    let mut game = source.next_game();
                    icarus.play(&mut game);
                    tally += game.state().tally();
                }
            })
        }],
    );
    println!(
        "  to ±{precision}: {walks} walks in {:.0} ms, {} real games in {:.0} ms: {:.0} times faster",
        walking / 1e3,
        tally.games(),
        playing / 1e3,
        playing / walking
    );
}

pub fn store() {
    let flavours: Vec<_> = Flavour::all().filter(|flavour| !flavour.learns()).cycle().take(12).collect();
    let mazes: Vec<_> = MazeKind::all().take(12).collect();
    let mut file = String::from("games = 500\nseed = 1\n");
    (0..).zip(&flavours).for_each(|(name, flavour)| {
        writeln!(file, "[[icarus]]\nname = '{name}'\nbuiltin = '{flavour}'").unwrap()
    });
    mazes
        .iter()
        .for_each(|maze| writeln!(file, "[[daedalus]]\nname = '{maze}'\nbuiltin = '{maze}'").unwrap());
    let players: Vec<_> = flavours.into_iter().map(Player::builtin).collect();
    // The seed from which a tournament builds its mazes, so that the mazes are the same.
    let scorer = Scorer::new(SEED.derive("mazes", 0)).with_games(Some(500));
    let [unstored, stored] = best_of(
        3,
        [
            &mut || {
                timed(|| {
                    mazes.iter().for_each(|&maze| {
                        drop(
                            scorer.score(&players, &GameSettings::new(maze, 15, 10).unwrap(), || {}).unwrap(),
                        )
                    })
                })
            },
            &mut || {
                let folder = tempfile::tempdir().unwrap();
                let path = folder.path().join("tournament.toml");
                std::fs::write(&path, &file).unwrap();
                timed(|| {
                    Run::prepare(&Tournament::load(&path).unwrap(), &[])
                        .unwrap()
                        .play(1, &CancellationToken::new(), |_| {})
                        .unwrap()
                })
            },
        ],
    );
    println!(
        "  12 x 12 pairings of 500 games: {:.2} s unstored, {:.2} s stored and audited: {:.2} times",
        unstored / 1e6,
        stored / 1e6,
        stored / unstored
    );
}
