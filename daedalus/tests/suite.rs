//! The suites: their games never change, and their habits come from the seed.

use std::collections::HashSet;

use labyrinth_daedalus::{Family, GameSource, Suite};
use labyrinth_maze::Seed;
use labyrinth_rules::Game;

fn games(family: &str, seed: u64, count: usize) -> Vec<Game> {
    let mut source = GameSource::new(family.parse::<Family>().unwrap().into(), Seed::new(seed));
    (0..count).map(|_| source.next_game()).collect()
}

fn fnv_hash(text: &str) -> u64 {
    text.bytes()
        .fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

/// A line of this file is never changed. A new version of a suite adds lines.
#[test]
fn a_released_suite_keeps_its_games() {
    let mut lines = String::new();
    for family in Suite::all().flat_map(Suite::families) {
        let games = (0..5).flat_map(|seed| games(family.name(), seed, 60));
        let text: Vec<_> =
            games.map(|game| format!("{} {}", game.puzzle(), game.state().max_steps())).collect();
        lines += &format!("{family} {:016x}\n", fnv_hash(&text.join("\n")));
    }
    assert!(lines.lines().eq(include_str!("suite-games.txt").lines()), "the games are now:\n{lines}");
}

#[test]
fn a_name_without_a_version_is_the_latest() {
    assert_eq!("Standard".parse::<Suite>().unwrap().name(), "standard-1");
    assert_eq!("quick/hall".parse::<Family>().unwrap().name(), "quick-1/hall");
    assert!("quick-0".parse::<Suite>().unwrap_err().to_string().contains("standard, quick"));
    assert!("quick/rings".parse::<Family>().unwrap_err().to_string().contains("loops, hall"));
}

#[test]
fn a_habit_holds_through_a_run_and_differs_between_seeds() {
    type Trait = fn(&Game) -> String;
    let room: Trait = |game| game.puzzle().treasure().to_string();
    let offset: Trait = |game| {
        let (start, treasure) = (game.puzzle().start(), game.puzzle().treasure());
        format!("{} {}", treasure.x as i32 - start.x as i32, treasure.y as i32 - start.y as i32)
    };
    let maze_and_room: Trait = |game| format!("{:?} {}", game.puzzle().maze(), game.puzzle().treasure());
    for (family, of_game, most) in [
        ("standard/habit-lines", room, 18),
        ("standard/habit-rooms", room, 4),
        ("standard/habit-offsets", offset, 4),
        ("standard/returning", maze_and_room, 40),
        ("quick/habit-offsets", offset, 4),
    ] {
        let mut habits = HashSet::new();
        for seed in 0..12 {
            let games = games(family, seed, 300);
            for game in &games {
                let places = game.origin().unwrap().hiding_places.as_ref().unwrap();
                assert!(
                    places.contains(&game.puzzle().treasure()) && !places.contains(&game.puzzle().start())
                );
            }
            let habit: std::collections::BTreeSet<_> = games.iter().map(of_game).collect();
            assert!(habit.len() <= most, "{family} has {} hiding places", habit.len());
            habits.insert(habit);
        }
        assert!(habits.len() >= 5, "{family} has {} habits in 12 seeds", habits.len());
    }
}
