//! That scores are exact, and their intervals honest.

use labyrinth_arena::score::Scorer;
use labyrinth_arena::{Method, Player};
use labyrinth_daedalus::{GameSettings, GameSource};
use labyrinth_icarus::{Flavour, Icarus};
use labyrinth_maze::{Puzzle, Seed};
use labyrinth_rules::Game;

use crate::games::play;
use crate::{row, settings};

#[test]
fn a_walk_equals_real_games_at_every_hiding_place() {
    for (maze, max_steps) in [("prim", 500), ("circle", 500), ("void", 500), ("kruskal", 12)] {
        let mazes = settings(maze, 5, 4).with_max_steps(Some(max_steps)).unwrap();
        for flavour in Flavour::all() {
            let (seed, games) = (Seed::new(3), 30);
            let (mut source, mut icarus) =
                (GameSource::new(mazes.clone(), seed), Icarus::new(flavour, seed.derive("player", 0)));
            let mut total = 0;
            for _ in 0..games {
                let real = source.next_game();
                let (walls, start) = (real.puzzle().maze(), real.puzzle().start());
                for treasure in walls.size().rooms().filter(|&room| room != start) {
                    let game = Game::new(Puzzle::new(walls.clone(), start, treasure).unwrap(), max_steps);
                    total += play(&mut icarus.clone(), game).state().cost();
                }
                if play(&mut icarus, real.clone()).position() != real.puzzle().treasure() {
                    icarus.lost();
                }
            }
            let walked = row(flavour.name(), &mazes, games, 3);
            assert_eq!(walked.method, if flavour.learns() { Method::CloneWalk } else { Method::Walk });
            assert!(
                (walked.estimate.mean() - f64::from(total) / 19.0 / games as f64).abs() < 1e-9,
                "{flavour} in {maze}"
            );
        }
    }
}

#[test]
fn means_agree_with_the_reference_figures() {
    let loop_free = [
        ("prim", 135.8),
        ("kruskal", 132.6),
        ("verticalspiky", 132.2),
        ("wilson", 131.4),
        ("horizontalspiky", 129.1),
        ("dfs", 115.3),
        ("backtrack", 115.4),
    ];
    let with_loops = [
        ("circle", "classicsamedirection", 109.0),
        ("circle", "samedirection", 85.6),
        ("void", "classicsamedirection", 85.3),
        ("void", "samedirection", 76.0),
        ("void", "classicrandom", 96.0),
        ("void", "random", 83.0),
        ("void", "mostlyright", 75.3),
    ];
    for (maze, flavour, reference) in
        loop_free.map(|(maze, mean)| (maze, "samedirection", mean)).into_iter().chain(with_loops)
    {
        let mean = row(flavour, &settings(maze, 15, 10), 3000, 1).estimate.mean();
        assert!((mean - reference).abs() < 1.0, "{flavour} in {maze}: {mean}");
    }
}

#[test]
fn without_loops_every_simple_flavour_scores_the_best_possible() {
    let players: Vec<_> = Flavour::all().filter(|flavour| !flavour.learns()).map(Player::builtin).collect();
    let scores = Scorer::new(Seed::new(1)).score(&players, &settings("wilson", 9, 7), || {}).unwrap();
    for (player, row) in scores.rows.iter().enumerate() {
        assert!((row.estimate.mean() - row.best_possible.unwrap()).abs() < 1e-9);
        assert!(row.estimate.ci95().unwrap() <= Scorer::DEFAULT_PRECISION);
        assert!(!scores.difference(player, 0).is_significant_among(1));
    }
    assert_eq!(row("random", &settings("circle", 9, 7), 5, 1).best_possible, None);
    assert_eq!(row("random", &settings("cheat", 9, 7), 5, 1).best_possible, None);
}

#[test]
fn hardest_costs_at_least_140_steps_from_the_average_start() {
    for seed in 0..4 {
        let maze = settings("hardest", 15, 10).maze_spec().unwrap().maze(Seed::new(seed));
        let exact =
            maze.size().rooms().map(|start| maze.distances(start).depth_first_score()).sum::<f64>() / 150.0;
        assert!(exact >= 140.0, "{exact}");
    }
}

#[test]
fn repeating_a_list_does_not_narrow_its_interval() {
    let mut source = GameSource::new(GameSettings::default(), Seed::new(1));
    let list = GameSettings::listed((0..40).map(|_| source.next_game().puzzle().clone()).collect()).unwrap();
    let (once, often) = (row("mostlyright", &list, 40, 1), row("mostlyright", &list, 4000, 1));
    assert_eq!(once.method, Method::Games);
    assert!((once.estimate.ci95().unwrap() - often.estimate.ci95().unwrap()).abs() < 1e-9);
}

#[test]
fn the_default_precision_grows_with_the_maze() {
    let (small, large) = (settings("prim", 6, 5), settings("prim", 60, 50));
    assert_eq!([&small, &large].map(Scorer::default_precision), [0.3, 6.0]);
    let scores =
        Scorer::new(Seed::new(1)).score(&[Player::builtin(Flavour::default())], &large, || {}).unwrap();
    let (games, ci95) = (scores.rows[0].games, scores.rows[0].estimate.ci95().unwrap());
    assert!(games < 500 && ci95 <= 6.0, "{games} games, ± {ci95}");
}
