//! The routes behind the browser pages. `tests/browser` drives the pages themselves.

use std::io::Write;
use std::net::TcpStream;

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::support::{Folder, Server, assert_has};

/// Four rooms in a row, above four more. Icarus wakes at the top-left, and the treasure is three steps right.
const MAZE: &str = "4 2 0 0 3 0 d157d457";
/// The same rooms in view along the top row, in a maze of another size with its treasure elsewhere.
const OTHER_MAZE: &str = "5 3 0 1 4 1 fffffd1557fefff";

const TOURNAMENT: &str = "games = 5\nseed = 987654321\n\
    [[icarus]]\nname = 'a'\nbuiltin = 'random'\n[[daedalus]]\nname = 'b'\nbuiltin = 'prim'\n";

fn serve_file(folder: &Folder, maze: &str, flags: &str) -> Server {
    folder.write("one.mazes", maze);
    folder.serve(&format!("daedalus --maze-file one.mazes --seed 987654321 {flags}"))
}

fn open_session(server: &Server, settings: Value) -> String {
    server.connect().post("/sessions", &settings.to_string()).json()["id"].as_str().unwrap().to_owned()
}

#[test]
fn spectators_cannot_tell_apart_mazes_that_icarus_cannot() {
    let seen = [MAZE, OTHER_MAZE].map(|maze| {
        let server = serve_file(&Folder::new(), maze, "");
        let id = open_session(&server, json!({"name": "bot"}));
        let mut answers = Vec::new();
        // The second /awake ends a game, whose maze then comes again.
        for route in ["awake", "walk/rr", "awake", "move/right"] {
            assert_eq!(server.get(&format!("/sessions/{id}/{route}")).status, 200);
            for page in ["/", "/play.html", "/api/sessions", "/api/kinds", "/api/watch?session=1"] {
                answers.push(server.get(page).body);
            }
            for game in 0..4 {
                answers.push(server.get(&format!("/api/watch?session=1&game={game}&from=1")).body);
                answers.push(server.get(&format!("/api/debrief?id={id}&game={game}")).body);
            }
        }
        for answer in &answers {
            assert!(!answer.contains(&id) && !answer.contains("987654321"), "a secret in {answer}");
        }
        // When the server began is all that may differ.
        let run = server.get("/api/watch?session=1").json()["server_id"].to_string();
        answers.iter().map(|answer| answer.replace(&run, "")).collect::<Vec<_>>()
    });
    assert_eq!(seen[0], seen[1]);
}

#[test]
fn a_spectator_gets_the_steps_that_he_lacks() {
    let server = serve_file(&Folder::new(), MAZE, "");
    let watch = |query: &str| server.get(&format!("/api/watch?session=0{query}")).json();
    assert_eq!(watch("")["recording"], Value::Null);
    server.get("/awake");
    server.get("/walk/rr");
    assert_eq!(
        watch("")["recording"],
        json!({"moves": "rr", "seen": "d15", "max_steps": 500, "outcome": null})
    );

    server.get("/move/right");
    server.get("/awake");
    let rest = watch("&game=1&from=2");
    assert_eq!(rest["recording"], json!({"moves": "r", "seen": "5", "max_steps": 500, "outcome": "victory"}));
    assert_eq!(rest["session"]["score"]["mean"], 3.0);
    assert_eq!(watch("&game=1&from=99")["recording"]["moves"], "");

    server.get("/awake");
    let behind = watch("&game=1&from=2");
    assert_eq!((&behind["game"], &behind["from"]), (&json!(2), &json!(0)));
    assert_eq!(server.get("/api/watch?session=7").json()["session"], Value::Null);
}

#[test]
fn a_browser_that_reads_nothing_holds_up_neither_games_nor_the_end() {
    let folder = Folder::new();
    let server = folder.serve("daedalus");
    let mut stalled = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    // The answers are far more than a socket holds.
    stalled.write_all("GET /assets/style.css HTTP/1.1\r\n\r\n".repeat(900).as_bytes()).unwrap();
    folder.run(&format!("icarus --port {} --times 20", server.port())).ok();
    assert_has(&server.wait().ok(), "20 games, 20 solved");
}

#[test]
fn reveal_shows_the_whole_maze() {
    let server = serve_file(&Folder::new(), MAZE, "--reveal");
    server.get("/awake");
    assert_eq!(
        server.get("/api/watch?session=0").json()["recording"]["maze"],
        json!({"width": 4, "height": 2, "start": [0, 0], "treasure": [3, 0], "walls": "d157d457"})
    );
}

