//! That a score or a rank says what really happened.

use serde_json::{Value, json};

use crate::faults::{bot, server};
use crate::support::{Folder, assert_has, built, double, quoted};
use crate::tournament::{builtin, entry, run, standing};

fn score(folder: &Folder, bot: &str, flags: &str) -> Value {
    folder.run(&format!("arena score --bot {} {flags} --json", quoted(&double(bot)))).json()["results"][0]
        .take()
}

fn mean(row: &Value) -> f64 {
    row["mean"].as_f64().unwrap()
}

fn server_with_limit(limit: u32) -> String {
    let command = format!(
        "{} --port {{port}} --seed 1 --max-steps {limit}",
        quoted(built("daedalus").to_str().unwrap())
    );
    entry("daedalus", "limited", "command", &command, "")
}

#[test]
fn a_bot_that_paces_until_the_server_gives_up_has_lost_the_game() {
    let bots = bot("pacer") + &builtin("icarus", "samedirection");
    let settings = "games = 30\nseed = 1\nwidth = 3\nheight = 3\nmax_steps = 100\n";
    let report = run(&Folder::new(), &[settings, &bots, &server_with_limit(20)]);
    let (pacer, sound) = (standing(&report, "icarus", "pacer"), standing(&report, "icarus", "samedirection"));
    assert_eq!((&sound["rank"], &pacer["rank"]), (&json!(1), &json!(2)));
    assert_eq!((&sound["games"], &pacer["games"]), (&json!(30), &json!(30)));
    // It wins in one step or not at all. The server earns only the steps that were walked.
    let lost = pacer["unsolved"].as_f64().unwrap();
    assert!(lost > 20.0 && (mean(pacer) - (lost * 100.0 + 30.0 - lost) / 30.0).abs() < 1e-9, "{pacer}");
    let earned = (lost * 20.0 + 30.0 - lost + mean(sound) * 30.0) / 60.0;
    assert!((mean(&report["daedalus"][0]) - earned).abs() < 1e-9, "{report}");
}

#[test]
fn a_bot_cannot_put_a_server_out_of_the_ranking_by_pacing_until_it_crashes() {
    let bots = bot("pacer") + &builtin("icarus", "samedirection");
    let report = run(&Folder::new(), &["games = 3\nseed = 1\n", &bots, &server("short-winded")]);
    let paced = &report["pairings"][0];
    assert_eq!(
        (&paced["counted"], &paced["games"], &paced["mean"]),
        (&json!(true), &json!(3), &json!(500.0))
    );
    assert_eq!(paced["daedalus_faults"][0]["count"], 3);
}

#[test]
fn a_bot_that_crashes_once_loses_one_game() {
    let settings = "games = 40\nseed = 1\nwidth = 3\nheight = 3\n";
    let report = run(&Folder::new(), &[settings, "jobs = 1\n", &bot("flaky"), &builtin("daedalus", "prim")]);
    assert_eq!(
        (&report["icarus"][0]["faults"], &report["icarus"][0]["unsolved"]),
        (&json!(["crashed"]), &json!(1))
    );
}

#[test]
fn no_daedalus_changes_a_rank_by_failing() {
    let bots = [bot("pacer"), builtin("icarus", "mostlyright"), builtin("icarus", "random")].concat();
    let base = ["games = 10\nseed = 1\nmax_steps = 320\n", &bots, &builtin("daedalus", "circle")].concat();
    let without = run(&Folder::new(), &[&base]);
    // `picky` fails against all but `mostlyright`, and the other in every long game.
    for failing in [server("picky"), server_with_limit(40)] {
        let folder = Folder::new();
        let with = run(&folder, &[&base, &failing]);
        assert_eq!(with["icarus"], without["icarus"]);
        assert_has(&folder.run("arena report").ok(), "count for no Icarus: it spoilt games");
    }
}

