//! Tournaments with broken entries, and runs that are cut short.

use std::io::Read;
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::json;

use crate::support::{Ended, Folder, assert_has, double, quoted};
use crate::tournament::{builtin, entry, run, standing};

const SETTINGS: &str = "games = 4\nseed = 1\nstart_timeout = 3\nmove_timeout = 3\n";

pub fn bot(habit: &str) -> String {
    entry("icarus", habit, "command", &double(&format!("bot {habit}")), "")
}

pub fn server(habit: &str) -> String {
    entry("daedalus", habit, "command", &double(&format!("server {habit}")), "")
}

#[test]
fn each_broken_bot_gets_its_label_and_the_tournament_goes_on() {
    let folder = Folder::new();
    let absent = entry("icarus", "absent", "command", "./no-such-bot", "");
    let mute = entry(
        "icarus",
        "mute",
        "command",
        &format!("sh -c {} sh", quoted(&format!("exec {} \"$@\" >&- 2>&-", double("bot honest")))),
        "",
    );
    let habits = [
        "honest",
        "stillborn",
        "sleepy",
        "crash",
        "hang",
        "flood",
        "garbage",
        "binary",
        "once",
        "greedy",
        "headbanger",
    ];
    let report =
        run(&folder, &[SETTINGS, &habits.map(bot).concat(), &absent, &mute, &builtin("daedalus", "prim")]);
    for (name, faults, games, unsolved) in [
        ("honest", json!([]), 4, 0),
        ("absent", json!(["cannot_start"]), 0, 0),
        ("stillborn", json!(["crashed"]), 0, 0),
        ("sleepy", json!(["slow_start"]), 0, 0),
        ("crash", json!(["crashed"]), 4, 2),
        ("hang", json!(["hung"]), 4, 2),
        ("flood", json!(["flooded"]), 4, 0),
        ("mute", json!(["closed_output"]), 4, 0),
        ("garbage", json!(["garbage"]), 4, 0),
        ("binary", json!(["garbage", "exited_early"]), 4, 4),
        ("once", json!(["exited_early"]), 4, 0),
        ("greedy", json!(["extra_games"]), 4, 0),
    ] {
        let entry = standing(&report, "icarus", name);
        assert_eq!(
            (&entry["faults"], &entry["games"], &entry["unsolved"]),
            (&faults, &json!(games), &json!(unsolved)),
            "{name}"
        );
        assert_eq!(entry["rank"].is_null(), games == 0, "{name}");
    }
    assert_eq!(standing(&report, "icarus", "headbanger")["mean"], 500.0);
    assert_eq!(report["daedalus"][0]["games"], 40);
    let text = folder.run("arena report").ok();
    for part in ["never started", "| a library is missing", "| index out of range", "| end of the flood"] {
        assert_has(&text, part);
    }
    assert!(std::fs::metadata(folder.path("tournament.sqlite")).unwrap().len() < 1 << 20);
}

#[test]
fn a_daedalus_who_spoils_a_game_scores_0_for_it_and_counts_for_no_bot() {
    let habits = [
        "honest",
        "stillborn",
        "sleepy",
        "crash",
        "hang",
        "garbage",
        "liar",
        "sealed",
        "endless",
        "impatient",
    ];
    let report = run(
        &Folder::new(),
        &[SETTINGS, &bot("honest"), &builtin("icarus", "mostlyright"), &habits.map(server).concat()],
    );
    for (name, faults, void) in [
        ("honest", json!([]), 0),
        ("stillborn", json!(["crashed"]), 4),
        ("sleepy", json!(["slow_start"]), 4),
        ("crash", json!(["crashed"]), 2),
        ("hang", json!(["hung"]), 2),
        ("garbage", json!(["garbage"]), 1),
        ("liar", json!(["contradiction"]), 1),
        ("sealed", json!(["out_of_rooms"]), 4),
        ("endless", json!(["out_of_bounds"]), 4),
        ("impatient", json!(["own_limit"]), 4),
    ] {
        let entry = standing(&report, "daedalus", name);
        assert_eq!(entry["faults"], faults, "{name}");
        for pairing in
            report["pairings"].as_array().unwrap().iter().filter(|pairing| pairing["daedalus"] == name)
        {
            assert_eq!((&pairing["void"], &pairing["solved"]), (&json!(void), &json!(4 - void)), "{pairing}");
            assert_eq!(pairing["counted"], void == 0, "{pairing}");
            let earned = pairing["mean"].as_f64().unwrap_or(0.0) * f64::from(4 - void) / 4.0;
            assert!(
                entry["mean"]
                    .as_f64()
                    .map_or(entry["never_started"] == true, |mean| (mean - earned).abs() < 1e-9),
                "{entry}"
            );
        }
    }
    assert_eq!(standing(&report, "daedalus", "liar")["audit"]["verdict"], "dishonest");
    for bot in report["icarus"].as_array().unwrap() {
        assert_eq!((&bot["faults"], &bot["games"], &bot["rank"]), (&json!([]), &json!(4), &json!(1)));
    }
}

