//! `arena init`, `run` and `report`: rankings, the store and the file.

use serde_json::{Value, json};

use crate::support::{Ended, Folder, assert_has, built, double, quoted};

/// One entry of a tournament file. `rest` holds further lines.
pub fn entry(side: &str, name: &str, key: &str, value: &str, rest: &str) -> String {
    // Our own programs need no sandbox, so their tests need no bubblewrap.
    let is_ours =
        key == "command" && value.contains(built("").to_str().unwrap()) && !rest.contains("sandbox");
    let sandbox = if is_ours { "sandbox = false\n" } else { "" };
    format!("[[{side}]]\nname = {}\n{key} = {}\n{sandbox}{rest}\n", json!(name), json!(value))
}

pub fn builtin(side: &str, name: &str) -> String {
    entry(side, name, "builtin", name, "")
}

pub fn run(folder: &Folder, parts: &[&str]) -> Value {
    folder.write("tournament.toml", parts.concat());
    folder.run("arena run tournament.toml --json").json()
}

pub fn standing<'a>(report: &'a Value, side: &str, name: &str) -> &'a Value {
    report[side].as_array().unwrap().iter().find(|standing| standing["name"] == name).unwrap()
}

#[test]
fn the_example_runs_as_it_is_and_is_never_overwritten() {
    let folder = Folder::new();
    folder.run("arena report").fails_with("tournament.toml");
    folder.run("arena init").ok();
    folder.run("arena init").fails_with("already exists");
    folder.run("arena report").fails_with("no results");
    let printed = folder.run("arena run").ok();
    assert_has(&printed, "Audit of cheat: The treasure was");
    assert_eq!(folder.run("arena report tournament.toml").ok(), printed);
}

#[test]
fn entries_with_equal_means_share_a_rank() {
    let twin = entry("icarus", "twin", "builtin", "mostlyright", "");
    let bots = ["mostlyright", "classicrandom"].map(|name| builtin("icarus", name)).concat();
    let mazes = ["void", "hardest"].map(|name| builtin("daedalus", name)).concat();
    let report =
        run(&Folder::new(), &["games = 30\nseed = 1\nwidth = 8\nheight = 6\n", &twin, &bots, &mazes]);
    let ranks = |side: &str| {
        json!(
            report[side]
                .as_array()
                .unwrap()
                .iter()
                .map(|each| json!([each["name"], each["rank"], each["games"]]))
                .collect::<Vec<_>>()
        )
    };
    assert_eq!(ranks("icarus"), json!([["twin", 1, 60], ["mostlyright", 1, 60], ["classicrandom", 3, 60]]));
    assert_eq!(ranks("daedalus"), json!([["hardest", 1, 90], ["void", 2, 90]]));
    assert_eq!(report["icarus"][0]["mean"], report["icarus"][1]["mean"]);
    assert_eq!(report["daedalus"][0]["audit"]["findings"], json!([]));
}

#[test]
fn the_arena_counts_the_steps_and_believes_neither_side() {
    let server = |habit: &str| {
        entry(
            "daedalus",
            habit,
            "command",
            &double(&format!("server {habit} --port {{port}} --seed {{seed}}")),
            "",
        )
    };
    let bot = |habit: &str, rest| entry("icarus", habit, "command", &double(&format!("bot {habit}")), rest);
    let ours = entry(
        "icarus",
        "ours",
        "command",
        &format!("{} --url {{url}} -t {{times}} -i mostlyright", quoted(built("icarus").to_str().unwrap())),
        "",
    );
    let bots =
        [bot("honest", "learns = true"), bot("quitter", ""), ours, builtin("icarus", "mostlyright")].concat();
    let report = run(
        &Folder::new(),
        &[
            "games = 4\nseed = 1\n",
            &bots,
            &server("honest"),
            &server("boastful"),
            &builtin("daedalus", "prim"),
        ],
    );
    let pairings = report["pairings"].as_array().unwrap();
    let relayed =
        pairings.iter().filter(|pairing| pairing["daedalus"] != "prim" && pairing["icarus"] != "quitter");
    assert!(
        relayed.clone().count() == 6
            && relayed
                .clone()
                .all(|pairing| pairing["mean"] == pairings[0]["mean"] && pairing["solved"] == 4)
    );
    assert_eq!((&pairings[8]["method"], &pairings[11]["method"]), (&json!("games"), &json!("walk")));
    let quitter = standing(&report, "icarus", "quitter");
    assert_eq!(
        (&quitter["mean"], &quitter["unsolved"], &quitter["rank"]),
        (&json!(500.0), &json!(12), &json!(4))
    );
}