#[test]
fn a_player_sees_his_maze_once_it_is_over_if_it_is_his_own() {
    let own = json!({"maze": "void", "width": 4, "height": 3});
    for (flags, settings, is_shown) in [
        ("", own, true),
        ("", json!({}), false),
        ("", json!({"seed": 1}), false),
        ("", json!({"maze": "void", "width": 4}), false),
        ("--reveal", json!({}), true),
    ] {
        let server = Folder::new().serve(&format!("daedalus {flags}"));
        let id = open_session(&server, settings.clone());
        let debrief = || server.get(&format!("/api/debrief?id={id}&game=1"));
        server.get(&format!("/sessions/{id}/awake"));
        assert_eq!(debrief().status, 404);
        server.get(&format!("/sessions/{id}/awake"));
        let debrief = debrief().json();
        assert_eq!(debrief["recording"]["maze"].is_object(), is_shown, "{flags} {settings}");
        let flavours = debrief["flavours"].as_array().unwrap();
        assert_eq!(flavours.len(), if is_shown { labyrinth_icarus::Flavour::all().count() } else { 0 });
        assert!(flavours.iter().all(|flavour| flavour["recording"]["outcome"] == "victory"));
        assert_eq!(server.get("/api/debrief?id=1&game=1").status, 404);
    }
}

#[test]
fn gui_slows_icarus_without_changing_his_game() {
    let folder = Folder::new();
    let game = "labyrinth --seed 5 --width 4 --height 4 --port 0";
    let plain = folder.run(&format!("{game} --json")).json();
    let server = Server::start(&mut folder.command(&format!("{game} --gui --speed 1000")));
    let mut spectator = server.connect();
    let ended = std::iter::repeat_with(|| spectator.get("/api/sessions").json()["totals"].take())
        .find(|totals| totals["games"] == 1);
    assert_eq!(ended.unwrap()["mean"], plain["mean"]);
}

#[track_caller]
fn assert_guarded(server: &Server, data: &str) {
    for path in ["/", "/assets/dom.js", data] {
        let answer = server.get(path);
        assert_eq!(answer.status, 200, "{path}");
        assert_has(&answer.head, "content-security-policy: default-src 'none'; script-src 'self' 'sha256-");
        assert_has(&answer.head, "x-content-type-options: nosniff");
        for foreign in ["Origin: http://other.example\r\n", "Sec-Fetch-Site: cross-site\r\n"] {
            assert_eq!(server.connect().get_with(path, foreign).status, 403, "{path} {foreign}");
        }
        assert_eq!(
            server.connect().send(&format!("GET {path} HTTP/1.1\r\nHost: other.example\r\n\r\n")).status,
            403
        );
    }
    assert_eq!(server.connect().get_with("/", &format!("Filler: {}\r\n", "x".repeat(40_000))).status, 413);
    assert_eq!(server.get("/assets/../Cargo.toml").status, 404);
}

#[test]
fn every_server_has_the_guard_the_limits_and_the_policy() {
    let folder = Folder::new();
    assert_guarded(&folder.serve("daedalus"), "/api/sessions");
    assert_guarded(&folder.serve("maze --gui"), "/api/studio");
    folder.write("games.jsonl", record_line("a", "rrr", "victory"));
    assert_guarded(&folder.serve("arena view games.jsonl"), "/api/catalogue");
    folder.write("tournament.toml", TOURNAMENT);
    folder.run("arena run").ok();
    assert_guarded(&folder.serve("arena view"), "/api/standings");
}

#[test]
fn the_studio_downloads_what_the_command_writes() {
    let folder = Folder::new();
    let studio = folder.serve("maze -g -m");
    for extension in ["svg", "png", "gif", "txt", "json", "mazes"] {
        let file = format!("wilson-7x4-9.{extension}");
        // A new `.mazes` game would have another start and treasure than the page shows.
        let command = match extension {
            "mazes" => "maze convert wilson-7x4-9.json",
            _ => "maze 7x4 -a wilson --seed 9 --braid 0.5 -s",
        };
        folder.run(&format!("{command} -o {file}")).ok();
        let query = format!("algorithm=wilson&width=7&height=4&seed=9&braid=0.5&format={extension}&solve=1");
        let answer = studio.get(&format!("/api/download?{query}"));
        assert_has(&answer.head, &format!("filename={file}"));
        assert_eq!(answer.body, String::from_utf8_lossy(&std::fs::read(folder.path(&file)).unwrap()));
    }
}

#[test]
fn the_studio_refuses_what_it_cannot_show() {
    let folder = Folder::new();
    folder.run("maze 201x5 -g").fails_with("up to 200x200");
    folder.run("maze -l").fails_with("--gui");
    folder.run("maze -g -o maze.png").fails_with("--output");
    let studio = folder.serve("maze -g");
    let good = "algorithm=dfs&width=5&height=5&seed=1&braid=0&format=svg";
    for (right, wrong, cause) in [
        ("width=5", "width=201", "up to 200x200"),
        ("width=5", "width=0", "0x5"),
        ("width=5", "width=five", "width"),
        ("dfs", "spiral", "spiral"),
        ("seed=1", "seed=-1", "whole number"),
        ("braid=0", "braid=NaN", "from 0 to 1"),
    ] {
        for route in ["maze", "events", "download"] {
            let answer = studio.get(&format!("/api/{route}?{}", good.replace(right, wrong)));
            assert_eq!(answer.status, 400);
            assert_has(answer.json()["message"].as_str().unwrap(), cause);
        }
    }
}

fn record_line(player: &str, moves: &str, outcome: &str) -> String {
    json!({"version": 1, "player": player, "game": 1, "max_steps": 20, "maze": MAZE, "moves": moves, "outcome": outcome})
        .to_string()
}

