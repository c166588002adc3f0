//! Time limits on a busy machine, the budget for each move, and the cores that a bot gets.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};

use nix::sched::sched_getcpu;
use serde_json::{Value, json};

use crate::support::{Ended, Folder, assert_has, built, double, quoted};

/// Processes that keep the machine busy until they are dropped.
struct Load(Vec<Child>);

impl Load {
    fn start(core: usize, loops: usize) -> Self {
        let start = |_| {
            // It also ends when the test is killed.
            let script = "while kill -0 $PPID; do :; done";
            Command::new("taskset").args(["-c", &core.to_string(), "sh", "-c", script]).spawn().unwrap()
        };
        Self((0..loops).map(start).collect())
    }
}

impl Drop for Load {
    fn drop(&mut self) {
        for child in &mut self.0 {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

fn arena_on_core(folder: &Folder, core: usize, words: &str) -> Command {
    let mut command = Command::new("taskset");
    command.args(["-c", &core.to_string()]).arg(built("arena")).args(shlex::split(words).unwrap());
    command.current_dir(folder.path("")).stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0);
    command
}

fn tournament(settings: &str, habits: &[&str]) -> String {
    let mut text = format!("seed = 1\nwidth = 4\nheight = 3\naudit_games = 1\n{settings}\n");
    for habit in habits {
        let command = json!(double(&format!("timed {habit}")));
        text += &format!(
            "[[icarus]]\nname = '{habit}'\ncommand = {command}\ntransport = 'stdio'\nsandbox = false\n"
        );
    }
    text + "[[daedalus]]\nname = 'prim'\nbuiltin = 'prim'\n"
}

fn faults_of<'a>(report: &'a Value, name: &str) -> &'a Value {
    let pairings = report["pairings"].as_array().unwrap();
    &pairings.iter().find(|pairing| pairing["icarus"] == name).unwrap()["icarus_faults"]
}

#[test]
fn a_busy_machine_changes_no_score() {
    // The bot needs about 0.25 s, and takes seven times as long beside the load.
    let file = tournament("games = 20\ntime_budget = 0.7", &["thinks-1"]);
    let (idle, busy, core) = (Folder::new(), Folder::new(), sched_getcpu().unwrap());
    idle.write("tournament.toml", &file);
    busy.write("tournament.toml", &file);
    let expected = idle.run("arena run --json").json();
    assert_eq!(faults_of(&expected, "thinks-1"), &json!([]));

    let _load = Load::start(core, 6);
    assert_eq!(Ended::from(arena_on_core(&busy, core, "run --json").output().unwrap()).json(), expected);
}

#[test]
fn a_timeout_does_not_count_the_wait_for_a_core() {
    let (folder, core) = (Folder::new(), sched_getcpu().unwrap());
    let bot = quoted(&double("timed ponders-400"));
    let line = format!("score --stdio --bot {bot} -z prim -x 4 -y 3 -g 1 --move-timeout 1 --json");
    let _load = Load::start(core, 4);
    let score = Ended::from(arena_on_core(&folder, core, &line).output().unwrap()).json();
    assert_eq!(score["results"][0]["faults"], json!([]));
}

#[test]
fn a_run_is_played_again_when_the_machine_leaves_a_bot_no_time() {
    let (folder, core) = (Folder::new(), sched_getcpu().unwrap());
    let gate = TcpListener::bind("127.0.0.1:0").unwrap();
    let bot = quoted(&double("timed starves"));
    let line = format!("score --stdio --bot {bot} -z prim -x 4 -y 3 -g 1 --move-timeout 0.5 --json");
    let mut command = arena_on_core(&folder, core, &line);
    let arena = command.env("GATE", gate.local_addr().unwrap().port().to_string()).spawn().unwrap();

    // The first launch would think for ever, and gets a twentieth of a core.
    let load = Arc::new(Mutex::new(Some(Load::start(core, 19))));
    let until_second_launch = load.clone();
    std::thread::spawn(move || {
        gate.accept().unwrap();
        until_second_launch.lock().unwrap().take();
    });

    let ended = Ended::from(arena.wait_with_output().unwrap());
    assert!(load.lock().unwrap().take().is_none(), "there was no second launch: {ended:?}");
    let row = &ended.json()["results"][0];
    assert_eq!((&row["faults"], &row["unsolved"]), (&json!([]), &json!(0)));
}

#[test]
fn the_budget_grows_with_the_moves_and_a_clock_stands_behind_it() {
    let folder = Folder::new();
    let habits = ["thinks-1", "thinks-8", "sleeps-5", "sleeps-100"];
    // A bot begins with 0.3 s, and the 40 games have about 400 moves.
    folder.write("tournament.toml", tournament("games = 40\nms_per_move = 3\nstart_timeout = 0.3", &habits));
    let report = folder.run("arena run --json").json();
    for habit in ["thinks-1", "sleeps-5"] {
        assert_eq!(faults_of(&report, habit), &json!([]), "{habit}");
    }
    for (habit, cause) in [("thinks-8", "of processor time"), ("sleeps-100", "on the clock")] {
        let fault = &faults_of(&report, habit)[0];
        assert_eq!(fault["kind"], "time_budget", "{habit}");
        assert_has(fault["detail"].as_str().unwrap(), cause);
        assert_has(fault["detail"].as_str().unwrap(), "3ms a move");
    }
}

#[test]
fn score_and_check_say_when_a_bot_is_too_slow_for_a_ladder() {
    let folder = Folder::new();
    for (habit, is_too_slow) in [("thinks-12", true), ("thinks-1", false)] {
        let bot = format!("--stdio --bot {}", quoted(&double(&format!("timed {habit}"))));
        let check = folder.run(&format!("arena check {bot} --json")).json();
        let rules = check["checks"].as_array().unwrap();
        let rule = rules.iter().find(|rule| rule["rule"] == "is fast enough for a ladder").unwrap();
        assert_eq!(rule["status"], if is_too_slow { "warning" } else { "passed" }, "{rule}");

        let score = folder.run(&format!("arena score {bot} -z prim -x 8 -y 6 -g 6 --seed 1"));
        assert_eq!(score.stderr.contains("the limit is 10ms"), is_too_slow, "{score:?}");
        score.ok();
    }
}

#[test]
#[ignore = "needs two cores"]
fn a_quick_bot_shares_a_core_and_a_thinking_one_gets_all_back() {
    let folder = Folder::new();
    let gate = TcpListener::bind("127.0.0.1:0").unwrap();
    let bot = quoted(&double("timed counts-cores"));
    let mut command =
        folder.command(&format!("arena score --stdio --bot {bot} -z prim -x 2 -y 2 -g 1000000 --jobs 1"));
    command
        .env("GATE", gate.local_addr().unwrap().port().to_string())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let _arena = Load(vec![command.spawn().unwrap()]);

    let counts = BufReader::new(gate.accept().unwrap().0).lines().take(3).map(Result::unwrap);
    let all = std::thread::available_parallelism().unwrap().to_string();
    assert_eq!(counts.collect::<Vec<_>>(), [&all, "1", &all]);
}

#[test]
fn a_ladder_states_its_limit_as_time_a_move() {
    let folder = Folder::new();
    let site = folder.serve("arena serve --workers 0");
    assert_has(&site.get("/rules").body, "10 ms of processor time a move");
}
