//! Many players on one server.

use nix::sys::signal::Signal;
use serde_json::json;

use crate::protocol::corridor;
use crate::support::{Folder, Server, assert_has};

/// Opens a session, and returns the path of its routes.
fn open(server: &Server, body: &str) -> String {
    let created = server.connect().post("/sessions", body);
    assert_eq!(created.status, 201, "{created:?}");
    let path = format!("/sessions/{}", created.json()["id"].as_str().unwrap());
    assert_eq!(created.json()["url"], format!("{}{path}", server.url));
    path
}

#[test]
fn sessions_keep_apart_and_the_server_waits_for_them() {
    let server = corridor(&Folder::new(), "");
    let (ann, bob) = (open(&server, r#"{"name":"ann"}"#), open(&server, ""));
    server.get(&format!("{ann}/awake"));
    server.get(&format!("{bob}/awake"));
    server.get(&format!("{bob}/walk/rl"));
    assert_eq!(server.get("/done").status, 200);
    server.get(&format!("{ann}/walk/rrr"));
    server.get(&format!("{bob}/walk/rrr"));
    assert_eq!(
        server.get(&format!("{ann}/done")).json(),
        json!({"games": 1, "solved": 1, "mean": 3.0, "ci95": null})
    );
    assert_eq!(server.get(&format!("{ann}/awake")).status, 404);
    assert_eq!(server.get(&format!("{bob}/done")).json()["mean"], 5.0);
    assert_has(&server.wait().ok(), "2 games, 2 solved, mean 4.0");
}

#[test]
fn practice_stays_out_of_the_totals() {
    let folder = Folder::new();
    let server = folder.serve("daedalus");
    let settings = "--times 20 --maze circle -x 7 -y 6 --seed 5 --json";
    let practice = folder.run(&format!("icarus --practice --url {} {settings}", server.url)).json();
    assert_eq!(practice, folder.run(&format!("labyrinth --port 0 {settings}")).json());
    folder.run(&format!("icarus --session --times 3 --url {}/", server.url)).ok();
    assert_has(&server.signal(Signal::SIGTERM).ok(), "3 games, 3 solved");
}

#[test]
fn each_session_has_its_own_mazes_and_an_id_that_the_seed_does_not_give() {
    let run = || {
        let server = Folder::new().serve("daedalus --seed 1");
        [open(&server, ""), open(&server, "")].map(|path| {
            ((0..12).map(|_| server.get(&format!("{path}/awake")).body).collect::<String>(), path)
        })
    };
    let (first, again) = (run(), run());
    assert_ne!(first[0].0, first[1].0);
    assert_eq!(first[1].0, again[1].0);
    assert_ne!(first[0].1, again[0].1);
}

#[test]
fn bad_settings_are_refused_with_their_cause() {
    let server = Folder::new().serve("daedalus");
    for (body, cause) in [
        (r#"{"width":201}"#, "at most 200"),
        (r#"{"width":1,"height":1}"#, "two rooms"),
        (r#"{"maze":"prym"}"#, "choose one of prim"),
        (r#"{"max_steps":0}"#, "from 1 to"),
        (r#"{"widht":5}"#, "unknown field"),
        (r#"{"seed":-1}"#, "invalid value"),
        ("[]", "JSON object"),
        ("name=ann", "JSON object"),
        (&json!({"name": "n".repeat(101)}).to_string(), "100 characters"),
    ] {
        let answer = server.connect().post("/sessions", body);
        assert_eq!((answer.status, &answer.json()["error"]), (400, &json!(true)), "{body}");
        assert_has(&answer.body, cause);
    }
}

#[test]
fn sessions_past_the_limit_are_refused_until_one_ends() {
    let server = Folder::new().serve("daedalus");
    let first = open(&server, "");
    let mut class = server.connect();
    assert_eq!((2..20_000).find(|_| class.post("/sessions", "").status == 429), Some(10_001));
    server.get(&format!("{first}/done"));
    open(&server, "");
}

#[test]
fn an_idle_session_expires_and_pays_for_its_game() {
    let server = corridor(&Folder::new(), "--idle-timeout 2");
    let idler = open(&server, "");
    assert_eq!(server.get(&format!("{idler}/awake")).status, 200);
    server.get("/done");
    assert_has(&server.wait().ok(), "1 game, 0 solved, mean 500.0");
}

#[test]
fn jobs_share_the_games_and_score_as_they_do_alone() {
    let folder = Folder::new();
    let play = |icarus: &[&str]| {
        let server = folder.serve("daedalus --seed 3 -x 5 -y 5");
        for flags in icarus {
            folder.run(&format!("icarus --ia mostlyright --url {} {flags}", server.url)).ok();
        }
        server.signal(Signal::SIGTERM).ok()
    };
    let together = play(&["--jobs 3 --times 20"]);
    assert_has(&together, "20 games, 20 solved");
    assert_eq!(together, play(&["--session -t 7", "--session -t 7", "--session -t 6"]));
}
