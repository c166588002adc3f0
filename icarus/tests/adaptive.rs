//! How the adaptive flavour behaves over a run of games.

use labyrinth_icarus::{Icarus, PlanError, Prices};
use labyrinth_maze::{Direction, Maze, MazeSpec, Puzzle, Room, Seed, Size};

const SMALL: (u32, u32) = (9, 7);

fn icarus(flavour: &str) -> Icarus {
    Icarus::new(flavour.parse().unwrap(), Seed::new(1))
}

fn spec(algorithm: &str, (width, height): (u32, u32)) -> MazeSpec {
    MazeSpec::new(algorithm.parse().unwrap(), Size::new(width, height).unwrap())
}

fn fair(spec: MazeSpec, games: std::ops::Range<u64>) -> Vec<Puzzle> {
    games.map(|game| spec.puzzle(Seed::new(game))).collect()
}

/// The same games, with each treasure moved to one of the rooms that `preference` ranks highest.
fn biased(games: Vec<Puzzle>, preference: impl Fn(&Puzzle, Room) -> u32) -> Vec<Puzzle> {
    let rng = &mut Seed::new(2).rng();
    let hide = |game: &Puzzle| {
        let rooms = game.maze().size().rooms().filter(|&room| room != game.start());
        let ranked: Vec<_> = rooms.map(|room| (room, preference(game, room))).collect();
        let top = ranked.iter().map(|&(_, rank)| rank).max();
        let &(treasure, _) = rng.pick(ranked.iter().filter(|&&(_, rank)| Some(rank) == top)).unwrap();
        Puzzle::new(game.maze().clone(), game.start(), treasure).unwrap()
    };
    games.iter().map(hide).collect()
}

fn on_the_left(_: &Puzzle, room: Room) -> u32 {
    u32::from(room.x < 2)
}

fn depth(game: &Puzzle, room: Room) -> u32 {
    game.maze().distances(game.start()).to(room).unwrap()
}

fn in_a_dead_end(game: &Puzzle, room: Room) -> u32 {
    u32::from(game.maze().walls(room).doors().len() == 1)
}

/// The steps that the game took, which is `limit` or a little more if he lost it.
fn play(icarus: &mut Icarus, game: &Puzzle, limit: usize) -> usize {
    let (maze, mut at, mut steps) = (game.maze(), game.start(), 0);
    icarus.awake(maze.walls(at));
    while steps < limit {
        for &direction in icarus.plan().unwrap() {
            (at, steps) = (maze.step(at, direction).unwrap(), steps + 1);
        }
        if at == game.treasure() {
            icarus.won();
            return steps;
        }
        icarus.arrive(maze.walls(at)).unwrap();
    }
    icarus.lost();
    steps
}

fn mean_steps(icarus: &mut Icarus, games: &[Puzzle]) -> f64 {
    games.iter().map(|game| play(icarus, game, usize::MAX)).sum::<usize>() as f64 / games.len() as f64
}

/// The step at which a clone first enters each room that he can reach.
fn walk(icarus: &Icarus, maze: &Maze, start: Room) -> Vec<(Room, usize)> {
    let (mut clone, mut at, mut steps, mut entries) = (icarus.clone(), start, 0, Vec::new());
    clone.awake(maze.walls(at));
    loop {
        match clone.plan() {
            Ok(route) => {
                at = route.iter().fold(at, |at, &step| maze.step(at, step).unwrap());
                steps += route.len();
            }
            Err(PlanError::NoRoomsLeft(_)) => return entries,
            Err(error) => panic!("{error}"),
        }
        entries.push((at, steps));
        clone.arrive(maze.walls(at)).unwrap();
    }
}

fn walk_score(icarus: &Icarus, game: &Puzzle) -> f64 {
    let entries = walk(icarus, game.maze(), game.start());
    entries.iter().map(|&(_, step)| step).sum::<usize>() as f64 / entries.len() as f64
}

/// His mean over `games` as a share of a plain backtracker's.
fn share_of_plain(adaptive: &mut Icarus, games: &[Puzzle]) -> f64 {
    mean_steps(adaptive, games) / mean_steps(&mut icarus("random"), games)
}

fn trained_icarus() -> Icarus {
    let mut adaptive = icarus("adaptive");
    mean_steps(&mut adaptive, &biased(fair(spec("kruskal", SMALL), 0..60), on_the_left));
    adaptive
}