#[test]
fn a_dishonest_daedalus_has_no_rank_and_only_an_outside_one_is_left_out() {
    let folder = Folder::new();
    let builders =
        [builtin("daedalus", "cheattwo"), server("cheat"), server("liar"), builtin("daedalus", "void")]
            .concat();
    let rest = ["games = 4\naudit_games = 60\nseed = 1\n", &builtin("icarus", "random"), &builders].concat();
    let ranked = |report: &Value, name| !standing(report, "daedalus", name)["rank"].is_null();
    let names = ["void", "cheattwo", "cheat", "liar"];

    let report = run(&folder, &[&rest]);
    assert_eq!(names.map(|name| ranked(&report, name)), [true, false, false, false]);
    assert_eq!((&report["daedalus"][0]["name"], &report["icarus"][0]["games"]), (&json!("void"), &json!(8)));
    let text = folder.run("arena report").ok();
    assert_has(&text, "The games of cheat count for no Icarus: the audit found it dishonest");
    assert_has(&text, "Audit of cheat: The treasure was");

    let report = run(&folder, &["fair_hiding = false\n", &rest]);
    assert_eq!(names.map(|name| ranked(&report, name)), [true, true, true, false]);
    assert_eq!(report["icarus"][0]["games"], 12);
}

#[test]
fn a_pairing_whose_bot_never_started_was_not_played() {
    let folder = Folder::new();
    let bots = bot("stillborn") + &builtin("icarus", "random");
    let report = run(&folder, &["games = 4\n", &bots, &builtin("daedalus", "prim")]);
    let pairing = &report["pairings"][0];
    assert_eq!(
        (&pairing["mean"], &pairing["games"], &pairing["unsolved"]),
        (&json!(null), &json!(0), &json!(0))
    );
    assert_has(pairing["not_played"].as_str().unwrap(), "Icarus never started: crashed");
    assert_eq!((&report["daedalus"][0]["games"], &report["daedalus"][0]["unsolved"]), (&json!(4), &json!(0)));
    let text = folder.run("arena report").ok();
    assert!(text.contains("not played") && !text.contains("500.00"), "{text}");
}

#[test]
fn a_server_that_dies_only_in_its_audit_has_its_cause_and_log_shown() {
    let folder = Folder::new();
    let report =
        run(&folder, &["games = 4\naudit_games = 9\n", &builtin("icarus", "random"), &server("frail")]);
    let audit = &report["daedalus"][0]["audit"];
    assert_eq!(
        (&audit["verdict"], &audit["faults"][0]["kind"]),
        (&json!("no bias found"), &json!("crashed"))
    );
    let text = folder.run("arena report").ok();
    assert_has(&text, "Audit of frail: crashed in game 7");
    assert_has(&text, "| worn out");
}

#[test]
fn an_audit_keeps_to_the_step_limit_without_a_false_alarm() {
    let folder = Folder::new();
    folder.write(
        "server.sh",
        format!("echo $LABYRINTH_MAX_STEPS >> limits; exec {} \"$@\"", double("server honest")),
    );
    let server = entry("daedalus", "server", "command", "sh server.sh", "sandbox = false");
    let settings = "games = 1\naudit_games = 1500\nmax_steps = 9\nseed = 1\njobs = 1\n";
    let report =
        run(&folder, &[settings, &builtin("icarus", "random"), &server, &builtin("daedalus", "prim")]);
    assert!(folder.read("limits").starts_with("9\n9\n"));
    for builder in report["daedalus"].as_array().unwrap() {
        assert_eq!((&builder["audit"]["games"], &builder["audit"]["findings"]), (&json!(1500), &json!([])));
    }
}

#[test]
fn a_bot_that_tires_is_scored_as_in_a_real_run() {
    let folder = Folder::new();
    for (flags, games, launches) in [("", 1000, 2), ("--games 700", 700, 1), ("--precision 50", 500, 1)] {
        let row = score(&folder, "bot tiring", &format!("-x 3 -y 2 -m 100 --seed 1 {flags}"));
        assert_eq!(
            (&row["games"], &row["unsolved"]),
            (&json!(games), &json!(games - 60 * launches)),
            "{flags}"
        );
        assert!(mean(&row) > 85.0);
    }
}