#[test]
fn a_bot_is_told_nothing_of_the_seed_or_the_maze() {
    let folder = Folder::new();
    // Its output goes to a file, since a log keeps only the end.
    folder.write("nosy.sh", format!("exec {} \"$@\" >> told.txt", double("bot nosy")));
    let nosy = entry("icarus", "nosy", "command", "sh nosy.sh", "sandbox = false");
    let settings = "games = 2\nseed = 987654321\nwidth = 17\nheight = 3\n";
    folder.write("tournament.toml", [settings, &nosy, &builtin("daedalus", "prim")].concat());
    let ended =
        Ended::from(folder.command("arena run --json").env("LABYRINTH_SEED", "987654321").output().unwrap());
    assert_eq!((&ended.json()["icarus"][0]["faults"]), &json!(["garbage"]));
    let told = folder.read("told.txt");
    for expected in ["PATH=", "\"--times\"", "No such route"] {
        assert_has(&told, expected);
    }
    for secret in ["987654321", "WIDTH=", "HEIGHT=", "\"17\""] {
        assert!(!told.contains(secret), "{secret} in {told}");
    }
}

#[test]
fn only_what_is_new_or_changed_is_played() {
    let folder = Folder::new();
    let script =
        |habit: &str| folder.write("bot.sh", format!("exec {} \"$@\"\n", double(&format!("bot {habit}"))));
    let play = |parts: &[&str], flags: &str| {
        folder.write("tournament.toml", parts.concat());
        let ended = folder.run(&format!("arena run --json {flags}"));
        (ended.stderr.lines().next().unwrap().to_owned(), ended.json())
    };
    script("honest");
    folder.write("listed.mazes", "4 1 0 0 3 0 d557\n");
    let (bot, random) =
        (entry("icarus", "bot", "command", "sh bot.sh", "sandbox = false"), builtin("icarus", "random"));
    let mazes = builtin("daedalus", "circle") + &entry("daedalus", "listed", "maze_file", "listed.mazes", "");
    let (_, first) = play(&["games = 3\n", &bot, &mazes], "");

    let (said, grown) = play(&["games = 3\n", &random, &bot, &mazes], "");
    assert_eq!(
        (said.as_str(), &grown["pairings"][2]),
        ("Playing 2 pairings; 2 already played", &first["pairings"][0])
    );
    let (said, longer) = play(&["games = 4\n", &bot, &mazes], "");
    assert_eq!((said.as_str(), &longer["icarus"][0]["games"]), ("Playing 2 pairings", &json!(8)));
    assert_eq!(
        play(&["games = 3\n", &bot, &mazes], ""),
        ("Playing 0 pairings; 2 already played".to_owned(), first.clone())
    );
    assert_eq!(
        play(&["games = 3\n", &bot, &mazes], "--again circle"),
        ("Playing 1 pairing; 1 already played".to_owned(), first)
    );

    folder.write("listed.mazes", "2 1 0 0 1 0 d7\n");
    assert_eq!(play(&["games = 3\n", &bot, &mazes], "").1["pairings"][1]["mean"], 1.0);
    script("quitter");
    assert_eq!(play(&["games = 3\n", &bot, &mazes], "").1["icarus"][0]["mean"], 500.0);

    folder.write("tournament.toml", ["games = 9\n", &bot, &mazes].concat());
    assert_has(&folder.run("arena report").stderr, "has changed");
    folder.run("arena run --again nobody").fails_with("no entry is named");
}

#[test]
fn a_file_reads_the_same_however_it_is_saved() {
    let text = [
        "games = 5\nseed = 2\n\n",
        &builtin("icarus", "random"),
        &entry("daedalus", "rings", "builtin", "Circle", ""),
    ]
    .concat();
    assert_eq!(
        run(&Folder::new(), &[&text]),
        run(&Folder::new(), &["\u{feff}# A title\r\n", &text.replace('\n', "\r\n")])
    );
}