#[test]
fn learns_where_the_treasure_is_hidden() {
    type Preference = fn(&Puzzle, Room) -> u32;
    let biases: [(&str, &str, Preference, f64); 3] = [
        ("on the left", "kruskal", on_the_left, 0.6),
        ("farthest", "prim", depth, 0.9),
        ("near", "prim", |game, room| u32::from(depth(game, room) <= 4), 0.4),
    ];
    for (bias, algorithm, preference, most) in biases {
        let games = biased(fair(spec(algorithm, SMALL), 0..300), preference);
        let share = share_of_plain(&mut icarus("adaptive"), &games);
        assert!(share < most, "{bias}: {share}");
    }
}

#[test]
fn gains_even_from_dead_ends_of_winding_mazes() {
    // A random depth-first walk takes this many steps on average to any dead end.
    let plain = f64::from(SMALL.0 * SMALL.1 - 1);
    let games = |preference: fn(&Puzzle, Room) -> u32, count| {
        biased(fair(spec("backtrack", SMALL), 0..count), preference)
    };
    let share = mean_steps(&mut icarus("adaptive"), &games(depth, 600)) / plain;
    assert!(share < 0.92, "farthest: {share}");

    // This gain is too small to tell from luck in real games, so walks score every dead end.
    let (mut adaptive, games) = (icarus("adaptive"), games(in_a_dead_end, 300));
    mean_steps(&mut adaptive, &games[..200]);
    let to_dead_ends = |game: &Puzzle| {
        let entries = walk(&adaptive, game.maze(), game.start()).into_iter();
        let steps: Vec<_> =
            entries.filter(|&(room, _)| in_a_dead_end(game, room) == 1).map(|(_, step)| step).collect();
        steps.iter().sum::<usize>() as f64 / steps.len() as f64
    };
    let share = games[200..].iter().map(to_dead_ends).sum::<f64>() / 100.0 / plain;
    assert!(share < 0.95, "any dead end: {share}");
}

#[test]
fn learns_rules_that_name_single_rooms() {
    type Preference = fn(&Puzzle, Room) -> u32;
    let rules: [(&str, Preference); 3] = [
        ("opposite", |game, room| u32::from(room == Room::new(8 - game.start().x, 6 - game.start().y))),
        ("offset", |game, room| {
            u32::from(room == Room::new((game.start().x + 3) % 9, (game.start().y + 2) % 7))
        }),
        ("two rooms", |_, room| u32::from([Room::new(2, 1), Room::new(6, 4)].contains(&room))),
    ];
    for (rule, preference) in rules {
        let games = biased(fair(spec("prim", SMALL), 0..200), preference);
        let share = share_of_plain(&mut icarus("adaptive"), &games);
        assert!(share < 0.65, "{rule}: {share}");
    }
}

#[test]
fn recognises_a_maze_among_dozens_from_any_start() {
    let pool = fair(spec("kruskal", (15, 10)), 0..36);
    let rng = &mut Seed::new(3).rng();
    let from_anywhere = |_| {
        let game = &pool[rng.below(pool.len())];
        let start = rng.pick(game.maze().size().rooms().filter(|&room| room != game.treasure())).unwrap();
        Puzzle::new(game.maze().clone(), start, game.treasure()).unwrap()
    };
    let games: Vec<_> = (0..400).map(from_anywhere).collect();
    let mut adaptive = icarus("adaptive");
    mean_steps(&mut adaptive, &games[..300]);
    let share = share_of_plain(&mut adaptive, &games[300..]);
    assert!(share < 0.3, "{share}");
}

#[test]
fn drops_a_habit_that_has_ended() {
    let mut adaptive = trained_icarus();
    let games = fair(spec("kruskal", SMALL), 60..100);
    let excess = |icarus: &Icarus| -> f64 {
        let best = |game: &Puzzle| game.maze().distances(game.start()).depth_first_score();
        games.iter().map(|game| walk_score(icarus, game) - best(game)).sum()
    };
    assert!(excess(&adaptive) > 10.0);
    mean_steps(&mut adaptive, &games[..15]);
    assert!(excess(&adaptive).abs() < 1e-6);
}

