use labyrinth_maze::{MarkedMaze, MazeSpec, Seed, Size, Statistics};

use crate::random_mazes;

fn built(name: &str, size: Size, seed: u64) -> MarkedMaze {
    MazeSpec::new(name.parse().unwrap(), size).puzzle(Seed::new(seed)).into()
}

#[test]
fn the_solution_is_a_shortest_way_to_the_nearest_goal() {
    for marked in random_mazes() {
        let distances = marked.maze().distances(marked.start());
        let nearest = marked.goals().iter().filter_map(|&goal| distances.to(goal)).min();
        assert_eq!(marked.solve().ok().map(|route| route.steps() as u32), nearest);
        if let Ok(route) = marked.solve() {
            let end =
                route.moves().iter().try_fold(marked.start(), |room, &side| marked.maze().step(room, side));
            assert_eq!((end, route.rooms().last()), (Some(route.end()), Some(route.end())));
            assert!(marked.goals().contains(&route.end()));
            assert_eq!(marked.into_puzzle().unwrap().treasure(), route.end());
        }
    }
}

#[test]
fn statistics_agree_with_brute_force() {
    for marked in random_mazes() {
        let (maze, measured) = (marked.maze(), Statistics::measure(&marked, 1, Seed::new(0)));
        let reached: Vec<_> = maze.distances(marked.start()).reached().map(|(room, _)| room).collect();
        let longest = reached.iter().map(|&room| maze.distances(room).furthest().1).max();
        assert_eq!((Some(measured.longest_way), measured.longest_way_exact), (longest, true));
        assert_eq!(measured.unreachable, marked.size().area() - reached.len());
        assert_eq!(measured.solution, marked.solve().ok().map(|route| route.steps() as u32));

        let (mut tree, mut loops) = (maze.clone(), 0);
        for room in marked.size().rooms() {
            for door in tree.walls(room).doors().iter() {
                tree.close(room, door);
                match tree.distances(room).to(maze.step(room, door).unwrap()) {
                    Some(_) => loops += 1,
                    None => tree.open(room, door),
                }
            }
        }
        assert_eq!(measured.loops, loops);

        if measured.scores_exact {
            let total: f64 = reached.iter().map(|&room| maze.distances(room).depth_first_score()).sum();
            assert!((measured.fair_score - total / reached.len() as f64).abs() < 1e-9);
        }
    }
}

#[test]
fn backtracking_scores_with_loops_are_the_known_ones() {
    for (name, steps) in [("circle", 109.0), ("void", 85.3)] {
        let measure =
            |seed| Statistics::measure(&built(name, Size::CONTEST, seed), 5, Seed::new(seed + 5000));
        let (from_start, fair) = (0..1000)
            .map(measure)
            .fold((0.0, 0.0), |sum, each| (sum.0 + each.score, sum.1 + each.fair_score));
        assert!((from_start / 1000.0 - steps).abs() < 1.0, "{name}: {from_start}");
        assert!((fair / 1000.0 - steps).abs() < 1.0, "{name}: {fair}");
    }
}

#[test]
fn a_corridor_of_a_million_rooms_needs_no_deep_stack() {
    for name in ["cheattwo", "dfs", "division", "kruskal"] {
        let measured = Statistics::measure(&built(name, Size::new(1000, 1000).unwrap(), 1), 1, Seed::new(0));
        assert_eq!((measured.loops, measured.unreachable), (0, 0), "{name}");
        assert_eq!(measured.longest_way == 999_999, name == "cheattwo");
    }
}
