//! `arena score` for authors: suites, baselines, replays, records, and scoring a Daedalus.

use std::net::TcpListener;
use std::process::Stdio;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};

use crate::support::{Ended, Folder, assert_has, built, double, project_file, quoted};

const STEP_KINDS: [&str; 5] = ["new_rooms", "ruled_out_rooms", "walking_back", "detours", "lost_games"];

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

#[track_caller]
fn assert_near(one: f64, other: f64) {
    assert!((one - other).abs() < 1e-6, "{one} is not {other}");
}

fn total(steps: &Value) -> f64 {
    STEP_KINDS.iter().map(|kind| number(&steps[kind])).sum()
}

fn bot(habit: &str) -> String {
    format!("--bot {}", quoted(&double(&format!("bot {habit}"))))
}

/// The command that a score has printed for a fault.
fn replay_command(ended: &Ended) -> &str {
    let line = ended.stderr.lines().find(|line| line.starts_with("To see"));
    line.and_then(|line| line.split_once("again: ")).unwrap_or_else(|| panic!("{ended:#?}")).1
}

#[test]
fn a_suite_gives_one_number_and_a_row_for_each_family() {
    let folder = Folder::new();
    let line = "arena score --suite quick --ia classicrandom --games 40 --seed 1";
    let scored = folder.run(&format!("{line} --json")).json();
    let (rows, overall) = (scored["results"].as_array().unwrap(), &scored["overall"][0]);
    assert_eq!((&scored["suite"], rows.len()), (&json!("quick-1"), 3));
    assert_near(number(&overall["mean"]), rows.iter().map(|row| number(&row["mean"])).sum::<f64>() / 3.0);
    for row in rows {
        let best = number(&row["best_builtin"]["mean"]);
        assert!(number(&row["best_possible"]) <= best && best <= number(&row["mean"]), "{row}");
        assert_near(total(&row["steps"]), number(&row["mean"]));
        assert_eq!(number(&row["steps"]["ruled_out_rooms"]) > 0.0, row["maze"] == "quick-1/habit-offsets");
    }
    let headline = format!(
        "classicrandom scores {:.2} ± {:.2} on quick-1, shortened to 40 games of each family",
        number(&overall["mean"]),
        number(&overall["ci95"])
    );
    assert_eq!(folder.run(line).ok().lines().last(), Some(headline.as_str()));

    // A family has the same games alone as in its suite.
    let alone =
        folder.run("arena score --maze quick/habit-offsets --ia classicrandom --games 40 --seed 1 --json");
    assert_eq!(alone.json()["results"][0]["mean"], rows[2]["mean"]);
}

#[test]
fn no_walk_beats_the_bound() {
    let families =
        "few-loops,many-loops,rings,hall,small,large".split(',').map(|name| format!("standard/{name}"));
    let mazes = families.collect::<Vec<_>>().join(",");
    let scored =
        Folder::new().run(&format!("arena score --ia all --maze {mazes} --games 2 --seed 1 --json")).json();
    for row in scored["results"].as_array().unwrap() {
        assert!(number(&row["best_possible"]) <= number(&row["mean"]), "{row}");
        // The 69 other rooms of the hall take at least 1 to 69 steps.
        assert!(row["maze"] != "standard-1/hall" || row["best_possible"] == 35.0, "{row}");
    }
}

#[test]
fn a_tournament_plays_a_suite_without_an_audit() {
    let folder = Folder::new();
    let bot = "games = 5\n[[icarus]]\nname = 'a'\nbuiltin = 'random'\n";
    folder.write("tournament.toml", format!("suite = 'quick'\n{bot}"));
    let report = folder.run("arena run --json").json();
    let names: Vec<_> = report["pairings"].as_array().unwrap().iter().map(|each| &each["daedalus"]).collect();
    assert_eq!(json!(names), json!(["quick-1/loops", "quick-1/hall", "quick-1/habit-offsets"]));
    assert!(report["daedalus"].as_array().unwrap().iter().all(|each| each["audit"].is_null()));

    folder.write("tournament.toml", format!("suite = 'slow'\n{bot}"));
    folder.run("arena run").fails_with("line 1").fails_with("unknown suite \"slow\"");
}