#[test]
fn the_interval_of_an_outside_bot_that_drops_one_game_in_a_hundred_covers_its_mean() {
    let (folder, size) = (Folder::new(), "-x 3 -y 2 -m 100");
    let sound =
        folder.run(&format!("arena score --ia mostlyright {size} --games 20000 --seed 0 --json")).json();
    let truth = 0.99 * mean(&sound["results"][0]) + 0.01 * 100.0;
    let covers = |seed: &u64| {
        let row = score(&folder, "stdio dropper", &format!("--stdio {size} --games 100 --seed {seed}"));
        (mean(&row) - truth).abs() <= row["ci95"].as_f64().unwrap()
    };
    let covered = (1..=60).filter(covers).count();
    assert!(covered >= 56, "{covered} of 60");
}

#[test]
fn a_bot_plays_a_whole_file_and_files_take_no_share_of_its_games() {
    let folder = Folder::new();
    folder.write("long.mazes", "2 1 0 0 1 0 d7\n".repeat(1200) + "4 1 0 0 3 0 d557\n");
    let flags = "--stdio --maze prim,dfs,void,wilson --maze-file long.mazes -x 2 -y 1 --seed 1 --json";
    let scored = folder.run(&format!("arena score --bot {} {flags}", quoted(&double("stdio honest")))).json();
    let games: Vec<_> =
        scored["results"].as_array().unwrap().iter().step_by(2).map(|row| &row["games"]).collect();
    assert_eq!(json!(games), json!([750, 750, 750, 750, 1201]));
}

#[test]
fn a_bot_that_is_edited_during_a_run_gets_no_result() {
    let folder = Folder::new();
    folder.write("bot.sh", format!("exec {} \"$@\"", double("bot self-editing")));
    let bots =
        entry("icarus", "edited", "command", "sh bot.sh", "sandbox = false") + &builtin("icarus", "random");
    folder.write("tournament.toml", ["games = 2\n", &bots, &builtin("daedalus", "prim")].concat());
    folder.run("arena run").fails_with("\"edited\" changed during the run");
    let report = folder.run("arena report --json").json();
    assert_eq!(
        (&report["pairings"][0]["method"], &report["pairings"][1]["games"]),
        (&json!(null), &json!(2))
    );
}

#[test]
fn a_failure_of_the_system_costs_no_entry_anything() {
    let text = ["games = 3\nseed = 1\njobs = 1\n", &bot("honest"), &server("honest")].concat();
    let (expected, mut failed_jobs) = (run(&Folder::new(), &[&text]), 0);
    for open_files in [16, 20, 24, 28] {
        let folder = Folder::new();
        folder.write("tournament.toml", &text);
        let mut starved = std::process::Command::new("sh");
        starved.args(["-c", &format!("ulimit -n {open_files}; exec \"$0\" run")]).arg(built("arena"));
        let stderr = starved.current_dir(folder.path("")).output().unwrap().stderr;
        failed_jobs += usize::from(String::from_utf8_lossy(&stderr).contains("no entry was charged"));
        assert_eq!(folder.run("arena run --json").json(), expected, "with {open_files} files");
    }
    assert!(failed_jobs > 0);
}

#[test]
fn the_report_gives_times_and_equal_moves_and_a_budget_ends_a_slow_bot() {
    let folder = Folder::new();
    let bots = [bot("honest"), bot("slow"), bot("rude"), builtin("icarus", "random")].concat();
    let settings = "games = 29\nseed = 1\nwidth = 4\nheight = 3\ntime_budget = 0.4\nrestarts = 5\n";
    let report = run(&folder, &[settings, &bots, &builtin("daedalus", "void")]);
    let faults = &report["pairings"][1]["icarus_faults"];
    assert_eq!((&faults[0]["kind"], &faults[0]["count"]), (&json!("time_budget"), &json!(1)));
    assert_eq!(standing(&report, "icarus", "honest")["same_moves_as"], json!(["rude"]));
    assert_eq!(standing(&report, "icarus", "random")["same_moves_as"], json!(null));
    let text = folder.run("arena report").ok();
    assert_has(&text, "honest made exactly the same moves as rude");
    assert_has(&text, "Time a move");
    assert_has(text.lines().find(|line| line.contains("over its time budget")).unwrap(), " ms ");
}
