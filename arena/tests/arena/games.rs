//! Every flavour in every maze.

use labyrinth_daedalus::{GameSettings, GameSource, MazeKind};
use labyrinth_icarus::{Flavour, Icarus};
use labyrinth_maze::{Direction, Seed};
use labyrinth_rules::{Answer, Game, Record};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Plays a real game, and fails at any refused move but one past the limit.
pub fn play(icarus: &mut Icarus, mut game: Game) -> Game {
    icarus.awake(game.state().walls());
    while game.state().outcome().is_none() {
        let answers: Vec<_> = icarus.plan().unwrap().iter().map(|&direction| game.step(direction)).collect();
        match answers[answers.len() - 1] {
            Answer::Room(walls) => icarus.arrive(walls).unwrap(),
            Answer::Victory(_) => icarus.won(),
            Answer::Refused(_) => assert_eq!(game.state().steps(), game.state().max_steps(), "{answers:?}"),
        }
    }
    game
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_flavour_wins_in_every_maze(width in 1..14_u32, height in 1..14_u32, braid in prop_oneof![Just(0.0), 0.0..1.0], seed: u64) {
        prop_assume!(width * height > 1);
        for (kind, flavour) in MazeKind::all().flat_map(|kind| Flavour::all().map(move |flavour| (kind, flavour))) {
            let mazes = GameSettings::new(kind, width, height).unwrap();
            let mut source = GameSource::new(mazes.clone().braided(braid).unwrap_or(mazes), Seed::new(seed));
            let mut icarus = Icarus::new(flavour, Seed::new(seed));
            for number in 1..=2 {
                let game = play(&mut icarus, source.next_game());
                prop_assert_eq!(game.position(), game.puzzle().treasure(), "{} in {}", flavour, kind);
                let replayed = Record::new("test", number, &game).replay().unwrap();
                prop_assert_eq!(replayed.state().tally(), game.state().tally());
                source.observe(&game);
            }
        }
    }
}

#[test]
fn the_simple_flavours_keep_their_habits() {
    // A hall of 3×3, from the middle of its left side to the bottom-left corner.
    let moves = |flavour: &str| {
        let game = Game::new("3 3 0 1 0 2 913802c46".parse().unwrap(), 500);
        Direction::to_letters(
            play(&mut Icarus::new(flavour.parse().unwrap(), Seed::new(0)), game).state().moves(),
        )
    };
    assert_eq!(moves("mostlyright"), "urrddludl");
    assert_eq!(moves("classicmostlyright"), "urrddludl");
}
