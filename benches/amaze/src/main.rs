//! Times the generators at 1000×1000 against amaze's, and against themselves at 10,000×10,000.
//!
//! `cargo run --release --manifest-path benches/amaze/Cargo.toml`

use std::error::Error;
use std::hint::black_box;

use amaze::generators::{Kruskal4, MazeGenerator2D, Prim4, RecursiveBacktracker4};
use cpu_time::ProcessTime;
use labyrinth_maze::{Algorithm, MazeSpec, Seed, Size};

const SIDE: u32 = 1000;
const SEEDS: u64 = 8;
const ROUNDS: usize = 3;

/// Nanoseconds of processor time a room: the best of the rounds for each seed, averaged over the seeds.
fn time<T>(side: u32, seeds: u64, generate: impl Fn(u64) -> T) -> f64 {
    let once = |seed: u64| {
        let began = ProcessTime::now();
        black_box(generate(seed));
        began.elapsed().as_secs_f64()
    };
    let best = |seed: u64| (0..ROUNDS).map(|_| once(seed)).fold(f64::INFINITY, f64::min);
    (1..=seeds).map(best).sum::<f64>() * 1e9 / seeds as f64 / f64::from(side * side)
}

fn ours(name: &str, side: u32, seeds: u64) -> Result<f64, Box<dyn Error>> {
    let spec = MazeSpec::new(name.parse()?, Size::new(side, side)?);
    Ok(time(side, seeds, |seed| spec.maze(Seed::new(seed))))
}

fn main() -> Result<(), Box<dyn Error>> {
    let side = SIDE as usize;
    println!("ns a room at {SIDE}x{SIDE}");
    for name in ["dfs", "prim", "kruskal"] {
        let theirs = time(SIDE, SEEDS, |seed| match name {
            "dfs" => RecursiveBacktracker4::new_from_seed(seed).generate(side, side),
            "prim" => Prim4::new_from_seed(seed).generate(side, side),
            _ => Kruskal4::new_from_seed(seed).generate(side, side),
        });
        let ours = ours(name, SIDE, SEEDS)?;
        println!("{name:<17}{ours:>6.1}   amaze {theirs:.1}, {:.1} times as long", theirs / ours);
    }
    let dfs = ours("dfs", SIDE, SEEDS)?;
    for name in
        Algorithm::all().map(Algorithm::name).filter(|name| !["dfs", "prim", "kruskal"].contains(name))
    {
        let ours = ours(name, SIDE, SEEDS)?;
        println!("{name:<17}{ours:>6.1}   {:.1} times dfs", ours / dfs);
    }

    println!("\nns a room at {0}x{0}", Size::MAX_SIDE);
    for name in ["dfs", "prim"] {
        let (small, large) = (ours(name, SIDE, SEEDS)?, ours(name, Size::MAX_SIDE, 1)?);
        println!("{name:<17}{large:>6.1}   {:.2} times that at {SIDE}x{SIDE}", large / small);
    }
    Ok(())
}
