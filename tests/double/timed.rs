//! Bots on standard input and output that take their time. They make one move a line.

use std::fs::File;
use std::io::{self, Write, stdin};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use labyrinth_icarus::Icarus;
use labyrinth_maze::{Direction, Seed, Walls};
use labyrinth_protocol::Reply;

/// A habit can end in a number of milliseconds, as in `thinks-12`.
pub fn run(habit: &str) {
    if habit == "counts-cores" {
        return count_cores();
    }
    let (name, time) = match habit.rsplit_once('-').map(|(name, number)| (name, number.parse())) {
        Some((name, Ok(milliseconds))) => (name, Duration::from_millis(milliseconds)),
        _ => (habit, Duration::ZERO),
    };
    let mut icarus = Icarus::new("mostlyright".parse().unwrap(), Seed::new(0));
    let (mut route, mut moves) = (Vec::<Direction>::new(), 0);
    for line in stdin().lines().map(Result::unwrap) {
        let walls = Walls::from(serde_json::from_str::<Reply>(&line).unwrap().survey);
        if line.contains(r#""event":"end""#) {
            continue;
        }
        if line.contains(r#""event":"awake""#) {
            icarus.awake(walls);
            route.clear();
        } else if route.is_empty() {
            icarus.arrive(walls).unwrap();
        }
        if route.is_empty() {
            route.extend(icarus.plan().unwrap().iter().rev());
        }
        moves += 1;
        match name {
            "thinks" => think(time),
            "sleeps" => std::thread::sleep(time),
            "ponders" if moves == 2 => think(time),
            "starves" if moves == 2 => match File::create_new("was-launched") {
                Ok(_) => think(Duration::MAX),
                Err(_) => drop(connect_to_gate()),
            },
            _ => {}
        }
        println!("{}", route.pop().unwrap());
    }
}

/// Tells the gate how many cores it has: at its start, once quick answers have left it one, and once silence has
/// given it more. It answers ahead, so that it is quick on a busy machine too.
fn count_cores() {
    let mut gate = connect_to_gate();
    writeln!(gate, "{}", cores()).unwrap();
    std::thread::spawn(|| io::copy(&mut stdin(), &mut io::sink()));
    while cores() > 1 {
        print!("{}", "giveup\n".repeat(100));
    }
    writeln!(gate, "1").unwrap();
    while cores() == 1 {
        std::thread::yield_now();
    }
    writeln!(gate, "{}", cores()).unwrap();
}

/// Uses this much processor time, however long that takes.
fn think(time: Duration) {
    let (mut used, mut last) = (Duration::ZERO, Instant::now());
    while used < time {
        let now = Instant::now();
        // A longer gap means that another process had the core.
        if now - last < Duration::from_micros(50) {
            used += now - last;
        }
        last = now;
    }
}

fn cores() -> usize {
    std::thread::available_parallelism().unwrap().get()
}

fn connect_to_gate() -> TcpStream {
    TcpStream::connect(format!("127.0.0.1:{}", std::env::var("GATE").unwrap())).unwrap()
}
