use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufWriter, Write, stdin, stdout};

use labyrinth_icarus::Icarus;
use labyrinth_maze::{Direction, Seed, Walls};
use labyrinth_protocol::Reply;

/// Plays as `mostlyright` does, with each of its plans as one walk.
pub fn run(habit: &str) {
    let mut icarus = Icarus::new("mostlyright".parse().unwrap(), Seed::new(0));
    let mut output = BufWriter::new(stdout());
    // Its random choices come from all that it has read, so that a seed repeats them.
    let mut history = DefaultHasher::new();
    if habit == "chatty" {
        writeln!(output, "loading the model").unwrap();
    }
    for line in stdin().lines().map(Result::unwrap) {
        line.hash(&mut history);
        let reply: Reply = serde_json::from_str(&line).unwrap();
        let (is_start, walls) = (line.contains(r#""event":"awake""#), Walls::from(reply.survey));
        if habit == "bumper" || (habit == "counter" && is_start) {
            eprintln!("{line}");
        }
        if line.contains(r#""event":"end""#) {
            continue;
        }
        let answer = match habit {
            "quitter" => "GiveUp\r".to_owned(),
            "dropper" if is_start && history.finish().is_multiple_of(100) => "giveup".to_owned(),
            "unlucky" if is_start && history.finish().is_multiple_of(250) => panic!("bad luck"),
            "chatty" => "giveup".to_owned(),
            "crash" if !is_start => panic!("index out of range"),
            "bumper" if is_start => {
                icarus.awake(walls);
                Direction::ALL.into_iter().find(|&side| walls.has(side)).unwrap().to_string()
            }
            _ => {
                if is_start {
                    icarus.awake(walls);
                } else if !reply.error {
                    icarus.arrive(walls).unwrap();
                }
                icarus.plan().unwrap().iter().map(|direction| direction.name()).collect::<Vec<_>>().join(" ")
            }
        };
        writeln!(output, "{answer}").unwrap();
        if habit != "unflushed" {
            output.flush().unwrap();
        }
    }
}