#[test]
fn a_record_opens_around_lines_that_are_cut_off() {
    let folder = Folder::new();
    let (short, long) = (record_line("a", "rrr", "victory"), record_line("a", "rdurr", "victory"));
    let (lost, forged) = (record_line("<b>\u{1b}", "r", "abandoned"), record_line("c", "uuu", "victory"));
    let lines = [&short, &long[..40], "", &long, &lost, &forged, &short[..short.len() - 1]];
    folder.write("games.jsonl", format!("\u{feff}{}", lines.join("\r\n")));
    let viewer = folder.serve("arena view games.jsonl");

    let catalogue = viewer.get("/api/catalogue").json();
    let warnings = ["line 2 is left out: it is cut off", "line 7 is left out: it is cut off"];
    assert_eq!(catalogue["warnings"], json!(warnings));
    let runs =
        catalogue["game_sets"].as_array().unwrap().iter().map(|run| json!([run["player"], run["mean"]]));
    assert_eq!(runs.collect::<Value>(), json!([["a", 4.0], ["<b>\u{1b}", 20.0], ["c", 3.0]]));
    assert_eq!(
        viewer.get("/api/games?set=1").json(),
        json!([{"game": 2, "cost": 5.0, "solved": true}, {"game": 1, "cost": 3.0, "solved": true}])
    );
    assert_eq!(viewer.get("/api/game?set=1&game=1").json()["recording"]["moves"], "rrr");
    assert_eq!(viewer.get("/api/game?set=1&game=2").json()["same_maze"], json!([[1, 1], [2, 1], [3, 1]]));
    assert_has(&viewer.get("/api/game?set=3&game=1").body, "against the rules");
    for absent in ["set=0&game=1", "set=-1&game=1", "set=1&game=0", "set=1&game=3"] {
        assert_eq!(viewer.get(&format!("/api/game?{absent}")).status, 404);
    }

    folder.write("games.jsonl", "");
    assert_has(&viewer.get("/api/game?set=1&game=1").body, "has changed");
    let ended = viewer.signal(Signal::SIGINT);
    assert_has(&ended.stderr, warnings[1]);
    ended.ok();
}

#[test]
fn view_says_why_a_file_has_nothing_to_show() {
    let folder = Folder::new();
    folder.run("arena view absent.jsonl").fails_with("absent.jsonl");
    folder.run("arena view .").fails_with("plain file");
    for (content, cause) in
        [("", "holds no game"), (MAZE, "not a game record"), (r#"{"version":2}"#, "upgrade")]
    {
        folder.write("games.jsonl", content);
        folder.run("arena view games.jsonl").fails_with(cause);
    }
    folder.write("tournament.toml", TOURNAMENT);
    folder.run("arena view").fails_with("`arena run`");
}

#[test]
fn a_utf16_record_opens_or_is_refused_with_the_cure() {
    let folder = Folder::new();
    let line = record_line("a", "rrr", "victory") + "\r\n";
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let utf16 = |text: &str| text.encode_utf16().flat_map(to_bytes).collect::<Vec<_>>();
        folder.write("games.jsonl", utf16(&format!("\u{feff}{line}{line}")));
        let second = folder.serve("arena view games.jsonl").get("/api/game?set=1&game=2").json();
        assert_eq!(second["recording"]["moves"], "rrr");
        folder.write("games.jsonl", utf16(&line));
        folder.run("arena view games.jsonl").fails_with("UTF-16").fails_with("save the file as UTF-8");
        folder.write("games.jsonl", [line.as_bytes(), &utf16(&line)].concat());
        assert_has(&folder.serve("arena view games.jsonl").get("/api/catalogue").body, "UTF-16");
    }
}

#[test]
fn view_tells_files_apart_by_their_content() {
    let folder = Folder::new();
    let inline_tables = "games = 5\nicarus = [\n{\"name\" = 'a:', builtin = 'random'},\n]\n\
        daedalus = [{name = 'b', builtin = 'prim'}]\n";
    for (name, content) in [("t.toml.txt", TOURNAMENT), ("cup", inline_tables), ("cup2.jsonl", TOURNAMENT)] {
        folder.write(name, format!("\u{feff}# The cup\r\n\r\n{content}"));
        folder.run(&format!("arena view {name}")).fails_with("`arena run");
        folder.run(&format!("arena run {name}")).ok();
        assert_eq!(
            folder.serve(&format!("arena view {name}")).get("/api/standings").json()["complete"],
            true
        );
    }
    std::fs::copy(folder.path("cup.sqlite"), folder.path("backup.jsonl")).unwrap();
    assert_eq!(folder.serve("arena view backup.jsonl").get("/api/standings").json()["complete"], true);
    for name in ["games.toml", "games.sqlite", "games"] {
        folder.write(name, format!("[run = 3]\n{}", record_line("a=b", "rrr", "victory")));
        let catalogue = folder.serve(&format!("arena view {name}")).get("/api/catalogue").json();
        assert_eq!(catalogue["game_sets"][0]["player"], "a=b");
    }
}
