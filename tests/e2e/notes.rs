//! Notes on moves: what a stdio bot prints to standard error stays with its game and its step.
#![cfg(target_os = "linux")]

use labyrinth_rules::{GameNotes, Record};

use crate::support::{Folder, assert_has};

/// It walks to and fro through the first door for `LENGTH` steps, and gives up. `NOTE` is what it prints.
const BOT: &str = r#"
import json, sys
SIDES = {"top": "up down", "right": "right left", "bottom": "down up", "left": "left right"}
game = 0
for line in sys.stdin:
    message = json.loads(line)
    if message["event"] == "awake":
        game, step = game + 1, 0
        moves = next(SIDES[side] for side in SIDES if not message["survey"][side]).split()
    if message["event"] != "end":
        NOTE
        print(moves[step % 2] if step < LENGTH else "giveup", flush=True)
        step += 1
"#;
const PLAYER: &str = "--bot 'python3 bot.py' --stdio --maze prim --seed 1";
const GAME_AND_STEP: &str = r#"print(f"secret {game} {step}", file=sys.stderr)"#;

fn folder_with_bot(note: &str, length: u32) -> Folder {
    let folder = Folder::new();
    folder.write("bot.py", BOT.replace("NOTE", note).replace("LENGTH", &length.to_string()));
    folder
}

fn recorded(folder: &Folder, games: u32) -> Vec<Record> {
    folder.run(&format!("arena score {PLAYER} --games {games} --record games.jsonl"));
    let text = folder.read("games.jsonl");
    let records = text.lines().map(|line| line.parse::<Record>().unwrap());
    records.filter(|record| record.player.contains("bot.py")).collect()
}

#[test]
#[ignore = "needs Python"]
fn every_note_is_recorded_at_its_step() {
    let records = recorded(&folder_with_bot(GAME_AND_STEP, 300), 40);
    assert_eq!(records.len(), 40);
    for record in records {
        let answers = record.moves.len() + usize::from(record.moves.len() == 300);
        assert_eq!(record.notes.len(), answers);
        for (step, note) in (0..).zip(&record.notes) {
            assert_eq!(note.step, step);
            assert!(note.text.ends_with(&format!(" {step}\n")) && note.text.lines().count() == 1, "{note:?}");
        }
    }
}

#[test]
#[ignore = "needs Python"]
fn the_record_of_a_silent_bot_has_no_field_for_notes() {
    let folder = folder_with_bot("pass", 4);
    assert_eq!(recorded(&folder, 2).len(), 2);
    assert!(!folder.read("games.jsonl").contains("notes"));
}

#[test]
#[ignore = "needs Python"]
fn notes_end_at_the_limit_but_a_crash_is_kept() {
    let note = r#"print("x" * (50_000 if step == 0 else 9_999), file=sys.stderr); assert step < 40, "lost""#;
    let record = recorded(&folder_with_bot(note, 100), 1).remove(0);
    assert_has(&record.notes[0].text, "This note had 50001 bytes");
    let [.., limit, crash] = &record.notes[..] else { panic!() };
    assert_eq!(limit.step, 25);
    assert_has(&limit.text, "A game keeps 256 KB of notes");
    assert_eq!(crash.step, 40);
    assert_has(&crash.text, "AssertionError: lost");
    let bytes: usize = record.notes.iter().map(|note| note.text.len()).sum();
    assert!(bytes < GameNotes::MAX_BYTES + 17 * 1024);
}

#[test]
#[ignore = "needs Python"]
fn a_replay_marks_games_and_steps() {
    let output = folder_with_bot(GAME_AND_STEP, 2).run(&format!("arena score {PLAYER} --replay 503")).ok();
    assert_has(
        &output,
        "-- Game 502, step 2\nsecret 2 2\n-- Game 503, step 0\nsecret 3 0\n-- Game 503, step 1\n",
    );
}

#[test]
#[ignore = "needs Python"]
fn of_a_tournament_only_the_author_gets_the_notes() {
    let folder = folder_with_bot(GAME_AND_STEP, 4);
    folder.write(
        "cup.toml",
        "games = 30\nseed = 1\n\
         [[icarus]]\nname = 'ada'\ncommand = 'python3 bot.py'\ntransport = 'stdio'\n\
         [[daedalus]]\nname = 'prim'\nbuiltin = 'prim'\n",
    );
    folder.run("arena run cup.toml").ok();
    folder.run("arena report cup.toml --feedback pages").ok();
    folder.run("arena report cup.toml --html site").ok();
    assert_has(&folder.read("pages/ada-icarus.html"), r#""text":"secret "#);
    assert!(!folder.read("pages/prim-daedalus.html").contains("secret "));
    assert!(!folder.read("site/data/1/1.js").contains("secret"));

    let server = folder.serve("arena view cup.toml");
    let rows = server.get("/api/games?set=1").json();
    let has_notes = |row: &serde_json::Value| {
        server.get(&format!("/api/game?set=1&game={}", row["game"])).json().get("notes").is_some()
    };
    let with_notes: Vec<_> = rows.as_array().unwrap().iter().map(has_notes).collect();
    assert_eq!(with_notes, [[true; 10], [false; 10], [false; 10]].concat());
}

#[test]
#[ignore = "needs Python"]
fn a_bot_that_hangs_from_notes_on_standard_output_is_told_that_cause() {
    let folder = Folder::new();
    folder
        .write("bot.py", "import sys\nfor line in sys.stdin: print('thinking', 'up', sep='\\n', flush=True)");
    let ended = folder.run("arena score --bot 'python3 bot.py' --stdio --maze prim -g 20 --move-timeout 1");
    assert_has(&(ended.stdout + &ended.stderr), "fell behind its input after it printed \"thinking\"");
}
