//! The figures of docs/bots/strategy.md.
//!
//! `cargo bench --bench champions` runs all; `cargo bench --bench champions -- loops daedalus` runs some.
//! A number sets the games of a run on a habit, which are 2,000 otherwise.

mod habits;

use std::time::Instant;

use labyrinth_daedalus::{GameSettings, GameSource, MazeKind};
use labyrinth_icarus::{Flavour, Icarus};
use labyrinth_maze::{MazeSpec, Puzzle, Seed, Size};
use labyrinth_protocol::Uncertainty;
use labyrinth_rules::Game;

use crate::habits::{HELD_OUT, Habit, TUNING};

const SEED: Seed = Seed::new(1);
const MAX_STEPS: u32 = 500;
/// A benchmark takes the games of a run on a habit.
type Benchmark = fn(usize);
const BENCHMARKS: [(&str, Benchmark); 6] = [
    ("tuning", |games| on_habits(TUNING, games)),
    ("held-out", |games| on_habits(HELD_OUT, games)),
    ("loops", |_| loops()),
    ("daedalus", |_| daedalus()),
    ("field", |_| field()),
    ("curve", |_| curve()),
];

fn main() {
    let words = std::env::args().skip(1).filter(|word| word != "--bench");
    let (numbers, names): (Vec<_>, Vec<_>) = words.partition(|word| word.parse::<usize>().is_ok());
    let known = BENCHMARKS.map(|(name, _)| name);
    assert!(names.iter().all(|name| known.contains(&name.as_str())), "choose from {known:?}");
    let games = numbers.first().map_or(2000, |number| number.parse().unwrap());
    for (name, benchmark) in BENCHMARKS {
        if names.is_empty() || names.iter().any(|each| each == name) {
            eprintln!("{name}");
            benchmark(games);
        }
    }
}

fn on_habits(habits: &[Habit], games: usize) {
    let mut means = [Vec::new(), Vec::new()];
    for habit in habits {
        let games = habit.games(games, SEED);
        let plain = costs("samedirection", &games);
        let began = Instant::now();
        let adaptive = costs("adaptive", &games);
        let time = began.elapsed().as_secs_f64() * 1e6 / adaptive.iter().sum::<f64>();
        println!(
            "  {:28} samedirection {}, adaptive {}, {time:.0} µs a move",
            habit.name,
            mean_with_interval(&plain),
            mean_with_interval(&adaptive)
        );
        means[0].push(mean(&plain));
        means[1].push(mean(&adaptive));
    }
    println!("  {:28} samedirection {:5.1}, adaptive {:5.1}", "mean", mean(&means[0]), mean(&means[1]));
}

/// All-rooms walks on fair mazes without dead ends.
fn loops() {
    for algorithm in ["prim", "dfs", "kruskal", "division"] {
        let spec = MazeSpec::new(algorithm.parse().unwrap(), Size::CONTEST).braided(1.0);
        let [plain, adaptive] = ["samedirection", "adaptive"].map(|flavour| {
            let mut icarus = Icarus::new(flavour.parse().unwrap(), SEED);
            let games = (0..500).map(|game| Game::new(spec.puzzle(SEED.derive("game", game)), MAX_STEPS));
            mean(&games.map(|mut game| walk_and_play(&mut icarus, &mut game)).collect::<Vec<_>>())
        });
        println!("  {algorithm:10} samedirection {plain:.1}, adaptive {adaptive:.1}");
    }
}

/// The adaptive Daedalus against each flavour, by all-rooms walks.
fn daedalus() {
    for flavour in Flavour::all() {
        let mut source = GameSource::new(GameSettings::new(MazeKind::Adaptive, 15, 10).unwrap(), SEED);
        let (mut icarus, mut scores, mut waits) = (Icarus::new(flavour, SEED), Vec::new(), Vec::new());
        for _ in 0..1000 {
            let began = Instant::now();
            let mut game = source.next_game();
            waits.push(began.elapsed());
            scores.push(walk_and_play(&mut icarus, &mut game));
            source.observe(&game);
        }
        waits.sort();
        let (all, late, wait) = (mean(&scores), mean(&scores[200..]), waits[990]);
        println!("  {flavour:21} {all:.1} in all, {late:.1} after game 200; 99% of mazes within {wait:.1?}");
    }
}

/// One run on each entry of 2015, as JSON for scripts/plot.py.
fn field() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/field-2015")).unwrap();
    let mut files: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "mazes"));
    files.sort();
    let mut results = Vec::new();
    for flavour in ["adaptive", "samedirection"] {
        let mut means = Vec::new();
        for file in &files {
            let text = std::fs::read_to_string(file).unwrap();
            let games: Vec<_> = text.lines().map(|line| line.parse().unwrap()).collect();
            let steps = mean(&costs(flavour, &games));
            results.push(serde_json::json!({ "icarus": flavour, "maze": file, "mean": steps, "ci95": null }));
            means.push(steps);
        }
        eprintln!("  {flavour} {:.1}", mean(&means));
    }
    println!("{}", serde_json::json!({ "results": results }));
}

/// Steps against games played, as JSON for scripts/plot.py.
fn curve() {
    const RUNS: u64 = 4;
    const ENDS: [usize; 8] = [0, 10, 25, 50, 100, 150, 200, 300];
    let curves = [0, 8, 11].map(|index| {
        let habit = &TUNING[index];
        let runs: Vec<_> =
            (0..RUNS).map(|run| costs("adaptive", &habit.games(ENDS[7], SEED.derive("run", run)))).collect();
        let points = ENDS.windows(2).map(|ends| {
            let steps: Vec<_> = runs.iter().map(|run| mean(&run[ends[0]..ends[1]])).collect();
            [(ends[0] + ends[1]) as f64 / 2.0, mean(&steps)]
        });
        serde_json::json!({ "name": habit.name, "points": points.collect::<Vec<_>>() })
    });
    println!("{}", serde_json::json!({ "curves": curves }));
}

/// The steps of each game of one run.
fn costs(flavour: &str, games: &[Puzzle]) -> Vec<f64> {
    let mut icarus = Icarus::new(flavour.parse().unwrap(), SEED);
    let cost = |puzzle: &Puzzle| {
        let mut game = Game::new(puzzle.clone(), MAX_STEPS);
        icarus.play(&mut game);
        f64::from(game.state().cost())
    };
    games.iter().map(cost).collect()
}

/// Plays `game`, and returns what it would have cost on average over all hiding places.
fn walk_and_play(icarus: &mut Icarus, game: &mut Game) -> f64 {
    let (maze, mut at) = (game.puzzle().maze(), game.position());
    let (mut clone, mut steps, mut entries) = (icarus.clone(), 0, Vec::new());
    clone.awake(maze.walls(at));
    while let Ok(route) = clone.plan() {
        at = route.iter().fold(at, |at, &step| maze.step(at, step).unwrap());
        steps += route.len();
        entries.push(steps as f64);
        clone.arrive(maze.walls(at)).unwrap();
    }
    // A clone that is still there would make him copy all that he has learnt.
    drop(clone);
    icarus.play(game);
    mean(&entries)
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The 95% interval treats the games as independent.
fn mean_with_interval(values: &[f64]) -> String {
    let (centre, count) = (mean(values), values.len() as f64);
    let variance = values.iter().map(|value| (value - centre).powi(2)).sum::<f64>() / (count - 1.0);
    format!(
        "{centre:5.1} ± {:.1}",
        Uncertainty::new(variance / count, count - 1.0).half_width(1).unwrap_or(f64::NAN)
    )
}
