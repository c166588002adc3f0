//! Tells one version of a built-in from another by how it plays, so that its stored results are used only
//! while it plays the same.

use labyrinth_daedalus::{GameSettings, GameSource, MazeKind};
use labyrinth_icarus::{Flavour, Icarus};
use labyrinth_maze::{Direction, Seed};

use super::digest;

/// The built-ins of release 0.1.0, by the start of their digests. Its stores have no digest for them.
const FIRST_RELEASE: &[&str] = &[
    "43a0fc1c", "8f408a44", "b68fa2c8", "d06aa9ee", "a2f8f6c8", "44589a7e", "3dd12f8d", "c1bc0ac3",
    "9aaa3bb6", "01890f51", "7ab4ca85", "d85d5314", "c9b1dec2", "2075f0ee", "3e765bd8", "613dfbec",
    "8137bf05", "a79ced57", "ecf6f8bb", "e5cf275e", "b3ee39ab", "ce597b6e", "dfc0d535", "372c2ab2",
    "faa97298", "085d23ba", "1c4b53f3",
];

pub(super) fn of_flavour(flavour: Flavour) -> String {
    let settings = |maze: &str, width, height| {
        GameSettings::new(maze.parse().expect("a built-in maze"), width, height).expect("a valid size")
    };
    // The last has an unfair hiding place, and enough games to learn it.
    let samples =
        [(settings("circle", 15, 10), 2), (settings("prim", 15, 10), 2), (settings("cheat", 6, 5), 40)];
    let digest = digest(samples.into_iter().map(|(settings, games)| play(flavour, settings, games)));
    if FIRST_RELEASE.contains(&&digest[..8]) { String::new() } else { digest }
}

pub(super) fn of_maze(kind: MazeKind) -> String {
    let sized = [(15, 10), (7, 4)]
        .map(|(width, height)| GameSettings::new(kind, width, height).expect("a valid size"));
    let braided = sized[0].clone().braided(0.5).ok();
    let games = if sized[0].adapts() { 40 } else { 3 };
    // A backtracker, whom an adaptive Daedalus has something to learn about.
    let flavour = "classicmostlyright".parse().expect("a built-in flavour");
    let own = digest(sized.into_iter().chain(braided).map(|settings| play(flavour, settings, games)));
    if FIRST_RELEASE.contains(&&own[..8]) { digest([""]) } else { own }
}

/// The mazes and moves of a few games, as text.
fn play(flavour: Flavour, settings: GameSettings, games: u64) -> String {
    let (mut source, mut icarus) =
        (GameSource::new(settings, Seed::new(0)), Icarus::new(flavour, Seed::new(0)));
    let describe = |_| {
        let mut game = source.next_game();
        icarus.play(&mut game);
        source.observe(&game);
        format!("{} {}\n", game.puzzle(), Direction::to_letters(game.state().moves()))
    };
    (0..games).map(describe).collect()
}

#[cfg(test)]
mod tests {
    use labyrinth_icarus::{Map, Strategy};
    use labyrinth_maze::Rng;

    use super::*;

    /// Takes the first or the last new door, and gives up in a dead end.
    #[derive(Clone, Default)]
    struct Edited<const TAKES_LAST: bool>;

    impl<const TAKES_LAST: bool> Strategy for Edited<TAKES_LAST> {
        fn choose(&mut self, map: &Map, _: &mut Rng, route: &mut Vec<Direction>) {
            let mut doors = map.unexplored(map.here()).iter();
            route.extend(if TAKES_LAST { doors.last() } else { doors.next() });
        }
    }

    #[test]
    fn a_flavour_that_plays_otherwise_under_the_same_name_has_another_digest() {
        let released = of_flavour("random".parse().unwrap());
        let first = of_flavour(Flavour::custom::<Edited<false>>("random", false));
        let second = of_flavour(Flavour::custom::<Edited<true>>("random", false));
        assert!(released.is_empty() && !first.is_empty() && first != second);
    }
}
