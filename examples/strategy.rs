//! A strategy of your own, scored in process beside a built-in flavour.
//!
//! Run it with `cargo run --release --example strategy`.

use labyrinth_arena::Player;
use labyrinth_arena::score::Scorer;
use labyrinth_daedalus::GameSettings;
use labyrinth_icarus::{Flavour, Map, Strategy};
use labyrinth_maze::{Direction, Rng, Seed};

/// A depth-first search that first enters the new room with the most visited neighbours,
/// so that it leaves few single rooms behind.
#[derive(Clone, Default)]
struct FillGaps;

impl Strategy for FillGaps {
    fn choose(&mut self, map: &Map, _rng: &mut Rng, route: &mut Vec<Direction>) {
        let mut room = map.here();
        while map.unexplored(room).is_empty() {
            let Some(back) = map.way_back(room) else { return route.clear() };
            route.push(back);
            room = map.beyond(room, back).expect("the way back leads to a visited room");
        }
        let visited_neighbours = |&door: &Direction| {
            let target = map.offset(room).toward(door);
            Direction::ALL.into_iter().filter(|&side| map.room_at(target.toward(side)).is_some()).count()
        };
        route.extend(map.unexplored(room).iter().max_by_key(visited_neighbours));
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let learns = false;
    let flavours = [Flavour::custom::<FillGaps>("fillgaps", learns), "classicrandom".parse()?];
    let mazes = GameSettings::new("void".parse()?, 15, 10)?;
    let scores = Scorer::new(Seed::new(1)).score(&flavours.map(Player::builtin), &mazes, || {})?;
    for (flavour, row) in flavours.iter().zip(&scores.rows) {
        println!("{flavour:14} {:.2} ± {:.2}", row.estimate.mean(), row.estimate.ci95().unwrap_or_default());
    }
    let difference = scores.difference(0, 1);
    println!(
        "{:14} {:+.2}, significant: {}",
        "difference",
        difference.mean(),
        difference.is_significant_among(1)
    );
    Ok(())
}
