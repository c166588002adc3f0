//! An Icarus who searches depth first. README.md describes the protocol.

use std::collections::HashSet;
use std::io;

type Room = (i32, i32);

#[derive(Clone, Copy)]
struct Direction {
    name: &'static str,
    /// Its name in a survey.
    side: &'static str,
    dx: i32,
    dy: i32,
}

/// Clockwise, so the way back is two places further.
const DIRECTIONS: [Direction; 4] = [
    Direction { name: "up", side: "top", dx: 0, dy: -1 },
    Direction { name: "right", side: "right", dx: 1, dy: 0 },
    Direction { name: "down", side: "bottom", dx: 0, dy: 1 },
    Direction { name: "left", side: "left", dx: -1, dy: 0 },
];

/// What he remembers during one game.
#[derive(Default)]
struct Icarus {
    here: Room,
    visited: HashSet<Room>,
    way_back: Vec<Direction>,
}

impl Icarus {
    /// `walls` is in the order of `DIRECTIONS`.
    fn choose(&mut self, walls: [bool; 4]) -> &'static str {
        self.visited.insert(self.here);
        // To mark this room in a replay, uncomment the next line. Other text on standard error is shown too.
        // eprintln!("@room {} {} orange {}", self.here.0, self.here.1, self.way_back.len());

        // A better choice starts here: this takes the first room that he has not seen.
        for (index, direction) in DIRECTIONS.into_iter().enumerate() {
            if !walls[index] && !self.visited.contains(&self.neighbour(direction)) {
                self.way_back.push(DIRECTIONS[(index + 2) % 4]);
                return self.go(direction);
            }
        }
        match self.way_back.pop() {
            Some(back) => self.go(back),
            None => "giveup",
        }
    }

    fn neighbour(&self, direction: Direction) -> Room {
        (self.here.0 + direction.dx, self.here.1 + direction.dy)
    }

    fn go(&mut self, direction: Direction) -> &'static str {
        self.here = self.neighbour(direction);
        direction.name
    }
}

/// The value of a field that holds one word. With this, the bot needs no crate and builds offline.
fn field<'a>(json: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = json.split_once(&format!("\"{name}\":"))?;
    Some(rest.split([',', '}']).next()?.trim_matches([' ', '"'].as_slice()))
}

fn main() -> io::Result<()> {
    let mut icarus = Icarus::default();
    for line in io::stdin().lines() {
        let message = line?;
        match field(&message, "event") {
            Some("awake") => icarus = Icarus::default(),
            Some("end") => continue,
            _ => {}
        }
        let walls = DIRECTIONS.map(|direction| field(&message, direction.side) == Some("true"));
        println!("{}", icarus.choose(walls));
    }
    Ok(())
}
