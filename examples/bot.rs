//! A bot that speaks HTTP: depth-first search, as a [`Strategy`] of `labyrinth-icarus`.
//!
//! ```sh
//! cargo build --release --example bot
//! arena score --bot target/release/examples/bot --suite quick
//! ```

use clap::Parser;
use labyrinth_icarus::{Client, ClientError, Icarus, Map, Strategy};
use labyrinth_maze::{Direction, Rng, Seed};
use labyrinth_protocol::{DEFAULT_PORT, Tally};

#[derive(Clone)]
struct DepthFirst;

impl Strategy for DepthFirst {
    fn choose(&mut self, map: &Map, _: &mut Rng, way: &mut Vec<Direction>) {
        let mut room = map.here();
        loop {
            // A better choice starts here.
            if let Some(door) = map.unexplored(room).iter().next() {
                return way.push(door);
            }
            let Some(back) = map.way_back(room) else { return way.clear() };
            way.push(back);
            room = map.beyond(room, back).expect("he came from there");
        }
    }
}

#[derive(Parser)]
struct Flags {
    #[arg(long, default_value_t = DEFAULT_PORT)]
    port: u16,
    #[arg(long, default_value_t = 1)]
    times: u64,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), ClientError> {
    let flags = Flags::parse();
    let mut daedalus = Client::new(&format!("http://127.0.0.1:{}", flags.port))?;
    let mut icarus = Icarus::with_strategy(DepthFirst, Seed::new(0));
    let mut tally = Tally::default();
    for _ in 0..flags.times {
        tally += daedalus.play(&mut icarus).await?;
    }
    println!("{:?}", tally.score());
    daedalus.done().await
}
