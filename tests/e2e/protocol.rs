//! The routes of a game, exchange by exchange.

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::support::{Answer, Folder, Server, assert_has};

/// A corridor of four rooms, with the start at its left end and the treasure at its right.
pub const CORRIDOR: &str = "4 1 0 0 3 0 d557";

pub fn corridor(folder: &Folder, flags: &str) -> Server {
    folder.write("corridor.mazes", CORRIDOR);
    folder.serve(&format!("daedalus --maze-file corridor.mazes {flags}"))
}

fn verdict(answer: &Answer) -> (u16, Value, Value) {
    (answer.status, answer.json()["error"].clone(), answer.json()["victory"].clone())
}

fn refused(status: u16, victory: bool) -> (u16, Value, Value) {
    (status, json!(true), json!(victory))
}

#[test]
fn a_game_is_answered_byte_for_byte_as_in_2015() {
    let server = corridor(&Folder::new(), "");
    let mut bot = server.connect();
    let blank = r#"{"survey":{"top":false,"right":false,"bottom":false,"left":false}"#;
    let passage = r#"{"survey":{"top":true,"right":false,"bottom":true,"left":false},"victory":false,"message":"","error":false}"#;
    for (path, status, body) in [
        ("/awake?x=1", 200, passage.replace(r#""left":false"#, r#""left":true"#)),
        (
            "/move/up",
            409,
            format!(r#"{blank},"victory":false,"message":"Can't walk through walls","error":true}}"#),
        ),
        ("/move/right", 200, passage.to_owned()),
        ("/move/right", 200, passage.to_owned()),
        (
            "/move/right",
            200,
            format!(r#"{blank},"victory":true,"message":"Victory achieved in 3 steps \n","error":false}}"#),
        ),
        ("/move/left", 409, format!(r#"{blank},"victory":false,"message":"Victory","error":true}}"#)),
    ] {
        let answer = bot.get(path);
        assert_eq!((answer.status, answer.body), (status, body), "{path}");
        assert_has(&answer.head, "content-type: application/json; charset=utf-8");
    }
    assert_eq!(bot.get("/move/north").status, 400);
    assert_eq!(bot.get("/done").status, 200);
    assert_has(
        &server.wait().ok(),
        "Labyrinth solved 1 times with an avg of 3 steps\n1 game, 1 solved, mean 3.0 steps",
    );
}

#[test]
fn invalid_requests_are_refused_and_change_nothing() {
    let server = corridor(&Folder::new(), "");
    let mut bot = server.connect();
    for path in ["/move/up", "/walk/r", "/neighbours"] {
        assert_eq!(verdict(&bot.get(path)), refused(409, false), "{path} before /awake");
    }
    assert_eq!(verdict(&bot.get("/nowhere")), refused(404, false));
    assert_eq!(verdict(&bot.post("/awake", "")), refused(405, false));
    assert_eq!(bot.send("HEAD /done HTTP/1.1\r\nHost: localhost\r\n\r\n").status, 405);
    let redirect = bot.get("/move/up/");
    assert_eq!(redirect.status, 301);
    assert_has(&redirect.head, "location: /move/up\n");
    assert_eq!(bot.get("//localhost/").status, 404);
    assert_has(&server.signal(Signal::SIGINT).ok(), "0 games, 0 solved");
}

#[test]
fn neighbours_are_free_and_hide_the_treasure_room() {
    let server = corridor(&Folder::new(), "");
    let mut bot = server.connect();
    bot.get("/awake");
    let mut room = bot.get("/move/right").json();
    room["neighbours"] = json!(["right", "left"]);
    assert_eq!(bot.get("/neighbours").json(), room);
    assert_eq!(bot.get("/neighbors").json(), room);
    assert_has(&bot.get("/walk/rr").body, "in 3 steps");
    assert_eq!(verdict(&bot.get("/neighbours")), refused(409, false));
}

#[test]
fn a_walk_stops_at_a_wall_the_treasure_or_the_limit() {
    let server = corridor(&Folder::new(), "--max-steps 5");
    let mut bot = server.connect();
    for (moves, status, moved, message) in [
        ("rrl", 200, 3, ""),
        ("rur", 409, 1, "Can't walk through walls"),
        ("rrrll", 200, 3, "Victory achieved in 3 steps"),
        ("rlrrr", 200, 5, "Victory achieved in 5 steps"),
        ("rlrlrl", 409, 5, "Out of steps"),
        ("rrx", 400, 0, "Unknown direction"),
    ] {
        bot.get("/awake");
        let answer = bot.get(&format!("/walk/{moves}"));
        assert_eq!((answer.status, &answer.json()["moved"]), (status, &json!(moved)), "{moves}");
        assert_has(&answer.body, message);
    }
}

#[test]
fn a_bot_that_circles_for_ever_is_told_that_the_game_is_over_and_pays_the_limit() {
    let server = corridor(&Folder::new(), "--max-steps 4");
    let mut bot = server.connect();
    assert_has(&bot.get("/awake").head, "labyrinth-max-steps: 4");
    assert_eq!(bot.get("/walk/rlrl").status, 200);
    assert_eq!(verdict(&bot.get("/move/right")), refused(409, false));
    for path in ["/move/right", "/move/up", "/walk/rr", "/move/north"] {
        assert_eq!(verdict(&bot.get(path)), refused(409, true));
    }
    bot.get("/done");
    assert_has(
        &server.wait().ok(),
        "solved 0 times with an avg of 0 steps\n1 game, 0 solved, mean 4.0 steps",
    );
}

#[test]
fn a_bot_that_ignores_errors_is_told_that_the_game_is_over() {
    let server = corridor(&Folder::new(), "--max-steps 50");
    let mut bot = server.connect();
    for (opening, repeated) in
        [("/walk/r", "/move/up"), ("/walk/r", "/move/north"), ("/walk/rrr", "/move/left")]
    {
        bot.get("/awake");
        bot.get(opening);
        let tries = (1..1000).find(|_| bot.get(repeated).json()["victory"] == true);
        assert!(matches!(tries, Some(201 | 202)), "{repeated}: {tries:?}");
    }
    bot.get("/done");
    assert_has(&server.wait().ok(), "3 games, 1 solved, mean 34.3");
}

#[test]
fn giving_up_costs_the_limit_and_signals_print_the_score() {
    for signal in [Signal::SIGINT, Signal::SIGTERM] {
        let server = corridor(&Folder::new(), "");
        // Each on a new connection, and no `/done`, like the bot of 2015 that exits at its first victory.
        for path in ["/awake", "/move/right", "/awake", "/walk/rrr"] {
            server.get(path);
        }
        assert_has(
            &server.signal(signal).ok(),
            "solved 1 times with an avg of 3 steps\n2 games, 1 solved, mean 251.5",
        );
    }
}

#[test]
fn a_repeated_done_gets_the_same_answer() {
    let server = corridor(&Folder::new(), "--keep-running");
    server.get("/awake");
    let first = server.get("/done");
    assert_eq!((&first.json()["games"], &first.json()["error"]), (&json!(1), &json!(false)));
    assert_eq!(server.get("/done").body, first.body);
    server.get("/awake");
    server.get("/walk/rrr");
    assert_eq!(server.get("/done").json()["mean"], 3.0);
    assert_has(&server.signal(Signal::SIGTERM).ok(), "2 games, 1 solved");
}

#[test]
fn pages_of_other_sites_are_refused() {
    let server = corridor(&Folder::new(), "");
    let mut browser = server.connect();
    for header in [
        "Origin: http://site.example",
        "Origin: null",
        "Origin: http://127.0.0.1:1",
        "Referer: http://site.example/",
        "Sec-Fetch-Site: cross-site",
        "Sec-Fetch-Site: same-site",
    ] {
        assert_eq!(
            verdict(&browser.get_with("/done", &format!("{header}\r\n"))),
            refused(403, false),
            "{header}"
        );
    }
    for (host, status) in [
        ("site.example:8013", 403),
        ("127.0.0.1.site.example", 403),
        ("localhost:8013", 200),
        ("[::1]:8013", 200),
    ] {
        assert_eq!(
            browser.send(&format!("GET /awake HTTP/1.1\r\nHost: {host}\r\n\r\n")).status,
            status,
            "{host}"
        );
    }
    let own_page = format!("Origin: {0}\r\nReferer: {0}/play\r\nSec-Fetch-Site: same-origin\r\n", server.url);
    for headers in [&own_page, "Sec-Fetch-Site: none\r\n", "Sec-Fetch-Mode: cors\r\n"] {
        assert_eq!(browser.get_with("/awake", headers).status, 200, "{headers}");
    }
}

#[test]
fn any_host_name_is_fine_when_the_server_is_open_to_others() {
    let server = corridor(&Folder::new(), "--host 0.0.0.0");
    assert_eq!(server.connect().send("GET /awake HTTP/1.1\r\nHost: daedalus:8013\r\n\r\n").status, 200);
}

#[test]
fn oversized_requests_get_a_json_error() {
    let server = corridor(&Folder::new(), "");
    server.get("/awake");
    assert_eq!(server.get(&format!("/walk/{}", "u".repeat(10_000))).status, 409);
    assert_eq!(verdict(&server.get(&format!("/walk/{}", "r".repeat(10_001)))), refused(414, false));
    assert_eq!(verdict(&server.get(&format!("/walk/{}", "r".repeat(1_000_000)))), refused(413, false));
    assert_eq!(verdict(&server.connect().post("/sessions", &" ".repeat(1_000_000))), refused(413, false));
}

#[test]
fn a_slow_request_is_cut_off_while_a_thinking_or_loading_bot_is_not() {
    let server = corridor(&Folder::new(), "");
    let (mut thinking, mut loading, mut slow_body, mut expecting) =
        (server.connect(), server.connect(), server.connect(), server.connect());
    thinking.get("/awake");
    let post = "POST /sessions HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n";
    assert_eq!(expecting.send(&format!("{post}Expect: 100-continue\r\n\r\n")).status, 100);
    std::thread::scope(|scope| {
        scope.spawn(|| assert_eq!(verdict(&slow_body.send(&format!("{post}\r\n{{"))), refused(408, false)));
        assert_eq!(verdict(&server.connect().send("GET /awake HTTP/1.1\r\nHost: loc")), refused(408, false));
    });
    assert_eq!(verdict(&expecting.send("")), refused(408, false));
    assert_eq!(loading.get("/move/right").status, 200);
    assert_eq!(thinking.get("/walk/rr").json()["victory"], true);
}

#[test]
fn a_body_may_follow_100_continue() {
    let server = corridor(&Folder::new(), "");
    let mut bot = server.connect();
    let head =
        "POST /sessions HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\nExpect: 100-continue\r\n\r\n";
    assert_eq!(bot.send(head).status, 100);
    assert_eq!(bot.send("{}").status, 201);
}

#[test]
fn a_wrong_method_is_told_the_right_ones() {
    let server = corridor(&Folder::new(), "");
    let mut bot = server.connect();
    for (request, allowed) in [
        ("POST /awake", "get"),
        ("HEAD /awake", "get"),
        ("OPTIONS /move/up", "get"),
        ("HEAD /sessions/1/walk/r", "get"),
        ("DELETE /sessions/1/done", "get"),
        ("GET /sessions", "post"),
        ("GET /sessions/", "post"),
        ("POST /healthz", "get,head"),
        ("POST /", "get,head"),
    ] {
        let answer = bot.send(&format!("{request} HTTP/1.1\r\nHost: localhost\r\n\r\n"));
        let allow = answer.head.lines().find_map(|line| line.strip_prefix("allow: "));
        assert_eq!((answer.status, allow), (405, Some(allowed)), "{request}");
    }
}

#[test]
fn a_trailing_slash_loses_neither_the_method_nor_the_query() {
    let server = corridor(&Folder::new(), "");
    let mut bot = server.connect();
    assert_eq!(bot.post("/sessions/", r#"{"name":"ada"}"#).status, 201);
    assert_eq!(bot.post("/sessions//", "").status, 308);
    assert_has(&bot.get("/awake/?x=1").head, "location: /awake?x=1\n");
}

#[test]
fn every_route_in_the_openapi_description_answers_as_described() {
    let server = corridor(&Folder::new(), "--keep-running");
    let description = server.get("/openapi.json").json();
    let paths = description["paths"].as_object().unwrap();
    assert_eq!(paths.len(), 14);
    for (path, methods) in paths {
        let created = server.connect().post("/sessions", "");
        let filled = path
            .replace("{id}", created.json()["id"].as_str().unwrap())
            .replace("{direction}", "right")
            .replace("{moves}", "r");
        let (method, answer) =
            if path == "/sessions" { ("post", created) } else { ("get", server.get(&filled)) };
        assert!(
            answer.status != 404 && methods[method]["responses"][answer.status.to_string()].is_object(),
            "{path}: {answer:?}"
        );
    }
    for reference in description.to_string().split("#/components/schemas/").skip(1) {
        assert!(description["components"]["schemas"][reference.split('"').next().unwrap()].is_object());
    }
}
