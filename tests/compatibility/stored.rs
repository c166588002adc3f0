//! Files that 0.1.0 and ec85b24 wrote open whole. `ladder.rs` has the ladder's.

use std::collections::BTreeMap;

use labyrinth_arena::job::{StoredGame, StoredMaze};
use labyrinth_arena::ranking::PairingId;
use labyrinth_arena::tournament::{GameOrder, Results, Run, Tournament};
use labyrinth_maze::Direction;
use labyrinth_rules::RecordFile;
use labyrinth_rules::{Outcome, Record};
use serde_json::{Value, json};

use crate::support::{Folder, assert_keeps};

/// The fields of a report that follow from statistics or wording, and not from the stored games.
const FREE: &[&str] = &["ci95", "rank", "verdict", "detectable"];

fn block_on<T>(future: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_multi_thread().enable_all().build().unwrap().block_on(future)
}

fn games_of(folder: &Folder, file: &str, pairing: i64) -> Vec<StoredGame> {
    let pairing = PairingId(pairing);
    block_on(async {
        let results = Results::open(&folder.path(file)).await.unwrap();
        let mut games = Vec::new();
        for summary in results.games(pairing, GameOrder::Number, 0, 1000).await.unwrap() {
            games.push(results.game(pairing, summary.number).await.unwrap().unwrap());
        }
        results.close().await;
        games
    })
}

/// The pairings that are stored, and those that are left to play.
fn kept_and_left(folder: &Folder, file: &str) -> (u64, u64) {
    let run = Run::prepare(&Tournament::load(&folder.path(file)).unwrap(), &[]).unwrap();
    (run.kept(), run.pairings())
}

#[test]
fn a_record_opens_with_every_way_a_game_can_end() {
    let folder = Folder::new();
    let expected = [
        ("default", 1, "rdr", Outcome::Victory, 3),
        ("default", 2, "", Outcome::Victory, 0),
        ("default", 3, "rlrlr", Outcome::OutOfSteps, 5),
        // Too many refused moves.
        ("default", 4, "r", Outcome::OutOfSteps, 5),
        ("default", 5, "rd", Outcome::Abandoned, 5),
        ("Adá \"<b>\"", 1, "", Outcome::Abandoned, 5),
    ];
    let text = folder.read("record.jsonl");
    assert_eq!(text.lines().count(), expected.len());
    for (line, (player, number, moves, outcome, cost)) in text.lines().zip(expected) {
        let record: Record = line.parse().unwrap();
        assert_eq!((record.player.as_str(), record.game, record.max_steps), (player, number, 5));
        let game = record.replay().unwrap();
        assert!(line.contains(&game.puzzle().to_string()));
        assert_eq!(Direction::to_letters(game.state().moves()), moves);
        assert_eq!((game.state().outcome(), game.state().cost()), (Some(outcome), cost));
    }
    assert!(RecordFile::open(&folder.path("record.jsonl")).unwrap().warnings().is_empty());
    assert_eq!(folder.serve("arena view record.jsonl").get("/").status, 200);
}

#[test]
fn a_record_grows_and_keeps_its_games() {
    let folder = Folder::new();
    let before = folder.read("record.jsonl");
    folder.run("labyrinth -p 0 -t 2 --record record.jsonl");
    assert_eq!(folder.read("record.jsonl").strip_prefix(&before).unwrap().lines().count(), 2);
    assert!(RecordFile::open(&folder.path("record.jsonl")).unwrap().warnings().is_empty());
}

/// The record has `refused`, `kind`, `braid`, `seed`, `hiding_places` and `all_rooms`.
#[test]
fn a_record_with_every_optional_field_gives_its_steps() {
    let folder = Folder::new();
    let output = folder.attempt("arena report ec85b24/record.jsonl --json");
    assert_eq!(String::from_utf8_lossy(&output.stderr), "", "no line is left out");
    let report = serde_json::from_slice(&output.stdout).unwrap();
    assert_keeps(&folder.read_json("ec85b24/record-report.json"), &report, &["replay"], "report");
    assert_eq!(folder.serve("arena view ec85b24/record.jsonl").get("/").status, 200);
}

/// One file has an outside bot on a suite. The other has two flavours, on an algorithm and on a maze file that is gone.
#[test]
fn a_saved_score_serves_as_a_baseline() {
    let folder = Folder::new();
    for (file, icarus, saved_player) in [
        ("ec85b24/score-suite", "classicrandom", "python3 search.py up,right,down,left"),
        ("ec85b24/score-mazes", "classicrandom", "classicrandom"),
        ("ec85b24/score-mazes", "mostlyright", "mostlyright"),
    ] {
        let score = folder.json(&format!("arena score --ia {icarus} --baseline {file}.json --json"));
        assert_eq!(score["seed"], 5);
        let row = |name: &str, maze: &Value| {
            let rows = score["results"].as_array().unwrap();
            rows.iter().find(|row| row["icarus"] == name && &row["maze"] == maze).unwrap()
        };
        let mut saved_rows = folder.read_json(&format!("{file}-results.json")).as_array().unwrap().clone();
        saved_rows.retain(|saved| saved["icarus"] == saved_player);
        assert!(saved_rows.len() >= 2);
        for saved in &saved_rows {
            assert_keeps(saved, row(&format!("{saved_player} (saved)"), &saved["maze"]), &["icarus"], file);
            let difference = row(icarus, &saved["maze"])["against_baseline"]["mean"].as_f64().unwrap();
            assert!(icarus != saved_player || difference.abs() < 1e-9, "{icarus} met other games: {score}");
        }
    }
}

