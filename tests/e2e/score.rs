//! `arena score`, and the starter bots.

use serde_json::{Value, json};

use crate::support::{Ended, Folder, assert_has, built, double, project_file, quoted};

#[test]
fn every_pairing_gets_a_row_that_names_its_method() {
    let scored = Folder::new()
        .run("arena score --ia samedirection,adaptive --maze prim,cheat --games 20 --seed 1 --json")
        .json();
    let rows: Vec<_> = scored["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| json!([row["icarus"], row["maze"], row["method"], row["games"], row["unsolved"]]))
        .collect();
    let expected = json!([
        ["samedirection", "prim", "walk", 20, 0],
        ["adaptive", "prim", "clone-walk", 20, 0],
        ["samedirection", "cheat", "games", 20, 0],
        ["adaptive", "cheat", "games", 20, 0],
    ]);
    assert_eq!(json!(rows), expected);
    let mean = |row: &Value| row["mean"].as_f64().unwrap();
    assert!(
        (mean(&scored["overall"][0]) - (mean(&scored["results"][0]) + mean(&scored["results"][2])) / 2.0)
            .abs()
            < 1e-9
    );
}

#[test]
fn the_table_tells_real_differences_from_none() {
    let table =
        Folder::new().run("arena score --ia samedirection,classicrandom --maze prim,circle --seed 1").ok();
    let line =
        |start: [&str; 2]| table.lines().find(|line| line.split_whitespace().take(2).eq(start)).unwrap();
    assert_has(line(["prim", "classicrandom"]), "no difference found");
    assert_has(line(["circle", "samedirection"]), "best");
    assert_has(line(["circle", "classicrandom"]), " +2");
    assert_has(&table, "Best possible");
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let folder = Folder::new();
    let score = |threads| {
        let mut command =
            folder.command("arena score --ia all --maze all -x 4 -y 4 --games 60 --seed 5 --csv");
        Ended::from(command.env("RAYON_NUM_THREADS", threads).output().unwrap()).ok()
    };
    let alone = score("1");
    assert_has(
        &alone,
        "icarus,maze,method,games,mean,ci95,unsolved,best_possible\nsamedirection,prim,walk,60,",
    );
    assert_eq!(alone, score("5"));
}

#[test]
fn files_are_scored_by_real_games_and_their_names_stay_text() {
    let folder = Folder::new();
    folder.write("=a,b.mazes", "4 1 0 0 3 0 d557\n2 1 0 0 1 0 d7\n");
    assert_has(
        &folder.run("arena score --maze-file =a,b.mazes --games 2 --csv").ok(),
        "samedirection,\"'=a,b.mazes\",games,2,2.0000,",
    );
}

#[test]
fn bad_flags_name_their_cause() {
    let folder = Folder::new();
    for (flags, cause) in [
        ("--ia nobody", "choose one of"),
        ("--maze prim,", "unknown maze"),
        ("--games 0", "--games"),
        ("--precision 0", "above 0"),
        ("--precision nan", "above 0"),
        ("-x 300", "at most 200"),
        ("--maze-file missing.mazes", "missing.mazes"),
        ("--bot ''", "empty"),
        ("--bot \"bot 'open\"", "quote"),
        ("--bot 'bot {seed}'", "for servers only"),
        ("--bot no-such-program", "can't start"),
    ] {
        folder.run(&format!("arena score {flags}")).fails_with(cause);
    }
}

#[test]
fn a_bot_that_fails_pays_the_limit_and_its_log_is_shown() {
    let ended = Folder::new()
        .run(&format!("arena score --maze prim --games 10 --json --bot {}", quoted(&double("bot crash"))))
        .fails_with("index out of range");
    assert_eq!(serde_json::from_str::<Value>(&ended.stdout).unwrap()["results"][0]["unsolved"], 5);
}

#[test]
fn a_bot_shares_its_cap_among_the_mazes() {
    let bot = quoted(&quoted(built("examples/bot").to_str().unwrap()));
    let flags = "--maze prim,dfs,kruskal,wilson,void -x 3 -y 1 --precision 0.01 --seed 1 --json";
    let scored = Folder::new().run(&format!("arena score --bot {bot} {flags}")).json();
    let rows = scored["results"].as_array().unwrap().iter().step_by(2);
    assert_eq!(rows.map(|row| row["games"].as_u64().unwrap()).collect::<Vec<_>>(), [600; 5]);
}

/// Each starter is the same search as `classicmostlyright`, so it must score exactly the same.
fn assert_is_a_sound_starter(command: &str) {
    let folder = Folder::new();
    for flags in ["--maze circle", "--maze cheat --max-steps 20"] {
        let scored = folder
            .run(&format!(
                "arena score --bot {} --ia classicmostlyright --real-games {flags} -x 6 -y 5 --games 6 --json",
                quoted(command)
            ))
            .json();
        assert_eq!(
            (&scored["results"][0]["method"], &scored["results"][0]["mean"]),
            (&json!("games"), &scored["results"][1]["mean"])
        );
    }
    let learner = folder
        .run(&format!("arena score --bot {} --learns -x 3 -y 3 --games 2 --json", quoted(command)))
        .json();
    assert_eq!(learner["results"][0]["method"], "games");
    assert!(
        folder
            .run(&format!("arena check --bot {}", quoted(command)))
            .ok()
            .lines()
            .all(|line| line.starts_with("ok"))
    );

    let server = folder.serve("daedalus -x 4 -y 4");
    let words = shlex::split(command).unwrap();
    Ended::from(
        std::process::Command::new(&words[0])
            .args(&words[1..])
            .args(["--port", server.port(), "--times", "3"])
            .output()
            .unwrap(),
    )
    .ok();
    assert_has(&server.wait().ok(), "3 games, 3 solved");
}

#[test]
fn the_rust_starter_plays() {
    assert_is_a_sound_starter(&quoted(built("examples/bot").to_str().unwrap()));
}

#[test]
#[ignore = "needs python3"]
fn the_python_starter_plays() {
    assert_is_a_sound_starter(&format!(
        "python3 {}",
        quoted(project_file("examples/bot.py").to_str().unwrap())
    ));
}

#[test]
#[ignore = "needs node"]
fn the_javascript_starter_plays() {
    assert_is_a_sound_starter(&format!("node {}", quoted(project_file("examples/bot.js").to_str().unwrap())));
}
