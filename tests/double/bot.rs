use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, exit};

use labyrinth_icarus::Icarus;
use labyrinth_maze::{Direction, Seed, Walls};
use labyrinth_protocol::Reply;

use crate::{hang, wait_at_gate};

struct Line(BufReader<TcpStream>);

impl Line {
    fn get(&mut self, path: &str) -> Reply {
        self.0
            .get_mut()
            .write_all(format!("GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n").as_bytes())
            .unwrap();
        let head = self.0.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        let length =
            head.filter_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok()).last();
        let mut body = vec![0; length.unwrap()];
        self.0.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    }
}

pub fn run(habit: &str, port: u16, times: u64) {
    let mut line = Line(BufReader::new(TcpStream::connect(("127.0.0.1", port)).unwrap()));
    let mut icarus = Icarus::new("mostlyright".parse().unwrap(), Seed::new(0));
    match habit {
        "flood" => println!("{}end of the flood", format!("{:99}\n", 0).repeat(50_000)),
        "escapes" => println!("\u{1b}[2J<b>"),
        "nosy" => {
            std::env::vars().for_each(|(name, value)| println!("{name}={value}"));
            println!("{:?} {:?}", std::env::args(), line.get("/sessions"));
        }
        "self-editing" => {
            std::fs::write("bot.sh", std::fs::read_to_string("bot.sh").unwrap() + "\n").unwrap()
        }
        "binary" => {
            line.0.get_mut().write_all(b"\x00\x01 hello\r\n\r\n").unwrap();
            let _ = line.0.read(&mut [0]);
            exit(0);
        }
        "early" => drop(line.get("/move/up")),
        _ => {}
    }
    for game in 1..=if habit == "greedy" { times + 5 } else { times } {
        let start = line.get("/awake");
        match (habit, game) {
            ("crash", 2) => panic!("index out of range{}", "\n    at a frame of the stack".repeat(20)),
            ("flaky", 3) if std::fs::File::create_new("has-crashed").is_ok() => panic!("bad luck"),
            ("hang", 2) => hang(),
            ("gated", 2) => {
                spawn_descendants();
                wait_at_gate();
            }
            ("garbage", 1) => drop(line.get("/move/north")),
            ("quitter", _) | ("tiring", 61..) => continue,
            ("slow", _) => std::thread::sleep(std::time::Duration::from_millis(200)),
            ("pacer", _) => {
                pace(&mut line, &mut icarus, start);
                continue;
            }
            ("headbanger", _) => {
                let wall = Direction::ALL.into_iter().find(|&side| Walls::from(start.survey).has(side));
                while !line.get(&format!("/move/{}", wall.map_or("none", Direction::name))).victory {}
                continue;
            }
            _ => {}
        }
        play(&mut line, &mut icarus, start, habit);
        if habit == "once" {
            exit(1);
        }
    }
    if habit != "rude" {
        line.get("/done");
    }
}

fn play(line: &mut Line, icarus: &mut Icarus, mut reply: Reply, habit: &str) {
    icarus.awake(reply.survey.into());
    while let Ok(way) = icarus.plan() {
        for direction in way {
            reply = line.get(&format!("/move/{direction}"));
            assert!(!(reply.error && habit == "brittle"), "HTTP error 409");
            if reply.victory && habit == "restless" {
                line.get("/move/up");
            }
            if reply.victory || reply.error {
                return;
            }
        }
        icarus.arrive(reply.survey.into()).unwrap();
    }
}

/// Looks behind the first door, and then goes to and fro until the game ends.
fn pace(line: &mut Line, icarus: &mut Icarus, start: Reply) {
    icarus.awake(start.survey.into());
    let door = icarus.plan().unwrap()[0];
    for direction in [door, door.opposite()].into_iter().cycle() {
        let reply = line.get(&format!("/move/{direction}"));
        if reply.victory || reply.error {
            return;
        }
    }
}

/// One child in the bot's process group and, on Linux, one that leaves it.
#[expect(clippy::zombie_processes, reason = "the arena must end them")]
fn spawn_descendants() {
    let holder = || {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["bot", "hold"]);
        command
    };
    holder().spawn().unwrap();
    #[cfg(target_os = "linux")]
    std::os::unix::process::CommandExt::process_group(&mut holder(), 0).spawn().unwrap();
}
