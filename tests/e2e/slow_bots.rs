//! `arena score` for bots that are slow or costly: going on after an interruption, stopping early, and timeouts.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;

use crate::support::{Ended, Folder, assert_has, double, quoted};

const SCORE: &str = "arena score --stdio --bot 'sh bot.sh' --learns -x 2 -y 2 --jobs 1 --json";

/// A folder whose bot counts its launches, and sends `signal` to the arena at the third of four.
fn interrupted_by(signal: &str) -> (Folder, Ended) {
    let mut folder = Folder::new();
    folder.set_variable("XDG_CACHE_HOME", folder.path(".cache"));
    folder.write("launches.txt", "");
    folder.write("helper.sh", "");
    let script = format!(
        ". ./helper.sh; echo $MODEL >> launches.txt
        if [ $(wc -l < launches.txt) = 3 ]; then kill -{signal} $PPID; exec cat >/dev/null; fi
        exec {}",
        double("stdio dropper")
    );
    folder.write("bot.sh", script);
    let ended = folder.run(SCORE);
    assert_ne!(ended.code, Some(0));
    (folder, ended)
}

fn launches(folder: &Folder) -> usize {
    folder.read("launches.txt").lines().count()
}

#[test]
fn an_interrupted_score_goes_on_and_equals_one_that_was_not() {
    for signal in ["INT", "KILL"] {
        let (mut folder, ended) = interrupted_by(signal);
        assert_eq!(ended.stderr.contains("Kept 2 finished runs"), signal == "INT", "{ended:?}");
        folder.set_variable("ANOTHER_TERMINAL", "1");
        let ended = folder.run(SCORE);
        assert_has(&ended.stderr, "which has 2 finished runs");
        let mut resumed = ended.json();
        assert_eq!(launches(&folder), 3 + 2);

        let mut whole = folder.run(&format!("{SCORE} --seed {}", resumed["seed"])).json();
        for score in [&mut resumed, &mut whole] {
            score["results"][0]["seconds_per_move"].take();
        }
        assert_eq!(resumed, whole);
        assert_eq!(folder.path(".cache/labyrinth/scores").read_dir().unwrap().count(), 0);
    }
}

#[test]
fn a_score_begins_anew_if_the_bot_has_changed() {
    let changes: [fn(&mut Folder) -> &str; 3] = [
        |folder| {
            folder.write("helper.sh", "true");
            ""
        },
        |folder| {
            folder.set_variable("MODEL", "larger");
            ""
        },
        |_| "--fresh",
    ];
    for change in changes {
        let (mut folder, _) = interrupted_by("INT");
        let line = format!("{SCORE} {}", change(&mut folder));
        folder.run(&line).ok();
        assert_eq!(launches(&folder), 3 + 4);
    }
}

#[test]
fn a_progress_line_has_the_score_so_far() {
    let folder = Folder::new();
    // In two rooms, it wins one game with one step, and then thinks until its input ends.
    let script =
        "read l; case $l in *'\"left\":true'*) echo right;; *) echo left;; esac; exec cat >/dev/null";
    folder.write("bot.sh", script);
    let line = "arena score --stdio --bot 'sh bot.sh' -x 2 -y 1 --games 2 --move-timeout 100";
    let mut arena = folder.command(line).stderr(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(arena.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    arena.kill().unwrap();
    arena.wait().unwrap();
    assert_has(&first, "sh bot.sh has 1.0 steps so far");
}

#[test]
fn play_stops_once_the_verdict_is_clear_unless_the_games_are_asked_for() {
    let folder = Folder::new();
    let games = |habit: &str, flags: &str| {
        let bot = quoted(&double(&format!("stdio {habit}")));
        let line =
            format!("arena score --stdio --bot {bot} -x 3 -y 3 --baseline random --seed 1 --json {flags}");
        let score = folder.run(&line).json();
        let row = &score["results"][0];
        json!([score["stopped_early"], row["games"], row["against_baseline"]["significant"]])
    };
    assert_eq!(games("quitter", ""), json!([true, 100, true]));
    assert_eq!(games("quitter", "--games 200"), json!([false, 200, true]));
    assert_eq!(games("quitter", "--save all.json"), json!([false, 1000, true]));
    // Without loops, all who search well tie.
    assert_eq!(games("honest", ""), json!([false, 1000, false]));
}

#[test]
fn a_timeout_of_a_bot_that_still_thinks_names_the_flag() {
    let folder = Folder::new();
    folder.write("late.sh", "read l; echo up; exec sleep 100");
    folder.write("first.sh", "exec sleep 100");
    for task in ["score -x 5 -y 5 --games 1", "check"] {
        for (bot, timeout) in [("late", "--move-timeout"), ("first", "--start-timeout")] {
            let ended = folder.run(&format!("arena {task} --stdio --bot 'sh {bot}.sh' {timeout} 0.3"));
            let output = ended.stdout + &ended.stderr;
            assert_has(&output, &format!("give it more time with {timeout}"));
            assert!(!output.contains("flush"), "{output}");
        }
    }
}