#[test]
fn restarts_give_a_failed_program_another_chance() {
    let report = run(
        &Folder::new(),
        &["games = 4\nrestarts = 3\n", &bot("once"), &server("crash"), &builtin("daedalus", "prim")],
    );
    assert_eq!((&report["pairings"][0]["solved"], &report["pairings"][0]["void"]), (&json!(2), &json!(2)));
    assert_eq!(
        (&report["pairings"][1]["solved"], &report["pairings"][1]["icarus_faults"][0]["count"]),
        (&json!(4), &json!(3))
    );
}

#[test]
fn many_pairings_at_once_neither_collide_nor_lose_on_time() {
    let named = |side: &str, words: &str| {
        (0..5)
            .map(|number| entry(side, &number.to_string(), "command", &double(words), ""))
            .collect::<String>()
    };
    let report = run(
        &Folder::new(),
        &[SETTINGS, "jobs = 30\n", &named("icarus", "bot honest"), &named("daedalus", "server honest")],
    );
    for entry in ["icarus", "daedalus"].into_iter().flat_map(|side| report[side].as_array().unwrap()) {
        assert_eq!((&entry["faults"], &entry["games"], &entry["rank"]), (&json!([]), &json!(20), &json!(1)));
    }
}

/// A run in which one bot, with its descendants, waits at a gate in its second game.
struct Gated {
    folder: Folder,
    arena: Child,
    waiting: Vec<TcpStream>,
}

impl Gated {
    fn start(settings: &str) -> Self {
        let (folder, gate) = (Folder::new(), TcpListener::bind("127.0.0.1:0").unwrap());
        let gated = entry(
            "icarus",
            "gated",
            "command",
            &double("bot gated"),
            &format!("env = {{ GATE = '{}' }}", gate.local_addr().unwrap().port()),
        );
        let bots = [builtin("icarus", "random"), gated, builtin("icarus", "classicrandom")].concat();
        folder.write(
            "tournament.toml",
            ["games = 4\nseed = 1\njobs = 1\n", settings, &bots, &builtin("daedalus", "circle")].concat(),
        );
        let arena =
            folder.command("arena run --json").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let processes = if cfg!(target_os = "linux") { 3 } else { 2 };
        Self { folder, arena, waiting: gate.incoming().take(processes).map(Result::unwrap).collect() }
    }

    /// Waits for the arena, and checks that nothing it started is left.
    fn end(self, signal: Option<Signal>) -> (Folder, Ended) {
        kill(Pid::from_raw(self.arena.id() as i32), signal).unwrap();
        let ended = self.arena.wait_with_output().unwrap().into();
        for mut process in self.waiting {
            process.set_read_timeout(Some(Duration::from_secs(20))).unwrap();
            assert_eq!(process.read(&mut [0]).unwrap(), 0);
        }
        (self.folder, ended)
    }
}

#[test]
fn nothing_outlives_its_pairing() {
    let (_, ended) = Gated::start("move_timeout = 3\n").end(None);
    assert_eq!(standing(&ended.json(), "icarus", "gated")["faults"], json!(["hung"]));
}

#[test]
fn a_run_that_is_interrupted_or_killed_leaves_nothing_and_resumes_to_the_same_totals() {
    for signal in [Signal::SIGINT, Signal::SIGTERM, Signal::SIGKILL] {
        let gated = Gated::start("move_timeout = 100\n");
        gated.folder.run("arena run").fails_with("another run is using");
        assert_has(&gated.folder.run("arena report").stderr, "1 of 3 pairings");
        let (folder, ended) = gated.end(Some(signal));
        if signal != Signal::SIGKILL {
            ended.fails_with("interrupted");
        }
        let resumed = folder.run("arena run --json");
        assert_has(&resumed.stderr, "Playing 2 pairings; 1 already played");
        assert_eq!(resumed.json(), run(&Folder::new(), &[&folder.read("tournament.toml")]));
    }
}
