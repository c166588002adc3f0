use std::collections::{HashMap, HashSet};

use labyrinth_maze::{Algorithm, Direction, Event, Maze, MazeSpec, Room, Seed, Size};
use statrs::distribution::{ChiSquared, ContinuousCDF};

fn spec(name: &str, width: u32, height: u32) -> MazeSpec {
    MazeSpec::new(name.parse().unwrap(), Size::new(width, height).unwrap())
}

fn every_spec() -> impl Iterator<Item = MazeSpec> {
    let small = (1..=7).flat_map(|width| (1..=7).map(move |height| (width, height)));
    small.chain([(15, 10), (10, 15), (1, 60), (60, 1), (2, 41), (41, 2), (33, 27)]).flat_map(
        |(width, height)| {
            Algorithm::all().map(move |each| MazeSpec::new(each, Size::new(width, height).unwrap()))
        },
    )
}

fn doors(maze: &Maze) -> usize {
    maze.size().rooms().map(|room| maze.walls(room).doors().len()).sum::<usize>() / 2
}

fn dead_ends(maze: &Maze) -> usize {
    maze.size().rooms().filter(|&room| maze.walls(room).doors().len() == 1).count()
}

#[test]
fn every_algorithm_is_valid_at_every_size() {
    for spec in every_spec().flat_map(|plain| [plain, plain.braided(0.5)]) {
        for seed in (0..5).map(Seed::new) {
            let (maze, size) = (spec.maze(seed), spec.size());
            let checked = Maze::from_walls(size, size.rooms().map(|room| maze.walls(room)));
            assert_eq!(checked.as_ref(), Ok(&maze), "{spec:?}");
            assert_eq!(maze.distances(Room::new(0, 0)).reached().count(), size.area(), "{spec:?}");
            if spec.is_loop_free() {
                assert_eq!(doors(&maze), size.area() - 1, "{spec:?}");
            }
            let puzzle = spec.puzzle(seed);
            assert_eq!(puzzle.maze(), &maze, "{spec:?}");
            assert_eq!(puzzle.start() == puzzle.treasure(), size.area() == 1, "{spec:?}");
        }
    }
}

#[test]
fn events_replay_to_the_same_maze() {
    for spec in every_spec().flat_map(|plain| [plain, plain.braided(0.5)]) {
        let (seed, size) = (Seed::new(3), spec.size());
        let (mut replayed, mut marked) = (Maze::walled(size), HashSet::new());
        let watched = spec.watch(seed, |event| match event {
            Event::Cleared => replayed = MazeSpec::new("void".parse().unwrap(), size).maze(seed),
            Event::Opened(room, side) => {
                assert!(replayed.walls(room).has(side), "{spec:?}");
                replayed.open(room, side);
            }
            Event::Closed(room, side) => replayed.close(room, side),
            Event::Marked(room) => assert!(marked.insert(room), "{spec:?}"),
            Event::Unmarked(room) => assert!(marked.remove(&room), "{spec:?}"),
            _ => panic!("{event:?} is not replayed"),
        });
        assert_eq!(watched, spec.maze(seed), "{spec:?}");
        assert_eq!(replayed, watched, "{spec:?}");
        assert!(marked.is_empty(), "{spec:?}");
    }
}

/// The chance of counts at least this uneven, were all 192 trees of 3x3 equally likely.
fn uniformity(name: &str) -> f64 {
    const EACH: u64 = 200;
    let mut counts = HashMap::new();
    for seed in 0..192 * EACH {
        *counts.entry(spec(name, 3, 3).maze(Seed::new(seed))).or_insert(0.0) += 1.0;
    }
    assert_eq!(counts.len(), 192, "{name}");
    let statistic = counts.values().map(|count: &f64| (count - EACH as f64).powi(2) / EACH as f64).sum();
    ChiSquared::new(191.0).unwrap().sf(statistic)
}

#[test]
fn wilson_and_aldous_broder_are_uniform_and_kruskal_is_not() {
    assert!(uniformity("wilson") > 0.01);
    assert!(uniformity("aldousbroder") > 0.01);
    assert!(uniformity("kruskal") < 1e-6);
}

#[test]
fn dead_end_shares_are_the_known_ones() {
    let known = [("dfs", 10.0), ("wilson", 29.3), ("aldousbroder", 29.3), ("kruskal", 30.6), ("prim", 35.6)];
    for (name, percent) in known {
        let total: usize = (0..20).map(|seed| dead_ends(&spec(name, 100, 100).maze(Seed::new(seed)))).sum();
        let measured = total as f64 / 2000.0;
        assert!((measured - percent).abs() < 0.25, "{name}: {measured}");
    }
}

#[test]
fn braid_opens_its_share_of_dead_ends() {
    let (plain, seed) = (spec("prim", 40, 30), Seed::new(1));
    let before = dead_ends(&plain.maze(seed)) as f64;
    for share in [0.1, 0.5, 0.9] {
        let after = dead_ends(&plain.braided(share).maze(seed)) as f64;
        assert!((after - before * (1.0 - share)).abs() <= 1.5, "{share}: {before} to {after}");
    }
    assert_eq!(dead_ends(&plain.braided(1.0).maze(seed)), 0);
}

