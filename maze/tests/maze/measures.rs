use labyrinth_maze::{MarkedMaze, MazeSpec, Seed, Size, Statistics};

use crate::rough_courses;

fn built(name: &str, size: Size, seed: u64) -> MarkedMaze {
    MazeSpec::new(name.parse().unwrap(), size).puzzle(Seed::new(seed)).into()
}

#[test]
fn the_solution_is_a_shortest_way_to_the_nearest_goal() {
    for course in rough_courses() {
        let distances = course.maze().distances(course.start());
        let nearest = course.goals().iter().filter_map(|&goal| distances.to(goal)).min();
        assert_eq!(course.solve().ok().map(|way| way.steps() as u32), nearest);
        if let Ok(way) = course.solve() {
            let end =
                way.moves().iter().try_fold(course.start(), |room, &side| course.maze().step(room, side));
            assert_eq!((end, way.rooms().last()), (Some(way.end()), Some(way.end())));
            assert!(course.goals().contains(&way.end()));
            assert_eq!(course.into_puzzle().unwrap().treasure(), way.end());
        }
    }
}

#[test]
fn statistics_agree_with_brute_force() {
    for course in rough_courses() {
        let (maze, measured) = (course.maze(), Statistics::measure(&course, 1, Seed::new(0)));
        let reached: Vec<_> = maze.distances(course.start()).reached().map(|(room, _)| room).collect();
        let longest = reached.iter().map(|&room| maze.distances(room).furthest().1).max();
        assert_eq!((Some(measured.longest_way), measured.longest_way_exact), (longest, true));
        assert_eq!(measured.unreachable, course.size().area() - reached.len());
        assert_eq!(measured.solution, course.solve().ok().map(|way| way.steps() as u32));

        let (mut tree, mut loops) = (maze.clone(), 0);
        for room in course.size().rooms() {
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
