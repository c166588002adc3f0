//! Bots and servers with one habit each, which the end-to-end tests run as real processes:
//! `double bot|stdio|timed|server HABIT --port P --times N`.
//!
//! With the habit `gated`, a bot and its descendants connect to the port in `GATE` and wait there.
//! The test then knows that they run, and sees the connections close when they die.

mod bot;
mod server;
mod stdio;
mod timed;

use std::io::Read;
use std::net::TcpStream;

fn main() {
    let words: Vec<String> = std::env::args().collect();
    let flag =
        |name| words.iter().skip_while(|word| *word != name).nth(1).map_or(0, |value| value.parse().unwrap());
    let habit = words[2].as_str();
    eprintln!("{} with the habit {habit}", words[1]);
    match (words[1].as_str(), habit) {
        (_, "stillborn") => panic!("a library is missing"),
        (_, "sleepy") => hang(),
        (_, "hold") => wait_at_gate(),
        ("stdio", _) => stdio::run(habit),
        ("timed", _) => timed::run(habit),
        ("bot", _) => bot::run(habit, flag("--port") as u16, flag("--times")),
        _ => server::run(habit, flag("--port") as u16, flag("--seed"), flag("--times")),
    }
}

fn hang() -> ! {
    loop {
        std::thread::park();
    }
}

/// Goes on at once if nobody keeps the gate.
fn wait_at_gate() {
    if let Ok(mut gate) = TcpStream::connect(format!("127.0.0.1:{}", std::env::var("GATE").unwrap())) {
        let _ = gate.read(&mut [0]);
    }
}