#[test]
fn cheats_hide_the_treasure_in_a_dead_end() {
    for spec in every_spec().filter(|each| !each.algorithm().is_fair() && each.size().area() > 1) {
        for puzzle in (0..5).map(|seed| spec.puzzle(Seed::new(seed))) {
            assert_eq!(puzzle.maze().walls(puzzle.treasure()).doors().len(), 1, "{spec:?}");
            if spec.algorithm().name() == "cheattwo" {
                assert_eq!(dead_ends(puzzle.maze()), 2, "{spec:?}");
            }
        }
    }
}

#[test]
fn cheattwo_can_hide_the_treasure_anywhere() {
    let rooms: HashSet<_> =
        (0..500).map(|seed| spec("cheattwo", 4, 5).puzzle(Seed::new(seed)).treasure()).collect();
    assert_eq!(rooms.len(), 20);
}

#[test]
fn circle_has_four_rings_round_a_hall() {
    let maze = spec("circle", 15, 10).maze(Seed::new(0));
    assert_eq!(doors(&maze) + 1 - 150, 4 + 6);
    for inset in 1..=4 {
        let top_side = (inset..15 - inset).map(|x| maze.walls(Room::new(x, inset)));
        assert_eq!(top_side.filter(|walls| !walls.has(Direction::Up)).count(), 1);
    }
}

#[test]
fn depth_first_scores_at_contest_size_are_the_known_ones() {
    let known = [
        ("prim", 135.8),
        ("kruskal", 132.6),
        ("verticalspiky", 132.2),
        ("wilson", 131.4),
        ("horizontalspiky", 129.1),
        ("dfs", 115.3),
        ("backtrack", 115.4),
    ];
    let score = |name: &str, width, height| {
        let puzzles = (0..4000).map(|seed| spec(name, width, height).puzzle(Seed::new(seed)));
        puzzles.map(|each| each.maze().distances(each.start()).depth_first_score()).sum::<f64>() / 4000.0
    };
    for (name, steps) in known {
        let measured = score(name, 15, 10);
        assert!((measured - steps).abs() < 0.4, "{name}: {measured}");
    }
}

#[test]
fn hardest_costs_140_steps_either_way_up() {
    for (width, height, seed) in [(15, 10, 0), (15, 10, 1), (15, 10, 2), (10, 15, 0)] {
        let maze = spec("hardest", width, height).maze(Seed::new(seed));
        let total: f64 = maze.size().rooms().map(|start| maze.distances(start).depth_first_score()).sum();
        assert!(total / 150.0 > 140.06, "{}", total / 150.0);
    }
}

/// Kruskal's method as the textbook gives it.
fn plain_kruskal(size: Size, seed: Seed) -> Maze {
    let mut maze = Maze::walled(size);
    let mut walls: Vec<_> =
        size.rooms().flat_map(|room| [(room, Direction::Right), (room, Direction::Down)]).collect();
    seed.rng().shuffle(&mut walls);
    for (room, side) in walls {
        if size.neighbour(room, side).is_some_and(|next| maze.distances(room).to(next).is_none()) {
            maze.open(room, side);
        }
    }
    maze
}

#[test]
fn kruskal_gives_each_maze_the_chance_that_the_textbook_method_does() {
    let spec = spec("kruskal", 3, 3);
    let mut counts: HashMap<_, [f64; 2]> = HashMap::new();
    for seed in (0..40_000).map(Seed::new) {
        counts.entry(spec.maze(seed)).or_default()[0] += 1.0;
        counts.entry(plain_kruskal(spec.size(), seed)).or_default()[1] += 1.0;
    }
    let statistic = counts.values().map(|[ours, plain]| (ours - plain).powi(2) / (ours + plain)).sum();
    assert!(ChiSquared::new(191.0).unwrap().sf(statistic) > 0.01, "{statistic}");
}

#[test]
fn a_large_maze_reports_its_progress() {
    let (spec, seed, mut reports) = (spec("dfs", 600, 500), Seed::new(1), Vec::new());
    assert_eq!(spec.maze_with_progress(seed, |rooms| reports.push(rooms)), spec.maze(seed));
    assert!(reports.len() > 2 && reports.is_sorted() && reports.last() <= Some(&300_000), "{reports:?}");
}

/// People share seeds, so a seed must give the same game in every version and on every platform.
#[test]
fn a_seed_keeps_its_game() {
    let pinned: HashSet<_> = include_str!("pinned.txt").lines().collect();
    let changed: Vec<_> = Algorithm::all()
        .map(|each| {
            let small = spec(each.name(), 6, 4).puzzle(Seed::new(7));
            let large = spec(each.name(), 90, 70).braided(0.1).puzzle(Seed::new(7)).to_string();
            let digest = large.bytes().fold(0_u32, |sum, byte| sum.wrapping_mul(31) ^ u32::from(byte));
            format!("{each} {small} {digest:08x}")
        })
        .filter(|line| !pinned.contains(line.as_str()))
        .collect();
    assert!(changed.is_empty(), "not in pinned.txt:\n{}", changed.join("\n"));
}