#[test]
fn a_mistake_in_the_file_is_an_error_with_its_line() {
    let folder = Folder::new();
    let (bot, maze) = (builtin("icarus", "random"), builtin("daedalus", "prim"));
    for (text, cause) in [
        (format!("\ngmaes = 5\n{bot}{maze}"), "line 2: unknown field `gmaes`"),
        (format!("\n\ngames = 0\n{bot}{maze}"), "line 3: games must be from 1"),
        (format!("width = 201\n{bot}{maze}"), "line 1: width must be from 1 to 200"),
        (format!("{bot}{bot}{maze}"), "line 6: the name \"random\" is taken by the icarus on line 2"),
        (format!("{bot}comand = 'x'\n{maze}"), "line 5: unknown field `comand`"),
        (format!("{bot}games = 5\n{maze}"), "line 5: unknown field `games`"),
        (format!("{bot}command = 'x'\n{maze}"), "line 2: \"random\": an icarus needs either"),
        (format!("{bot}{}", builtin("daedalus", "prym")), "line 6: \"prym\": unknown maze"),
        (format!("{bot}{}", entry("daedalus", "gone", "maze_file", "gone.mazes", "")), "gone.mazes"),
        (format!("{}{maze}", entry("icarus", "spy", "command", "spy {seed}", "")), "for servers only"),
        (bot.clone(), "[[daedalus]]"),
        ("games = ".to_owned(), "line 1"),
        (format!("{maze}[[icarus]]\nname = 'a'\ncommand = \"C:\\Users\\a.exe\""), "line 7: in double quotes"),
        (format!("{maze}[[icarus]]\nname = 'a'\ncommand = \"D:\\data\\a.exe\""), "line 7: in double quotes"),
        (format!("{maze}[[icarus]]\nname = 'a'\ncommand = 'a'\ndir = \"bots\\new\""), "in single quotes"),
        (format!("memory = 'lots'\n{bot}{maze}"), "line 1: a size is"),
        (format!("[defaults]\n\nname = 'x'\n{bot}{maze}"), "line 3: name can't have a default"),
        (format!("{maze}{}", entry("icarus", "a", "command", "a", "transport = 'generator'")), "other side"),
        (
            format!("{maze}{}", entry("icarus", "a", "command", "a {port}", "transport = 'stdio'")),
            "has no port",
        ),
        (format!("{maze}{}", entry("icarus", "a", "command", "a", "build = 'make'")), "go with a repo"),
    ] {
        folder.write("tournament.toml", text.replace('\n', "\r\n"));
        folder.run("arena run").fails_with(cause);
    }
    let utf16: Vec<_> = format!("\u{feff}{bot}{maze}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    folder.write("tournament.toml", utf16);
    folder.write("tournament.sqlite", "These are notes, and no database.".repeat(9));
    folder.run("arena run").fails_with("not a database");
    assert_has(&folder.read("tournament.sqlite"), "notes");
}

#[test]
fn names_and_logs_stay_text_in_every_output() {
    let folder = Folder::new();
    let name = "=SUM(1),\"x\" <b>\u{1b}[31m\n'); --";
    let noisy = entry("icarus", name, "command", &double("bot escapes"), "");
    let failing = entry("icarus", "log", "command", "sh -c 'printf \"\\033[2J\"'", "");
    let report = run(&folder, &["games = 2\n", &noisy, &failing, &builtin("daedalus", "prim")]);
    assert_eq!(report["icarus"][0]["name"], name);
    let text = folder.run("arena report").ok();
    assert!(!text.contains('\u{1b}') && text.contains("| \\u{1b}[2J"), "{text}");
    let csv = folder.run("arena report --csv").ok();
    let rows: Vec<_> = csv::Reader::from_reader(csv.as_bytes()).into_records().map(Result::unwrap).collect();
    assert_eq!((rows.len(), &rows[0][1]), (5, "'=SUM(1),\"x\" <b>\\u{1b}[31m\\n'); --"));
}
