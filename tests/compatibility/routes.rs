//! Every route of 0.1.0, with its statuses and fields.

use serde_json::{Value, json};

use crate::support::{Folder, Server, assert_keeps};

fn reply([top, right, bottom, left]: [bool; 4], victory: bool, message: &str, error: bool) -> Value {
    let survey = json!({"top": top, "right": right, "bottom": bottom, "left": left});
    json!({"survey": survey, "victory": victory, "message": message, "error": error})
}

/// Wins the first game of `-x 3 -y 2 --seed 5` in 5 steps, and begins and leaves another.
fn play(server: &Server, prefix: &str) {
    let expect = |path: &str, status: u16, fields: Value| {
        let answer = server.get(&format!("{prefix}{path}"));
        assert_eq!(answer.status, status, "{path}");
        assert!(answer.head.contains("content-type: application/json"), "{path}");
        assert_keeps(&fields, &answer.json(), &[], path);
    };
    let start = reply([true, false, false, true], false, "", false);
    expect("/move/up", 409, json!({"victory": false, "error": true}));
    expect("/awake", 200, start.clone());
    expect("/move/up", 409, reply([false; 4], false, "Can't walk through walls", true));
    expect("/move/north", 400, json!({"victory": false, "error": true}));
    expect("/move/right", 200, reply([true, false, true, false], false, "", false));
    expect("/move/left", 200, start);
    expect("/neighbours", 200, json!({"neighbours": ["right", "down"]}));
    expect("/neighbors", 200, json!({"neighbours": ["right", "down"]}));
    expect("/walk/rru", 409, json!({"moved": 2, "error": true}));
    expect("/move/down", 200, reply([false; 4], true, "Victory achieved in 5 steps \n", false));
    expect("/move/up", 409, reply([false; 4], false, "Victory", true));
    assert!(server.get(&format!("{prefix}/awake")).head.contains("labyrinth-max-steps: 9"));
    let done = server.get(&format!("{prefix}/done"));
    assert_eq!(done.status, 200);
    assert_keeps(&json!({"games": 2, "solved": 1, "mean": 7, "ci95": 0}), &done.json(), &["ci95"], "/done");
}

#[test]
fn the_main_routes_play_and_done_ends_the_server() {
    let folder = Folder::new();
    let mut server = folder.serve("daedalus -p 0 -x 3 -y 2 -m 9 --seed 5");
    play(&server, "");
    assert!(server.child.wait().unwrap().success());
}

#[test]
fn a_session_has_the_same_routes() {
    let folder = Folder::new();
    let server = folder.serve("daedalus -p 0");
    let body = r#"{"name": "ada", "maze": "prim", "width": 3, "height": 2, "seed": 5, "max_steps": 9}"#;
    let created = server.send("POST", "/sessions", body);
    assert_eq!(created.status, 201);
    let prefix = format!("/sessions/{}", created.json()["id"].as_str().unwrap());
    let url = format!("http://127.0.0.1:{}{prefix}", server.port);
    assert_eq!(created.json()["url"], url);
    assert!(created.head.contains(&format!("location: {url}").to_lowercase()));
    play(&server, &prefix);
    assert_eq!(server.get(&format!("{prefix}/awake")).status, 404);
    assert_eq!(server.send("POST", "/sessions", "").status, 201);
}

#[test]
fn a_lost_game_ends_with_an_error_and_then_with_victory() {
    let folder = Folder::new();
    let server = folder.serve("daedalus -p 0 -x 3 -y 2 -m 1 --seed 5");
    server.get("/awake");
    assert_eq!(server.get("/move/right").status, 200);
    for victory in [false, true, true] {
        let answer = server.get("/move/left");
        assert_eq!(answer.status, 409);
        assert_keeps(&json!({"victory": victory, "error": true}), &answer.json(), &[], "/move/left");
    }
    let done = server.get("/done").json();
    assert_keeps(&reply([false; 4], false, "", false), &done, &[], "/done");
}

#[test]
fn the_server_describes_itself() {
    let folder = Folder::new();
    let server = folder.serve("daedalus -p 0");
    assert_eq!(server.get("/healthz").json()["status"], "ok");
    let description = server.get("/openapi.json").json();
    for path in ["/awake", "/move/{direction}", "/walk/{moves}", "/neighbours", "/done", "/sessions"] {
        assert!(description["paths"][path].is_object(), "{path}");
    }
    assert_eq!(server.get("/no-such-route").status, 404);
}

#[test]
fn the_pages_are_served() {
    let folder = Folder::new();
    for (line, pages) in [
        ("daedalus -p 0 -g --reveal", &["/", "/play.html"][..]),
        ("labyrinth --port 0 --gui", &["/"]),
        ("maze 5x4 -g -m -p 0", &["/"]),
        ("maze 5x4 --gui --medium --port 0", &["/"]),
        ("maze 5x4 --ui -l -s", &["/"]),
        ("maze 5x4 --ui --large", &["/"]),
        ("arena view finished/tournament.toml -p 0", &["/", "/replay.html"]),
        ("arena view record.jsonl --port 0", &["/"]),
    ] {
        let server = folder.serve(line);
        for page in pages {
            let answer = server.get(page);
            assert!(answer.status == 200 && answer.head.contains("text/html"), "{line}: {page}");
        }
    }
}
