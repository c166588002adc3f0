//! Bots on standard input and output, generators, and servers with careless connections.

use serde_json::{Value, json};

use crate::faults::{bot, server};
use crate::support::{Folder, assert_has, built, double, quoted};
use crate::tournament::{builtin, entry, run, standing};

fn stdio(habit: &str) -> String {
    entry(
        "icarus",
        &format!("stdio {habit}"),
        "command",
        &double(&format!("stdio {habit}")),
        "transport = 'stdio'",
    )
}

fn generator(name: &str, command: &str) -> String {
    entry("daedalus", name, "command", command, "transport = 'generator'")
}

fn maze_command(flags: &str) -> String {
    format!("{} {flags} -f mazes", quoted(built("maze").to_str().unwrap()))
}

#[test]
fn stdio_gives_the_scores_and_faults_of_http() {
    let bots =
        [bot("honest"), stdio("honest"), stdio("quitter"), stdio("crash"), stdio("stillborn")].concat();
    let builders = [builtin("daedalus", "circle"), builtin("daedalus", "cheat"), server("honest")].concat();
    let report = run(&Folder::new(), &["games = 4\nseed = 1\nmax_steps = 120\n", &bots, &builders]);
    let [http, honest, quitter, crash, stillborn] =
        ["honest", "stdio honest", "stdio quitter", "stdio crash", "stdio stillborn"]
            .map(|name| standing(&report, "icarus", name));
    assert_eq!((&honest["mean"], &honest["faults"]), (&http["mean"], &json!([])));
    assert_eq!(honest["same_moves_as"], json!(["honest"]));
    assert_eq!((&quitter["mean"], &quitter["faults"]), (&json!(120.0), &json!([])));
    assert_eq!((&crash["faults"], &crash["unsolved"]), (&json!(["crashed"]), &json!(12)));
    assert_eq!((&stillborn["never_started"], &stillborn["rank"]), (&json!(true), &json!(null)));
}

#[test]
fn the_lines_of_stdio_tell_the_truth() {
    let folder = Folder::new();
    folder.write("games.mazes", "2 1 0 0 1 0 d7\n4 1 0 0 3 0 d557\n");
    folder.write("bot.sh", format!("exec {} 2> lines", double("stdio bumper")));
    folder.run("arena score --stdio --bot 'sh bot.sh' --maze-file games.mazes --games 2 --max-steps 2").ok();
    let summary = |line: &str| {
        let line: Value = serde_json::from_str(line).unwrap();
        json!([line["event"], line["survey"]["left"], line["victory"], line["error"], line["message"]])
    };
    let expected = json!([
        ["awake", true, false, false, ""],
        ["moved", true, false, true, "Can't walk through walls"],
        ["end", false, true, false, "Victory achieved in 1 steps \n"],
        ["awake", true, false, false, ""],
        ["moved", true, false, true, "Can't walk through walls"],
        ["moved", false, false, false, ""],
        ["end", false, false, true, "Out of steps"],
    ]);
    assert_eq!(json!(folder.read("lines").lines().skip(1).map(summary).collect::<Vec<_>>()), expected);
}

#[test]
fn a_stdio_bot_is_told_when_it_forgets_to_flush_or_prints_its_debugging() {
    let folder = Folder::new();
    let on = |task: &str, habit: &str| {
        let bot = quoted(&double(&format!("stdio {habit}")));
        folder.run(&format!(
            "arena {task} --stdio --bot {bot} --start-timeout {}",
            if habit == "unflushed" { 1 } else { 20 }
        ))
    };
    assert!(on("check", "honest").ok().lines().all(|line| line.starts_with("ok")));
    let (unflushed, chatty) = ("flush standard output", "printed \"loading the model\" on standard output");
    assert_has(&on("check", "unflushed").fails_with("broken").stdout, unflushed);
    on("score --maze prim", "unflushed").fails_with(unflushed);
    assert_has(&on("check", "chatty").fails_with("broken").stdout, chatty);
    assert_has(&on("score --maze prim --games 3", "chatty").stderr, chatty);
}

#[test]
fn blank_and_endless_lines_are_refused_moves() {
    let flooding = |name, command| entry("icarus", name, "command", command, "transport = 'stdio'");
    let long = "sh -c 'for _ in $(seq 101); do printf \"%090000d\\n\" 0; done'";
    let bots = flooding("blank", "yes ''") + &flooding("long", long);
    let report = run(&Folder::new(), &["games = 1\nmax_steps = 9\n", &bots, &builtin("daedalus", "prim")]);
    for (pairing, detail) in [(0, "100 blank lines"), (1, "a line of over")] {
        let faults = report["pairings"][pairing]["icarus_faults"].as_array().unwrap();
        assert_eq!((faults.len(), &faults[0]["count"]), (1, &json!(101)), "{faults:?}");
        assert_has(faults[0]["detail"].as_str().unwrap(), detail);
    }
}

#[test]
fn lines_that_are_read_after_the_log_has_ended_are_no_fault() {
    // This can happen to any program that prints its lines and exits. Closing the log makes it certain.
    let command = "sh -c 'exec 2>&-; while read -r _; do echo giveup; done'";
    let bot = entry("icarus", "quitter", "command", command, "transport = 'stdio'");
    let report = run(&Folder::new(), &["games = 500\n", &bot, &builtin("daedalus", "prim")]);
    assert_eq!((&report["icarus"][0]["faults"], &report["icarus"][0]["games"]), (&json!([]), &json!(500)));
}

