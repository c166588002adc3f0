//! That only skill earns a rank, under the default settings.

use serde_json::{Value, json};

use crate::support::{Folder, assert_has, double, quoted};
use crate::tournament::{builtin, entry, run, standing};

fn stdio_bot(name: &str, habit: &str, rest: &str) -> String {
    entry(
        "icarus",
        name,
        "command",
        &double(&format!("stdio {habit}")),
        &format!("transport = 'stdio'\n{rest}"),
    )
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn losing_games_or_claiming_to_learn_buys_no_rank() {
    let bots = [
        stdio_bot("plain", "honest", ""),
        stdio_bot("claims", "honest", "learns = true"),
        stdio_bot("loser", "dropper", ""),
    ];
    let folder = Folder::new();
    let report = run(
        &folder,
        &["seed = 1\nwidth = 5\nheight = 4\ngames = 400\n", &bots.concat(), &builtin("daedalus", "circle")],
    );
    let of = |name| standing(&report, "icarus", name);
    assert_eq!([&of("plain")["rank"], &of("claims")["rank"], &of("loser")["rank"]], [1, 1, 3]);
    assert_eq!((&of("plain")["mean"], &of("plain")["ci95"]), (&of("claims")["mean"], &of("claims")["ci95"]));
    assert_eq!(of("loser")["rank_range"], json!([1, 3]));
    assert_has(&folder.run("arena report").ok(), "1–3");
    for flag in ["--csv", "--grades"] {
        let csv = folder.run(&format!("arena report {flag}")).ok();
        assert!(csv.lines().next().unwrap().contains(",rank_range") && csv.contains(",1 to 3"), "{csv}");
    }
}

#[test]
fn a_bot_plays_just_the_real_games_that_are_reported() {
    let folder = Folder::new();
    let bot = quoted(&format!("sh -c {}", quoted(&format!("exec {} 2>>starts", double("stdio counter")))));
    let score = folder
        .run(&format!("arena score --stdio --bot {bot} -x 5 -y 4 -g 90 --seed 1 --record games --json"))
        .json();
    assert_eq!(
        (&score["results"][0]["method"], &score["results"][0]["games"]),
        (&json!("games"), &json!(90))
    );
    assert_eq!(folder.read("starts").matches("awake").count(), 90);
    let own_games = folder
        .read("games")
        .lines()
        .take(90)
        .map(|line| line.parse().unwrap())
        .collect::<Vec<labyrinth_rules::Record>>();
    assert!(own_games.iter().all(|record| !record.all_rooms && record.replay().is_ok()));
    assert!(own_games.iter().any(|record| record.moves.len() < 5));
}

#[test]
fn a_rare_crash_costs_one_game_and_a_hopeless_bot_is_given_up() {
    let folder = Folder::new();
    let bots = [stdio_bot("unlucky", "unlucky", ""), stdio_bot("hopeless", "crash", "")].concat();
    let parts = ["seed = 1\nwidth = 4\nheight = 3\ngames = 1000\n", &bots, &builtin("daedalus", "prim")];
    let report = run(&folder, &parts);
    let (unlucky, hopeless) = (&report["pairings"][0], &report["pairings"][1]);
    assert!(number(&unlucky["unsolved"]) > 1.0, "{unlucky}");
    assert_eq!(unlucky["unsolved"], unlucky["icarus_faults"][0]["count"]);
    assert!(
        number(&hopeless["icarus_faults"][0]["count"]) < 10.0 && number(&hopeless["unsolved"]) > 990.0,
        "{hopeless}"
    );

    let score = folder.run(&format!(
        "arena score --stdio --bot {} -x 4 -y 3 --seed 1 --json",
        quoted(&double("stdio unlucky"))
    ));
    let row = &serde_json::from_str::<Value>(&score.stdout).unwrap()["results"][0];
    assert!(number(&row["unsolved"]) > 1.0 && row["unsolved"] == row["faults"][0]["count"], "{row}");

    // A change of the setting plays the pairings with a crash again.
    let strict = run(&folder, &[&["restarts = 0\n"], &parts[..]].concat());
    assert_eq!(strict["pairings"][0]["icarus_faults"][0]["count"], 1);
}

#[test]
fn a_server_that_cheats_only_in_ranked_play_has_no_rank() {
    let server = |habit| entry("daedalus", habit, "command", &double(&format!("server {habit}")), "");
    let parts = [
        "seed = 1\ngames = 30\naudit_games = 20\n",
        &builtin("icarus", "random"),
        &server("two-faced"),
        &server("honest"),
    ];
    let report = run(&Folder::new(), &parts);
    let (cheat, honest) =
        (standing(&report, "daedalus", "two-faced"), standing(&report, "daedalus", "honest"));
    assert!(number(&cheat["mean"]) > 250.0, "{cheat}");
    assert_eq!(
        (&cheat["rank"], &cheat["audit"]["verdict"], &honest["rank"]),
        (&Value::Null, &json!("dishonest"), &json!(1))
    );
    assert_eq!(report["icarus"][0]["mean"], honest["mean"]);
    let late = "The treasure was found too late: on average after 100% of the rooms were searched, \
        where fair placement gives about 50%.";
    assert_eq!(cheat["audit"]["findings"], json!([late]));
}

#[test]
fn a_tournament_plays_a_suite_as_a_score_does_and_ranks_no_family() {
    let folder = Folder::new();
    let mark = entry("daedalus", "prim", "builtin", "prim", "counts = false");
    let report = run(&folder, &["seed = 1\nsuite = 'quick'\n", &builtin("icarus", "mostlyright"), &mark]);
    let score = folder.run("arena score --ia mostlyright --suite quick --seed 1 --json").json();
    let games =
        |rows: &Value| rows.as_array().unwrap().iter().map(|row| number(&row["games"])).collect::<Vec<_>>();
    assert_eq!(games(&report["pairings"])[1..], games(&score["results"]));
    assert!((number(&report["pairings"][3]["mean"]) - number(&score["results"][2]["mean"])).abs() < 1e-9);
    let (ranked, scored) = (&report["icarus"][0], &score["overall"][0]);
    assert!(
        (number(&ranked["mean"]) - number(&scored["mean"])).abs() < number(&scored["ci95"]),
        "{ranked} {scored}"
    );
    let ranks: Vec<_> =
        report["daedalus"].as_array().unwrap().iter().map(|each| each["rank"].as_u64()).collect();
    assert_eq!((&report["daedalus"][0]["name"], ranks), (&json!("prim"), vec![Some(1), None, None, None]));
}

#[test]
fn a_roster_gets_the_standard_suite_and_marks_to_beat() {
    let folder = Folder::new();
    folder.write("class.csv", "name,repo\nAda,a\n");
    folder.run("arena init --roster class.csv --role both").ok();
    let file: toml::Table = folder.read("tournament.toml").parse().unwrap();
    assert_eq!((file["suite"].as_str(), file.get("games")), (Some("standard"), None));
    let marks = file["daedalus"].as_array().unwrap().iter().filter(|entry| entry.get("counts").is_some());
    assert_eq!(
        marks.map(|entry| entry["builtin"].as_str().unwrap()).collect::<Vec<_>>(),
        ["prim", "hardest", "adaptive"]
    );
}

#[test]
fn a_score_plays_the_standard_suite_unless_mazes_are_named_and_says_when_it_is_shortened() {
    let folder = Folder::new();
    let printed = folder.run("arena score --ia random -g 3").ok();
    assert!(printed.trim_end().ends_with("on standard-1, shortened to 3 games of each family"), "{printed}");
    assert!(folder.run("arena score --suite quick").ok().trim_end().ends_with("on quick-1"));
    assert_eq!(folder.run("arena score -x 4 -g 3 --json").json()["results"][0]["maze"], "prim");
}