#[test]
fn a_json_maze_opens() {
    let folder = Folder::new();
    let solved = folder.json("maze solve maze.json -f json");
    assert_keeps(&folder.read_json("maze.json"), &solved, &["version"], "maze.json");
}

#[test]
fn a_finished_store_gives_its_report() {
    let folder = Folder::new();
    let report = folder.json("arena report finished/tournament.toml --json");
    assert_keeps(&folder.read_json("finished/report.json"), &report, FREE, "report");
    assert_eq!(kept_and_left(&folder, "finished/tournament.toml"), (9, 0));
}

/// The store has repositories, teams, a roster's columns, a suite, a generator, checks, a finding and faults.
#[test]
fn the_store_of_a_class_gives_its_report_grades_and_pages() {
    let folder = Folder::new();
    let file = "ec85b24/class/tournament.toml";
    let report = folder.json(&format!("arena report {file} --json"));
    let free = [FREE, &["left_out"]].concat();
    // The order of the standings follows the ranks, which may change.
    let by_name = |mut report: Value| {
        for side in ["icarus", "daedalus"] {
            report[side].as_array_mut().unwrap().sort_by_key(|entry| entry["name"].to_string());
        }
        report
    };
    assert_keeps(&by_name(folder.read_json("ec85b24/class/report.json")), &by_name(report), &free, "report");

    let stored_cells = |text: &str| {
        let mut reader = csv::Reader::from_reader(text.as_bytes());
        let rows = reader.deserialize::<BTreeMap<String, String>>().map(Result::unwrap);
        let columns = ["name", "role", "games", "unsolved", "commit", "ms_per_move", "email"];
        rows.map(|row| columns.map(|column| row[column].clone())).collect::<Vec<_>>()
    };
    // The built-in opponents of hand-ins no longer have rows.
    let mut expected = stored_cells(&folder.read("ec85b24/class/grades.csv"));
    expected.retain(|[name, ..]| name != "cheat" && name != "house" && !name.starts_with("quick-1/"));
    let grades = folder.run(&format!("arena report {file} --grades"));
    assert_eq!(stored_cells(&grades), expected);

    folder.run(&format!("arena report {file} --feedback feedback"));
    let page = folder.read("feedback/ada-lovelace-icarus.html");
    assert!(
        page.contains("built by ada") && page.contains("moves through doors"),
        "the build log and the check"
    );
    assert!(folder.read("feedback/crashing-icarus.html").contains("EOFError"));
    folder.run(&format!("arena report {file} --html site"));
    assert!(folder.path("site/index.html").is_file());
}

#[test]
fn a_finished_store_gives_every_game_and_log() {
    let folder = Folder::new();
    assert_games_and_logs(&folder, "finished");
    assert_games_and_logs(&folder, "ec85b24/class");
}

fn assert_games_and_logs(folder: &Folder, tournament: &str) {
    let file = &format!("{tournament}/tournament.toml");
    for pairing in folder.read_json(&format!("{tournament}/contents.json")).as_array().unwrap() {
        let id = pairing["id"].as_i64().unwrap();
        let logs = block_on(async {
            let results = Results::open(&folder.path(file)).await.unwrap();
            let logs = results.logs(PairingId(id)).await.unwrap().unwrap();
            results.close().await;
            logs
        });
        let games: Vec<_> = games_of(folder, file, id).iter().map(as_json).collect();
        let found =
            json!({"id": id, "icarus_log": logs.icarus, "daedalus_log": logs.daedalus, "games": games});
        assert_keeps(pairing, &found, &[], &format!("pairing {id}"));
    }
}

fn as_json(game: &StoredGame) -> Value {
    let (walls, seen) = match &game.maze {
        StoredMaze::Maze(puzzle) => (puzzle.to_string().rsplit(' ').next().map(str::to_owned), None),
        StoredMaze::Seen(seen) => {
            (None, Some(seen.iter().map(|walls| format!("{:x}", walls.bits())).collect::<String>()))
        }
        _ => (None, None),
    };
    let summary = &game.summary;
    json!({
        "number": summary.number, "cost": summary.cost, "solved": summary.solved, "outcome": summary.outcome,
        "max_steps": game.max_steps, "moves": Direction::to_letters(&game.moves), "walls": walls, "seen": seen,
    })
}

/// The run was killed in its third pairing, and its last writes are still in the `-wal` file.
#[test]
fn an_interrupted_tournament_resumes_and_keeps_its_finished_games() {
    let folder = Folder::new();
    let file = "interrupted/tournament.toml";
    let finished = || [1, 2].map(|pairing| games_of(&folder, file, pairing));

    let report = folder.json(&format!("arena report {file} --json"));
    assert_keeps(
        &folder.read_json("interrupted/report.json")["pairings"],
        &report["pairings"],
        FREE,
        "before",
    );
    assert_eq!(report["complete"], false);
    let before = finished();
    assert_eq!(before.each_ref().map(Vec::len), [300, 300]);
    assert_eq!(kept_and_left(&folder, file), (2, 2));

    // The file has no seed, so these means need the secret one in the store.
    let resumed = folder.json(&format!("arena run {file} --json"));
    let free = [FREE, &["audit", "id"]].concat();
    assert_keeps(&folder.read_json("interrupted/resumed.json"), &resumed, &free, "after");
    assert!(finished() == before);
}
