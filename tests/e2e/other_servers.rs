//! Our Icarus against servers that have the habits of 2015, or are broken.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Stdio;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use labyrinth_daedalus::{GameSettings, GameSource};
use labyrinth_maze::{Direction, Seed, Walls};
use labyrinth_protocol::Reply;
use labyrinth_rules::Game;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};

use crate::support::{Connection, Ended, Folder, assert_has};

enum Action {
    Answer(u16, String),
    HangUp,
    Stall,
}

impl From<Reply> for Action {
    fn from(reply: Reply) -> Self {
        Self::Answer(if reply.error { 409 } else { 200 }, serde_json::to_string(&reply).unwrap())
    }
}

/// Serves `script` on `listener`. The receiver gets every path that is asked for.
fn serve_on(
    listener: TcpListener,
    mut script: impl FnMut(&str) -> Action + Send + 'static,
) -> Receiver<String> {
    let (log, asked) = mpsc::channel();
    thread::spawn(move || {
        for mut stream in listener.incoming().map(Result::unwrap) {
            for line in BufReader::new(stream.try_clone().unwrap()).lines().map_while(Result::ok) {
                let Some(path) = line.strip_suffix(" HTTP/1.1").and_then(|line| line.split(' ').nth(1))
                else {
                    continue;
                };
                let _ = log.send(path.to_owned());
                match script(path) {
                    Action::Answer(status, body) => answer(&mut stream, status, &body),
                    Action::HangUp => break,
                    Action::Stall => {}
                }
            }
        }
    });
    asked
}

