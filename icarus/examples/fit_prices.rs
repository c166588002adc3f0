//! Prints rows for `icarus/src/flavours/adaptive/prices.rs`, and compares them with those that are there.
//!
//! Run it with `cargo run --release -p labyrinth-icarus --example fit_prices -- SEED ROUNDS`.

use labyrinth_icarus::{Icarus, Prices};
use labyrinth_maze::{MazeSpec, Seed, Size};
use labyrinth_rules::Game;

/// Of each algorithm and braid. Training uses neither these seeds nor `wilson`.
const MAZES: u64 = 100;
/// He plays the first mazes as games too, and so learns their size and their loops.
const GAMES: u64 = 20;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).map(|word| word.parse::<u32>()).collect();
    let [Ok(seed), Ok(rounds)] = arguments[..] else {
        return Err("give two whole numbers: a seed, and the rounds of training".into());
    };
    let prices = Prices::fit(Seed::new(seed.into()), rounds);
    print!("{prices}");

    let mut differences = Vec::new();
    for algorithm in ["prim", "dfs", "kruskal", "division", "wilson"] {
        for braid in [0.25, 0.5, 0.75, 1.0] {
            let spec = MazeSpec::new(algorithm.parse()?, Size::CONTEST).braided(braid);
            let seed = Seed::new(0).derive(algorithm, (100.0 * braid) as u64);
            let (new, shipped) = (walks(prices, spec, seed), walks(Prices::default(), spec, seed));
            eprintln!("{algorithm:9} {braid:.2}: new {:.1}, shipped {:.1}", mean(&new), mean(&shipped));
            differences.extend(new.iter().zip(shipped).map(|(new, shipped)| new - shipped));
        }
    }
    let difference = mean(&differences);
    let squares: Vec<_> = differences.iter().map(|each| (each - difference).powi(2)).collect();
    let ci95 = 1.96 * (mean(&squares) / squares.len() as f64).sqrt();
    eprintln!("new − shipped: {difference:+.2} ± {ci95:.2} steps");
    Ok(())
}

/// For each maze of one run, the mean steps over all hiding places.
fn walks(prices: Prices, spec: MazeSpec, seed: Seed) -> Vec<f64> {
    let mut icarus = Icarus::with_strategy(prices.strategy(), seed);
    let mut means = Vec::new();
    for number in 0..MAZES {
        let mut game = Game::new(spec.puzzle(seed.derive("game", number)), u32::MAX);
        let (mut walk, mut walker, mut entries) = (game.clone(), icarus.clone(), Vec::new());
        let mut visited = std::collections::HashSet::from([walk.position()]);
        walker.awake(walk.state().walls());
        walker.search(|direction| {
            let answer = walk.step_with(Some(direction), |_| false);
            if visited.insert(walk.position()) {
                entries.push(f64::from(walk.state().steps()));
            }
            answer
        });
        means.push(mean(&entries));
        if number < GAMES {
            icarus.play(&mut game);
        }
    }
    means
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