#[test]
fn a_generator_that_failed_is_not_run_again_for_each_bot() {
    let folder = Folder::new();
    let script = "if test -e warm; then yes 2 1 0 0 1 0 d7; else touch warm; exit 1; fi";
    let builder = generator("cold", &format!("sh -c '{script}'"));
    let report =
        run(&folder, &["games = 2\nwidth = 2\nheight = 1\n", &builtin("icarus", "random"), &builder]);
    assert_eq!(
        (&report["pairings"][0]["games"], &report["daedalus"][0]["faults"]),
        (&json!(0), &json!(["crashed"]))
    );
}

#[test]
fn a_generator_is_scored_exactly_and_every_bot_meets_the_same_mazes() {
    let folder = Folder::new();
    // It has no seed, and always names the same start and treasure.
    let script =
        format!("{} | awk '{{ print $1, $2, 0, 0, 1, 0, $7 }}'", maze_command("\"$1\" --count \"$2\""));
    folder.write("generator.sh", script);
    let builder = generator("mine", "sh generator.sh {width}x{height} {times}");
    let settings = "sandbox = false\ngames = 200\nwidth = 6\nheight = 5\n";
    let first = run(&folder, &[settings, &builtin("icarus", "random"), &builder]);
    let report =
        run(&folder, &[settings, &builtin("icarus", "random"), &builtin("icarus", "mostlyright"), &builder]);
    // Without loops all searches score the same in one maze, so equal means show equal mazes.
    let means =
        [&first["pairings"][0], &report["pairings"][1]].map(|pairing| pairing["mean"].as_f64().unwrap());
    assert!((means[0] - means[1]).abs() < 1e-9 && means[0] > 15.0, "{means:?}");
    assert_eq!(
        (&report["pairings"][1]["method"], &report["daedalus"][0]["rank"]),
        (&json!("walk"), &json!(1))
    );
}

#[test]
fn a_bad_maze_is_a_fault_with_its_line() {
    let folder = Folder::new();
    let cases = [
        ("torn", "2 2 0 0 1 0 93c6\n\n# Next\n2 2 0 0 1 0 93c", "bad_maze", "line 4: "),
        (
            "unconnected",
            "2 2 0 0 1 0 93c6\r\n2 2 0 0 1 0 d7d7",
            "bad_maze",
            "line 2: the maze is not connected",
        ),
        ("small", "2 1 0 0 1 0 d7", "bad_maze", "line 1: the maze is 2x1"),
        ("short", "2 2 0 0 1 0 93c6", "exited_early", "1 of 2 mazes"),
    ];
    let builders = cases.map(|(name, lines, ..)| {
        folder.write(name, lines);
        generator(name, &format!("cat {name}"))
    });
    let settings = "games = 2\nwidth = 2\nheight = 2\n";
    let report = run(
        &folder,
        &[settings, &builtin("icarus", "random"), &builders.concat(), &builtin("daedalus", "prim")],
    );
    for (index, (name, _, kind, detail)) in cases.into_iter().enumerate() {
        let fault = &report["pairings"][index]["daedalus_faults"][0];
        assert_eq!(fault["kind"], kind, "{name}");
        assert_has(fault["detail"].as_str().unwrap(), detail);
    }
    assert_eq!((&report["icarus"][0]["games"], &report["daedalus"][0]["name"]), (&json!(2), &json!("prim")));

    folder
        .run(&format!(
            "arena check --generator {}",
            quoted(&maze_command("{width}x{height} --count {times}"))
        ))
        .ok();
    assert_has(&folder.run("arena check --generator 'cat small'").fails_with("broken").stdout, "line 1");
}

#[test]
fn a_server_with_careless_connections_is_played_to_the_end_with_no_move_twice() {
    let habits = ["honest", "closing", "closing-later", "in-parts"];
    let builders = habits.map(server).concat() + &server("forgetful");
    let folder = Folder::new();
    let report = run(
        &folder,
        &[
            "games = 3\nseed = 1\nrestarts = 0\n",
            &bot("honest"),
            &builtin("icarus", "mostlyright"),
            &builders,
        ],
    );
    for pairing in report["pairings"].as_array().unwrap() {
        if pairing["daedalus"] == "forgetful" {
            // It made the move and gave no answer, so the move must not be sent again.
            assert_has(pairing["daedalus_faults"][0]["detail"].as_str().unwrap(), "dropped the connection");
        } else {
            assert_eq!(
                (&pairing["daedalus_faults"], &pairing["mean"]),
                (&json!([]), &report["pairings"][0]["mean"]),
                "{pairing}"
            );
        }
    }
    let text = folder.run("arena report").ok();
    let log = text
        .lines()
        .skip_while(|line| !line.starts_with("forgetful (against"))
        .skip(1)
        .take_while(|line| !line.is_empty());
    assert_eq!(log.skip_while(|line| !line.contains("/awake")).count(), 2, "{text}");
    folder.run(&format!("arena check --server {}", quoted(&double("server closing")))).ok();
}

#[test]
#[ignore = "needs python3"]
fn the_log_of_a_python_bot_that_is_killed_holds_what_it_printed() {
    let folder = Folder::new();
    folder.write("bot.py", "import threading\nprint('still loading')\nthreading.Event().wait()\n");
    let mut score = folder.command("arena score --bot 'python3 bot.py' --start-timeout 3 --games 1");
    crate::support::Ended::from(score.env_remove("PYTHONUNBUFFERED").output().unwrap())
        .fails_with("| still loading");
}