fn answer(stream: &mut TcpStream, status: u16, body: &str) {
    let _ = stream
        .write_all(format!("HTTP/1.1 {status} X\r\nContent-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
}

fn serve(script: impl FnMut(&str) -> Action + Send + 'static) -> (String, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    (format!("icarus --seed 1 --port {}", listener.local_addr().unwrap().port()), serve_on(listener, script))
}

/// The routes of 2015 and no others, no word of the step limit, and no answer to `/done`.
fn server_of_2015(max_steps: u32) -> impl FnMut(&str) -> Action + Send {
    let mut games =
        GameSource::new(GameSettings::default().with_max_steps(Some(max_steps)).unwrap(), Seed::new(1));
    let mut game: Option<Game> = None;
    move |path| match (path, path.strip_prefix("/move/")) {
        ("/awake", _) => Reply::room(game.insert(games.next_game()).state().walls()).into(),
        ("/done", _) => Action::HangUp,
        (_, Some(name)) => Reply::from(game.as_mut().unwrap().step(Direction::from_name(name))).into(),
        _ => Action::Answer(404, "404 page not found".to_owned()),
    }
}

/// Honest for two games, and then as `fault` says.
fn failing(mut fault: impl FnMut(&str) -> Action + Send) -> impl FnMut(&str) -> Action + Send {
    let (mut honest, mut games) = (server_of_2015(500), 0);
    move |path| {
        games += usize::from(path == "/awake");
        if games > 2 && !path.starts_with("/walk") { fault(path) } else { honest(path) }
    }
}

fn room(walls: &str) -> Action {
    Reply::room(Walls::from_iter(Direction::from_letters(walls).unwrap())).into()
}

#[test]
fn a_server_of_2015_gives_the_same_score_as_ours() {
    let folder = Folder::new();
    for (server_limit, flags) in [(1_000_000, ""), (1_000_000, "-m 40"), (40, "-m 40")] {
        let (icarus, asked) = serve(server_of_2015(server_limit));
        let ours = folder.run(&format!("labyrinth -p 0 -t 10 --seed 1 --json {flags}")).json();
        assert_eq!(folder.run(&format!("{icarus} -t 10 --json {flags}")).json(), ours);
        assert_eq!(asked.try_iter().filter(|path| path.starts_with("/walk")).count(), 1);
    }
}

/// What a server does with its connections.
#[derive(Clone, Copy, PartialEq)]
enum Connections {
    Keeps,
    /// It closes each at once after one answer, without `Connection: close`.
    ClosesAtOnce,
    /// The same, but only once a second request has arrived: the worst moment for the client.
    ClosesLate,
    /// It keeps them, and holds each body back on a connection that stays open.
    DelaysBodies,
}

/// Plays against a server of 2015 with one thread. Returns the score, and the game's requests on each connection.
fn play_against(connections: Connections, flags: &str) -> (Value, Vec<usize>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let server = thread::spawn(move || {
        let (mut script, mut requests) = (server_of_2015(500), Vec::new());
        for mut stream in listener.incoming().map(Result::unwrap) {
            stream.set_nodelay(true).unwrap();
            requests.push(0);
            let mut lines = BufReader::new(stream.try_clone().unwrap()).lines().map_while(Result::ok);
            while let Some(first) = lines.next() {
                let headers: Vec<_> = lines.by_ref().take_while(|line| !line.is_empty()).collect();
                let asks_to_close = headers.iter().any(|line| line == "connection: close");
                let path = first.split(' ').nth(1).unwrap();
                *requests.last_mut().unwrap() += usize::from(path != "/healthz");
                let Action::Answer(status, body) = script(path) else { return requests };
                let head = format!("HTTP/1.1 {status} X\r\nContent-Length: {}\r\n\r\n", body.len());
                if connections == Connections::DelaysBodies && !asks_to_close {
                    stream.write_all(head.as_bytes()).unwrap();
                    // This stands for Nagle's algorithm, whose delay differs between systems.
                    thread::sleep(Duration::from_millis(100));
                    stream.write_all(body.as_bytes()).unwrap();
                } else {
                    stream.write_all((head + &body).as_bytes()).unwrap();
                }
                if connections == Connections::ClosesLate {
                    lines.next();
                }
                if matches!(connections, Connections::ClosesAtOnce | Connections::ClosesLate) {
                    break;
                }
            }
        }
        requests
    });
    let score = Folder::new().run(&format!("icarus --port {port} {flags}")).json();
    (score, server.join().unwrap())
}

#[test]
fn a_server_that_closes_without_saying_so_gets_each_move_once() {
    let flags = "--seed 1 -t 3 --json";
    let (score, kept) = play_against(Connections::Keeps, flags);
    assert_eq!((&score["solved"], kept.len()), (&json!(3), 1));
    for connections in [Connections::ClosesAtOnce, Connections::ClosesLate] {
        let (same_score, requests) = play_against(connections, flags);
        assert_eq!((&same_score, requests.iter().sum()), (&score, kept[0]));
    }
}

#[test]
fn a_server_whose_bodies_come_late_gets_a_connection_for_each_move() {
    let (score, requests) = play_against(Connections::DelaysBodies, "--seed 1 --json");
    assert_eq!(score["solved"], 1);
    assert!(requests[0] < 20 && requests.len() > 20, "{requests:?}");
    assert!(requests[1..].iter().all(|&count| count == 1), "{requests:?}");
}

#[test]
fn a_move_that_the_server_may_have_read_is_not_sent_again() {
    let (icarus, asked) = serve(|path| if path.starts_with("/move") { Action::HangUp } else { room("udl") });
    Folder::new().run(&icarus).fails_with("lost the connection");
    assert_eq!(asked.try_iter().filter(|path| path.starts_with("/move")).count(), 1);
}

#[test]
fn a_limit_that_the_server_does_not_announce_is_a_lost_game() {
    let (icarus, _) = serve(server_of_2015(1));
    assert_has(&Folder::new().run(&format!("{icarus} -t 2")).ok(), "2 games, 0 solved, mean 500.0");
}

#[test]
fn waking_on_the_treasure_is_a_win_in_no_steps() {
    let (icarus, _) = serve(|path| if path == "/awake" { room("udl") } else { Reply::already_won().into() });
    assert_has(&Folder::new().run(&icarus).ok(), "1 game, 1 solved, mean 0.0");
}

#[test]
fn each_new_room_costs_one_request_where_the_server_can_walk() {
    let folder = Folder::new();
    let server = folder.serve("daedalus --seed 1 --record games");
    let mut upstream = Connection::to(&server.url);
    let (icarus, asked) = serve(move |path| {
        let answer = upstream.get(path);
        Action::Answer(answer.status, answer.body)
    });
    folder.run(&icarus).ok();
    let game = folder.read("games").parse::<labyrinth_rules::Record>().unwrap().replay().unwrap();
    let rooms = game.path().collect::<std::collections::HashSet<_>>().len();
    assert!(game.state().steps() as usize > rooms);
    assert_eq!(asked.try_iter().filter(|path| path != "/healthz").count(), rooms + 1);
}

#[test]
fn a_broken_server_gets_a_clear_error_and_the_score_so_far() {
    type Fault = fn(&str) -> Action;
    let faults: [(Fault, &str); 9] = [
        (|_| Action::HangUp, "lost the connection"),
        (|_| Action::Stall, "did not answer /awake within 2s"),
        (
            |_| Action::Answer(200, "\u{1b}[2J<html>".to_owned()),
            r#""\u{1b}[2J<html>", which is not the protocol"#,
        ),
        (|_| Action::Answer(200, "{}".to_owned()), "not the protocol"),
        (|_| Action::Answer(500, "x".repeat(1 << 20)), "status 500"),
        (|_| room("udl"), "disagree about the wall"),
        (|_| room("urdl"), "none held the treasure"),
        (|path| if path == "/awake" { room("udl") } else { Reply::wall().into() }, "then called it a wall"),
        (|path| if path == "/awake" { room("udl") } else { Reply::error("tired").into() }, "\"tired\""),
    ];
    for (fault, cause) in faults {
        let (icarus, _) = serve(failing(fault));
        let ended = Folder::new().run(&format!("{icarus} -t 5 --timeout 2")).fails_with(cause);
        assert_has(&ended.stdout, "2 games, 2 solved");
    }
}

#[test]
fn walls_that_move_are_noticed() {
    let mut rooms = ["ud", "urd", "d"].into_iter();
    let (icarus, _) = serve(failing(move |_| room(rooms.next().unwrap())));
    Folder::new()
        .run(&format!("{icarus} -t 3 --ia mostlyright"))
        .fails_with("have changed since the last visit");
}

#[test]
fn a_server_without_sessions_says_so() {
    let (icarus, _) = serve(server_of_2015(500));
    Folder::new().run(&format!("{icarus} --session")).fails_with("has no sessions");
}

#[test]
fn icarus_waits_briefly_for_a_server_and_ignores_proxies() {
    let folder = Folder::new();
    // Bound but not listening: the port is ours, and refuses connections.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let address = socket.local_addr().unwrap();
    let icarus = format!("icarus --port {}", address.port());
    folder.run(&icarus).fails_with("no Daedalus answers at");

    let mut early = folder.command(&icarus);
    let mut early =
        early.env("RUST_LOG", "trace").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut trace = BufReader::new(early.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(trace.any(|line| line.contains("waiting for Daedalus")));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build().unwrap();
    let listener = runtime.block_on(async { socket.listen(1).unwrap().into_std().unwrap() });
    listener.set_nonblocking(false).unwrap();
    serve_on(listener, server_of_2015(500));
    trace.for_each(drop);
    assert_has(&Ended::from(early.wait_with_output().unwrap()).ok(), "1 game, 1 solved");

    let (proxy, asked) = serve(|_| Action::HangUp);
    let proxy = format!("http://127.0.0.1:{}", proxy.rsplit(' ').next().unwrap());
    Ended::from(
        folder
            .command(&icarus)
            .env("http_proxy", &proxy)
            .env_remove("no_proxy")
            .env_remove("NO_PROXY")
            .output()
            .unwrap(),
    )
    .ok();
    assert_eq!(asked.try_iter().count(), 0);
}

#[test]
fn an_interrupted_icarus_prints_the_score_so_far() {
    let (icarus, asked) = serve(failing(|_| Action::Stall));
    let child = Folder::new()
        .command(&format!("{icarus} -t 5"))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .current_dir("/")
        .spawn()
        .unwrap();
    asked.iter().filter(|path| path == "/awake").nth(2);
    kill(Pid::from_raw(child.id() as i32), Signal::SIGINT).unwrap();
    assert_has(
        &Ended::from(child.wait_with_output().unwrap()).fails_with("interrupted").stdout,
        "2 games, 2 solved",
    );
}

#[test]
fn a_url_gives_each_request_its_path_its_query_and_its_password() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let server = thread::spawn(move || {
        let lines = BufReader::new(listener.accept().unwrap().0).lines().map_while(Result::ok);
        lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>()
    });
    let icarus = format!("icarus --url http://ada:p%40ss@{address}/maze/?key=1");
    Folder::new().run(&icarus).fails_with("lost the connection");
    let request = server.join().unwrap();
    assert_eq!(request[0], "GET /maze/awake?key=1 HTTP/1.1");
    for header in [format!("host: {address}"), "authorization: Basic YWRhOnBAc3M=".to_owned()] {
        assert!(request.contains(&header), "{request:?}");
    }
}