#[test]
fn scores_the_best_possible_on_fair_mazes_without_loops() {
    for algorithm in ["prim", "backtrack", "verticalspiky"] {
        let mut adaptive = icarus("adaptive");
        for game in fair(spec(algorithm, SMALL), 0..200) {
            let best = game.maze().distances(game.start()).depth_first_score();
            assert!((walk_score(&adaptive, &game) - best).abs() < 1e-9, "{algorithm}");
            play(&mut adaptive, &game, usize::MAX);
        }
    }
}

#[test]
fn gains_on_fair_mazes_with_loops() {
    let size = (15, 10);
    for (spec, least) in [
        (spec("circle", size), 0.4),
        (spec("void", size), 0.4),
        (spec("prim", size).braided(0.8), 0.4),
        (spec("kruskal", size).braided(1.0), 3.0),
    ] {
        let (mut adaptive, simple, mut gain) = (icarus("adaptive"), icarus("samedirection"), 0.0);
        for game in fair(spec, 0..100) {
            gain += (walk_score(&simple, &game) - walk_score(&adaptive, &game)) / 100.0;
            play(&mut adaptive, &game, usize::MAX);
        }
        assert!(gain > least, "{spec:?}: {gain}");
    }
}

#[test]
fn the_same_seed_and_a_clone_play_the_same_games() {
    let games = biased(fair(spec("kruskal", SMALL), 60..80), on_the_left);
    let steps =
        |mut icarus: Icarus| games.iter().map(|game| play(&mut icarus, game, usize::MAX)).collect::<Vec<_>>();
    let original = trained_icarus();
    let of_clone = steps(original.clone());
    assert_eq!(of_clone, steps(original), "what the clone learnt must not reach the original");
    assert_eq!(of_clone, steps(trained_icarus()));
}

#[test]
fn follows_a_change_of_size() {
    let mut adaptive = trained_icarus();
    for size in [(14, 5), (6, 8)] {
        let games = biased(fair(spec("kruskal", size), 0..150), on_the_left);
        let share = share_of_plain(&mut adaptive, &games);
        assert!(share < 0.85, "{size:?}: {share}");
    }
}

#[test]
fn reaches_every_room_at_any_size_whatever_he_has_learnt() {
    let mut adaptive = trained_icarus();
    for size in [(2, 1), (1, 2), (1, 40), (2, 2), (300, 1), (3, 3), (2, 150), (30, 20), (70, 70), (4, 3)] {
        for algorithm in ["wilson", "void"] {
            let game = spec(algorithm, size).puzzle(Seed::new(3));
            for icarus in [&adaptive, &trained_icarus()] {
                assert_eq!(walk(icarus, game.maze(), game.start()).len(), game.maze().size().area() - 1);
            }
            play(&mut adaptive, &game, usize::MAX);
        }
    }
}

#[test]
fn learns_despite_sealed_rooms_and_lost_games() {
    let seal = |game: Puzzle| {
        let mut maze = game.maze().clone();
        Direction::ALL.into_iter().for_each(|side| maze.close(Room::new(6, 3), side));
        Puzzle::new(maze, game.start(), game.treasure()).ok()
    };
    let games = biased(fair(spec("kruskal", SMALL).braided(0.5), 0..250), on_the_left);
    let games: Vec<_> = games.into_iter().filter_map(seal).collect();
    let (training, test) = games.split_at(100);
    let mut adaptive = icarus("adaptive");
    let lost = training.iter().filter(|game| play(&mut adaptive, game, 25) >= 25).count();
    assert!(lost > 20, "{lost}");
    let share = share_of_plain(&mut adaptive, test);
    assert!(share < 0.6, "{share}");
}

#[test]
fn a_short_training_improves_the_prices_and_repeats_from_its_seed() {
    let fit = |seed, rounds| Prices::fit(Seed::new(seed), rounds);
    let score = |prices: Prices| {
        let icarus = Icarus::with_strategy(prices.strategy(), Seed::new(1));
        let games = fair(spec("wilson", (15, 10)).braided(0.75), 0..40);
        games.iter().map(|game| walk_score(&icarus, game)).sum::<f64>() / 40.0
    };
    let (untrained, trained) = (score(fit(1, 0)), score(fit(1, 3)));
    assert!(trained < untrained - 1.0, "{trained} after training, and {untrained} before");
    let first_round = fit(1, 1);
    assert_eq!(first_round, fit(1, 1));
    assert_ne!(first_round, fit(2, 1));
}