#[test]
fn every_row_is_compared_with_the_baseline() {
    let line =
        "arena score --ia samedirection,classicrandom --baseline random --maze void --games 100 --seed 1";
    let table = Folder::new().run(line).ok();
    let row = |name| table.lines().find(|line| line.split_whitespace().nth(1) == Some(name)).unwrap();
    assert!(row("samedirection").ends_with("better"), "{table}");
    assert!(row("classicrandom").ends_with("worse") && row("random").ends_with("baseline"), "{table}");
}

#[test]
fn a_saved_score_stands_in_for_its_player() {
    let folder = Folder::new();
    folder.write("own.mazes", "3 2 0 0 2 1 913c46\n4 1 1 0 3 0 d557\n");
    let mazes = "--maze circle,quick/habit-offsets --maze-file own.mazes --games 30 --seed 9";
    let together = folder.run(&format!("arena score --ia random,classicrandom {mazes} --json")).json();
    folder.run(&format!("arena score --ia classicrandom {mazes} --save old.json")).ok();
    let with_flags =
        folder.run(&format!("arena score --ia random {mazes} --baseline old.json --json")).json();
    std::fs::remove_file(folder.path("own.mazes")).unwrap();
    let later = folder.run("arena score --ia random --baseline old.json --save old.json --json").json();

    assert_eq!((&later, &later["baseline"]), (&with_flags, &json!("classicrandom (saved)")));
    for (index, difference) in together["differences"].as_array().unwrap().iter().enumerate() {
        assert_near(number(&later["differences"][index]["mean"]), number(&difference["mean"]));
        assert_near(number(&later["differences"][index]["ci95"]), number(&difference["ci95"]));
    }
    assert_eq!(later["overall"][0]["against_baseline"]["mean"], later["differences"][3]["mean"]);
    assert_has(&folder.run("arena score --ia random --baseline old.json").ok(), "random (saved)");
}

#[test]
fn a_saved_score_of_version_1_keeps_opening() {
    let file = project_file("tests/e2e/fixtures/score-1.json");
    let line = format!("arena score --ia mostlyright --baseline {} --json", quoted(file.to_str().unwrap()));
    let scored = Folder::new().run(&line).json();
    let differences = scored["differences"].as_array().unwrap();
    assert_eq!(differences.len(), 5);
    differences.iter().for_each(|difference| assert_near(number(&difference["mean"]), 0.0));
}

#[test]
fn bad_requests_name_their_cause_and_lose_nothing() {
    let folder = Folder::new();
    folder.run("arena score --maze prim --games 2 --seed 1 --save good.json").ok();
    let good = folder.read("good.json");
    folder.write("notes.txt", "mine");
    folder.write("cut.json", &good[..good.len() / 2]);
    folder.write("later.json", good.replace("\"version\":1", "\"version\":2"));
    for (flags, cause) in [
        ("--suite slow", "choose one of standard, quick"),
        ("--suite quick --maze prim", "cannot be used with"),
        ("--maze quick/hall -x 5", "a size of its own"),
        ("--baseline nobody", "no flavour, and none of the players"),
        ("--baseline notes.txt", "no saved score"),
        ("--baseline cut.json", "cut off"),
        ("--baseline later.json", "upgrade Labyrinth"),
        ("--baseline good.json --seed 2", "leave out --seed"),
        ("--baseline good.json --maze void", "did not play these games of void"),
        ("--save notes.txt", "already exists"),
        ("--save missing/score.json", "can't write missing/score.json"),
        ("--server daedalus --record games", "does not show its mazes"),
        ("--replay 3", "--seed"),
        ("--replay 3 --seed 1 --run 5-9", "not in a run"),
        ("--replay 3 --seed 1 --ia all", "one player"),
        ("--jobs 0", "--jobs"),
        (&format!("{} --baseline good.json --save good.json", bot("crash")), "not saved"),
    ] {
        folder.run(&format!("arena score {flags}")).fails_with(cause);
    }
    assert_eq!((folder.read("notes.txt"), folder.read("good.json")), ("mine".to_owned(), good));
}

