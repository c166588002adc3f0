use std::collections::HashSet;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::exit;

use labyrinth_daedalus::{GameSettings, GameSource};
use labyrinth_maze::{Direction, Seed, Walls};
use labyrinth_protocol::Reply;
use labyrinth_rules::{Answer, Game, Refusal};

use crate::hang;

/// As in 2015: it logs every request, has no step limit, and exits with 1 at `/done`.
pub fn run(habit: &str, port: u16, seed: u64, times: u64) {
    // It takes a short series of games for the audit.
    let hides_in_last_room = habit == "two-faced" && times > 20;
    let maze = if habit == "cheat" { "cheattwo" } else { "prim" };
    let settings = GameSettings::new(maze.parse().unwrap(), 15, 10)
        .unwrap()
        .with_max_steps(Some(if habit == "impatient" { 1 } else { 1_000_000 }));
    let mut games = GameSource::new(settings.unwrap(), Seed::new(seed));
    let mut game: Option<Game> = None;
    for mut stream in TcpListener::bind(("127.0.0.1", port)).unwrap().incoming().map(Result::unwrap) {
        let mut lines = BufReader::new(stream.try_clone().unwrap()).lines().map_while(Result::ok);
        for answered in 1.. {
            let head: Vec<_> = lines.by_ref().take_while(|line| !line.is_empty()).collect();
            let Some(path) = head.first().and_then(|line| line.split(' ').nth(1)) else { break };
            println!("[log] {path}");
            let first_door = game
                .as_ref()
                .filter(|game| game.state().steps() == 0)
                .and_then(|game| game.state().walls().doors().iter().next());
            assert!(
                habit != "picky" || first_door.is_none_or(|door| path.ends_with(door.name())),
                "not my friend"
            );
            assert!(
                habit != "short-winded" || game.as_ref().is_none_or(|game| game.state().steps() < 310),
                "too long"
            );
            assert!(habit != "frail" || games.game_number() < 7, "worn out");
            let answer = match (path, path.strip_prefix("/move/").map(Direction::from_name)) {
                ("/done", _) => exit(1),
                ("/awake", _) => Some(Answer::Room(game.insert(games.next_game()).state().walls())),
                (_, Some(None)) => Some(Answer::Room(Walls::NONE)),
                (_, Some(direction)) if hides_in_last_room => game.as_mut().map(|game| {
                    let entered: HashSet<_> = game.path().collect();
                    game.step_with(direction, |room| entered.len() == 149 && !entered.contains(&room))
                }),
                (_, Some(direction)) => game.as_mut().map(|game| game.step(direction)),
                _ => None,
            };
            let in_second_game = games.game_number() == 2 && path != "/awake";
            let answer = answer.map(|answer| match (habit, answer) {
                ("crash", _) if in_second_game => panic!("nil pointer"),
                ("hang", _) if in_second_game => hang(),
                ("liar", _) if in_second_game => Answer::Room(Walls::ALL),
                ("sealed", _) => Answer::Room(Walls::ALL),
                ("endless", _) => Answer::Room(Walls::from_iter([Direction::Up, Direction::Down])),
                ("porous", Answer::Refused(Refusal::Wall)) => Answer::Room(Walls::NONE),
                ("boastful", Answer::Victory(steps)) => Answer::Victory(steps + 400),
                _ => answer,
            });
            let (status, body) = match answer.map(Reply::from) {
                Some(_) if habit == "garbage" && in_second_game => (200, "<html>".to_owned()),
                Some(reply) => (if reply.error { 409 } else { 200 }, serde_json::to_string(&reply).unwrap()),
                None => (404, "404 page not found".to_owned()),
            };
            let head = format!(
                "HTTP/1.1 {status} X\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n",
                body.len()
            );
            match habit {
                "forgetful" if in_second_game => break,
                "in-parts" => {
                    drop(stream.write_all(head.as_bytes()).and_then(|()| stream.write_all(body.as_bytes())))
                }
                _ => drop(stream.write_all((head + &body).as_bytes())),
            }
            if habit == "closing" || (habit == "closing-later" && answered == 5) {
                break;
            }
        }
    }
}
