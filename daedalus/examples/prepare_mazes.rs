//! Prints mazes for `daedalus/src/adaptive/prepared.txt`, and compares them with those that are there.
//!
//! Run it with `cargo run --release -p labyrinth-daedalus --example prepare_mazes -- SEED TRIES MILLIONS`.
//! Each maze is the best of that many tries, and a try simulates up to that many millions of rooms.

use labyrinth_daedalus::PreparedMazes;
use labyrinth_maze::Seed;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).map(|word| word.parse::<u32>()).collect();
    let [Ok(seed), Ok(tries), Ok(millions)] = arguments[..] else {
        return Err(
            "give three whole numbers: a seed, the tries, and the millions of rooms to simulate".into()
        );
    };
    let mazes = PreparedMazes::search(Seed::new(seed.into()), tries, u64::from(millions) * 1_000_000);
    print!("{mazes}");
    for (name, mazes) in [("new", mazes), ("shipped", PreparedMazes::default())] {
        let steps = mazes.mean_steps();
        eprintln!("{name:8} {:.1} steps, by order of doors {steps:.1?}", steps.iter().sum::<f64>() / 6.0);
    }
    Ok(())
}