#[test]
fn a_fault_comes_with_a_command_that_shows_it_again() {
    let folder = Folder::new();
    for (player, flags, fault) in [
        (bot("crash"), "--maze void -x 4 -y 3 --games 9", "in game 2: exit status: 101, having begun 2 of 9"),
        (bot("once"), "--maze quick/habit-offsets --games 9", "in game 1: exit status: 1"),
        (bot("hang"), "-x 3 -y 3 --games 2 --move-timeout 1", "hung in game 2: did not go on within 1s"),
        (bot("garbage"), "-x 3 -y 3 --games 9", "sent garbage in game 1"),
        (bot("stillborn"), "--games 9", "a library is missing"),
    ] {
        let ended = folder.run(&format!("arena score {player} {flags}"));
        assert_has(&ended.stderr, fault);
        let again = folder.run(replay_command(&ended));
        assert_eq!(again.code, ended.code, "{again:#?}");
        assert_has(&again.stdout, fault);
        assert_has(&again.stdout, "bot with the habit");
    }
}

#[test]
fn the_worst_game_is_played_again_the_same_way() {
    let folder = Folder::new();
    for flags in
        ["--ia classicrandom --maze void -x 5 -y 4 --games 130", "--ia random --maze quick/habit-offsets"]
    {
        let scored = folder.run(&format!("arena score {flags} --seed 5 --record all --json")).json();
        let worst = &scored["steps"][0]["worst_game"];
        folder.run(&worst["replay"].as_str().unwrap().replace("--watch", "--record one")).ok();
        let index = worst["game"].as_u64().unwrap() as usize - 1;
        assert_eq!(folder.read("one").trim_end(), folder.read("all").lines().nth(index).unwrap());
        assert!(index >= 50, "the game should not be in the first batch");
        ["all", "one"].iter().for_each(|name| std::fs::remove_file(folder.path(name)).unwrap());
    }
}

#[test]
fn a_report_on_a_record_agrees_with_the_score() {
    let folder = Folder::new();
    let line = "arena score --ia classicrandom --maze kruskal,cheat --braid 0.5 -x 5 -y 4 --games 120 --seed 1 --json";
    let scored = folder.run(&format!("{line} --record games.jsonl --jobs 1")).json();
    assert_eq!(folder.run(&format!("{line} --record other.jsonl --jobs 3")).json(), scored);
    assert_eq!(folder.read("games.jsonl"), folder.read("other.jsonl"));

    let report = folder.run("arena report games.jsonl --json").json();
    for index in 0..2 {
        let (row, player) = (&scored["results"][index], &report["players"][index]);
        assert_near(number(&player["mean"]), number(&row["mean"]));
        STEP_KINDS.iter().for_each(|kind| assert_near(number(&player[kind]), number(&row["steps"][kind])));
        assert!(number(&player["detours"]) > 0.0);
    }
    assert!(number(&report["players"][1]["ruled_out_rooms"]) > 0.0);

    let worst = &report["players"][1]["worst_game"];
    let command = worst["replay"].as_str().unwrap();
    assert_has(&folder.run("arena report games.jsonl").ok(), command);
    let game = folder.serve(command).get(&format!("/api/game?set=2&game={}", worst["game"])).json();
    assert_near(number(&game["cost"]), total(&worst["steps"]));

    // The seed and the kind build the maze again.
    let first: Value = serde_json::from_str(folder.read("games.jsonl").lines().next().unwrap()).unwrap();
    let (kind, seed) = (first["kind"].as_str().unwrap(), first["seed"].as_str().unwrap());
    folder.run(&format!("maze 5x4 -a {kind} --braid {} --seed {seed} -o one.mazes", first["braid"])).ok();
    assert_has(&folder.read("one.mazes"), first["maze"].as_str().unwrap().rsplit(' ').next().unwrap());
}

#[test]
fn bumps_are_counted_and_a_bot_is_timed() {
    let line = format!("arena score {} -x 2 -y 1 --max-steps 5 --games 2 --json", bot("headbanger"));
    let rows = &Folder::new().run(&line).json()["results"];
    assert_eq!((number(&rows[0]["steps"]["bumps"]), number(&rows[0]["steps"]["lost_games"])), (101.0, 5.0));

    let table = Folder::new().run(&format!("arena score {} -x 3 -y 3 --games 2", bot("honest"))).ok();
    assert_has(&table, "Time a move");
}

#[test]
fn ctrl_c_prints_the_score_so_far() {
    let (folder, gate) = (Folder::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let line =
        format!("arena score {} -x 4 -y 4 --games 9 --move-timeout 100 --save score --json", bot("gated"));
    let mut command = folder.command(&line);
    command.env("GATE", gate.local_addr().unwrap().port().to_string());
    let arena = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let _in_second_game = gate.accept().unwrap();
    kill(Pid::from_raw(arena.id() as i32), Signal::SIGINT).unwrap();

    let ended = Ended::from(arena.wait_with_output().unwrap()).fails_with("interrupted");
    let scored: Value = serde_json::from_str(&ended.stdout).unwrap();
    let row = &scored["results"][0];
    assert_eq!(json!([scored["interrupted"], row["games"], row["unsolved"]]), json!([true, 1, 0]));
    assert!(!folder.path("score").exists());
}

#[test]
fn a_generator_is_scored_exactly_and_a_server_by_real_games() {
    let folder = Folder::new();
    // From an end of three rooms in a row, the others cost 1 and 2 steps. From the middle, 1 and 3.
    let generator = quoted("yes '3 1 0 0 2 0 d57'");
    let scored = folder.run(&format!("arena score --generator {generator} -x 3 -y 1 --seed 1 --json")).json();
    let row = &scored["results"][0];
    assert_eq!(json!([row["method"], row["games"]]), json!(["walk", 500]));
    assert_near(number(&row["mean"]), number(&row["best_possible"]));
    assert!((number(&row["mean"]) - 5.0 / 3.0).abs() < 0.05, "{row}");
    let ended = folder.run(&format!("arena score --generator {generator}")).fails_with("15x10 was asked for");
    folder.run(replay_command(&ended)).fails_with("15x10 was asked for");

    let server = quoted(&quoted(built("daedalus").to_str().unwrap()));
    let scored = folder.run(&format!("arena score --server {server} -x 2 -y 1 --games 7 --json")).json();
    let row = &scored["results"][0];
    assert_eq!(json!([row["method"], row["games"], row["mean"]]), json!(["games", 7, 1.0]));
    let line = format!("arena score --server {} --games 9", quoted(&double("server crash")));
    let ended = folder.run(&line).fails_with("a server failed");
    assert_has(&folder.run(replay_command(&ended)).fails_with("failed again").stdout, "crashed");
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn the_daedalus_starters_pass_their_checks_and_are_scored() {
    let folder = Folder::new();
    for (kind, method) in [("generator", "walk"), ("server", "games")] {
        folder.run(&format!("arena new {kind} --role daedalus --kind {kind}")).ok();
        let check = folder.run(&format!("arena check {kind} --json")).json();
        assert!(
            check["checks"].as_array().unwrap().iter().all(|check| check["status"] == "passed"),
            "{check}"
        );
        let scored = folder.run(&format!("arena score {kind} -x 5 -y 4 --games 10 --json")).json();
        let row = &scored["results"][0];
        assert_eq!(json!([row["maze"], row["method"], row["unsolved"]]), json!([kind, method, 0]));
    }
    folder.run("arena new other --role daedalus --language go").fails_with("Python only");
    folder.run("arena new other --kind server").fails_with("--role daedalus");
}
